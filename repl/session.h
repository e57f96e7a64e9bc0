// Runs what the user has entered, shows values and reports errors, for every way in.
#pragma once

#include "core/support/text.h"

#include <stdbool.h>

// Handles Ctrl-C, a closed pipe and failed writes from here on.
void session_start(void);
// Runs in the signal handler when Ctrl-C comes while nothing runs. NULL ends the process.
extern void (*volatile on_idle_interrupt)(void);

// Runs `work`, reports the exception that it raises, and says whether it raised none.
bool session_attempt(void (*work)(const void *context), const void *context);
// Runs whole lines as the prompt does, and says whether they all succeeded.
bool session_enter(const Text *entry);
// Whether Ctrl-C came during the last attempt.
bool session_was_interrupted(void);

// The ways in that read standard input. Each returns the exit status.
int run_piped(void);
int run_terminal(void);

// Whether errors and the prompt may use colour.
extern bool use_colour;
