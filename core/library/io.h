// What the library knows about where its output goes.
#pragma once

// `display` cuts arrays to fit this. A terminal sets it; otherwise it is 24 by 80.
extern struct DisplaySize {
    int rows, columns;
} display_size;

// Ends the process with an error if standard output has lost anything.
void flush_output(void);
