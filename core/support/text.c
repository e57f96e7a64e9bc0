#include "core/support/text.h"

#include "core/support/memory.h"
#include "core/support/table.h"

#include <stdio.h>
#include <string.h>

// Returns room for `extra` more bytes and a terminator.
static char *reserve(Text *text, size_t extra) {
    if (text->length + extra >= text->capacity) {
        size_t capacity = 2 * text->capacity + extra + 1;
        char *bytes = allocate_bytes(capacity);
        if (text->length) memcpy(bytes, text->bytes, text->length);
        text->bytes = bytes;
        text->capacity = capacity;
    }
    return text->bytes + text->length;
}

void text_append_bytes(Text *text, const char *bytes, size_t length) {
    char *room = reserve(text, length);
    if (length) memcpy(room, bytes, length);
    room[length] = '\0';
    text->length += length;
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_format_list(Text *text, const char *pattern, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, pattern, again);
    va_end(again);
    vsnprintf(reserve(text, length), length + 1, pattern, arguments);
    text->length += length;
}

void text_format(Text *text, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(text, pattern, arguments);
    va_end(arguments);
}

void text_repeat(Text *text, const char *string, size_t times) {
    for (size_t i = 0; i < times; i++) text_append(text, string);
}

const char *text_string(const Text *text) { return text->length ? text->bytes : ""; }

const char *format(const char *pattern, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    return text_string(&text);
}

static bool name_matches(const void *name, const void *key) {
    const Text *wanted = key;
    return strncmp(name, wanted->bytes, wanted->length) == 0 && strlen(name) == wanted->length;
}

Name intern_bytes(const char *bytes, size_t length) {
    static Table names;
    uint64_t hash = hash_bytes(bytes, length);
    Text key = {.bytes = (char *)bytes, .length = length};
    Name name = table_find(&names, hash, name_matches, &key);
    if (name) return name;
    Text copy = {0};
    text_append_bytes(&copy, bytes, length);
    table_insert(&names, hash, copy.bytes);
    return copy.bytes;
}

Name intern(const char *string) { return intern_bytes(string, strlen(string)); }
