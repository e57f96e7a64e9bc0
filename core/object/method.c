// Method tables: where a method is filed, and which methods a callee reaches.
#include "core/object/method.h"

#include "core/object/error.h"

Value *keyword_call;

Value *function_new(Name name, Module *module) {
    Family *family = family_new(name, module, (TypeList){0}, false);
    family->supertype = types.function;
    family->is_function = true;
    return value_allocate(family->wrapper);
}

static void run_lowering(void *context) {
    Lambda *lambda = context;
    lambda->code = lambda->lower(lambda);
}

IrFunction *lambda_code(Lambda *lambda) {
    if (!lambda->code) run_uninterrupted(run_lowering, lambda);
    return lambda->code;
}

IrFunction *instance_code(const Instance *instance) {
    Lambda *lambda = instance->method->lambda;
    return lambda->generate ? lambda->generate(instance) : lambda_code(lambda);
}

Type *instance_static(const Instance *instance, size_t index) {
    return index < instance->static_values.count ? instance->static_values.items[index] : NULL;
}

static void run_load(void *context) {
    MethodTable *table = context;
    void (*load)(MethodTable *) = table->load;
    table->load = NULL;
    load(table);
}

static MethodTable *loaded(MethodTable *table) {
    while (table->load) run_uninterrupted(run_load, table);
    return table;
}

// The narrowest family that holds every instance of `type`.
static Family *enclosing_family(const Type *type) {
    type = type_unwrap(type);
    if (type->kind == TYPE_VARIABLE) return enclosing_family(type->upper);
    return type->kind == TYPE_DATA ? type->family : types.any->family;
}

// The type that a callee of this type constructs, or NULL.
static const Type *constructed_type(const Type *callee) {
    callee = type_unwrap(callee);
    if (callee->kind == TYPE_VARIABLE) return constructed_type(callee->upper);
    bool is_type = callee->kind == TYPE_DATA && callee->family == type_family(types.type);
    return is_type ? callee->parameters.items[0] : NULL;
}

Type *filing_callee(Type *const *parameters, size_t count) {
    return count > 2 && parameters[0] == keyword_call->type ? parameters[2] : parameters[0];
}

static MethodTable *table_for(const Type *signature) {
    const TypeList *parameters = &type_unwrap(signature)->parameters;
    const Type *callee = filing_callee(parameters->items, parameters->count);
    const Type *constructed = constructed_type(callee);
    if (constructed) return enclosing_family(constructed)->constructors;
    if (enclosing_family(callee)->builtin)
        raise_message("ErrorException", "cannot add methods to a builtin");
    return enclosing_family(callee)->methods;
}

static bool same_signature(Type *left, Type *right) {
    if (left == right) return true;
    if (left->kind != TYPE_WHERE && right->kind != TYPE_WHERE) return false;
    return is_subtype(left, right) && is_subtype(right, left);
}

// Puts the method in the place of the one with its signature, or else last.
static void file_method(MethodTable *table, Method *method) {
    table->has_where |= method->signature->kind == TYPE_WHERE;
    bool may_replace = table->has_where || map_get(&table->by_signature, method->signature);
    map_put(&table->by_signature, method->signature, method);
    for (size_t i = 0; may_replace && i < table->methods.count; i++) {
        if (!same_signature(table->methods.items[i]->signature, method->signature)) continue;
        method->replaced = table->methods.items[i];
        table->methods.items[i] = method;
        return;
    }
    PUSH(table->methods, method);
}

void (*on_method_added)(Method *method);

void method_add(Type *signature, Lambda *lambda, World world) {
    if (!type_is_tuple(type_unwrap(signature)))
        raise_message("ArgumentError", "no argument of `%s` may have the type Union{}",
                      lambda->name);
    MethodTable *table = table_for(signature);
    // A struct of the prelude may be declared in the middle of any other load.
    if (lambda->module != base_module) loaded(table)->is_extended = true;
    if (table->is_compiled_in) break_reliance_on(table, signature);
    if (table->is_consulted || table->is_compiled_in) doubt_dispatch();
    table->is_consulted = false;
    Method *method = NEW(Method, signature, lambda, world, NULL);
    file_method(table, method);
    if (on_method_added && lambda->module != base_module) on_method_added(method);
}

MethodTableList method_tables(Type *callee) {
    MethodTableList tables = {0};
    const Type *constructed = constructed_type(callee);
    for (Family *family = enclosing_family(constructed ? constructed : callee);;
         family = family->supertype->family) {
        PUSH(tables, loaded(constructed ? family->constructors : family->methods));
        if (family == types.any->family) return tables;
    }
}

static Type *under_wheres(Type *signature, Type *part) {
    if (signature->kind != TYPE_WHERE) return part;
    return type_where(signature->variable, under_wheres(signature->body, part));
}

Type *method_parameter(const Method *method, size_t position) {
    const TypeList *parameters = &type_unwrap(method->signature)->parameters;
    Type *type = position < parameters->count ? parameters->items[position] : LAST(*parameters);
    if (type->kind == TYPE_VARARG) return under_wheres(method->signature, type->element);
    return position < parameters->count ? under_wheres(method->signature, type) : NULL;
}

// With the methods that no call can reach yet.
static MethodTable *completed(MethodTable *table) {
    while (loaded(table)->awaited.count) base_value(table->awaited.items[--table->awaited.count]);
    return table;
}

static MethodList first_methods(Type *callee, size_t most) {
    MethodList methods = {0};
    MethodTableList tables = method_tables(callee);
    EACH (table, tables)
        EACH (method, completed(table)->methods) {
            if (methods.count == most) return methods;
            if (is_subtype(callee, method_parameter(method, 0))) PUSH(methods, method);
        }
    return methods;
}

MethodList methods_of(Type *callee) { return first_methods(callee, SIZE_MAX); }

Method *sole_method_of(Type *callee) {
    MethodList methods = first_methods(callee, 2);
    return methods.count == 1 ? methods.items[0] : NULL;
}

bool is_extended(Type *function) {
    for (Family *family = function->family;; family = family->supertype->family) {
        if (family->methods->is_extended)
            EACH (method, family->methods->methods)
                if (method->lambda->module != base_module &&
                    is_subtype(function, method_parameter(method, 0)))
                    return true;
        if (family == types.any->family) return false;
    }
}

// A struct's own constructors have only its name for a signature in the source.
static void write_parameter_types(Text *text, const Method *method) {
    text_append(text, "(");
    EACH (type, type_unwrap(method->signature)->parameters)
        if (type_index) text_format(text, "%s::%s", type_index > 1 ? ", " : "", type_text(type));
    text_append(text, ")");
}

const char *method_signature_text(const Method *method) {
    const Lambda *lambda = method->lambda;
    if (!lambda->signature_span.source) return lambda->name;
    Text text = {0};
    const char *written = span_one_line(lambda->signature_span);
    text_format(&text, "%s%s", lambda->name[0] == '@' && *written != '@' ? "@" : "", written);
    if (lambda->name[0] == '#' && !strstr(text_string(&text), "->")) text_append(&text, " -> …");
    if (!strchr(text_string(&text), '(') && is_subtype(method_parameter(method, 0), types.type))
        write_parameter_types(&text, method);
    return text_string(&text);
}

const char *method_text(const Method *method) {
    Span span = method->lambda->span;
    if (!span.source) return method_signature_text(method);
    return format("%s @ %s:%d", method_signature_text(method), span_file(span), span_line(span));
}
