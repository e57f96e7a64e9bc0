// A message is the frames of its route, a delimiter, a signature, and four JSON objects.
#include "repl/kernel/message.h"

#include "core/support/table.h"
#include "repl/kernel/kernel.h"
#include "repl/kernel/libraries.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

enum { HEADER, PARENT_HEADER, METADATA, CONTENT, PART_COUNT };

static const char delimiter[] = "<IDS|MSG>";

static Connection connection;
static const char *session;
static Table seen_signatures;

static Text text_of(const char *string) {
    Text text = {0};
    text_append(&text, string);
    return text;
}

static const char *in_hexadecimal(const unsigned char *bytes, size_t length) {
    Text digits = {0};
    for (size_t i = 0; i < length; i++) text_format(&digits, "%02x", bytes[i]);
    return text_string(&digits);
}

void messages_open(const char *connection_file) {
    unsigned char bits[16];
    if (getentropy(bits, sizeof bits) != 0)
        kernel_fail("cannot make a session's name: %s", strerror(errno));
    session = in_hexadecimal(bits, sizeof bits);
    connection = connection_open(connection_file);
}

void messages_close(void) { connection_close(&connection); }

void *channel_socket(Channel channel) { return connection.sockets[channel]; }

// Empty if nothing is waiting. ZeroMQ hands over all the frames of a message, or none.
static Frames receive_frames(Channel channel) {
    Frames frames = {0};
    ZmqFrame frame;
    zmq.msg_init(&frame);
    for (bool has_more = true; has_more;) {
        if (zmq.msg_recv(&frame, channel_socket(channel), ZMQ_DONTWAIT) < 0) {
            has_more = errno == EINTR;
            continue;
        }
        Text bytes = {0};
        text_append_bytes(&bytes, zmq.msg_data(&frame), zmq.msg_size(&frame));
        PUSH(frames, bytes);
        has_more = zmq.msg_more(&frame);
    }
    zmq.msg_close(&frame);
    return frames;
}

static void send_frames(Channel channel, Frames frames) {
    EACH (frame, frames) {
        int flags = frame_index + 1 < frames.count ? ZMQ_SNDMORE : 0;
        while (zmq.send(channel_socket(channel), text_string(&frame), frame.length, flags) < 0)
            if (errno != EINTR) kernel_fail("cannot send a message: %s", zmq.strerror(errno));
    }
}

void echo_heartbeat(void) { send_frames(HEARTBEAT, receive_frames(HEARTBEAT)); }

bool receive_subscription(void) { return receive_frames(IOPUB).count; }

static Text signature_of(const Text parts[PART_COUNT]) {
    if (!connection.key.length) return (Text){0};
    Text whole = {0};
    for (size_t i = 0; i < PART_COUNT; i++)
        text_append_bytes(&whole, text_string(&parts[i]), parts[i].length);
    unsigned char code[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    if (!crypto.HMAC(connection.digest, connection.key.bytes, (int)connection.key.length,
                     text_string(&whole), whole.length, code, &length))
        kernel_fail("OpenSSL cannot sign with the connection file's signature_scheme");
    return text_of(in_hexadecimal(code, length));
}

static bool is_same_string(const void *left, const void *right) { return strcmp(left, right) == 0; }

// NULL if the message is to be trusted.
static const char *signature_fault(const Text *signature, const Text parts[PART_COUNT]) {
    if (!connection.key.length) return NULL;
    Text expected = signature_of(parts);
    if (signature->length != expected.length ||
        crypto.CRYPTO_memcmp(signature->bytes, expected.bytes, expected.length) != 0)
        return "has a wrong signature";
    uint64_t hash = hash_bytes(expected.bytes, expected.length);
    if (table_find(&seen_signatures, hash, is_same_string, text_string(&expected)))
        return "has come before";
    table_insert(&seen_signatures, hash, (void *)text_string(&expected));
    return NULL;
}

static json_t *read_object(const Text *part) {
    json_t *json = json_loadb(text_string(part), part->length, JSON_ALLOW_NUL, NULL);
    return json_is_object(json) ? json : NULL;
}

static Message *drop(const char *fault) {
    fprintf(stderr, "dotlens kernel: ignored a message that %s\n", fault);
    return NULL;
}

// The first frame is the sender's own name, which may be anything.
static Message *read_message(Channel channel, Frames frames) {
    size_t hops = 1;
    while (hops < frames.count && strcmp(text_string(&frames.items[hops]), delimiter) != 0) hops++;
    if (frames.count < hops + 2 + PART_COUNT) return drop("lacks some of its frames");
    const Text *signature = &frames.items[hops + 1], *parts = signature + 1;
    const char *fault = signature_fault(signature, parts);
    if (fault) return drop(fault);
    json_t *header = read_object(&parts[HEADER]);
    const char *type = json_string_value(json_object_get(header, "msg_type"));
    if (!type) return drop("has no msg_type");
    frames.count = hops;
    return NEW(Message, channel, frames, type, header, read_object(&parts[CONTENT]));
}

Message *message_receive(Channel channel) {
    for (;;) {
        Frames frames = receive_frames(channel);
        if (!frames.count) return NULL;
        Message *message = read_message(channel, frames);
        if (message) return message;
    }
}

static json_t *header_new(const char *type) {
    static unsigned long sent;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char second[sizeof "2000-01-01T00:00:00"];
    strftime(second, sizeof second, "%FT%T", gmtime(&now.tv_sec));
    return json_make("{s:s, s:s, s:s, s:s, s:s, s:s}", "msg_id", format("%s_%lu", session, ++sent),
                     "session", session, "username", "dotlens", "date",
                     format("%s.%06ldZ", second, now.tv_nsec / 1000), "msg_type", type, "version",
                     PROTOCOL_VERSION);
}

void message_send(Channel channel, const Message *parent, const char *type, json_t *content) {
    const json_t *objects[PART_COUNT] = {[HEADER] = header_new(type),
                                         [PARENT_HEADER] = parent ? parent->header : json_object(),
                                         [METADATA] = json_object(),
                                         [CONTENT] = content};
    Text parts[PART_COUNT];
    for (size_t i = 0; i < PART_COUNT; i++)
        parts[i] = text_of(json_written(objects[i], JSON_COMPACT));
    Frames frames = {0};
    if (parent && channel != IOPUB) {
        EACH (hop, parent->route) PUSH(frames, hop);
    } else {
        PUSH(frames, text_of(type)); // the topic
    }
    PUSH(frames, text_of(delimiter));
    PUSH(frames, signature_of(parts));
    for (size_t i = 0; i < PART_COUNT; i++) PUSH(frames, parts[i]);
    send_frames(channel, frames);
}
