// Says where made-up code lies, so that errors, listings and findings can quote it and point at it.
//
// The code is printed into a source of its own, whose provenance leads back to the user's text. A
// part that came through unchanged from that text keeps its spans.
#include "core/expand/internal.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"

static Ast *without_spans(Ast *node, void *unused) {
    check_stack();
    Ast *bare = ast_copy(node);
    bare->span = (Span){0};
    bare->flags &= ~(unsigned)(AST_JUXTAPOSED | AST_PARENTHESIZED);
    EACH (part, node->children) bare->children.items[part_index] = without_spans(part, unused);
    return bare;
}

typedef struct {
    Source *source;
    Span text; // the user's. With no source, any text will do
} Placing;

// `printed` is the same tree as `made`, with spans in the new source.
static Ast *merged(const Placing *placing, Ast *made, Ast *printed) {
    check_stack();
    bool is_written =
        made->span.source && (!placing->text.source || span_contains(placing->text, made->span));
    if (is_written && made->children.count && !(made->flags & AST_REWRITTEN)) return made;
    if (is_written && printed->span.source)
        PUSH(placing->source->provenance, ((Provenance){printed->span, made->span}));
    Ast *node = ast_copy(printed);
    EACH (part, made->children)
        node->children.items[part_index] = merged(placing, part, child(printed, part_index));
    return node;
}

static Ast *placed(Ast *tree, Span place, Span text) {
    if (!tree->children.count) {
        Ast *leaf = ast_copy(tree);
        leaf->span = place;
        return leaf;
    }
    Source *source = NEW(Source, .name = place.source ? place.source->name : "none",
                         .folder = place.source ? place.source->folder : NULL,
                         .is_prelude = place.source && place.source->is_prelude,
                         .is_package = place.source && place.source->is_package);
    Ast *printed = ast_with_spans(without_spans(tree, NULL), source);
    source->syntax = printed;
    if (place.source)
        PUSH(source->provenance, ((Provenance){{source, 0, (uint32_t)source->length}, place}));
    return merged(&(Placing){source, text}, tree, printed);
}

Ast *placed_at_call(Ast *tree, Span call) { return call.source ? placed(tree, call, call) : tree; }

Ast *syntax_of_value(Value *expression, Span place) {
    return placed(ast_from_expression(expression), place, (Span){0});
}

const char *absolute_path(const char *folder, const char *name) {
    return expect_string(CALL_BASE("abspath", string_from(folder), string_from(name)))->bytes;
}
