// What the answers share.
#pragma once

#include "core/syntax/recover.h"
#include "introspect/check/revision.h"
#include "introspect/editor/editor.h"

typedef struct {
    const char *uri;
    Name path;
    const json_t *text, *version;
    Source *typed; // the same, so with the statements that do not parse
    SyntaxErrors errors;
} Document;
typedef LIST(Document *) Documents;

typedef struct {
    const EditorSettings *settings;
    Documents documents;
    Map path_of_source;
    Revision *revision;
    Results results;
    bool has_new_errors; // of syntax, since the program was examined
    const json_t *params;
    const Document *document; // that it is about, or NULL
    uint32_t start, end;      // of its position or range
} Question;

typedef json_t *Answerer(Question *question);
Answerer answer_diagnostics, answer_hover, answer_definition, answer_hints, answer_actions,
    answer_show;

// editor.c
// A file has a source for each time that it is included, and one for its present text.
Name path_of_source(Question *question, const Source *source);
// NULL unless the source is that of an open file.
const Document *document_of(Question *question, Source *source);
// Where the code lies in the present text of the question's document, or nowhere.
Span span_in_document(Question *question, Span span);
// Whether such a span meets the question's range, or has an end in common with it.
bool meets_question(const Question *question, Span span);
// Writes a file under the settings' folder, and gives its URI.
const char *write_scratch_file(const Question *question, const char *name, const char *text);

// positions.c
json_t *position_json(Question *question, Source *source, uint32_t offset);
json_t *range_json(Question *question, Span span);
const char *uri_of(Question *question, Source *source);
json_t *location_json(Question *question, Span span);

// diagnostics.c
json_t *diagnostic_json(Question *question, const Result *result);

// subject.c
typedef LIST(const Inspection *) Inspections;
// The newer come first.
Inspections all_inspections(const Question *question);
// The innermost stage at the question's start, once for each call that reaches it.
StageList stages_asked_about(Question *question);
// The array expression around the stage, as a command would inspect it at that call.
Inspection *inspection_around(Question *question, const Stage *stage);
