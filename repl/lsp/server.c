// The protocol's life cycle, and the one loop that waits for the editor and the analysts.
#include "repl/lsp/server.h"

#include "core/object/options.h"
#include "introspect/check/results.h"
#include "repl/check.h"
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

#include <errno.h>
#include <ftw.h>
#include <gc.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { WHOLE_TEXT = 1, MOST_GARBAGE = 4 << 20 };

static Workspace workspace;
static enum { STARTING, SERVING, SHUT_DOWN } state;

static const char *const unit_names[] = {
    [UNITS_UTF8] = "utf-8", [UNITS_UTF16] = "utf-16", [UNITS_UTF32] = "utf-32"};

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_folder(void) {
    enum { MOST_OPEN = 8 };
    nftw(workspace.settings.folder, remove_entry, MOST_OPEN, FTW_DEPTH | FTW_PHYS);
}

// The editor lists its favourite first.
static PositionUnits choose_units(const json_t *offered) {
    for (size_t i = 0; i < json_array_size(offered); i++)
        for (size_t units = 0; units < COUNT(unit_names); units++)
            if (strcmp(json_text_at(json_array_get(offered, i), ""), unit_names[units]) == 0)
                return (PositionUnits)units;
    return UNITS_UTF16;
}

static json_t *capabilities_json(void) {
    return json_make("{s:s, s:{s:b, s:i, s:b}, s:b, s:b, s:b, s:{s:[s, s]}, s:{s:[s]}}",
                     "positionEncoding", unit_names[workspace.settings.units], "textDocumentSync",
                     "openClose", true, "change", WHOLE_TEXT, "save", true, "hoverProvider", true,
                     "definitionProvider", true, "inlayHintProvider", true, "codeActionProvider",
                     "codeActionKinds", "quickfix", FIX_ALL_KIND, "executeCommandProvider",
                     "commands", SHOW_COMMAND);
}

static json_t *initialize(const json_t *params) {
    const json_t *folders = json_at(params, "workspaceFolders");
    client_introduce(json_at(params, "capabilities"));
    workspace.settings.units =
        choose_units(json_at(params, "capabilities.general.positionEncodings"));
    workspace.settings.takes_markdown = client_has("textDocument.hover.contentFormat", "markdown");
    workspace.settings.takes_versioned_edits =
        client_has("workspace.workspaceEdit.documentChanges", NULL);
    for (size_t i = 0; i < json_array_size(folders); i++)
        PUSH(workspace.roots, path_of_uri(json_text_at(json_array_get(folders, i), "uri")));
    if (*json_text_at(params, "rootUri"))
        PUSH(workspace.roots, path_of_uri(json_text_at(params, "rootUri")));
    state = SERVING;
    return json_make("{s:o, s:{s:s, s:s}}", "capabilities", capabilities_json(), "serverInfo",
                     "name", "dotlens", "version", workspace.settings.check.version);
}

static void watch_files(Workspace *unused, const json_t *params) {
    (void)unused, (void)params;
    if (!client_has("workspace.didChangeWatchedFiles.dynamicRegistration", NULL)) return;
    client_request("client/registerCapability",
                   json_make("{s:[{s:s, s:s, s:{s:[{s:s}, {s:s}]}}]}", "registrations", "id",
                             "files", "method", "workspace/didChangeWatchedFiles",
                             "registerOptions", "watchers", "globPattern", "**/*.jl", "globPattern",
                             "**/{Project,Manifest}.toml"));
}

static void take_notification(const char *method, const json_t *params) {
    static const struct {
        const char *method;
        void (*take)(Workspace *workspace, const json_t *params);
    } notifications[] = {
        {"initialized", watch_files},
        {"textDocument/didOpen", open_file},
        {"textDocument/didChange", change_file},
        {"textDocument/didSave", save_file},
        {"textDocument/didClose", close_file},
        {"workspace/didChangeWatchedFiles", note_changes_on_disk},
        {"$/cancelRequest", cancel_request},
    };
    if (strcmp(method, "exit") == 0) exit(state == SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE);
    for (size_t i = 0; state == SERVING && i < COUNT(notifications); i++)
        if (strcmp(notifications[i].method, method) == 0) notifications[i].take(&workspace, params);
}

static void take_request(const char *method, const json_t *message) {
    const json_t *id = json_at(message, "id");
    bool is_initialize = strcmp(method, "initialize") == 0;
    if (state == STARTING && is_initialize) {
        client_reply(id, initialize(json_at(message, "params")));
    } else if (state == STARTING) {
        client_refuse(id, ERROR_NOT_INITIALIZED, "`initialize` must come first");
    } else if (state == SHUT_DOWN || is_initialize) {
        client_refuse(id, ERROR_INVALID_REQUEST, format("it is too late for `%s`", method));
    } else if (strcmp(method, "shutdown") == 0) {
        state = SHUT_DOWN;
        while (workspace.files.count) {
            drop_requests(&workspace, LAST(workspace.files));
            workspace.files.count--;
        }
        remove_folder(); // some editors then kill the server
        client_reply(id, json_null());
    } else if (strcmp(method, "textDocument/documentSymbol") == 0) {
        client_reply(id, json_null()); // Eglot 1.9 asks unbidden, and shows each refusal
    } else if (is_question(method) && strcmp(method, DIAGNOSTICS_METHOD) != 0) {
        add_request(&workspace, message);
    } else {
        client_refuse(id, ERROR_NO_METHOD, format("dotlens has no method `%s`", method));
    }
}

static void take_input(Text *input) {
    if (!receive_bytes(STDIN_FILENO, input)) exit(state == SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE);
    for (const json_t *message; (message = take_message(input));) {
        const char *method = json_text_at(message, "method");
        const json_t *id = json_at(message, "id");
        if (!id) take_notification(method, json_at(message, "params"));
        else if (*method) take_request(method, message);
        else if (json_at(message, "result")) note_client_reply(&workspace, json_integer_value(id));
    }
}

// One of `program` and `request` is NULL.
typedef struct {
    Channel *channel;
    Program *program;
    OpenRequest *request;
} Awaited;
typedef LIST(Awaited) AwaitedList;

static AwaitedList awaited_answers(void) {
    AwaitedList all = {0};
    EACH (program, workspace.programs) {
        if (program->revision) PUSH(all, ((Awaited){program->revision, program, NULL}));
        if (program->examination) PUSH(all, ((Awaited){program->examination, program, NULL}));
    }
    EACH (request, workspace.requests)
        if (request->answer) PUSH(all, ((Awaited){request->answer, NULL, request}));
    return all;
}

// The editor comes first, since what it says may make an answer obsolete.
static void take_next_event(Text *input) {
    AwaitedList all = awaited_answers();
    struct pollfd *watched = NEW_ARRAY(struct pollfd, all.count + 1);
    watched[all.count] = (struct pollfd){.fd = STDIN_FILENO, .events = POLLIN};
    EACH (awaited, all)
        watched[awaited_index] = (struct pollfd){.fd = awaited.channel->socket, .events = POLLIN};
    poll(watched, all.count + 1, -1);
    if (watched[all.count].revents) take_input(input);
    EACH (awaited, all) {
        Channel *channel = awaited.channel;
        if (!watched[awaited_index].revents || channel->socket < 0 ||
            receive_bytes(channel->socket, &channel->received))
            continue;
        if (awaited.request) finish_request(&workspace, awaited.request);
        else take_diagnostics(awaited.program, channel);
    }
}

static void make_folder(void) {
    const char *outer = getenv("TMPDIR");
    char *folder =
        (char *)format("%s/" SCRATCH_FOLDER "XXXXXX", outer && *outer ? outer : P_tmpdir);
    if (!mkdtemp(folder)) {
        fprintf(stderr, "dotlens lsp: cannot make %s: %s\n", folder, strerror(errno));
        exit(EXIT_FAILURE);
    }
    workspace.settings.folder = real_path(folder);
    atexit(remove_folder);
}

int run_language_server(int count, char **words) {
    workspace.settings.check = read_server_options(count, words);
    if (!options.project && !getenv("JULIA_PROJECT")) options.project = "@script";
    make_folder();
    signal(SIGCHLD, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGHUP, SIG_IGN); // the end of input follows, and the folder is then removed
    for (Text input = {0};;) {
        take_next_event(&input);
        assign_programs(&workspace);
        advance_programs(&workspace);
        publish_diagnostics(&workspace);
        advance_requests(&workspace);
        // Little is live here, and a small heap forks fast.
        if (GC_get_bytes_since_gc() > MOST_GARBAGE) GC_gcollect();
    }
}
