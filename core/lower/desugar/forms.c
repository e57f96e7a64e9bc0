// Expressions that have no node of their own. Most are made only by macros.
#include "core/lower/desugar/desugar.h"

static bool is_among(const Ast *node, const char *heads) {
    return strstr(heads, format(" %s ", node->text));
}

static Construct *desugar_is_defined(Ast *node) {
    if (node->children.count != 1 || child(node, 0)->kind != AST_NAME)
        raise_syntax(node, "`@isdefined` needs a name");
    return CONSTRUCT(CONSTRUCT_IS_DEFINED, construct_for_name(child(node, 0)));
}

// What the syntax is called, for those who wrote it.
static const char *description_of(const Ast *node) {
    if (ast_is_form(node, "primitive")) return "primitive types";
    if (is_among(node, " braces bracescat ")) return "lists in braces";
    if (ast_is_form(node, "meta")) return "generated functions that are local";
    return format("expressions with the head `%s`", node->text);
}

static bool is_hint(const Ast *node) {
    if (ast_is_form(node, "meta")) return !ast_mentions(node, intern("generated_only"));
    return is_among(node, " inbounds loopinfo public ");
}

// t.:1    a."b"
static bool is_field_by_constant(const Ast *node) {
    return ast_is_form(node, ".") && node->children.count == 2 &&
           (child(node, 1)->kind == AST_LITERAL || child(node, 1)->kind == AST_STRING);
}

// Expr(:new, T, a, b) and Expr(:splatnew, T, (a, b)) make a struct, and convert no field.
static Construct *desugar_construction(const Context *context, const Ast *node) {
    bool is_splatted = ast_is_form(node, "splatnew");
    if (is_splatted ? node->children.count != 2 : !node->children.count)
        raise_syntax(node, "malformed `%s` expression", node->text);
    AstList items =
        is_splatted ? ASTS(child(node, 0), NODE(AST_SPLAT, child(node, 1))) : node->children;
    return construct_call(construct_builtin("new_struct"), desugar_items(context, items));
}

Construct *desugar_form(const Context *context, Ast *node) {
    if (is_hint(node)) return construct_nothing();
    if (ast_is_form(node, "boundscheck")) return construct_constant(box_bool(true));
    if (ast_is_form(node, "generated")) return construct_constant(box_bool(false));
    if (ast_is_form(node, "isdefined")) return desugar_is_defined(node);
    if (is_among(node, " new splatnew ")) return desugar_construction(context, node);
    if (ast_is_form(node, "symbolicgoto")) return desugar_goto(context, node);
    if (is_among(node, " latestworld latestworld-if-toplevel "))
        return then_latest_world(context, construct_nothing());
    if (ast_is_form(node, "escape"))
        raise_syntax(node, "`esc` has a meaning only in a macro's result");
    if (is_field_by_constant(node))
        return construct_call(construct_base("getproperty"),
                              desugar_items(context, node->children));
    if (ast_is_malformed(node)) raise_syntax(node, "malformed `%s` expression", node->text);
    return desugar(context, ast_unsupported(description_of(node)));
}
