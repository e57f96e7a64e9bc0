// When each program is revised and examined, and which analysts are kept.
#include "core/object/options.h"
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

#include <time.h>

enum { MOST_SETTLED = 4 }; // each may hold hundreds of megabytes
static const double quick_seconds = 0.12;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool is_quick(const Program *program) { return program->seconds < quick_seconds; }

bool is_at_rest(const Program *program) {
    return !program->wants_revision && !program->wants_examination && !program->revision &&
           !program->fresh;
}

static void report_progress(const Program *program, json_t *value) {
    client_notify("$/progress",
                  json_make("{s:i, s:o}", "token", program->progress.id, "value", value));
}

void note_client_reply(Workspace *workspace, json_int_t id) {
    EACH (program, workspace->programs) {
        if (program->progress.id != id) continue;
        program->progress.has_begun = true;
        report_progress(program, json_make("{s:s, s:s, s:o}", "kind", "begin", "title", "Checking",
                                           "message", json_text(basename(program->entry))));
    }
}

static void close_and_forget(Channel **channel) {
    channel_close(*channel);
    *channel = NULL;
}

static void stop_examination(Program *program) {
    close_and_forget(&program->fresh);
    close_and_forget(&program->examination);
    if (program->progress.has_begun) report_progress(program, json_make("{s:s}", "kind", "end"));
    program->progress = (Progress){0};
}

// The first examination goes on whatever is typed, or there might never be one to revise.
void note_program_change(Program *program, bool is_unseen) {
    program->is_stale |= is_unseen;
    close_and_forget(&program->revision);
    if (program->settled) stop_examination(program);
    program->is_overtaken = program->fresh;
    program->wants_revision = program->wants_examination = true;
    program->used_at = now();
}

void use_program(Program *program) {
    program->used_at = now();
    program->wants_examination |= !program->settled && !program->fresh;
}

static Channel *ask_for_diagnostics(const Workspace *workspace, const Program *program,
                                    const Channel *analyst) {
    return analyst_ask(analyst, json_make("{s:s, s:o}", "method", DIAGNOSTICS_METHOD, "documents",
                                          documents_json(workspace, program)));
}

static void fail(Program *program, const char *cause) {
    close_and_forget(&program->settled);
    program->files = (NameList){0};
    program->diagnostics = (Map){0};
    PUSH(program->files, program->entry);
    map_put(&program->diagnostics, program->entry, failure_diagnostics(cause));
}

// Returns the paths that they are for.
static NameList keep_diagnostics(Program *program, const json_t *result) {
    NameList paths = {0};
    const char *uri = NULL;
    json_t *diagnostics = NULL;
    program->diagnostics = (Map){0};
    json_object_foreach(json_at(result, "diagnostics"), uri, diagnostics) {
        PUSH(paths, path_of_uri(uri));
        map_put(&program->diagnostics, LAST(paths), diagnostics);
    }
    return paths;
}

static void take_revision(Program *program, const json_t *result) {
    if (json_is_true(json_at(result, "is_final")) && !program->is_stale)
        program->wants_examination = false;
    if (result && (!is_quick(program) || !program->wants_examination))
        keep_diagnostics(program, result);
}

static void settle(Program *program, const json_t *result) {
    const json_t *reads = json_at(result, "reads");
    channel_close(program->settled);
    program->settled = program->fresh;
    program->fresh = NULL;
    program->seconds = now() - program->started_at;
    program->is_stale &= program->is_overtaken;
    program->files = keep_diagnostics(program, result);
    program->reads = (Map){0};
    for (size_t i = 0; i < json_array_size(reads); i++)
        map_put(&program->reads, path_of_uri(json_text_at(json_array_get(reads, i), "")), program);
}

// Only now is it known which of the changes meanwhile were to its files.
static bool has_missed_change(const Program *program) {
    EACH (path, program->changed)
        if (map_get(&program->reads, path)) return true;
    return false;
}

static void take_examination(Program *program, const json_t *answer) {
    const json_t *result = json_at(answer, "result");
    if (result) settle(program, result);
    stop_examination(program);
    bool has_missed = has_missed_change(program);
    if (has_missed) note_program_change(program, true);
    if (has_missed || program->is_overtaken) program->diagnostics = (Map){0};
    else if (!result) fail(program, json_text_at(answer, "failure"));
    else if (!is_quick(program) && client_has("workspace.inlayHint.refreshSupport", NULL))
        client_request("workspace/inlayHint/refresh", NULL);
}

void take_diagnostics(Program *program, Channel *channel) {
    const json_t *answer = answer_in(channel);
    if (channel == program->examination) {
        take_examination(program, answer);
    } else {
        close_and_forget(&program->revision);
        take_revision(program, json_at(answer, "result"));
    }
}

// It gets every open file, since it has yet to find out which it includes.
static void start_examination(const Workspace *workspace, Program *program) {
    program->wants_revision = program->wants_examination = program->is_overtaken = false;
    program->started_at = now();
    program->changed = (NameList){0};
    program->fresh =
        analyst_start(&workspace->settings, program->entry, documents_json(workspace, NULL));
    program->examination = ask_for_diagnostics(workspace, NULL, program->fresh);
    if (!program->examination) take_examination(program, answer_in(NULL));
    else if ((!program->settled || !is_quick(program)) &&
             client_has("window.workDoneProgress", NULL))
        program->progress.id = client_request_token();
}

static bool is_needed(const Workspace *workspace, const Program *program) {
    EACH (file, workspace->files)
        if (file->program == program) return true;
    return false;
}

static void drop_unneeded(Workspace *workspace) {
    for (size_t i = workspace->programs.count; i-- > 0;) {
        Program *program = workspace->programs.items[i];
        if (is_needed(workspace, program)) continue;
        stop_examination(program);
        channel_close(program->settled);
        channel_close(program->revision);
        REMOVE(workspace->programs, program);
    }
}

static void dismiss_least_used(const Workspace *workspace) {
    Program *oldest = NULL;
    size_t count = 0;
    EACH (program, workspace->programs) {
        if (!program->settled || !is_at_rest(program)) continue;
        count++;
        if (!oldest || program->used_at < oldest->used_at) oldest = program;
    }
    if (count > MOST_SETTLED) close_and_forget(&oldest->settled);
}

// The one that was used last goes first. NULL if none is due, or the cores are taken.
static Program *next_to_examine(const Workspace *workspace) {
    Program *next = NULL;
    int running = 0;
    EACH (program, workspace->programs) {
        running += program->fresh != NULL;
        if (program->wants_examination && !program->fresh && !program->revision &&
            (!next || program->used_at > next->used_at))
            next = program;
    }
    return running < options.threads ? next : NULL;
}

void advance_programs(Workspace *workspace) {
    drop_unneeded(workspace);
    dismiss_least_used(workspace);
    EACH (program, workspace->programs) {
        if (!program->wants_revision || !program->settled) continue;
        program->wants_revision = false;
        program->revision = ask_for_diagnostics(workspace, program, program->settled);
    }
    for (Program *program; (program = next_to_examine(workspace));)
        start_examination(workspace, program);
}
