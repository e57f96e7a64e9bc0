// The socket between the server and the worker. All that a cell puts out crosses it, and so stays
// in order.
#pragma once

#include "core/support/text.h"
#include "introspect/render/json_build.h"

#include <stdbool.h>

typedef enum {
    // From the server. A request holds the content of Jupyter's message.
    PACKET_EXECUTE,
    PACKET_COMPLETE,
    PACKET_INSPECT,
    PACKET_IS_COMPLETE,
    PACKET_ANSWER, // the text for a question
    // From the worker. The first two hold bytes, and the last three the content of a message.
    PACKET_STDOUT,
    PACKET_STDERR,
    PACKET_QUESTION, // the cell reads standard input
    PACKET_STARTED,  // from now on the request can be interrupted
    PACKET_DISPLAY,
    PACKET_RESULT,
    PACKET_REPLY,
} PacketKind;

typedef struct {
    PacketKind kind;
    const char *bytes; // until the next `link_read`
    size_t length;
} Packet;

typedef struct {
    int descriptor;
    FILE *outbox;
    Text inbox;
    size_t taken; // of the inbox
} Link;

Link link_open(int descriptor);

// The packet waits in the outbox. This allocates nothing, and so cannot raise.
void link_put(Link *link, PacketKind kind, const char *bytes, size_t length);
// Sends it at once. `json` may be NULL.
void link_send(Link *link, PacketKind kind, const json_t *json);

// Waits for more bytes. False once the other side has closed the link.
bool link_read(Link *link);
// False if no whole packet has been read.
bool link_take(Link *link, Packet *packet);
json_t *packet_json(Packet packet);
