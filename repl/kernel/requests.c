#include "repl/kernel/requests.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "repl/kernel/cell_history.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>

// "Run all" sends its cells one by one, and the first can fail before the rest have arrived.
enum { ABORT_MILLISECONDS = 100 };

static Worker *worker;
static LIST(const Message *) queue;
static size_t next_in_queue, end_of_aborted;
static const Message *running, *shutdown_request;
static bool is_shell_open, has_started, is_asking, is_shutting_down;

static bool flag_of(const Message *request, const char *name, bool otherwise) {
    const json_t *flag = json_object_get(request->content, name);
    return json_is_boolean(flag) ? json_is_true(flag) : otherwise;
}

static bool is_cell(const Message *request) { return message_is(request, "execute_request"); }

static bool shows_output(const Message *request) {
    return request && is_cell(request) && !flag_of(request, "silent", false);
}

static void publish_state(const Message *request, const char *state) {
    message_send(IOPUB, request, "status", json_make("{s:s}", "execution_state", state));
}

static json_t *numbered(json_t *content) {
    json_put(content, "execution_count", json_integer(cell_history_count()));
    return content;
}

static json_t *with_status(const char *status) { return json_make("{s:s}", "status", status); }

static json_t *error_reply(const char *kind, const char *message) {
    return json_make("{s:s, s:s, s:s, s:[s]}", "status", "error", "ename", kind, "evalue", message,
                     "traceback", format("ERROR: %s", message));
}

static void publish_error(const Message *request, json_t *reply) {
    json_t *error = json_copy(reply);
    json_object_del(error, "status");
    message_send(IOPUB, request, "error", error);
}

static void send_reply(const Message *request, json_t *content) {
    int stem = (int)(strlen(request->type) - strlen("request"));
    message_send(request->channel, request, format("%.*sreply", stem, request->type), content);
    publish_state(request, "idle");
}

static void reply_at_once(const Message *request, json_t *content) {
    publish_state(request, "busy");
    send_reply(request, content);
}

static json_t *kernel_info(void) {
    const char *julia = expect_string(CALL_BASE("string", base_value("VERSION")))->bytes;
    json_t *language = json_make("{s:s, s:s, s:s, s:s}", "name", "julia", "version", julia,
                                 "mimetype", "application/julia", "file_extension", ".jl");
    return json_make("{s:s, s:s, s:s, s:s, s:o, s:s, s:[]}", "status", "ok", "protocol_version",
                     PROTOCOL_VERSION, "implementation", "dotlens", "implementation_version",
                     DOTLENS_VERSION, "language_info", language, "banner",
                     "dotlens " DOTLENS_VERSION ": Julia's dots, stage by stage. ? for help.",
                     "help_links");
}

// Each request that arrives before the reply has left was sent in ignorance of the error.
static void abort_queue(void) {
    poll(NULL, 0, ABORT_MILLISECONDS);
    for (const Message *request = NULL; (request = message_receive(SHELL));) PUSH(queue, request);
    end_of_aborted = queue.count;
}

static void announce_start(void) {
    publish_state(running, "busy");
    json_t *code = json_object_get(running->content, "code");
    if (shows_output(running) && json_is_string(code))
        message_send(IOPUB, running, "execute_input", numbered(json_make("{s:O}", "code", code)));
    has_started = true;
}

static void finish(json_t *reply) {
    if (!has_started) announce_start();
    streams_end();
    if (shows_output(running) && json_object_get(reply, "ename")) {
        publish_error(running, reply);
        if (flag_of(running, "stop_on_error", true)) abort_queue();
    }
    send_reply(running, is_cell(running) ? numbered(reply) : reply);
    running = NULL;
    is_asking = false;
}

static void hand_to_worker(const Message *request, PacketKind kind) {
    running = request;
    has_started = false;
    streams_begin(shows_output(request) ? request : NULL);
    json_t *code = json_object_get(request->content, "code");
    if (!json_is_string(code)) {
        finish(
            error_reply("ArgumentError", "the request's code is missing, or is not valid Unicode"));
        return;
    }
    if (shows_output(request) && flag_of(request, "store_history", true)) {
        cell_history_add(code);
        json_put(request->content, "number", json_integer(cell_history_count()));
    }
    link_send(&worker->link, kind, request->content);
}

// No comm has a target here, so each is closed as it opens.
static void refuse_comm(const Message *opening) {
    publish_state(opening, "busy");
    message_send(
        IOPUB, opening, "comm_close",
        json_make("{s:O?, s:{}}", "comm_id", json_object_get(opening->content, "comm_id"), "data"));
    publish_state(opening, "idle");
}

// The protocol has a kernel ignore the types that it does not know.
static void answer_without_worker(const Message *request) {
    if (message_is(request, "kernel_info_request")) {
        reply_at_once(request, kernel_info());
    } else if (message_is(request, "history_request")) {
        reply_at_once(request, cell_history_reply(request->content));
    } else if (message_is(request, "comm_info_request")) {
        reply_at_once(request, json_make("{s:s, s:{}}", "status", "ok", "comms"));
    } else if (message_is(request, "comm_open")) {
        refuse_comm(request);
    } else if (message_is(request, "interrupt_request")) {
        kill(worker->process, SIGINT);
        reply_at_once(request, with_status("ok"));
    } else if (message_is(request, "shutdown_request")) {
        shutdown_request = request;
        requests_shut_down();
    }
}

static void start(const Message *request) {
    if (is_cell(request)) hand_to_worker(request, PACKET_EXECUTE);
    else if (message_is(request, "complete_request")) hand_to_worker(request, PACKET_COMPLETE);
    else if (message_is(request, "inspect_request")) hand_to_worker(request, PACKET_INSPECT);
    else if (message_is(request, "is_complete_request"))
        hand_to_worker(request, PACKET_IS_COMPLETE);
    else answer_without_worker(request);
}

void requests_start(Worker *started) { worker = started; }

void requests_open_shell(void) {
    if (!is_shell_open) publish_state(NULL, "starting");
    is_shell_open = true;
}

bool requests_await_shell(void) { return !is_shell_open && queue.count; }

void requests_advance(void) {
    while (is_shell_open && !running && !is_shutting_down && next_in_queue < queue.count) {
        const Message *request = queue.items[next_in_queue++];
        if (next_in_queue <= end_of_aborted && is_cell(request))
            reply_at_once(request, with_status("aborted"));
        else start(request);
    }
    if (next_in_queue == queue.count) queue.count = next_in_queue = end_of_aborted = 0;
    if (!running && is_shutting_down) shutdown(worker->link.descriptor, SHUT_WR);
}

void requests_take(const Message *message) {
    if (message->channel == SHELL) {
        PUSH(queue, message);
    } else if (message->channel == CONTROL) {
        answer_without_worker(message);
    } else if (is_asking && message_is(message, "input_reply")) {
        is_asking = false;
        link_send(&worker->link, PACKET_ANSWER, message->content);
    }
}

static void ask_for_input(void) {
    streams_flush();
    is_asking = running && flag_of(running, "allow_stdin", true);
    if (is_asking)
        message_send(STDIN, running, "input_request",
                     json_make("{s:s, s:b}", "prompt", "stdin> ", "password", false));
    else link_send(&worker->link, PACKET_ANSWER, NULL);
}

static void publish_output(const char *type, json_t *content) {
    streams_flush();
    if (shows_output(running)) message_send(IOPUB, running, type, content);
}

void requests_relay(Packet packet) {
    switch (packet.kind) {
    case PACKET_STDOUT: streams_add(STREAM_OUTPUT, packet.bytes, packet.length); break;
    case PACKET_STDERR: streams_add(STREAM_ERRORS, packet.bytes, packet.length); break;
    case PACKET_QUESTION: ask_for_input(); break;
    case PACKET_STARTED:
        announce_start();
        if (is_shutting_down) kill(worker->process, SIGINT);
        break;
    case PACKET_DISPLAY: publish_output("display_data", packet_json(packet)); break;
    case PACKET_RESULT: publish_output("execute_result", numbered(packet_json(packet))); break;
    case PACKET_REPLY: finish(packet_json(packet)); break;
    default: assert(!"only the server sends that");
    }
}

void requests_shut_down(void) {
    if (running && has_started && !is_shutting_down) kill(worker->process, SIGINT);
    is_shutting_down = true;
}

bool requests_are_overdue(void) { return is_shutting_down && running; }

// After `exit()`, the payload has a console leave too.
static json_t *last_reply(int status) {
    if (status) {
        const char *cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                                : format("status %d", WEXITSTATUS(status));
        return error_reply("ProcessExitedException",
                           format("the session has ended (%s), and its variables are lost", cause));
    }
    return json_make("{s:s, s:[{s:s, s:b}], s:{}}", "status", "ok", "payload", "source", "ask_exit",
                     "keepkernel", false, "user_expressions");
}

void requests_end(int status) {
    if (running) {
        finish(last_reply(status));
        abort_queue(); // its wait is needed too: a console reads no reply from a kernel that has
                       // ended
    }
    streams_end();
    while (next_in_queue < queue.count) {
        const Message *request = queue.items[next_in_queue++];
        if (is_cell(request)) reply_at_once(request, with_status("aborted"));
    }
    if (shutdown_request)
        reply_at_once(shutdown_request, json_make("{s:s, s:b}", "status", "ok", "restart",
                                                  flag_of(shutdown_request, "restart", false)));
}
