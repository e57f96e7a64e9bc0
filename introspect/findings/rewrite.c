// Fixes are edits of the user's own text, so they keep its spacing and its names.
#include "core/syntax/spelling.h"
#include "introspect/account/spot.h"
#include "introspect/findings/findings.h"

void add_insertion(Edits *edits, Source *source, uint32_t position, const char *text) {
    PUSH(*edits, ((Edit){{source, position, position}, text}));
}

// `2./x` would be ambiguous, so an operator with no space before it gets one on each side.
Edit dotted_sign(const Ast *operand) {
    Span sign = sign_after(operand);
    const char *text = sign.source->text + sign.start;
    if (strchr(" \t\n", text[-1])) return (Edit){{sign.source, sign.start, sign.start}, "."};
    sign.end = sign.start + (uint32_t)read_operator(text).length;
    return (Edit){sign, format(" .%s ", span_text(sign))};
}

Span enclosing_expression(const Inspection *inspection, const Operation *operation) {
    if (span_contains(inspection->span, operation->span)) return inspection->span;
    Span whole = operation->span;
    for (; operation; operation = operation->user)
        if (span_contains(operation->span, whole)) whole = operation->span;
    const Spot *spot = spot_at(whole);
    return spot && spot_is_part(spot, AST_ASSIGN, 1) ? spot->outer->node->span : whole;
}

const char *rewritten(Span whole, Edits edits) {
    Text text = {0};
    for (uint32_t position = whole.start; position <= whole.end;) {
        Edit replacement = {{whole.source, position, position + 1}, NULL};
        EACH (edit, edits) {
            if (edit.span.start != position || !span_contains(whole, edit.span)) continue;
            if (edit.span.end > position) replacement = edit;
            else text_append(&text, edit.text);
        }
        if (replacement.text) text_append(&text, replacement.text);
        else if (position < whole.end) text_append_bytes(&text, whole.source->text + position, 1);
        position = replacement.span.end;
    }
    return text_string(&text);
}
