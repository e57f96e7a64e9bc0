// Jupyter's messages on the wire: their frames, headers and signatures.
#pragma once

#include "core/support/memory.h"
#include "introspect/render/json_build.h"
#include "repl/kernel/connection.h"

#include <string.h>

#define PROTOCOL_VERSION "5.3"

typedef LIST(Text) Frames;

typedef struct {
    Channel channel;
    Frames route; // back to its sender
    const char *type;
    json_t *header;
    json_t *content; // NULL if it is not a JSON object in UTF-8
} Message;

void messages_open(const char *connection_file);
void messages_close(void);
void *channel_socket(Channel channel);

// The next message that is waiting, or NULL. It drops those that are malformed, wrongly signed or
// replayed, and says so on standard error.
Message *message_receive(Channel channel);
// To the sender of `parent`, or on IOPUB to every client. There `parent` may be NULL.
void message_send(Channel channel, const Message *parent, const char *type, json_t *content);
void echo_heartbeat(void);
// Whether a client has begun or ceased to listen on IOPUB since the last call.
bool receive_subscription(void);

static inline bool message_is(const Message *message, const char *type) {
    return strcmp(message->type, type) == 0;
}
