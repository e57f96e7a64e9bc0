// Running the finders, and what they report through.
#include "introspect/account/spot.h"
#include "introspect/findings/findings.h"

Finding *report(Explanation *explanation, Severity severity, const char *kind, Span span,
                const char *pattern, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&message, pattern, arguments);
    va_end(arguments);
    Finding *finding = NEW(Finding, .kind = kind, .severity = severity, .span = span,
                           .message = text_string(&message), .elements = -1);
    // The user cannot act on it, and `--fix` must not.
    if (span.source && span_written(span).source->is_package) return finding;
    EACH (earlier, explanation->findings)
        if (strcmp(earlier->kind, kind) == 0 && span_contains(earlier->span, span) &&
            span_contains(span, earlier->span) &&
            (severity == PROBLEM || strcmp(earlier->message, finding->message) == 0)) {
            earlier->is_repeated = true;
            return finding;
        }
    PUSH(explanation->findings, finding);
    return finding;
}

Finding *finding_at(const Explanation *explanation, const char *kind, Span span) {
    EACH (finding, explanation->findings)
        if (span_contains(finding->span, span) && span_contains(span, finding->span) &&
            strcmp(finding->kind, kind) == 0)
            return finding;
    return NULL;
}

void relate(Finding *finding, Span span, const char *message) {
    if (!span.source || span_contains(finding->span, span)) return;
    EACH (place, finding->related)
        if (span_written(place.span).source == span_written(span).source &&
            span_line(place.span) == span_line(span))
            return;
    PUSH(finding->related, ((RelatedPlace){span, message}));
}

Explanation explanation_of(const Request *request) {
    static Finder *const finders[] = {
        find_failures,     find_spare_arrays,  find_instabilities,   find_widenings,
        find_scalar_loops, find_repeated_work, find_outer_products,  find_order_dependence,
        find_in_text,      find_overloads,     find_device_problems, find_differences,
        find_fillings,
    };
    const Inspection *inspection = request->inspection;
    CallsByPlace *seen = NEW_ARRAY(CallsByPlace, 1);
    add_seen_calls(seen, inspection);
    Explanation explanation = {.request = request,
                               .seen = seen,
                               .times = NEW_ARRAY(Map, 1),
                               .assignments = NEW_ARRAY(Map, 1),
                               .inspection = inspection,
                               .costs = NEW_ARRAY(Cost, inspection->loop_count + 1)};
    EACH (stage, inspection->stages)
        if (stage->kind == STAGE_LOOP)
            explanation.costs[stage->number] = loop_cost(stage, request_vector_bits(request));
    for (size_t i = 0; i < COUNT(finders); i++) finders[i](&explanation);
    return explanation;
}

FindingList findings_of(const Request *request) { return explanation_of(request).findings; }

const char *finding_expansion(const Finding *finding) {
    return is_made_up(finding->span) ? span_text(span_with_operands(finding->span)) : NULL;
}

json_t *place_json(const Inspection *inspection, Span span) {
    json_t *object = json_object();
    json_set_place(object, inspection, span);
    span = span_written(span);
    json_put(object, "column", span.source ? json_integer(span_column(span)) : json_null());
    return object;
}

static json_t *edit_json(const Inspection *inspection, Edit edit) {
    json_t *object = place_json(inspection, edit.span);
    json_put_all(object, json_make("{s:I, s:I, s:o}", "start", (json_int_t)edit.span.start, "end",
                                   (json_int_t)edit.span.end, "text", json_text(edit.text)));
    return object;
}

json_t *finding_json(const Inspection *inspection, const Finding *finding) {
    json_t *object = json_make("{s:s, s:s}", "kind", finding->kind, "severity",
                               finding->severity == PROBLEM ? "problem" : "note");
    json_t *related = json_array(), *edits = json_array();
    EACH (place, finding->related) {
        json_t *item = place_json(inspection, place.span);
        json_put(item, "message", json_text(place.message));
        json_push(related, item);
    }
    EACH (edit, finding->edits) json_push(edits, edit_json(inspection, edit));
    json_put_all(object, place_json(inspection, finding->span));
    if (is_made_up(finding->span))
        json_put(object, "expansion", json_text(finding_expansion(finding)));
    json_put_all(object,
                 json_make("{s:o, s:o, s:o, s:o, s:o, s:b}", "message", json_text(finding->message),
                           "fix", json_text(finding->fix), "remark", json_text(finding->caveat),
                           "related", related, "edits", edits, "safe",
                           finding->is_safe && finding->edits.count));
    return object;
}
