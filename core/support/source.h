// Source text, and places in it.
#pragma once

#include "core/support/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name; // a path, "prelude/math.jl" or "REPL[3]"
    const char *text; // UTF-8
    size_t length;
    bool is_prelude;
    const uint32_t *line_starts; // built on first use
    size_t line_count;
} Source;

// Bytes [start, end) of a source. A span with no source is nowhere.
typedef struct {
    Source *source;
    uint32_t start, end;
} Span;

static inline bool is_users_span(Span span) { return span.source && !span.source->is_prelude; }

// Copies the text.
Source *source_new(const char *name, const char *text, size_t length);

const char *span_text(Span span);
// The same, with each run of white space as one space.
const char *span_one_line(Span span);
// Lines and columns count from 1, and columns count characters.
int span_line(Span span);
int span_column(Span span);
// The whole line on which the span starts, without its line break.
Span span_whole_line(Span span);
// Appends the span's first line and, below it, carets under the span. Both lines are indented.
void span_underline(Text *out, Span span);
extern size_t excerpt_columns; // of the window, which a line that wrapped would not line up in

size_t count_characters(const char *bytes, size_t length);
// Terminal columns.
size_t display_width(const char *bytes, size_t length);
