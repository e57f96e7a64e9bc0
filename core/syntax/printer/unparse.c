// Prints a tree: as code, and as an S-expression.
#include "core/syntax/parse.h"
#include "core/syntax/printer/printer.h"

#include <ctype.h>
#include <inttypes.h>

const char *ast_unparse(const Ast *node) { return form_text(ast_to_form(node), CODE_PLAIN); }

// A node that stands in two places needs two spans.
static Ast *unshared(const Ast *node) {
    syntax_poll();
    Ast *copy = duplicate(node, sizeof *node);
    copy->children = (AstList){0};
    EACH (child, node->children) PUSH(copy->children, unshared(child));
    if (node->callee) copy->callee = unshared(node->callee);
    return copy;
}

// Some nodes have no form of their own, such as a CLAUSE. Theirs is the text of their children, or
// else that of their parent.
static Span extent_of(const Ast *node, Map *extents, Span parent) {
    const Span *printed = map_get(extents, node);
    if (printed) return (Span){parent.source, printed->start, printed->end};
    Span whole = {parent.source, UINT32_MAX, 0};
    EACH (child, node->children) {
        if (child->kind == AST_EMPTY) continue;
        Span part = extent_of(child, extents, parent);
        if (part.start < whole.start) whole.start = part.start;
        if (part.end > whole.end) whole.end = part.end;
    }
    return whole.start <= whole.end ? whole : parent;
}

static void give_spans(Ast *node, Map *extents, Span parent) {
    syntax_poll();
    Span extent = extent_of(node, extents, parent);
    if (!node->span.source) node->span = extent;
    EACH (child, node->children) give_spans(child, extents, extent);
    if (node->callee) give_spans(node->callee, extents, extent);
}

Ast *ast_with_spans(const Ast *tree, Source *source) {
    Ast *copy = unshared(tree);
    Page page = {.extents = NEW_ARRAY(Map, 1)};
    print_form((Printer){&page, CODE_LISTED, .is_statement = true}, ast_to_form(copy));
    source->text = text_string(&page.text);
    source->length = page.text.length;
    source->line_starts = NULL;
    give_spans(copy, page.extents, (Span){source, 0, (uint32_t)source->length});
    return copy;
}

#define AS_STRING(kind) #kind,
static const char *const kind_names[] = {AST_KINDS(AS_STRING)};

static void dump(Text *out, const Ast *node) {
    if (node->kind == AST_NAME) {
        text_format(out, "%s%s", node->flags & AST_DOTTED ? "." : "", node->text);
        return;
    }
    if (node->kind <= AST_SYMBOL) {
        text_append(out, node->kind == AST_EMPTY ? "_" : ast_unparse(node));
        return;
    }
    text_append(out, "(");
    for (const char *at = kind_names[node->kind]; *at; at++) text_format(out, "%c", tolower(*at));
    if (node->flags & AST_DOTTED) text_append(out, ".");
    if (node->kind == AST_CONCATENATION || node->bits) text_format(out, ":%" PRIu64, node->bits);
    if (node->text) text_format(out, ":%s", node->text);
    if (node->flags & AST_MUTABLE) text_append(out, ":mutable");
    if (node->flags & AST_SELECTIVE) text_append(out, ":selective");
    EACH (item, node->children) {
        text_append(out, " ");
        dump(out, item);
    }
    text_append(out, ")");
}

const char *ast_dump(const Ast *node) {
    Text out = {0};
    dump(&out, node);
    return text_string(&out);
}
