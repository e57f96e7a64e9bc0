// Piped input: each statement runs, and its answer is flushed, before the next line is read.
#include "repl/entry.h"
#include "repl/session.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int run_piped(void) {
    bool failed = false;
    Draft draft = {0};
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t length = 0; (length = getline(&line, &capacity, stdin)) > 0;) {
        if (!draft_add_line(&draft, line, (size_t)length)) continue;
        failed |= !session_enter(&draft.text);
        draft = (Draft){0};
    }
    if (!feof(stdin)) {
        fprintf(stderr, "ERROR: SystemError: cannot read standard input: %s\n", strerror(errno));
        failed = true;
    } else if (draft.text.length) {
        failed |= !session_enter(&draft.text);
    }
    free(line);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
