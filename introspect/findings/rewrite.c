// Fixes are edits of the user's own text, so they keep its spacing and its names.
#include "introspect/findings/findings.h"

void add_insertion(Edits *edits, Source *source, uint32_t position, const char *text) {
    PUSH(*edits, ((Edit){{source, position, position}, text}));
}

bool is_first_edit(Map *edited, const Operation *operation) {
    Span span = operation->span;
    Name place = intern(format("%p %u %u", (void *)span.source, span.start, span.end));
    if (map_get(edited, place)) return false;
    map_put(edited, place, operation);
    return true;
}

Span enclosing_expression(const Inspection *inspection, const Operation *operation) {
    if (span_contains(inspection->span, operation->span)) return inspection->span;
    Span whole = operation->span;
    for (; operation; operation = operation->user)
        if (span_contains(operation->span, whole)) whole = operation->span;
    return whole;
}

const char *rewritten(Span whole, Edits edits) {
    Text text = {0};
    for (uint32_t position = whole.start; position <= whole.end;) {
        uint32_t next = position;
        EACH (edit, edits) {
            if (edit.span.start != position || !span_contains(whole, edit.span)) continue;
            text_append(&text, edit.text);
            if (edit.span.end > next) next = edit.span.end;
        }
        if (next == position && position < whole.end)
            text_append_bytes(&text, whole.source->text + position, 1);
        position = next > position ? next : position + 1;
    }
    return text_string(&text);
}
