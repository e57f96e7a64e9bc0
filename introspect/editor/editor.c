// Examines a program as the editor has it, and hands each question to its answer.
#include "core/library/library.h"
#include "core/object/error.h"
#include "introspect/editor/question.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

struct Examined {
    const EditorSettings *settings;
    Worker *worker;
    Map documents; // by URI
};

static const struct {
    const char *method;
    Answerer *answer;
} answers[] = {
    {DIAGNOSTICS_METHOD, answer_diagnostics},       {"textDocument/hover", answer_hover},
    {"textDocument/definition", answer_definition}, {"textDocument/inlayHint", answer_hints},
    {"textDocument/codeAction", answer_actions},    {"workspace/executeCommand", answer_show},
};

static Answerer *answerer_of(const char *method) {
    for (size_t i = 0; i < COUNT(answers); i++)
        if (strcmp(answers[i].method, method) == 0) return answers[i].answer;
    return NULL;
}

bool is_question(const char *method) { return answerer_of(method); }

// From here on, its file reads as what parses of the text.
static Document *hold_document(const char *uri, const json_t *text) {
    Name path = path_of_uri(uri);
    Document *document =
        NEW(Document, .uri = uri, .path = path, .text = text,
            .typed = source_new(path, json_string_value(text), json_string_length(text)));
    hold_source(without_broken_statements(document->typed, &document->errors));
    return document;
}

static Documents hold_documents(const Examined *program, const json_t *given) {
    Documents documents = {0};
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *uri = json_text_at(json_array_get(given, i), "uri");
        const json_t *text = json_at(json_array_get(given, i), "text");
        Document *earlier = map_get(&program->documents, intern(uri));
        PUSH(documents,
             earlier && json_equal(earlier->text, text) ? earlier : hold_document(uri, text));
        LAST(documents)->version = json_at(json_array_get(given, i), "version");
    }
    return documents;
}

// The entry's folder is the current one, so messages name files briefly.
Examined *examine_program(const EditorSettings *settings, Name entry, const json_t *documents) {
    Examined *program = NEW(Examined, .settings = settings);
    Documents held = hold_documents(program, documents);
    EACH (document, held) map_put(&program->documents, intern(document->uri), document);
    const char *name = strrchr(entry, '/');
    bool has_folder = *entry == '/' && chdir(format("%.*s/", (int)(name - entry), entry)) == 0;
    program->worker = examine_file(&settings->check, has_folder ? name + 1 : entry, false);
    prepare_revisions(program->worker);
    return program;
}

Name path_of_source(Question *question, const Source *source) {
    if (!map_get(&question->path_of_source, source))
        map_put(&question->path_of_source, source, real_path(source->name));
    return map_get(&question->path_of_source, source);
}

const Document *document_of(Question *question, Source *source) {
    if (!source || source->is_prelude) return NULL;
    Name path = path_of_source(question, source);
    EACH (document, question->documents)
        if (document->path == path) return document;
    return NULL;
}

Span span_in_document(Question *question, Span span) {
    bool is_there = document_of(question, span_written(span).source) == question->document;
    return is_there && question->document ? span_now(question->revision, span) : (Span){0};
}

bool meets_question(const Question *question, Span span) {
    return span.source && span.start <= question->end && question->start <= span.end;
}

const char *write_scratch_file(const Question *question, const char *name, const char *text) {
    const char *folder = question->settings->folder;
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        mkdir(format("%s/%.*s", folder, (int)(slash - name), name), S_IRWXU);
    const char *path = format("%s/%s", folder, name), *draft = format("%s.%d", path, getpid());
    // A name has one text, and an editor would take writing it again for a change.
    if (access(path, F_OK) == 0) return path_as_uri(path);
    FILE *file = fopen(draft, "we");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0 || rename(draft, path) != 0)
        raise_system_error("writing file \"%s\"", path);
    return path_as_uri(path);
}

static void find_place(Question *question, const json_t *place) {
    const char *uri = json_text_at(place, "textDocument.uri");
    EACH (document, question->documents)
        if (strcmp(document->uri, uri) == 0) question->document = document;
    if (!question->document) return;
    const json_t *position = json_at(place, "position");
    const Source *text = question->document->typed;
    PositionUnits units = question->settings->units;
    question->start =
        offset_of_position(text, position ? position : json_at(place, "range.start"), units);
    question->end =
        position ? question->start : offset_of_position(text, json_at(place, "range.end"), units);
}

// Returns whether the program has any.
static bool weigh_errors(Question *question, const Examined *program) {
    bool has_errors = question->results.errors.count;
    EACH (file, program->worker->files) {
        const Document *document = document_of(question, file->source);
        if (!document || !document->errors.count) continue;
        has_errors = true;
        const Document *earlier = map_get(&program->documents, intern(document->uri));
        question->has_new_errors |= !earlier || earlier->errors.count < document->errors.count;
    }
    return has_errors;
}

json_t *answer_question(const Examined *program, const json_t *asked) {
    Question *question =
        NEW(Question, .settings = program->settings, .params = json_at(asked, "params"),
            .documents = hold_documents(program, json_at(asked, "documents")));
    question->revision = revise(program->worker);
    question->results = revised_results(question->revision);
    // A statement that is left out may hold the very call for which a fix is wrong.
    bool lacks_calls = weigh_errors(question, program) || question->revision->changes.count ||
                       json_is_true(json_at(asked, "lacks_calls"));
    EACH (result, question->results.findings) result->finding.is_safe &= !lacks_calls;
    find_place(question, question->params);
    return answerer_of(json_text_at(asked, "method"))(question);
}
