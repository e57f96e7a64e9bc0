// Runs what the user has entered, shows values and reports errors, for every way in.
#pragma once

#include "core/object/value.h"
#include "core/support/text.h"

#include <stdbool.h>

// Handles Ctrl-C, a closed pipe and failed writes from here on.
void session_start(void);
// Runs in the signal handler when Ctrl-C comes while nothing runs. NULL ends the process.
extern void (*volatile on_idle_interrupt)(void);

// An exception, in words.
typedef struct {
    const char *kind; // its type's name
    Text message;
    Text report; // as the prompt gives it, with its place and its calls
} Failure;

// Runs `work`, and gives the exception that it raises, or NULL.
const Failure *session_try(void (*work)(const void *context), const void *context);
// The same, but it reports the exception, and says whether there was none.
bool session_attempt(void (*work)(const void *context), const void *context);
// Runs whole lines as the prompt does, and says whether they all succeeded.
bool session_enter(const Text *entry);
// Runs a notebook's cell within an attempt. Gives the value to show, which is its last statement's,
// or NULL.
Value *session_run_cell(const char *name, const Text *cell, bool keeps_answer);
// Does what must come before the process ends, and gives the status to end with.
int session_finish(int status);
// Whether Ctrl-C came during the last attempt.
bool session_was_interrupted(void);

// The ways in that read standard input. Each returns the exit status.
int run_piped(void);
int run_terminal(void);

// Whether errors and the prompt may use colour.
extern bool use_colour;
