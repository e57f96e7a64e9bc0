// The types in a signature that dispatch cannot see: those of keywords, and those that mention
// local variables. The body checks them, or dispatches on them a second time.
#include "core/lower/define/definition_parts.h"
#include "core/lower/desugar/desugar.h"

void drop_unused_variables(Shape *shape) {
    if (!shape->variables.count) return;
    NameList used = {0};
    if (shape->callee) ast_collect_names(shape->callee, &used);
    if (shape->variadic_count) ast_collect_names(shape->variadic_count, &used);
    EACH (parameter, shape->parameters)
        if (parameter.type) ast_collect_names(parameter.type, &used);
    for (size_t i = shape->variables.count; i-- > 0;) {
        Bounds bounds = shape->variables.items[i];
        if (!names_contain(used, bounds.name)) continue;
        if (bounds.lower) ast_collect_names(bounds.lower, &used);
        if (bounds.upper) ast_collect_names(bounds.upper, &used);
    }
    Shape kept = {0};
    EACH (bounds, shape->variables)
        if (names_contain(used, bounds.name)) PUSH(kept.variables, bounds);
        else PUSH(kept.unused_variables, bounds);
    shape->unused_variables = kept.unused_variables;
    shape->variables = kept.variables;
}

static bool mentions_any(const Ast *node, NameList names) {
    if (!node) return false;
    EACH (name, names)
        if (ast_mentions(node, name)) return true;
    return false;
}

bool local_types_mention(const Shape *shape, Name name) {
    EACH (parameter, shape->parameters)
        if (parameter.local_type && ast_mentions(parameter.local_type, name)) return true;
    return false;
}

static Ast *vararg_of(const Shape *shape, Ast *element) {
    Ast *vararg = NODE(AST_CURLY, ast_base("Vararg"), element);
    if (shape->variadic_count) PUSH(vararg->children, shape->variadic_count);
    return vararg;
}

// The variables of `where` that dispatch on the parameters leaves open.
static NameList unbound_variables(const Shape *shape) {
    Shape kept = *shape;
    drop_unused_variables(&kept);
    NameList unbound = {0};
    EACH (bounds, shape->variables) {
        bool is_bound = false;
        EACH (other, kept.variables) is_bound |= other.name == bounds.name;
        if (!is_bound) PUSH(unbound, bounds.name);
    }
    return unbound;
}

// Moves the body into a lambda, whose own dispatch binds the variables. It takes the parameters
// that have types after those given, and declares `variables` outside the definition's own.
static void dispatch_again(Written *written, AstList parameters, AstList arguments,
                           AstList variables) {
    Shape *shape = &written->whole;
    EACH (parameter, shape->parameters) {
        Ast *type = parameter.local_type ? parameter.local_type : parameter.type;
        if (!type) continue;
        Ast *name = ast_name(parameter.name);
        bool is_rest = shape->is_variadic && parameter_index + 1 == shape->parameters.count;
        if (is_rest) type = NODE(AST_CURLY, ast_base("Tuple"), vararg_of(shape, type));
        PUSH(parameters, NODE(AST_DECLARATION, name, type));
        PUSH(arguments, name);
    }
    Ast *head = ast_node(AST_TUPLE, parameters);
    if (shape->return_type) head = NODE(AST_DECLARATION, head, shape->return_type);
    head = ast_node(AST_WHERE, ast_join(ASTS(head), ast_join(variables, written->declarations)));
    Ast *lambda = NODE(AST_LAMBDA, head, shape->body);
    lambda->span = shape->definition->span;
    shape->body = ast_node(AST_CALL, ast_join(ASTS(lambda), arguments));
    shape->return_type = NULL;
}

// f(; k::T) where T = body => f(; k) = (((k::T,) where T) -> body)(k)
void dispatch_on_keywords(Written *written) {
    if (!written->keywords.count) return;
    NameList unbound = unbound_variables(&written->whole);
    AstList keywords = {0}, parameters = {0}, arguments = {0};
    EACH (keyword, written->keywords) {
        Ast *target = has_default(keyword) ? child(keyword, 0) : keyword;
        if (target->kind != AST_DECLARATION || !mentions_any(child(target, 1), unbound)) {
            PUSH(keywords, keyword);
            continue;
        }
        Ast *name = child(target, 0);
        PUSH(keywords, has_default(keyword) ? NODE(AST_KEYWORD, name, child(keyword, 1)) : name);
        PUSH(parameters, target);
        PUSH(arguments, name);
    }
    if (arguments.count) dispatch_again(written, parameters, arguments, (AstList){0});
    written->keywords = keywords;
}

// With a local T, g(x::Pair{T, S}) where S = body
// => g(x) = (((::Val{T}, x::Pair{T, S}) where {T, S}) -> body)(Val(T), x)
static void dispatch_on_locals(Written *written, NameList locals) {
    NameList unbound = unbound_variables(&written->whole);
    bool is_needed = false;
    EACH (parameter, written->whole.parameters)
        is_needed |= mentions_any(parameter.local_type, unbound);
    if (!is_needed) return;
    AstList parameters = {0}, arguments = {0}, variables = {0};
    EACH (name, locals) {
        if (!local_types_mention(&written->whole, name)) continue;
        Ast *type = NODE(AST_CURLY, ast_base("Val"), ast_name(name));
        PUSH(parameters, NODE(AST_DECLARATION, ast_empty(), type));
        PUSH(arguments, BASE_CALL("Val", ast_name(name)));
        PUSH(variables, ast_name(name));
    }
    dispatch_again(written, parameters, arguments, variables);
    written->guards = (AstList){0};
}

void guard_local_types(Written *written, NameList locals) {
    Shape *shape = &written->whole;
    NameList outer = {0};
    EACH (name, locals) {
        bool is_shadowed = false;
        EACH (variable, shape->variables) is_shadowed |= variable.name == name;
        if (!is_shadowed) PUSH(outer, name);
    }
    for (size_t i = 0; i < shape->variables.count; i++) {
        Bounds *bounds = &shape->variables.items[i];
        if (!mentions_any(bounds->lower, outer) && !mentions_any(bounds->upper, outer)) continue;
        *bounds = (Bounds){.name = bounds->name};
        shape->body = ast_unsupported("local variables in the bounds of a `where`");
    }
    for (size_t i = 1; i < shape->parameters.count; i++) {
        Parameter *parameter = &shape->parameters.items[i];
        Ast *type = parameter->type;
        bool is_rest = shape->is_variadic && i + 1 == shape->parameters.count;
        Ast *count = is_rest ? shape->variadic_count : NULL;
        if (!mentions_any(type, outer) && !mentions_any(count, outer)) continue;
        if (is_rest) {
            type = NODE(AST_CURLY, ast_base("Tuple"), vararg_of(shape, type));
            shape->variadic_count = NULL;
        }
        PUSH(written->guards, BASE_CALL("isa", ast_name(parameter->name), type));
        parameter->local_type = parameter->type;
        parameter->type = NULL;
    }
    if (written->guards.count) dispatch_on_locals(written, outer);
}
