// The process that holds the session.
#pragma once

#include "repl/kernel/link.h"
#include "repl/kernel/streams.h"

#include <sys/types.h>

typedef struct {
    pid_t process;
    Link link;
    int pipes[STREAM_COUNT]; // its descriptors 1 and 2, which libraries and /dev/stdout write to
} Worker;

// It ends when its link is shut down, once it has run the program's exit hooks.
Worker worker_start(void);
