// Gathers what a cell prints into few messages, since Jupyter's server discards a flood of them.
#pragma once

#include "repl/kernel/message.h"

// How long either process sits on the first things that a cell prints.
enum { FLUSH_MILLISECONDS = 50 };

typedef enum { STREAM_OUTPUT, STREAM_ERRORS, STREAM_COUNT } Stream;

// What is printed from now on belongs to this request. With NULL it is dropped.
void streams_begin(const Message *request);
void streams_add(Stream stream, const char *bytes, size_t length);
// Publishes all but the start of a character that is not yet whole.
void streams_flush(void);
// Publishes all.
void streams_end(void);
bool streams_are_waiting(void);
// How many milliseconds they may wait for more.
int streams_patience(void);
