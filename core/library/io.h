// What the library shares with the REPL: the standard streams, and the size of the screen.
#pragma once

#include "core/object/value.h"

#include <stdbool.h>
#include <stdio.h>

// `display` cuts arrays to fit this. A terminal sets it; otherwise it is 24 by 80.
extern struct DisplaySize {
    int rows, columns;
} display_size;

// What a notebook has beside `stdout` and `stderr`.
typedef struct {
    FILE *input;
    // `forms` is a tuple of strings: a MIME type and a value's bytes in it, and so on.
    void (*display)(Value *forms);
} Notebook;

// NULL unless the session runs in one.
extern const Notebook *notebook;

// Ends the process with an error if standard output has lost anything.
void flush_output(void);

// Whether the stream goes to a notebook or a terminal, and may be given colour.
bool wants_colour(int descriptor);

// Stands for C's `stdin`. The prompt and the program read through this one buffer, so each gets
// the lines that the other has left.
FILE *standard_input(void);
