// Requests about a place in a file, on their way to an analyst and back.
#include "repl/lsp/client.h"
#include "repl/lsp/workspace.h"

static bool is_command(const char *method) {
    return strcmp(method, "workspace/executeCommand") == 0;
}

void add_request(Workspace *workspace, const json_t *message) {
    const json_t *id = json_at(message, "id"), *params = json_at(message, "params");
    const char *method = json_text_at(message, "method");
    if (is_command(method) && strcmp(json_text_at(params, "command"), SHOW_COMMAND) != 0) {
        client_refuse(id, ERROR_FAILED, "the only command is " SHOW_COMMAND);
        return;
    }
    if (is_command(method)) params = json_array_get(json_at(params, "arguments"), 0);
    OpenFile *file = open_file_at(workspace, json_text_at(params, "textDocument.uri"));
    if (!file) {
        client_reply(id, json_null());
        return;
    }
    use_program(file->program);
    PUSH(workspace->requests, NEW(OpenRequest, id, params, method, file, NULL));
}

static void remove_request(Workspace *workspace, OpenRequest *request) {
    channel_close(request->answer);
    REMOVE(workspace->requests, request);
}

// The editor may find no browser, and then says nothing.
static void show(json_t *shown) {
    bool can_show = client_has("window.showDocument.support", NULL);
    if (can_show) client_request("window/showDocument", shown);
    if (!can_show || json_is_true(json_at(shown, "external")))
        client_tell(format("dotlens has written %s", path_of_uri(json_text_at(shown, "uri"))));
}

void finish_request(Workspace *workspace, OpenRequest *request) {
    const json_t *answer = answer_in(request->answer);
    json_t *result = json_at(answer, "result");
    if (result && is_command(request->method)) show(result);
    if (result) client_reply(request->id, result);
    else client_refuse(request->id, ERROR_FAILED, json_text_at(answer, "failure"));
    remove_request(workspace, request);
}

// Only an examination shows a fix to be safe, so a request for all of those waits however long.
static bool is_worth_a_wait(const OpenRequest *request) {
    return is_quick(request->file->program) ||
           (json_array_size(json_at(request->params, "context.only")) &&
            wants_actions(request->params, FIX_ALL_KIND));
}

static void advance(Workspace *workspace, OpenRequest *request) {
    const Program *program = request->file->program;
    bool can_answer = program->settled && has_file(program, request->file->path);
    if (request->answer || (!is_at_rest(program) && (!can_answer || is_worth_a_wait(request))))
        return;
    if (!can_answer) { // its diagnostics say why
        client_reply(request->id, json_null());
        remove_request(workspace, request);
        return;
    }
    bool lacks_calls = program->is_stale || other_entries(workspace, request->file).count;
    request->answer = analyst_ask(
        program->settled,
        json_make("{s:s, s:O, s:o, s:b}", "method", request->method, "params", request->params,
                  "documents", documents_json(workspace, program), "lacks_calls", lacks_calls));
    if (!request->answer) finish_request(workspace, request);
}

void advance_requests(Workspace *workspace) {
    for (size_t i = workspace->requests.count; i-- > 0;)
        advance(workspace, workspace->requests.items[i]);
}

void cancel_request(Workspace *workspace, const json_t *params) {
    EACH (request, workspace->requests) {
        if (!json_equal(request->id, json_at(params, "id"))) continue;
        client_refuse(request->id, ERROR_CANCELLED, "the request was cancelled");
        remove_request(workspace, request);
    }
}

void drop_requests(Workspace *workspace, const OpenFile *file) {
    for (size_t i = workspace->requests.count; i-- > 0;) {
        OpenRequest *request = workspace->requests.items[i];
        if (request->file != file) continue;
        client_refuse(request->id, ERROR_MODIFIED, "the file has changed");
        remove_request(workspace, request);
    }
}
