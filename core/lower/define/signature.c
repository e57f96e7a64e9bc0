// Evaluates the types that a definition mentions.
#include "core/interpret/interpreter.h"
#include "core/lower/define/define.h"
#include "core/lower/desugar/desugar.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/lacking.h"

Environment module_environment(Module *module) {
    return (Environment){.context = NEW(Context, .module = module)};
}

void bind_fixed(Environment *environment, Name name, Value *value, bool is_box) {
    VariableList variables = {0};
    PUSH(variables,
         NEW(Variable, .kind = VARIABLE_FIXED, .name = name, .fixed = value, .needs_box = is_box));
    EACH (outer, environment->variables) PUSH(variables, outer);
    environment->variables = variables;
}

static Value *look_up(const Environment *environment, const Ast *name) {
    EACH (variable, environment->variables)
        if (variable->name == name->text && !name->value)
            return variable->needs_box ? NULL : variable->fixed;
    return binding_peek(binding_of_name(name, environment->context->module));
}

static bool is_plain_application(const Ast *node) {
    if (node->kind != AST_CURLY) return false;
    EACH (item, node->children)
        if (item->kind == AST_SPLAT || ast_is_call_of(item, ">:", 1)) return false;
    return true;
}

static Value *apply_directly(const Environment *environment, const Ast *node) {
    ValueList parts = {0};
    TypeList implied = {0};
    Value *head = evaluate_in(environment, child(node, 0));
    for (size_t i = 1; i < node->children.count; i++) {
        Ast *item = child(node, i);
        bool is_bound = ast_is_call_of(item, "<:", 1);
        if (is_bound)
            PUSH(implied, type_variable(intern("#s"), types.bottom,
                                        evaluate_type(environment, child(item, 1))));
        PUSH(parts, is_bound ? &LAST(implied)->header : evaluate_in(environment, item));
    }
    Type *type = type_apply(head, parts.items, parts.count);
    while (implied.count) type = type_where(implied.items[--implied.count], type);
    return &type->header;
}

// Most types in a signature are names and applications, which load faster without lowering.
Value *evaluate_in(const Environment *environment, Ast *node) {
    if (is_plain_application(node)) return apply_directly(environment, node);
    if (node->kind == AST_VALUE) return node->value;
    Value *value = node->kind == AST_NAME ? look_up(environment, node) : NULL;
    if (value) return value;
    Function *statement =
        resolve_statement(node, environment->context->module, SCOPE_FILE, environment->variables);
    return run_statement(emit_function(statement, intern("type")));
}

static bool is_type_or_variable(const Value *value) {
    return value_is_type(value) || value->type == types.type_var;
}

Type *evaluate_type(const Environment *environment, Ast *node) {
    Value *value = placeholder_as_type(evaluate_in(environment, node));
    if (!is_type_or_variable(value))
        raise_at(node->span, "ArgumentError", "expected a type, but this is a value of type %s",
                 type_text(value->type));
    return (Type *)value;
}

Type *bind_type_variable(Environment *environment, Bounds bounds) {
    Type *lower = bounds.lower ? evaluate_type(environment, bounds.lower) : types.bottom;
    Type *upper = bounds.upper ? evaluate_type(environment, bounds.upper) : types.any;
    Type *variable = type_variable(bounds.name, lower, upper);
    bind_fixed(environment, bounds.name, &variable->header, false);
    return variable;
}

static Type *callee_type(const Environment *environment, const Outline *outline) {
    if (!outline->callee) return evaluate_type(environment, outline->parameters.items[0].type);
    Value *callee = evaluate_in(environment, outline->callee);
    if (is_type_or_variable(callee)) return type_singleton((Type *)callee);
    if (!value_isa(callee, types.function))
        raise_at(outline->callee->span, "ErrorException",
                 "cannot add a method to this, which is a value of type %s",
                 type_text(callee->type));
    return callee->type;
}

Type *evaluate_signature(Environment environment, const Outline *outline, Type *callee) {
    TypeList variables = {0};
    EACH (bounds, outline->variables) PUSH(variables, bind_type_variable(&environment, bounds));
    TypeList elements = {0};
    if (outline->keywords) {
        PUSH(elements, base_value("kwcall")->type);
        PUSH(elements, types.named_tuple);
    }
    PUSH(elements, callee ? callee : callee_type(&environment, outline));
    for (size_t i = 1; i < outline->parameters.count; i++) {
        Ast *type = outline->parameters.items[i].type;
        PUSH(elements, type ? evaluate_type(&environment, type) : types.any);
    }
    if (outline->is_variadic) {
        Ast *count = outline->variadic_count;
        LAST(elements) = type_vararg(
            LAST(elements), count ? type_from_value(evaluate_in(&environment, count)) : NULL);
    }
    Type *signature = type_tuple(elements.items, elements.count);
    while (variables.count) signature = type_where(variables.items[--variables.count], signature);
    return signature;
}
