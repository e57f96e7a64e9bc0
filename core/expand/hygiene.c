// Keeps a macro's names apart from its caller's.
//
//     t = $(esc(x)); t .+ sum(t)  =>  var"#1#t" = x; var"#1#t" .+ M.sum(var"#1#t")
//
// A variable that the macro's code binds gets a new name, any other name becomes a global of the
// macro's module, and `esc` hands code back as it is. The names of fields and keywords stay.
#include "core/expand/internal.h"
#include "core/object/error.h"

// A part of the macro's code that binds names.
typedef struct Scope {
    Module *module;
    Map names; // from a name to the symbol that stands for it
    const struct Scope *parent;
} Scope;

static Value *resolve(Value *value, const void *context);

static bool has_any_head(const Value *value, const char *heads) {
    return is_expression(value) && strstr(heads, format(" %s ", expression_head(value)));
}

static Value *look_up(const Scope *scope, Name name) {
    while (scope && !map_get(&scope->names, name)) scope = scope->parent;
    return scope ? map_get(&scope->names, name) : NULL;
}

static void keep_name(Scope *scope, Name name) { map_put(&scope->names, name, symbol_new(name)); }

static void give_new_name(Scope *scope, Name name) {
    static unsigned count;
    if (look_up(scope, name)) return;
    bool is_discarded = !name[strspn(name, "_")];
    map_put(&scope->names, name,
            symbol_new(is_discarded ? name : intern(format("#%u#%s", ++count, name))));
}

typedef void Binder(Scope *scope, Name name);

// Binds the variables of an assignment's left side, a parameter or a type variable.
static void bind_pattern(Scope *scope, Value *pattern, Binder *bind) {
    check_stack();
    if (symbol_name(pattern)) bind(scope, symbol_name(pattern));
    if (!is_expression(pattern)) return;
    ValueList parts = expression_arguments(pattern);
    if (has_any_head(pattern, " tuple parameters ")) {
        // The names after a `;` are those of keywords or properties too.
        EACH (part, parts) bind_pattern(scope, part, has_head(pattern, "tuple") ? bind : keep_name);
    } else if (has_head(pattern, "comparison")) {
        bind_pattern(scope, argument_at(pattern, 2), bind);
    } else if (has_any_head(pattern, " ... curly ") ||
               (has_any_head(pattern, " :: = kw <: >: ") && parts.count == 2)) {
        bind_pattern(scope, argument_at(pattern, 0), bind);
    }
}

// The call or tuple of a signature, under its `where`s and its return type.
static Value *signature_head(Value *signature) {
    while (has_head(signature, "where") ||
           (has_head(signature, "::") &&
            has_any_head(argument_at(signature, 0), " call tuple where ")))
        signature = argument_at(signature, 0);
    return signature;
}

static bool is_function(Value *value) {
    if (!has_head(value, "=")) return has_any_head(value, " function macro -> ");
    return has_head(signature_head(argument_at(value, 0)), "call");
}

static void bind_function_name(Scope *scope, Value *function) {
    Value *head = signature_head(argument_at(function, 0));
    Name name = symbol_name(has_head(head, "call") ? argument_at(head, 0) : head);
    if (name && !has_any_head(function, " macro -> ")) give_new_name(scope, name);
}

// Calls `visit` on the parts of the code that lie outside functions and `esc`.
static void walk(Scope *scope, Value *value, void (*visit)(Scope *scope, Value *expression)) {
    if (!is_expression(value) || has_any_head(value, " escape quote inert module toplevel "))
        return;
    check_stack();
    visit(scope, value);
    if (is_function(value) || has_head(value, "struct")) return;
    ValueList parts = expression_arguments(value);
    // An `=` there names a field, or an option of a command.
    bool has_labels = has_any_head(value, " tuple macrocall ");
    EACH (part, parts) {
        bool is_label = has_labels && has_head(part, "=") &&
                        (has_head(value, "tuple") || part_index + 1 < parts.count);
        walk(scope, is_label ? argument_at(part, 1) : part, visit);
    }
}

static void note_global(Scope *scope, Value *expression) {
    if (!has_head(expression, "global")) return;
    ValueList items = expression_arguments(expression);
    EACH (item, items) {
        if (has_head(item, "const")) item = argument_at(item, 0);
        if (is_function(item)) item = signature_head(argument_at(item, 0));
        bind_pattern(scope, has_head(item, "call") ? argument_at(item, 0) : item, keep_name);
    }
}

static void note_local(Scope *scope, Value *expression) {
    if (is_function(expression)) {
        bind_function_name(scope, expression);
    } else if (has_any_head(expression, " = symboliclabel ")) {
        bind_pattern(scope, argument_at(expression, 0), give_new_name);
    } else if (has_head(expression, "local")) {
        ValueList items = expression_arguments(expression);
        EACH (item, items) bind_pattern(scope, item, give_new_name);
    }
}

static void bind_assigned(Scope *scope, Value *code) {
    walk(scope, code, note_global);
    walk(scope, code, note_local);
}

static void bind_arguments(Scope *scope, const Value *expression, size_t first, Binder *bind) {
    ValueList parts = expression_arguments(expression);
    for (size_t i = first; i < parts.count; i++) bind_pattern(scope, parts.items[i], bind);
}

static void bind_parameters(Scope *scope, Value *signature) {
    Value *head = signature_head(signature);
    for (; signature != head; signature = argument_at(signature, 0))
        if (has_head(signature, "where")) bind_arguments(scope, signature, 1, give_new_name);
    if (has_head(head, "call") && has_head(argument_at(head, 0), "::"))
        bind_pattern(scope, argument_at(head, 0), give_new_name);
    if (has_any_head(head, " call block "))
        bind_arguments(scope, head, has_head(head, "call"), give_new_name);
    else bind_pattern(scope, head, give_new_name);
}

// Unlike a call's, a signature's `x = 1` is a variable, which has a default.
static Value *resolve_signature(Value *signature, const void *scope) {
    if (has_any_head(signature, " kw = ")) return map_arguments(signature, resolve, scope);
    if (has_any_head(signature, " call tuple block "))
        return map_arguments(signature, resolve_signature, scope);
    if (signature_head(signature) == signature) return resolve(signature, scope);
    ValueList parts = expression_arguments(signature);
    EACH (part, parts)
        parts.items[part_index] = (part_index ? resolve : resolve_signature)(part, scope);
    return with_arguments(signature, parts);
}

static Value *resolve_function(Value *function, const Scope *outer) {
    if (expression_arguments(function).count != 2) return map_arguments(function, resolve, outer);
    Scope scope = {outer->module, .parent = outer};
    Value *signature = argument_at(function, 0), *body = argument_at(function, 1);
    bind_parameters(&scope, signature);
    bind_assigned(&scope, body);
    return with_arguments(function,
                          VALUES(resolve_signature(signature, &scope), resolve(body, &scope)));
}

// The name of a field or a keyword, which no scope changes.
static Value *resolve_label(Value *label, const void *scope) {
    if (has_head(label, "escape")) return argument_at(label, 0);
    if (symbol_name(label)) return label;
    if (!has_head(label, "::") || expression_arguments(label).count != 2)
        return resolve(label, scope);
    return with_arguments(label, VALUES(resolve_label(argument_at(label, 0), scope),
                                        resolve(argument_at(label, 1), scope)));
}

static Value *resolve_labelled(Value *pair, const Scope *scope) {
    return with_arguments(pair, VALUES(resolve_label(argument_at(pair, 0), scope),
                                       resolve(argument_at(pair, 1), scope)));
}

// An item of a call, of a tuple or of what follows their `;`.
static Value *resolve_item(Value *item, const void *scope) {
    if (has_any_head(item, " kw = ") && !is_function(item)) return resolve_labelled(item, scope);
    return resolve(item, scope);
}

// f(; k) => f(; k = M.k)
static Value *resolve_keyword(Value *item, const void *scope) {
    Value *resolved = resolve_item(item, scope);
    return symbol_name(item) && resolved != item ? EXPRESSION("kw", item, resolved) : resolved;
}

static Value *resolve_member(Value *member, const void *scope) {
    if (has_any_head(member, " block const ")) return map_arguments(member, resolve_member, scope);
    return resolve_label(member, scope);
}

static Value *resolve_type(Value *definition, const Scope *outer) {
    Scope scope = {outer->module, .parent = outer};
    ValueList parts = expression_arguments(definition);
    size_t position = has_head(definition, "struct"); // after whether it is mutable
    Value *declared = argument_at(definition, position);
    if (has_head(declared, "<:")) declared = argument_at(declared, 0);
    bind_pattern(&scope, declared, keep_name);
    if (has_head(declared, "curly")) bind_arguments(&scope, declared, 1, give_new_name);
    EACH (part, parts)
        parts.items[part_index] = (part_index > position ? resolve_member : resolve)(part, &scope);
    return with_arguments(definition, parts);
}

// `try` and `where` bind names that are not assigned to.
static Value *resolve_binder(Value *binder, const Scope *outer) {
    Scope scope = {outer->module, .parent = outer};
    if (has_head(binder, "try")) bind_pattern(&scope, argument_at(binder, 1), give_new_name);
    else bind_arguments(&scope, binder, 1, give_new_name);
    return map_arguments(binder, resolve, &scope);
}

// The values in the head of a `let` are read outside its scope.
static Value *resolve_let_head(Value *head, const void *context) {
    const Scope *scope = context;
    if (has_head(head, "block")) return map_arguments(head, resolve_let_head, scope);
    if (!has_head(head, "=") || is_function(head)) return resolve(head, scope);
    return with_arguments(head, VALUES(resolve(argument_at(head, 0), scope),
                                       resolve(argument_at(head, 1), scope->parent)));
}

static Value *resolve_let(Value *let, const Scope *outer) {
    if (expression_arguments(let).count != 2) return map_arguments(let, resolve, outer);
    Scope scope = {outer->module, .parent = outer};
    Value *head = argument_at(let, 0);
    if (has_head(head, "block")) bind_arguments(&scope, head, 0, give_new_name);
    else bind_pattern(&scope, head, give_new_name);
    bind_assigned(&scope, let);
    return with_arguments(
        let, VALUES(resolve_let_head(head, &scope), resolve(argument_at(let, 1), &scope)));
}

// A{T} = B{T}
static Value *resolve_alias(Value *assignment, const Scope *outer) {
    Scope scope = {outer->module, .parent = outer};
    bind_arguments(&scope, argument_at(assignment, 0), 1, give_new_name);
    return map_arguments(assignment, resolve, &scope);
}

static Value *unescaped(Value *value, const void *unused) {
    if (has_head(value, "escape")) return argument_at(value, 0);
    return is_expression(value) ? map_arguments(value, unescaped, unused) : value;
}

// The statements of a `toplevel` are expanded, and so resolved, as each is reached.
static Value *put_off(Value *statement, const void *scope) {
    if (!is_expression(statement)) return resolve(statement, scope);
    return EXPRESSION("hygienic-scope", statement, &((const Scope *)scope)->module->header);
}

static Value *resolve_command(Value *use, const Scope *scope) {
    ValueList parts = expression_arguments(use);
    EACH (part, parts)
        parts.items[part_index] =
            (part_index + 1 < parts.count ? resolve_item : resolve)(part, scope);
    return with_arguments(use, parts);
}

static Value *resolve_name(Value *symbol, const Scope *scope) {
    Name name = symbol_name(symbol);
    Value *renamed = look_up(scope, name);
    if (renamed) return renamed;
    bool is_syntax = strstr(" begin end new _ ", format(" %s ", name));
    return is_syntax ? symbol : global_reference_new(scope->module, name);
}

static Value *resolve(Value *value, const void *context) {
    const Scope *scope = context;
    if (symbol_name(value)) return resolve_name(value, scope);
    if (!is_expression(value) || has_any_head(value, " quote inert ")) return value;
    if (has_head(value, "escape")) return argument_at(value, 0);
    if (has_any_head(value, " module using import export public meta inbounds loopinfo "))
        return unescaped(value, NULL);
    if (has_head(value, "toplevel")) return map_arguments(value, put_off, scope);
    if (is_function(value)) return resolve_function(value, scope);
    if (has_any_head(value, " struct abstract primitive ")) return resolve_type(value, scope);
    if (has_head(value, "let")) return resolve_let(value, scope);
    if (has_any_head(value, " try where ")) return resolve_binder(value, scope);
    if (has_head(value, "=") && has_head(argument_at(value, 0), "curly"))
        return resolve_alias(value, scope);
    if (has_head(value, "kw")) return resolve_labelled(value, scope);
    if (has_head(value, "tuple")) return map_arguments(value, resolve_item, scope);
    if (has_head(value, "parameters")) return map_arguments(value, resolve_keyword, scope);
    if (has_head(value, "macrocall")) return resolve_command(value, scope);
    return map_arguments(value, resolve, scope);
}

Value *resolve_hygiene(Value *expression, Module *module) {
    Scope scope = {.module = module};
    // A function that is the whole of the result keeps its name, in the macro's module, and such a
    // `let` can start a variable from the global of that name.
    if (!is_function(expression) && !has_head(expression, "let")) bind_assigned(&scope, expression);
    return resolve(expression, &scope);
}
