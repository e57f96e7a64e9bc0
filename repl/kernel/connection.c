#include "repl/kernel/connection.h"

#include "core/support/memory.h"
#include "introspect/render/json_build.h"
#include "repl/kernel/kernel.h"
#include "repl/kernel/libraries.h"

#include <errno.h>
#include <string.h>

enum { LINGER_MILLISECONDS = 1000 };

typedef struct {
    const char *path;
    const json_t *settings;
} ConnectionFile;

static const char *const port_names[CHANNEL_COUNT] = {[SHELL] = "shell_port",
                                                      [CONTROL] = "control_port",
                                                      [STDIN] = "stdin_port",
                                                      [IOPUB] = "iopub_port",
                                                      [HEARTBEAT] = "hb_port"};

// With no `otherwise`, the file must have it.
static const char *read_text(ConnectionFile file, const char *name, const char *otherwise) {
    const json_t *setting = json_object_get(file.settings, name);
    const char *text = setting ? json_string_value(setting) : otherwise;
    if (!text) kernel_fail("%s has no string for \"%s\"", file.path, name);
    return text;
}

static const void *read_digest(ConnectionFile file) {
    const char *scheme = read_text(file, "signature_scheme", "hmac-sha256");
    const void *digest = strncmp(scheme, "hmac-", strlen("hmac-")) == 0
                             ? crypto.EVP_get_digestbyname(scheme + strlen("hmac-"))
                             : NULL;
    if (!digest) kernel_fail("%s has the unknown signature_scheme \"%s\"", file.path, scheme);
    return digest;
}

// ZeroMQ would choose a port of its own for 0, and wrap one that is too large.
static const char *read_address(ConnectionFile file, Channel channel) {
    const char *transport = read_text(file, "transport", "tcp"),
               *host = read_text(file, "ip", NULL);
    json_int_t port = json_integer_value(json_object_get(file.settings, port_names[channel]));
    if (port < 1 || port > UINT16_MAX)
        kernel_fail("%s has no port from 1 to 65535 for \"%s\"", file.path, port_names[channel]);
    if (strcmp(transport, "tcp") == 0) return format("tcp://%s:%d", host, (int)port);
    if (strcmp(transport, "ipc") == 0) return format("ipc://%s-%d", host, (int)port);
    kernel_fail("%s has the transport \"%s\", where tcp or ipc is needed", file.path, transport);
}

static bool set_option(void *socket, int option, int value) {
    return zmq.setsockopt(socket, option, &value, sizeof value) == 0;
}

static void encrypt_if_asked(ConnectionFile file, void *socket) {
    const char *secret = read_text(file, "curve_secretkey", "");
    if (*secret && !(set_option(socket, ZMQ_CURVE_SERVER, true) &&
                     zmq.setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret, strlen(secret) + 1) == 0))
        kernel_fail("cannot use the curve_secretkey of %s: %s", file.path, zmq.strerror(errno));
}

// At a high-water mark ZeroMQ would drop output that a client has yet to read, so there is none.
static void *open_socket(ConnectionFile file, void *context, Channel channel) {
    const char *address = read_address(file, channel);
    void *socket = zmq.socket(context, channel == IOPUB ? ZMQ_XPUB : ZMQ_ROUTER);
    if (socket) encrypt_if_asked(file, socket);
    if (!socket || !set_option(socket, ZMQ_LINGER, LINGER_MILLISECONDS) ||
        !set_option(socket, ZMQ_SNDHWM, 0) ||
        !set_option(socket, ZMQ_IPV6, strchr(read_text(file, "ip", NULL), ':') != NULL) ||
        zmq.bind(socket, address) != 0)
        kernel_fail("cannot listen at %s: %s", address, zmq.strerror(errno));
    return socket;
}

Connection connection_open(const char *path) {
    json_error_t error;
    ConnectionFile file = {path, json_load_file(path, 0, &error)};
    if (!file.settings) kernel_fail("cannot read the connection file %s: %s", path, error.text);
    Connection connection = {.digest = read_digest(file), .context = zmq.ctx_new()};
    text_append(&connection.key, read_text(file, "key", NULL));
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        connection.sockets[channel] = open_socket(file, connection.context, channel);
    return connection;
}

void connection_close(const Connection *connection) {
    for (Channel channel = 0; channel < CHANNEL_COUNT; channel++)
        zmq.close(connection->sockets[channel]);
    while (zmq.ctx_term(connection->context) != 0 && errno == EINTR) continue;
}
