#include "repl/kernel/cells.h"

#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/syntax/spelling.h"
#include "repl/complete.h"
#include "repl/entry.h"
#include "repl/help.h"
#include "repl/kernel/libraries.h"
#include "repl/session.h"

#include <fnmatch.h>

typedef struct Request Request;
typedef void Answer(const Request *request);

struct Request {
    Answer *answer;
    const json_t *content;
    Text code;
    json_t *reply; // to add to
};

static Link *server;

static Text text_in(const json_t *string) {
    Text text = {0};
    if (json_is_string(string))
        text_append_bytes(&text, json_string_value(string), json_string_length(string));
    return text;
}

static bool is_text_type(const char *type) {
    static const char *const patterns[] = {"text/*", "*+xml", "*/javascript"};
    for (size_t i = 0; i < COUNT(patterns); i++)
        if (fnmatch(patterns[i], type, 0) == 0) return true;
    return false;
}

static json_t *in_base64(const String *form) {
    enum { PIECE = 3 << 10 }; // whole groups of three bytes, so that only the last is padded
    Text base64 = {0};
    for (int64_t done = 0; done < form->length; done += PIECE) {
        char digits[PIECE / 3 * 4 + 1];
        int length = form->length - done < PIECE ? (int)(form->length - done) : PIECE;
        crypto.EVP_EncodeBlock(digits, form->bytes + done, length);
        text_append(&base64, digits);
    }
    return json_text(text_string(&base64));
}

static json_t *form_json(const char *type, const String *form) {
    if (fnmatch("*[/+]json", type, 0) != 0)
        return is_text_type(type) ? json_text_of(form->bytes, (size_t)form->length)
                                  : in_base64(form);
    json_error_t error;
    json_t *json =
        json_loadb(form->bytes, (size_t)form->length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
    if (!json) raise_message("ArgumentError", "cannot display this as %s: %s", type, error.text);
    return json;
}

static json_t *bundle_of(Value *forms) {
    json_t *data = json_object();
    for (size_t i = 0; i + 1 < field_count(forms); i += 2) {
        const char *type = expect_string(field_get(forms, i))->bytes;
        json_put(data, type, form_json(type, expect_string(field_get(forms, i + 1))));
    }
    return json_make("{s:o, s:{}}", "data", data, "metadata");
}

void cell_display(Value *forms) { link_send(server, PACKET_DISPLAY, bundle_of(forms)); }

// Front ends write "ename: evalue", so the message does not repeat the name.
static json_t *failure_json(const Failure *failure) {
    const char *message = text_string(&failure->message), *label = format("%s: ", failure->kind);
    size_t skipped = strncmp(message, label, strlen(label)) == 0 ? strlen(label) : 0;
    json_t *lines = json_array();
    const char *line = failure->report.bytes, *end = line + failure->report.length;
    for (const char *next = NULL; (next = memchr(line, '\n', (size_t)(end - line)));
         line = next + 1)
        json_push(lines, json_text_of(line, (size_t)(next - line)));
    return json_make("{s:s, s:o, s:o, s:o}", "status", "error", "ename", json_text(failure->kind),
                     "evalue", json_text_of(message + skipped, failure->message.length - skipped),
                     "traceback", lines);
}

static json_t *attempt(void (*work)(const void *request), Request request) {
    request.reply = json_make("{s:s}", "status", "ok");
    const Failure *failure = session_try(work, &request);
    return failure ? failure_json(failure) : request.reply;
}

// The server has added the cell's number, unless it stays out of the history.
static void execute(const Request *request) {
    const json_t *number = json_object_get(request->content, "number");
    const char *name = number ? format("In[%d]", (int)json_integer_value(number)) : "In";
    Value *value = session_run_cell(name, &request->code, number);
    if (value && !json_is_true(json_object_get(request->content, "silent")))
        link_send(server, PACKET_RESULT, bundle_of(CALL_BASE("notebook_forms", value)));
}

static void evaluate_expression(const void *context) {
    const Request *request = context;
    Value *value = session_run_cell("In", &request->code, false);
    json_put_all(request->reply,
                 bundle_of(CALL_BASE("notebook_forms", value ? value : nothing_value)));
}

static json_t *evaluate_expressions(json_t *expressions) {
    json_t *values = json_object(), *code = NULL;
    const char *name = NULL;
    json_object_foreach(expressions, name, code)
        json_put(values, name, attempt(evaluate_expression, (Request){.code = text_in(code)}));
    return values;
}

// Jupyter counts code points.
static const char *cursor_of(const Request *request) {
    const char *cursor = text_string(&request->code);
    const json_t *position = json_object_get(request->content, "cursor_pos");
    if (!json_is_integer(position)) return cursor + strlen(cursor);
    for (json_int_t left = json_integer_value(position); left > 0 && *cursor; left--)
        cursor += read_character(cursor, &(int32_t){0});
    return cursor;
}

static void complete_at_cursor(const Request *request) {
    const char *code = text_string(&request->code), *cursor = cursor_of(request), *line = cursor;
    while (line > code && line[-1] != '\n') line--;
    Completion found = complete(format("%.*s", (int)(cursor - line), line));
    json_t *matches = json_array();
    EACH (name, found.candidates) json_push(matches, json_text(name));
    size_t end = (size_t)(cursor - code);
    json_put_all(request->reply,
                 json_make("{s:o, s:i, s:i, s:{}}", "matches", matches, "cursor_start",
                           (int)count_characters(code, end - found.replaced), "cursor_end",
                           (int)count_characters(code, end), "metadata"));
}

static void inspect_at_cursor(const Request *request) {
    const char *help = help_text(topic_at(text_string(&request->code), cursor_of(request)));
    json_put_all(request->reply,
                 json_make("{s:b, s:{s:o*}, s:{}}", "found", help != NULL, "data", "text/plain",
                           help ? json_text(help) : NULL, "metadata"));
}

static const char *completeness(const Text *cell) {
    Text code = without_transcript(cell);
    if (!entry_is_complete(text_string(&code))) return "incomplete";
    if (help_topic(text_string(&code))) return "complete";
    SyntaxError error;
    parse(source_new("", text_string(&code), code.length), &error);
    return error.message ? "invalid" : "complete";
}

// Here the verdict takes the place of "ok".
static void judge_completeness(const Request *request) {
    const char *verdict = completeness(&request->code);
    json_put(request->reply, "status", json_text(verdict));
    if (strcmp(verdict, "incomplete") == 0) json_put(request->reply, "indent", json_text("    "));
}

static void start_and_answer(const void *context) {
    const Request *request = context;
    link_send(server, PACKET_STARTED, NULL);
    request->answer(request);
}

void cell_answer(Link *link, Packet packet) {
    static Answer *const answers[] = {[PACKET_EXECUTE] = execute,
                                      [PACKET_COMPLETE] = complete_at_cursor,
                                      [PACKET_INSPECT] = inspect_at_cursor,
                                      [PACKET_IS_COMPLETE] = judge_completeness};
    server = link;
    const json_t *content = packet_json(packet);
    Request request = {answers[packet.kind], content, text_in(json_object_get(content, "code")),
                       NULL};
    json_t *reply = attempt(start_and_answer, request);
    if (packet.kind == PACKET_EXECUTE && !json_object_get(reply, "ename"))
        json_put_all(reply,
                     json_make("{s:[], s:o}", "payload", "user_expressions",
                               evaluate_expressions(json_object_get(content, "user_expressions"))));
    link_send(server, PACKET_REPLY, reply);
}
