// Hints travel through macros as expressions, such as `Expr(:meta, :inline)`. Once no macro is left
// to see them, they become flags.
#include "core/expand/internal.h"

static unsigned hint_flags(const Ast *statement) {
    unsigned flags = 0;
    if (ast_is_form(statement, "meta"))
        EACH (word, statement->children) {
            if (ast_is_name(word, "inline")) flags |= AST_INLINE;
            if (ast_is_name(word, "noinline")) flags |= AST_NOINLINE;
            if (ast_is_name(word, "simd")) flags |= AST_SIMD;
            if (ast_is_name(word, "threads")) flags |= AST_THREADED;
        }
    return flags;
}

static Ast *with_hints(Ast *node, const Ast *body, unsigned wanted) {
    unsigned flags = 0;
    if (body->kind == AST_BLOCK)
        EACH (statement, body->children) flags |= hint_flags(statement) & wanted;
    return flags ? ast_marked(node, flags) : node;
}

Ast *settle_form(Ast *node) {
    if (node->kind == AST_FUNCTION || node->kind == AST_LAMBDA)
        return with_hints(node, child(node, 1), AST_INLINE | AST_NOINLINE);
    if (node->kind == AST_FOR) return with_hints(node, child(node, 0), AST_SIMD | AST_THREADED);
    // A macro has made a signature of the left side.
    if (node->kind == AST_ASSIGN && !node->text && !(node->flags & AST_DOTTED) &&
        child(node, 0)->kind == AST_CALL)
        return ast_from_expression(ast_to_expression(node));
    if (node->kind != AST_FORM || node->children.count != 1) return node;
    if (ast_is_form(node, "view")) return ast_marked(child(node, 0), AST_VIEW);
    if (ast_is_form(node, "maybeview")) return ast_marked(child(node, 0), AST_MAYBE_VIEW);
    return node;
}
