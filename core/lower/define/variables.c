// The types in a signature that dispatch cannot see: those of keywords, and those that mention
// local variables. The body checks them, or dispatches on them a second time.
#include "core/lower/define/definition_parts.h"
#include "core/lower/desugar/desugar.h"

void drop_unused_variables(Outline *outline) {
    if (!outline->variables.count) return;
    NameList used = {0};
    if (outline->callee) ast_collect_names(outline->callee, &used);
    if (outline->variadic_count) ast_collect_names(outline->variadic_count, &used);
    EACH (parameter, outline->parameters)
        if (parameter.type) ast_collect_names(parameter.type, &used);
    for (size_t i = outline->variables.count; i-- > 0;) {
        Bounds bounds = outline->variables.items[i];
        if (!names_contain(used, bounds.name)) continue;
        if (bounds.lower) ast_collect_names(bounds.lower, &used);
        if (bounds.upper) ast_collect_names(bounds.upper, &used);
    }
    Outline kept = {0};
    EACH (bounds, outline->variables)
        if (names_contain(used, bounds.name)) PUSH(kept.variables, bounds);
        else PUSH(kept.unused_variables, bounds);
    outline->unused_variables = kept.unused_variables;
    outline->variables = kept.variables;
}

static bool mentions_any(const Ast *node, NameList names) {
    if (!node) return false;
    EACH (name, names)
        if (ast_mentions(node, name)) return true;
    return false;
}

bool local_types_mention(const Outline *outline, Name name) {
    EACH (parameter, outline->parameters)
        if (parameter.local_type && ast_mentions(parameter.local_type, name)) return true;
    return false;
}

static Ast *vararg_of(const Outline *outline, Ast *element) {
    Ast *vararg = NODE(AST_CURLY, ast_base("Vararg"), element);
    if (outline->variadic_count) PUSH(vararg->children, outline->variadic_count);
    return vararg;
}

// The variables of `where` that dispatch on the parameters leaves open.
static NameList unbound_variables(const Outline *outline) {
    Outline kept = *outline;
    drop_unused_variables(&kept);
    NameList unbound = {0};
    EACH (bounds, outline->variables) {
        bool is_bound = false;
        EACH (other, kept.variables) is_bound |= other.name == bounds.name;
        if (!is_bound) PUSH(unbound, bounds.name);
    }
    return unbound;
}

// Moves the body into a lambda, whose own dispatch binds the variables. It takes the parameters
// that have types after those given, and declares `variables` outside the definition's own.
static void dispatch_again(DefinitionParts *parts, AstList parameters, AstList arguments,
                           AstList variables) {
    Outline *outline = &parts->whole;
    EACH (parameter, outline->parameters) {
        Ast *type = parameter.local_type ? parameter.local_type : parameter.type;
        if (!type) continue;
        Ast *name = ast_name(parameter.name);
        bool is_rest = outline->is_variadic && parameter_index + 1 == outline->parameters.count;
        if (is_rest) type = NODE(AST_CURLY, ast_base("Tuple"), vararg_of(outline, type));
        PUSH(parameters, NODE(AST_DECLARATION, name, type));
        PUSH(arguments, name);
    }
    Ast *head = ast_node(AST_TUPLE, parameters);
    if (outline->return_type) head = NODE(AST_DECLARATION, head, outline->return_type);
    head = ast_node(AST_WHERE, ast_join(ASTS(head), ast_join(variables, parts->declarations)));
    Ast *lambda = NODE(AST_LAMBDA, head, outline->body);
    lambda->span = outline->definition->span;
    outline->body = ast_node(AST_CALL, ast_join(ASTS(lambda), arguments));
    outline->return_type = NULL;
}

// f(; k::T) where T = body => f(; k) = (((k::T,) where T) -> body)(k)
void dispatch_on_keywords(DefinitionParts *parts) {
    if (!parts->keywords.count) return;
    NameList unbound = unbound_variables(&parts->whole);
    AstList keywords = {0}, parameters = {0}, arguments = {0};
    EACH (keyword, parts->keywords) {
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
    if (arguments.count) dispatch_again(parts, parameters, arguments, (AstList){0});
    parts->keywords = keywords;
}

// With a local T, g(x::Pair{T, S}) where S = body
// => g(x) = (((::Val{T}, x::Pair{T, S}) where {T, S}) -> body)(Val(T), x)
static void dispatch_on_locals(DefinitionParts *parts, NameList locals) {
    NameList unbound = unbound_variables(&parts->whole);
    bool is_needed = false;
    EACH (parameter, parts->whole.parameters)
        is_needed |= mentions_any(parameter.local_type, unbound);
    if (!is_needed) return;
    AstList parameters = {0}, arguments = {0}, variables = {0};
    EACH (name, locals) {
        if (!local_types_mention(&parts->whole, name)) continue;
        Ast *type = NODE(AST_CURLY, ast_base("Val"), ast_name(name));
        PUSH(parameters, NODE(AST_DECLARATION, ast_empty(), type));
        PUSH(arguments, BASE_CALL("Val", ast_name(name)));
        PUSH(variables, ast_name(name));
    }
    dispatch_again(parts, parameters, arguments, variables);
    parts->guards = (AstList){0};
}

void guard_local_types(DefinitionParts *parts, NameList locals) {
    Outline *outline = &parts->whole;
    NameList outer = {0};
    EACH (name, locals) {
        bool is_shadowed = false;
        EACH (variable, outline->variables) is_shadowed |= variable.name == name;
        if (!is_shadowed) PUSH(outer, name);
    }
    for (size_t i = 0; i < outline->variables.count; i++) {
        Bounds *bounds = &outline->variables.items[i];
        if (!mentions_any(bounds->lower, outer) && !mentions_any(bounds->upper, outer)) continue;
        *bounds = (Bounds){.name = bounds->name};
        outline->body = ast_unsupported("local variables in the bounds of a `where`");
    }
    for (size_t i = 1; i < outline->parameters.count; i++) {
        Parameter *parameter = &outline->parameters.items[i];
        Ast *type = parameter->type;
        bool is_rest = outline->is_variadic && i + 1 == outline->parameters.count;
        Ast *count = is_rest ? outline->variadic_count : NULL;
        if (!mentions_any(type, outer) && !mentions_any(count, outer)) continue;
        if (is_rest) {
            type = NODE(AST_CURLY, ast_base("Tuple"), vararg_of(outline, type));
            outline->variadic_count = NULL;
        }
        PUSH(parts->guards, BASE_CALL("isa", ast_name(parameter->name), type));
        parameter->local_type = parameter->type;
        parameter->type = NULL;
    }
    if (parts->guards.count) dispatch_on_locals(parts, outer);
}
