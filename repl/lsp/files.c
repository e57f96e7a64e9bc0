// The files that the editor has open.
#include "introspect/check/results.h"
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

#include <fnmatch.h>

OpenFile *open_file_at(const Workspace *workspace, const char *uri) {
    EACH (file, workspace->files)
        if (strcmp(file->uri, uri) == 0) return file;
    return NULL;
}

static OpenFile *file_named_in(const Workspace *workspace, const json_t *params) {
    return open_file_at(workspace, json_text_at(params, "textDocument.uri"));
}

OpenFile *open_file_with_path(const Workspace *workspace, Name path) {
    OpenFile *last = NULL;
    EACH (file, workspace->files)
        if (file->path == path) last = file;
    return last;
}

static bool belongs_to(Name path, const Program *program) {
    return path == program->entry || has_file(program, path);
}

typedef enum { IN_EDITOR, ON_DISK } Whereabouts;

// A package counts as it is on disk.
static void note_file_change(Workspace *workspace, Name path, Whereabouts where) {
    EACH (program, workspace->programs) {
        if (belongs_to(path, program) || (where == ON_DISK && map_get(&program->reads, path))) {
            map_put(&program->diagnostics, path, NULL);
            note_program_change(program, where == ON_DISK);
        } else if (program->fresh) {
            PUSH(program->changed, path);
        }
    }
}

// An `include` may have come in that file.
static void forget_refutations(Workspace *workspace, Name changed) {
    EACH (file, workspace->files)
        if (file->path != changed) file->is_refuted = (Map){0};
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

// It may be another server's, since an editor starts one for each project.
static bool is_our_own(Name path) {
    return fnmatch("*/" SCRATCH_FOLDER "*/prelude/*", path, 0) == 0;
}

void open_file(Workspace *workspace, const json_t *params) {
    const json_t *document = json_at(params, "textDocument");
    const char *uri = json_text_at(document, "uri");
    Name path = path_of_uri(uri);
    if (!*uri || is_our_own(path)) return;
    close_file(workspace, params);
    OpenFile *file = NEW(OpenFile, .uri = uri, .path = path, .text = source_new(path, "", 0),
                         .version = json_integer_value(json_at(document, "version")));
    edit_text(workspace, file, document);
    PUSH(workspace->files, file);
    note_file_change(workspace, path, IN_EDITOR);
    find_entries(workspace);
    assign_programs(workspace);
}

void change_file(Workspace *workspace, const json_t *params) {
    OpenFile *file = file_named_in(workspace, params);
    const json_t *changes = json_at(params, "contentChanges");
    if (!file) return;
    for (size_t i = 0; i < json_array_size(changes); i++)
        edit_text(workspace, file, json_array_get(changes, i));
    file->version = json_integer_value(json_at(params, "textDocument.version"));
    drop_requests(workspace, file);
    note_file_change(workspace, file->path, IN_EDITOR);
}

// Not every editor watches files, so this is also the moment to read the others again.
void save_file(Workspace *workspace, const json_t *params) {
    const OpenFile *file = file_named_in(workspace, params);
    if (!file) return;
    EACH (program, workspace->programs)
        if (map_get(&program->reads, file->path) &&
            (program->files.count > 1 || program->entry != file->path))
            note_program_change(program, true);
    forget_refutations(workspace, file->path);
    find_entries(workspace);
}

void close_file(Workspace *workspace, const json_t *params) {
    OpenFile *file = file_named_in(workspace, params);
    if (!file) return;
    drop_requests(workspace, file);
    REMOVE(workspace->files, file);
    note_file_change(workspace, file->path, ON_DISK);
}

void note_changes_on_disk(Workspace *workspace, const json_t *params) {
    const json_t *changes = json_at(params, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        Name path = path_of_uri(json_text_at(json_array_get(changes, i), "uri"));
        if (open_file_with_path(workspace, path)) continue;
        forget_refutations(workspace, path);
        // Any other is a project's.
        if (has_julia_extension(path)) note_file_change(workspace, path, ON_DISK);
        else
            EACH (program, workspace->programs) note_program_change(program, true);
    }
    find_entries(workspace);
}

json_t *documents_json(const Workspace *workspace, const Program *program) {
    json_t *documents = json_array();
    EACH (file, workspace->files)
        if (open_file_with_path(workspace, file->path) == file &&
            (!program || file->program == program || belongs_to(file->path, program)))
            json_push(documents,
                      json_make("{s:s, s:I, s:s%}", "uri", file->uri, "version", file->version,
                                "text", file->text->text, file->text->length));
    return documents;
}
