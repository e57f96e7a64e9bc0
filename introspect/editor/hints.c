// A mark after each expression whose array Julia makes only to pass it on.
#include "introspect/editor/question.h"
#include "introspect/findings/findings.h"

typedef struct {
    Span span;
    int count;
    int64_t bytes; // the most of any call, or -1 if one is unknown
} Mark;

static void add_call(Mark *mark, Temporary temporary) {
    if (temporary.count > mark->count) mark->count = temporary.count;
    if (mark->bytes >= 0 && (temporary.bytes < 0 || temporary.bytes > mark->bytes))
        mark->bytes = temporary.bytes;
}

static json_t *hint_json(Question *question, const Mark *mark) {
    const char *label = mark->count > 1 ? format("%d temporaries", mark->count) : "temporary";
    if (mark->bytes >= 0) label = format("%s, %s", label, bytes_text(mark->bytes));
    const char *tooltip = format("Julia makes %s for `%s`, only to pass it on.",
                                 mark->count > 1 ? "arrays" : "an array", brief(mark->span));
    return json_make("{s:o, s:s, s:o, s:b}", "position",
                     position_json(question, mark->span.source, mark->span.end), "label", label,
                     "tooltip", json_text(tooltip), "paddingLeft", true);
}

json_t *answer_hints(Question *question) {
    Inspections inspections = all_inspections(question);
    LIST(Mark *) marks = {0};
    Map mark_at = {0};
    EACH (inspection, inspections) {
        Temporaries temporaries = julia_temporaries(inspection);
        EACH (temporary, temporaries) {
            Span span = span_in_document(question, temporary.operation->span);
            if (!meets_question(question, (Span){span.source, span.end, span.end})) continue;
            Name key = intern(format("%u %u", span.start, span.end));
            if (!map_get(&mark_at, key)) {
                PUSH(marks, NEW(Mark, .span = span));
                map_put(&mark_at, key, LAST(marks));
            }
            add_call(map_get(&mark_at, key), temporary);
        }
    }
    json_t *hints = json_array();
    EACH (mark, marks) json_push(hints, hint_json(question, mark));
    return hints;
}
