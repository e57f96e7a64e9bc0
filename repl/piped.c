// Piped input: each statement runs, and its answer is flushed, before the next line is read.
#include "core/library/io.h"
#include "repl/entry.h"
#include "repl/session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int run_piped(void) {
    bool failed = false;
    for (Text entry = {0}; read_entry(standard_input(), &entry);) failed |= !session_enter(&entry);
    if (!feof(standard_input())) {
        fprintf(stderr, "ERROR: SystemError: cannot read standard input: %s\n", strerror(errno));
        failed = true;
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
