// The editor at the other end: JSON-RPC messages, each behind a header with its length.
#pragma once

#include "core/support/text.h"
#include "introspect/render/json_build.h"

#include <stdbool.h>

enum {
    ERROR_PARSE = -32700,
    ERROR_INVALID_REQUEST = -32600,
    ERROR_NO_METHOD = -32601,
    ERROR_NOT_INITIALIZED = -32002,
    ERROR_CANCELLED = -32800,
    ERROR_MODIFIED = -32801,
    ERROR_FAILED = -32803,
};

// Appends what has arrived. False once the other end has closed.
bool receive_bytes(int descriptor, Text *received);
// Removes the first message from the input. NULL if it has no whole one.
json_t *take_message(Text *input);

void client_introduce(const json_t *given);
// Whether the capability at that path is true, or a list that holds `item`.
bool client_has(const char *path, const char *item);

void client_reply(const json_t *id, json_t *result);
void client_refuse(const json_t *id, int code, const char *message);
void client_notify(const char *method, json_t *params);
// `params` may be NULL.
void client_request(const char *method, json_t *params);
// Asks for a token of progress, which is also the id of that request.
int client_request_token(void);
void client_tell(const char *message);
