// Gives a tree that has been through a macro the spans and flags of the tree that went in.
//
// Trees are never changed, so a node that differs is copied.
#include "core/syntax/forms/form.h"
#include "core/syntax/parse.h"

#include <string.h>

// The flags that an `Expr` shows. The rest tell only how the code was written.
static unsigned telling_flags(const Ast *node) {
    unsigned telling = AST_DOTTED | AST_MUTABLE | AST_SELECTIVE | AST_ROW | AST_OUTER | AST_QUOTED |
                       AST_DO | AST_ELSEIF | AST_LONG_FORM | AST_BARE;
    return node->flags & (node->kind == AST_FUNCTION ? telling | AST_OPERATOR : telling);
}

// Whether two nodes are the same but for their children.
static bool are_alike(const Ast *a, const Ast *b) {
    if (a->kind != b->kind || telling_flags(a) != telling_flags(b)) return false;
    if (a->kind == AST_STRING)
        return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
    return a->text == b->text && a->literal == b->literal && a->bits == b->bits &&
           a->value == b->value;
}

static Ast *reconciled(const Ast *node, const Ast *original);

// A part that has a span has been compared with an origin of its own.
static Ast *reconciled_part(Ast *part, const Ast *original) {
    bool is_open = part != original && !part->span.source && are_alike(part, original);
    return is_open ? reconciled(part, original) : part;
}

// A macro may have added or removed children, so each is looked for from both ends.
static Ast *reconciled_child(const Ast *node, size_t index, const Ast *original) {
    Ast *child = node->children.items[index];
    size_t count = original->children.count, later = node->children.count - index;
    if (index < count) child = reconciled_part(child, original->children.items[index]);
    if (later <= count && count != node->children.count)
        child = reconciled_part(child, original->children.items[count - later]);
    return child;
}

static Ast *reconciled(const Ast *node, const Ast *original) {
    syntax_poll();
    Ast *copy = duplicate(node, sizeof *node);
    copy->children = (AstList){0};
    bool is_same = are_alike(node, original) && node->children.count == original->children.count;
    for (size_t i = 0; i < node->children.count; i++) {
        PUSH(copy->children, reconciled_child(node, i, original));
        is_same = is_same && LAST(copy->children) == original->children.items[i];
    }
    if (node->callee && original->callee)
        copy->callee = reconciled_part(node->callee, original->callee);
    return is_same && copy->callee == original->callee ? (Ast *)original : copy;
}

Ast *ast_with_origin(const Ast *node, const Ast *origin) {
    Ast *result = reconciled(node, origin);
    if (result == origin) return result;
    result->span = origin->span;
    result->flags |= AST_REWRITTEN;
    return result;
}
