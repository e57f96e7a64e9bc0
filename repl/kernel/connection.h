// The connection file, and the sockets at its addresses.
#pragma once

#include "core/support/text.h"

typedef enum { SHELL, CONTROL, STDIN, IOPUB, HEARTBEAT, CHANNEL_COUNT } Channel;

typedef struct {
    void *context, *sockets[CHANNEL_COUNT];
    Text key;           // empty if messages are not signed
    const void *digest; // OpenSSL's hash function for the signatures
} Connection;

// Ends the process with the cause if the file is wrong or an address is taken.
Connection connection_open(const char *path);
// Waits a while for what has been sent to leave.
void connection_close(const Connection *connection);
