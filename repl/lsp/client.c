#include "repl/lsp/client.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_INFORMATION = 3 };

static const json_t *capabilities;
static int last_id;

bool receive_bytes(int descriptor, Text *received) {
    char bytes[1 << 16];
    ssize_t length = read(descriptor, bytes, sizeof bytes);
    if (length > 0) text_append_bytes(received, bytes, (size_t)length);
    return length > 0 || (length < 0 && errno == EINTR);
}

// Without a length, nothing says where the next message starts.
static size_t content_length(const char *header) {
    static const char field[] = "Content-Length:";
    const char *digits = strcasestr(header, field);
    char *end = NULL;
    long length = digits ? strtol(digits + strlen(field), &end, 10) : -1;
    if (length >= 0 && end > digits + strlen(field)) return (size_t)length;
    fputs("dotlens lsp: a message has no Content-Length; this is for an editor to start\n", stderr);
    exit(EXIT_FAILURE);
}

json_t *take_message(Text *input) {
    static const char blank_line[] = "\r\n\r\n";
    for (const char *end; (end = strstr(text_string(input), blank_line));) {
        size_t start = (size_t)(end - input->bytes) + strlen(blank_line),
               length = content_length(format("%.*s", (int)start, input->bytes));
        if (input->length - start < length) break;
        json_error_t error;
        json_t *message = json_loadb(input->bytes + start, length, JSON_ALLOW_NUL, &error);
        input->length -= start + length;
        memmove(input->bytes, input->bytes + start + length, input->length + 1);
        if (message) return message;
        client_refuse(json_null(), ERROR_PARSE, error.text);
        client_tell(
            format("dotlens cannot read a message, and may have missed a change: %s", error.text));
    }
    return NULL;
}

void client_introduce(const json_t *given) { capabilities = given; }

bool client_has(const char *path, const char *item) {
    const json_t *capability = json_at(capabilities, path);
    for (size_t i = 0; item && i < json_array_size(capability); i++)
        if (strcmp(json_text_at(json_array_get(capability, i), ""), item) == 0) return true;
    return json_is_true(capability);
}

static void send_message(json_t *message) {
    json_put(message, "jsonrpc", json_text("2.0"));
    const char *body = json_written(message, JSON_COMPACT);
    printf("Content-Length: %zu\r\n\r\n%s", strlen(body), body);
    if (fflush(stdout) != 0) exit(EXIT_FAILURE);
}

void client_reply(const json_t *id, json_t *result) {
    send_message(json_make("{s:O, s:O}", "id", id, "result", result));
}

void client_refuse(const json_t *id, int code, const char *message) {
    send_message(json_make("{s:O, s:{s:i, s:o}}", "id", id, "error", "code", code, "message",
                           json_text(message)));
}

void client_notify(const char *method, json_t *params) {
    send_message(json_make("{s:s, s:O}", "method", method, "params", params));
}

void client_request(const char *method, json_t *params) {
    send_message(
        json_make("{s:i, s:s, s:O*}", "id", ++last_id, "method", method, "params", params));
}

int client_request_token(void) {
    client_request("window/workDoneProgress/create", json_make("{s:i}", "token", last_id + 1));
    return last_id;
}

void client_tell(const char *message) {
    client_notify("window/showMessage", json_make("{s:i, s:o}", "type", MESSAGE_INFORMATION,
                                                  "message", json_text(message)));
}
