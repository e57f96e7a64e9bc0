// `dotlens kernel`: a Jupyter kernel, as two processes.
//
//     Jupyter ⇄ ZeroMQ ⇄ server ⇄ link ⇄ worker
//
// The worker is a session like the prompt's. The server runs no code of the user's, so it answers
// heartbeats, interrupts and requests to shut down whatever a cell does, and outlives a crash for
// long enough to report it. A thread could not do that work, since only one may use the collector.
#pragma once

#include "core/support/text.h"

#include <stdnoreturn.h>

// `words` starts with "kernel". Returns the exit status.
int run_kernel(int count, char **words);

// Says why the kernel cannot start or go on, and ends the process.
noreturn void kernel_fail(const char *pattern, ...) PRINTF_LIKE(1);

// install.c: registers this program with Jupyter, and returns the exit status.
int install_kernel(void);
