// Fits prose to the window.
#pragma once

#include <stddef.h>

// Breaks each line that is too wide between words, and ends it with a line break. What is left of
// it goes on below its last column, or else joins the next line of its paragraph.
const char *wrapped_text(const char *text, size_t columns);
