// Results as a worker sends them. A span is the index of a file, and two offsets.
#include "introspect/check/results.h"

#include <stdlib.h>

// Paths and edits must arrive whole, and JSON takes only UTF-8.
static json_t *bytes_to_wire(const char *text) {
    if (!text) return json_null();
    Text hexadecimal = {0};
    for (; *text; text++) text_format(&hexadecimal, "%02x", (unsigned char)*text);
    return json_text(text_string(&hexadecimal));
}

static const char *bytes_from_wire(const json_t *wire) {
    if (!json_is_string(wire)) return NULL;
    Text text = {0};
    for (const char *next = json_string_value(wire); *next; next += 2)
        text_append_bytes(&text, &(char){(char)strtol((char[]){next[0], next[1], 0}, NULL, 16)}, 1);
    return text_string(&text);
}

static json_t *remark_to_wire(const Results *results, Span span, const char *text) {
    size_t file = 0;
    while (file < results->files.count && results->files.items[file] != span.source) file++;
    return json_make("[I, I, I, o]", (json_int_t)file, (json_int_t)span.start, (json_int_t)span.end,
                     bytes_to_wire(text));
}

// Its span is nowhere if the file has changed or gone since.
static Remark remark_from_wire(const Results *results, const json_t *wire) {
    size_t file = (size_t)json_integer_value(json_array_get(wire, 0));
    Span span = {file < results->files.count ? results->files.items[file] : NULL,
                 (uint32_t)json_integer_value(json_array_get(wire, 1)),
                 (uint32_t)json_integer_value(json_array_get(wire, 2))};
    return (Remark){span.source && span.end <= span.source->length ? span : (Span){0},
                    bytes_from_wire(json_array_get(wire, 3))};
}

static json_t *remarks_to_wire(const Results *results, RemarkList remarks) {
    json_t *wire = json_array();
    EACH (remark, remarks) json_push(wire, remark_to_wire(results, remark.span, remark.text));
    return wire;
}

static RemarkList remarks_from_wire(const Results *results, const json_t *object, const char *key) {
    RemarkList remarks = {0};
    const json_t *wire = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(wire); i++) {
        Remark remark = remark_from_wire(results, json_array_get(wire, i));
        if (remark.span.source) PUSH(remarks, remark);
    }
    return remarks;
}

static json_t *result_to_wire(const Results *results, const Result *result) {
    const Finding *finding = &result->finding;
    RemarkList related = {0}, edits = {0};
    EACH (place, finding->related) PUSH(related, ((Remark){place.span, place.message}));
    EACH (edit, finding->edits) PUSH(edits, ((Remark){edit.span, edit.text}));
    return json_make("{s:s, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:b, s:b, s:b, s:f}", "kind",
                     finding->kind, "severity", (int)finding->severity, "message",
                     remark_to_wire(results, finding->span, finding->message), "fix",
                     bytes_to_wire(finding->fix), "caveat", bytes_to_wire(finding->caveat),
                     "expansion", bytes_to_wire(result->expansion), "callers",
                     bytes_to_wire(result->callers), "related", remarks_to_wire(results, related),
                     "edits", remarks_to_wire(results, edits), "safe", finding->is_safe, "typed",
                     result->is_typed, "run", result->is_from_run, "cost", result->cost);
}

static Result *result_from_wire(const Results *results, const json_t *wire) {
    Remark message = remark_from_wire(results, json_object_get(wire, "message"));
    Finding finding = {.kind = intern(json_string_value(json_object_get(wire, "kind"))),
                       .severity = (Severity)json_integer_value(json_object_get(wire, "severity")),
                       .span = message.span,
                       .message = message.text,
                       .fix = bytes_from_wire(json_object_get(wire, "fix")),
                       .caveat = bytes_from_wire(json_object_get(wire, "caveat")),
                       .is_safe = json_is_true(json_object_get(wire, "safe"))};
    RemarkList related = remarks_from_wire(results, wire, "related"),
               edits = remarks_from_wire(results, wire, "edits");
    EACH (place, related) PUSH(finding.related, ((RelatedPlace){place.span, place.text}));
    if (edits.count == json_array_size(json_object_get(wire, "edits")))
        EACH (edit, edits) PUSH(finding.edits, ((Edit){edit.span, edit.text}));
    return NEW(Result, finding, bytes_from_wire(json_object_get(wire, "expansion")),
               bytes_from_wire(json_object_get(wire, "callers")),
               json_is_true(json_object_get(wire, "typed")),
               json_is_true(json_object_get(wire, "run")),
               json_real_value(json_object_get(wire, "cost")));
}

json_t *results_to_wire(const Results *results) {
    json_t *files = json_array(), *findings = json_array();
    EACH (file, results->files)
        json_push(files,
                  bytes_to_wire(file->name[0] == '/' ? file->name
                                                     : format("%s/%s", file->folder, file->name)));
    EACH (result, results->findings) json_push(findings, result_to_wire(results, result));
    return json_make("{s:o, s:o, s:o, s:o, s:o}", "files", files, "findings", findings,
                     "expressions", remarks_to_wire(results, results->expressions), "unchecked",
                     remarks_to_wire(results, results->unchecked), "errors",
                     remarks_to_wire(results, results->errors));
}

Results results_from_wire(const json_t *wire) {
    Results results = {0};
    const json_t *files = json_object_get(wire, "files"),
                 *findings = json_object_get(wire, "findings");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *path = bytes_from_wire(json_array_get(files, i));
        PUSH(results.files, checked_source(shortest_path(path)));
        if (!LAST(results.files)) PUSH(results.failures, why_unreadable());
    }
    for (size_t i = 0; i < json_array_size(findings); i++) {
        Result *result = result_from_wire(&results, json_array_get(findings, i));
        if (result->finding.span.source) PUSH(results.findings, result);
    }
    results.expressions = remarks_from_wire(&results, wire, "expressions");
    results.unchecked = remarks_from_wire(&results, wire, "unchecked");
    results.errors = remarks_from_wire(&results, wire, "errors");
    return results;
}
