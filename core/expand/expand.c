// Expands a syntax tree. Only the calls that need it, and quotes, go through `Expr`.
#include "core/expand/internal.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

static Ast *expand(Ast *node, void *module);

static Ast *through_expression(const Ast *node, Module *module) {
    Expansion expansion = {module, node->span, true};
    return ast_from_expression(expand_expression(ast_to_expression(node), &expansion));
}

static Ast *expand_call(Ast *call, Module *module) {
    Value *macro = find_macro(call->callee, module);
    if (!is_macro_function(macro)) return expand_without_function(macro, call, module);
    return placed_at_call(through_expression(call, module), call->span);
}

// NULL if the node stands for itself.
static Ast *replacement_for(Ast *node, Module *module) {
    if (node->kind == AST_MACRO) return expand_call(node, module);
    if (node->kind == AST_QUOTE) return through_expression(node, module);
    if (node->kind == AST_MACRO_DEFINITION) return macro_as_function(node);
    if (ast_is_form(node, "hygienic-scope"))
        return placed_at_call(through_expression(node, module), node->span);
    return NULL;
}

static Ast *expand(Ast *node, void *module) {
    check_stack();
    const Ast *unfilled = ast_unfilled_name(node);
    if (unfilled) raise_syntax(unfilled, "expected a name: `$` needs a quote, and `esc` a macro");
    if (node->kind == AST_MODULE || node->kind == AST_TOPLEVEL) return node;
    Ast *replacement = replacement_for(node, module);
    if (!replacement) return settle_form(ast_map(node, expand, module));
    Ast *result = expand(replacement, module);
    if (result->span.source) return result;
    result = ast_copy(result);
    result->span = node->span;
    return result;
}

Ast *expand_macros(Ast *node, Module *module) { return expand(node, module); }

// expand_value(module, expression, is_recursive)
BUILTIN(builtin_expand_value) {
    Expansion expansion = {(Module *)expect_type_of(arguments[0], types.module), current_place(),
                           expect_bool(arguments[2])};
    return expand_expression(arguments[1], &expansion);
}

// quoted_expression(origin, head, arguments...)
BUILTIN(builtin_quoted_expression) {
    const Ast *origin =
        arguments[0] == nothing_value ? NULL : handle_pointer(arguments[0], "syntax");
    return expression_new(expect_symbol(arguments[1]), value_list(arguments + 2, count - 2),
                          origin);
}

void expand_initialize(void) {
    static const BuiltinSpec specs[] = {
        {"expand_value", builtin_expand_value, 3, 3, BUILTIN_EVALUATES},
        {"quoted_expression", builtin_quoted_expression, 2, ANY_COUNT, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
    define_syntax_macros();
    define_reporting_macros();
}
