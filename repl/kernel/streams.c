#include "repl/kernel/streams.h"

#include <utf8proc.h>

enum {
    LARGEST_MESSAGE = 1 << 20,
    LONG_OUTPUT_BYTES = 1 << 15,
    LONG_OUTPUT_MILLISECONDS = 1000,
    // Each turn from one stream to the other takes a message. After this many in a cell, each
    // stream keeps only its own order between two flushes.
    MOST_TURNS = 1000,
};

static const Message *parent;
static Text waiting[STREAM_COUNT];
static Stream latest;
static size_t turns, printed;

// The bytes at the end that more bytes may yet make a character.
static size_t measure_unfinished(const Text *text) {
    for (size_t length = 1; length < 4 && length <= text->length; length++) {
        size_t needed =
            (uint8_t)utf8proc_utf8class[(unsigned char)text->bytes[text->length - length]];
        if (needed) return needed > length ? length : 0;
    }
    return 0;
}

static void publish(Stream stream, size_t kept) {
    Text text = waiting[stream];
    size_t length = text.length - kept;
    if (!length) return;
    message_send(IOPUB, parent, "stream",
                 json_make("{s:s, s:o}", "name", stream == STREAM_OUTPUT ? "stdout" : "stderr",
                           "text", json_text_of(text.bytes, length)));
    waiting[stream] = (Text){0};
    text_append_bytes(&waiting[stream], text.bytes + length, kept);
}

void streams_flush(void) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++)
        publish(stream, measure_unfinished(&waiting[stream]));
}

void streams_end(void) {
    for (Stream stream = 0; stream < STREAM_COUNT; stream++) publish(stream, 0);
}

void streams_begin(const Message *request) {
    streams_end();
    parent = request;
    turns = printed = 0;
}

void streams_add(Stream stream, const char *bytes, size_t length) {
    if (!parent) return;
    if (stream != latest && turns++ < MOST_TURNS) streams_flush();
    latest = stream;
    printed += length;
    text_append_bytes(&waiting[stream], bytes, length);
    if (waiting[stream].length >= LARGEST_MESSAGE) streams_flush();
}

// A browser lays out all of a cell's output again for each message.
int streams_patience(void) {
    return printed < LONG_OUTPUT_BYTES ? FLUSH_MILLISECONDS : LONG_OUTPUT_MILLISECONDS;
}

bool streams_are_waiting(void) {
    return waiting[STREAM_OUTPUT].length || waiting[STREAM_ERRORS].length;
}
