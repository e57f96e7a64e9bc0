// Source text, and places in it.
#pragma once

#include "core/support/memory.h"
#include "core/support/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Source Source;

// Bytes [start, end) of a source. A span with no source is nowhere.
typedef struct {
    Source *source;
    uint32_t start, end;
} Span;

// Text that dotlens has printed for made-up code, and the text from which that code came.
typedef struct {
    Span printed, written;
} Provenance;

struct Source {
    const char *name;   // a path, "prelude/numbers/math.jl" or "REPL[3]"
    const char *folder; // of a file: the current one when it was read, at which `name` starts
    const char *text;   // UTF-8
    size_t length;
    bool is_prelude, is_package;
    bool is_whole;               // its `syntax` is known to stand for all of it
    const uint32_t *line_starts; // built on first use
    size_t line_count;
    // Of code that a macro or a program has made. Outer parts come before those inside them.
    LIST(Provenance) provenance;
    struct Ast *syntax; // the tree that was printed, or else the text's once a command asks for it
};

// How many packages are being loaded. Meanwhile their code is the user's, so that errors have
// places.
extern int packages_loading;

static inline bool is_users_span(Span span) {
    return span.source && !span.source->is_prelude &&
           (!span.source->is_package || packages_loading);
}

// Copies the text.
Source *source_new(const char *name, const char *text, size_t length);

bool span_contains(Span outer, Span inner);
bool spans_are_equal(Span left, Span right);
// Where the user can see it: for made-up code, the macro call or the quote that it came from.
Span span_written(Span span);
static inline bool is_made_up(Span span) { return span.source && span.source->provenance.count; }

const char *span_text(Span span);
// The same, with each run of white space as one space.
const char *span_one_line(Span span);
// These three are of the written span. Lines and columns count from 1, and columns count
// characters.
const char *span_file(Span span);
int span_line(Span span);
int span_column(Span span);
// The whole line on which the span starts, without its line break.
Span span_whole_line(Span span);
// Appends the span's first line and, below it, carets under the span. Both lines are indented. For
// made-up code, the written span comes first.
void span_underline(Text *out, Span span);
extern size_t excerpt_columns; // of the window, which a line that wrapped would not line up in

size_t count_characters(const char *bytes, size_t length);
// Terminal columns.
size_t display_width(const char *bytes, size_t length);
