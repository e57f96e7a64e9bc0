// The findings, the syntax errors and what was not checked, for each open file of the program.
#include "introspect/editor/question.h"

enum { LEVEL_ERROR = 1, LEVEL_WARNING, LEVEL_INFORMATION, LEVEL_HINT };

static json_t *diagnostic(json_t *range, int level, const char *code, const char *message) {
    return json_make("{s:o, s:i, s:s, s:s, s:o}", "range", range, "severity", level, "code", code,
                     "source", "dotlens", "message", json_text(message));
}

static void relate_place(Question *question, json_t *object, Span span, const char *message) {
    if (!span.source->folder) return;
    if (!json_at(object, "relatedInformation"))
        json_put(object, "relatedInformation", json_array());
    json_push(json_at(object, "relatedInformation"),
              json_make("{s:o, s:o}", "location", location_json(question, span), "message",
                        json_text(message)));
}

json_t *diagnostic_json(Question *question, const Result *result) {
    const Finding *finding = &result->finding;
    json_t *object = diagnostic(range_json(question, finding->span),
                                finding->severity == PROBLEM ? LEVEL_WARNING : LEVEL_INFORMATION,
                                finding->kind, message_with_advice(finding));
    EACH (place, finding->related) relate_place(question, object, place.span, place.message);
    return object;
}

static bool is_said_to_raise(const Question *question, Span place) {
    EACH (result, question->results.findings)
        if (strcmp(result->finding.kind, "raises") == 0 &&
            span_contains(place, result->finding.span))
            return true;
    return false;
}

// One stands for them all, since a missing package may leave hundreds.
static void add_unchecked(Question *question, const Document *document, json_t *diagnostics) {
    RemarkList all = all_unchecked(&question->results), own = {0};
    EACH (place, all)
        if (document_of(question, place.span.source) == document &&
            !is_said_to_raise(question, place.span))
            PUSH(own, place);
    if (!own.count) return;
    Remark first = own.items[0];
    Span line = span_whole_line(first.span);
    if (first.span.end > line.end) first.span.end = line.end;
    const char *others =
        format("\nNor %s %zu other place%s in this file.", own.count > 2 ? "are" : "is",
               own.count - 1, own.count > 2 ? "s" : "");
    json_t *object =
        diagnostic(range_json(question, first.span), LEVEL_HINT, "unchecked",
                   format("Not checked: %s.%s", first.text, own.count > 1 ? others : ""));
    EACH (place, own)
        if (place_index) relate_place(question, object, place.span, place.text);
    json_push(diagnostics, object);
}

static json_t *diagnostics_of(Question *question, const Document *document) {
    json_t *diagnostics = json_array();
    EACH (error, document->errors)
        json_push(diagnostics, diagnostic(range_json(question, error.span), LEVEL_ERROR, "syntax",
                                          error.message));
    EACH (result, question->results.findings)
        if (document_of(question, result->finding.span.source) == document)
            json_push(diagnostics, diagnostic_json(question, result));
    add_unchecked(question, document, diagnostics);
    return diagnostics;
}

// While a statement is merely broken, what it gave to the others is worth more than its absence.
static bool is_final(const Question *question) {
    EACH (change, question->revision->changes)
        if (change->added.count) return false;
    return !question->revision->changes.count || question->has_new_errors;
}

json_t *answer_diagnostics(Question *question) {
    json_t *by_uri = json_object(), *files = json_array();
    EACH (file, question->revision->earlier->files) {
        const Document *document = document_of(question, file->source);
        json_push(files, json_text(uri_of(question, file->source)));
        if (document) json_put(by_uri, document->uri, diagnostics_of(question, document));
    }
    return json_make("{s:o, s:o, s:b}", "diagnostics", by_uri, "files", files, "is_final",
                     is_final(question));
}

json_t *failure_diagnostics(const char *cause) {
    json_t *start = json_make("{s:i, s:i}", "line", 0, "character", 0);
    return json_make("[o]", diagnostic(json_make("{s:O, s:O}", "start", start, "end", start),
                                       LEVEL_WARNING, "unchecked",
                                       format("This file is not checked: %s.", cause)));
}
