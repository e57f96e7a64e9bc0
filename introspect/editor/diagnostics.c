// The findings, the syntax errors and what was not checked, for each file of the program.
#include "introspect/editor/question.h"

enum { LEVEL_ERROR = 1, LEVEL_WARNING, LEVEL_INFORMATION };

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

static bool lies_in_file(Question *question, Span span, const Source *file) {
    return path_of_source(question, span.source) == path_of_source(question, file);
}

// One stands for them all, since a missing package may leave hundreds. It is no hint, which an
// editor would leave out of its list and then call the file clean.
static void add_unchecked(Question *question, const Source *file, json_t *diagnostics) {
    RemarkList all = all_unchecked(&question->results), own = {0};
    EACH (place, all)
        if (lies_in_file(question, place.span, file) && !is_said_to_raise(question, place.span))
            PUSH(own, place);
    if (!own.count) return;
    Remark first = own.items[0];
    Span line = span_whole_line(first.span);
    if (first.span.end > line.end) first.span.end = line.end;
    const char *others =
        format("\nNor %s %zu other place%s in this file.", own.count > 2 ? "are" : "is",
               own.count - 1, own.count > 2 ? "s" : "");
    json_t *object =
        diagnostic(range_json(question, first.span), LEVEL_INFORMATION, "unchecked",
                   format("Not checked: %s.%s", first.text, own.count > 1 ? others : ""));
    EACH (place, own)
        if (place_index) relate_place(question, object, place.span, place.text);
    json_push(diagnostics, object);
}

static void add_syntax_errors(Question *question, Source *file, json_t *diagnostics) {
    const Document *document = document_of(question, file);
    SyntaxErrors errors = document ? document->errors : (SyntaxErrors){0};
    EACH (error, question->results.errors)
        if (!document && lies_in_file(question, error.span, file))
            PUSH(errors, ((SyntaxError){error.text, error.span, false}));
    EACH (error, errors)
        json_push(diagnostics, diagnostic(range_json(question, error.span), LEVEL_ERROR, "syntax",
                                          error.message));
}

static json_t *diagnostics_of(Question *question, Source *file) {
    json_t *diagnostics = json_array();
    add_syntax_errors(question, file, diagnostics);
    EACH (result, question->results.findings)
        if (lies_in_file(question, result->finding.span, file))
            json_push(diagnostics, diagnostic_json(question, result));
    add_unchecked(question, file, diagnostics);
    return diagnostics;
}

// While a statement is merely broken, what it gave to the others is worth more than its absence.
static bool is_final(const Question *question) {
    EACH (change, question->revision->changes)
        if (change->added.count) return false;
    return !question->revision->changes.count || question->has_new_errors;
}

json_t *answer_diagnostics(Question *question) {
    json_t *by_uri = json_object(), *reads = json_array();
    NameList paths = paths_read();
    EACH (file, question->revision->earlier->files)
        json_put(by_uri, uri_of(question, file->source), diagnostics_of(question, file->source));
    EACH (path, paths) json_push(reads, json_text(path_as_uri(path)));
    return json_make("{s:o, s:o, s:b}", "diagnostics", by_uri, "reads", reads, "is_final",
                     is_final(question));
}

static json_t *start_of_file(void) {
    json_t *start = json_make("{s:i, s:i}", "line", 0, "character", 0);
    return json_make("{s:O, s:O}", "start", start, "end", start);
}

json_t *failure_diagnostics(const char *cause) {
    return json_make("[o]", diagnostic(start_of_file(), LEVEL_WARNING, "unchecked",
                                       format("This file is not checked: %s.", cause)));
}

json_t *unseen_callers_diagnostic(NameList entries) {
    const char *others = entries.count > 1 ? format(" and %zu more", entries.count - 1) : "";
    json_t *object = diagnostic(
        start_of_file(), LEVEL_INFORMATION, "unchecked",
        format("Not checked: this file as part of %s%s. Open a program to have it checked.",
               basename(entries.items[0]), others));
    json_t *places = json_array();
    EACH (entry, entries)
        json_push(places,
                  json_make("{s:{s:s, s:o}, s:s}", "location", "uri", path_as_uri(entry), "range",
                            start_of_file(), "message", "it includes this file too"));
    json_put(object, "relatedInformation", places);
    return object;
}

static bool has_one_like(const json_t *diagnostics, const json_t *wanted) {
    for (size_t i = 0; i < json_array_size(diagnostics); i++) {
        const json_t *own = json_array_get(diagnostics, i);
        if (json_equal(json_at(own, "code"), json_at(wanted, "code")) &&
            json_equal(json_at(own, "range"), json_at(wanted, "range")))
            return true;
    }
    return false;
}

// What one program does not call is unchecked there, which says nothing of the file.
void merge_findings(json_t *diagnostics, const json_t *others) {
    for (size_t i = 0; i < json_array_size(others); i++) {
        json_t *other = json_array_get(others, i);
        if (strcmp(json_text_at(other, "code"), "unchecked") != 0 &&
            !has_one_like(diagnostics, other))
            json_push(diagnostics, other);
    }
}
