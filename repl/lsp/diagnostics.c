// What the editor shows for each file of the programs, open or not: the findings of all that have
// it.
#include "introspect/check/results.h"
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

// That of an open file, and otherwise the first that has it. NULL if none has.
static const Program *main_program(const Workspace *workspace, const OpenFile *file, Name path) {
    if (file) return file->program;
    EACH (program, workspace->programs)
        if (has_file(program, path)) return program;
    return NULL;
}

static void add_unseen_callers(const Workspace *workspace, const OpenFile *file,
                               json_t *diagnostics) {
    NameList entries = other_entries(workspace, file), unseen = {0};
    EACH (entry, entries)
        if (!program_at(workspace, entry)) PUSH(unseen, entry);
    if (unseen.count) json_push(diagnostics, unseen_callers_diagnostic(unseen));
}

// NULL while they are awaited.
static json_t *diagnostics_of(const Workspace *workspace, const OpenFile *file, Name path) {
    if (file && open_file_with_path(workspace, path) != file)
        return failure_diagnostics("it is also open under another name");
    const Program *own = main_program(workspace, file, path);
    if (!own) return json_array();
    json_t *diagnostics = json_copy(map_get(&own->diagnostics, path));
    if (!diagnostics) return NULL;
    EACH (program, workspace->programs)
        if (program != own) merge_findings(diagnostics, map_get(&program->diagnostics, path));
    if (file) add_unseen_callers(workspace, file, diagnostics);
    return diagnostics;
}

static Publication *publication_at(Workspace *workspace, Name path, const OpenFile *file) {
    EACH (shown, workspace->shown)
        if (shown->path == path && shown->file == file) return shown;
    json_t *params =
        json_make("{s:s, s:[]}", "uri", file ? file->uri : path_as_uri(path), "diagnostics");
    PUSH(workspace->shown, NEW(Publication, path, file, params));
    return LAST(workspace->shown);
}

static void show(Publication *shown, json_t *params) {
    if (!json_equal(shown->params, params))
        client_notify("textDocument/publishDiagnostics", shown->params = params);
}

static void publish(Workspace *workspace, const OpenFile *file, Name path) {
    json_t *diagnostics = diagnostics_of(workspace, file, path);
    if (!diagnostics) return;
    Publication *shown = publication_at(workspace, path, file);
    json_t *params =
        json_make("{s:O, s:o}", "uri", json_at(shown->params, "uri"), "diagnostics", diagnostics);
    if (file) json_put(params, "version", json_integer(file->version));
    show(shown, params);
}

// Its file has been closed or opened, or is part of no program any more.
static bool is_obsolete(const Workspace *workspace, const Publication *shown) {
    if (shown->file) return open_file_at(workspace, shown->file->uri) != shown->file;
    return open_file_with_path(workspace, shown->path) ||
           !main_program(workspace, NULL, shown->path);
}

static void withdraw_obsolete(Workspace *workspace) {
    for (size_t i = workspace->shown.count; i-- > 0;) {
        Publication *shown = workspace->shown.items[i];
        if (!is_obsolete(workspace, shown)) continue;
        show(shown, json_make("{s:O, s:[]}", "uri", json_at(shown->params, "uri"), "diagnostics"));
        REMOVE(workspace->shown, shown);
    }
}

void publish_diagnostics(Workspace *workspace) {
    withdraw_obsolete(workspace);
    EACH (file, workspace->files) publish(workspace, file, file->path);
    EACH (program, workspace->programs)
        EACH (path, program->files)
            if (!open_file_with_path(workspace, path)) publish(workspace, NULL, path);
}
