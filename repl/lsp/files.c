// The files that the editor has open.
#include "introspect/check/results.h"
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

OpenFile *open_file_at(const Workspace *workspace, const char *uri) {
    EACH (file, workspace->files)
        if (strcmp(file->uri, uri) == 0) return file;
    return NULL;
}

static OpenFile *file_named_in(const Workspace *workspace, const json_t *params) {
    return open_file_at(workspace, json_text_at(params, "textDocument.uri"));
}

static bool belongs_to(const OpenFile *file, const Program *program) {
    return file->program == program || file->path == program->entry ||
           map_get(&program->has_file, file->path);
}

static void note_file_change(Workspace *workspace, const OpenFile *file, bool is_on_disk) {
    EACH (program, workspace->programs) {
        if (!belongs_to(file, program)) continue;
        program->is_stale |= is_on_disk;
        note_program_change(program);
    }
}

static void edit_text(const Workspace *workspace, OpenFile *file, const json_t *change) {
    const json_t *range = json_at(change, "range"), *inserted = json_at(change, "text");
    const Source *earlier = file->text;
    PositionUnits units = workspace->settings.units;
    size_t start = 0, end = earlier->length;
    if (json_is_object(range)) {
        start = offset_of_position(earlier, json_at(range, "start"), units);
        end = offset_of_position(earlier, json_at(range, "end"), units);
    }
    Text text = {0};
    text_append_bytes(&text, earlier->text, start);
    text_append_bytes(&text, json_text_at(inserted, ""), json_string_length(inserted));
    text_append_bytes(&text, earlier->text + end, earlier->length - end);
    file->text = source_new(file->path, text.bytes, text.length);
}

static bool is_our_own(const Workspace *workspace, Name path) {
    const char *folder = format("%s/", workspace->settings.folder);
    return strncmp(path, folder, strlen(folder)) == 0;
}

void open_file(Workspace *workspace, const json_t *params) {
    const json_t *document = json_at(params, "textDocument");
    const char *uri = json_text_at(document, "uri");
    Name path = path_of_uri(uri);
    if (!*uri || is_our_own(workspace, path)) return;
    close_file(workspace, params);
    OpenFile *file = NEW(OpenFile, uri, path, source_new(path, "", 0),
                         json_integer_value(json_at(document, "version")), NULL);
    edit_text(workspace, file, document);
    PUSH(workspace->files, file);
    bool is_shared = false;
    Name entry = entry_of(workspace, path, &is_shared);
    file->program = program_at(workspace, entry, is_shared);
    note_file_change(workspace, file, !map_get(&file->program->has_file, path));
}

void change_file(Workspace *workspace, const json_t *params) {
    OpenFile *file = file_named_in(workspace, params);
    const json_t *changes = json_at(params, "contentChanges");
    if (!file) return;
    for (size_t i = 0; i < json_array_size(changes); i++)
        edit_text(workspace, file, json_array_get(changes, i));
    file->version = json_integer_value(json_at(params, "textDocument.version"));
    drop_requests(workspace, file);
    note_file_change(workspace, file, false);
}

// Not every editor watches files, so this is also the moment to read the others again.
void save_file(Workspace *workspace, const json_t *params) {
    const OpenFile *file = file_named_in(workspace, params);
    if (file && file->program->has_file.pairs.count > 1) note_file_change(workspace, file, true);
}

static void publish(const OpenFile *file, const json_t *diagnostics) {
    client_notify("textDocument/publishDiagnostics",
                  json_make("{s:s, s:I, s:O}", "uri", file->uri, "version", file->version,
                            "diagnostics", diagnostics));
}

void close_file(Workspace *workspace, const json_t *params) {
    OpenFile *file = file_named_in(workspace, params);
    if (!file) return;
    drop_requests(workspace, file);
    REMOVE(workspace->files, file);
    note_file_change(workspace, file, true);
    publish(file, json_array());
}

void note_changes_on_disk(Workspace *workspace, const json_t *params) {
    const json_t *changes = json_at(params, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const char *uri = json_text_at(json_array_get(changes, i), "uri");
        if (!open_file_at(workspace, uri))
            note_file_change(workspace, &(OpenFile){.path = path_of_uri(uri)}, true);
    }
}

json_t *documents_json(const Workspace *workspace, const Program *program) {
    json_t *documents = json_array();
    EACH (file, workspace->files)
        if (!program || belongs_to(file, program))
            json_push(documents, json_make("{s:s, s:s%}", "uri", file->uri, "text",
                                           file->text->text, file->text->length));
    return documents;
}

void publish_diagnostics(Workspace *workspace, Program *program, const json_t *diagnostics) {
    EACH (file, workspace->files) {
        if (file->program != program) continue;
        const json_t *own = json_object_get(diagnostics, file->uri);
        if (own) {
            publish(file, own);
        } else if (file->path != program->entry && is_at_rest(program)) {
            file->program = program_at(workspace, file->path, false);
            note_program_change(file->program);
        }
    }
}
