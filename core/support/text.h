// Building strings, and interning names.
#pragma once

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

// A growable string. A zeroed one is empty.
typedef struct {
    char *bytes;
    size_t length, capacity;
} Text;

void text_append_bytes(Text *text, const char *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_format(Text *text, const char *pattern, ...) PRINTF_LIKE(2);
void text_format_list(Text *text, const char *pattern, va_list arguments);
void text_repeat(Text *text, const char *string, size_t times);
// The contents, terminated by a zero byte. Never NULL.
const char *text_string(const Text *text);

// A new string, as printf would write it.
const char *format(const char *pattern, ...) PRINTF_LIKE(1);

// An interned string: equal names are the same pointer.
typedef const char *Name;

Name intern(const char *string);
Name intern_bytes(const char *bytes, size_t length);
