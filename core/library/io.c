// Standard output and standard error. They go through C's streams, so that they stay in order with
// what the REPL prints.
#include "core/library/io.h"

#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct DisplaySize display_size = {24, 80};
const Notebook *notebook;

// Output that was lost must not pass for success.
static void require_output(const char *cause) {
    if (!ferror(stdout)) return;
    fprintf(stderr, "ERROR: SystemError: cannot write to standard output: %s\n", cause);
    _Exit(EXIT_FAILURE);
}

void flush_output(void) {
    require_output(fflush(stdout) == 0 ? "a write failed" : strerror(errno));
}

// A terminal may take seconds over a long text, so Ctrl-C comes between its pieces.
BUILTIN(stream_write) {
    const String *text = expect_string(arguments[1]);
    FILE *stream = expect_int(arguments[0]) == STDERR_FILENO ? stderr : stdout;
    if (stream == stderr) flush_output();
    for (int64_t done = 0; done < text->length; done += BUFSIZ) {
        size_t left = (size_t)(text->length - done), piece = left < BUFSIZ ? left : BUFSIZ;
        if (done) check_stack();
        if (fwrite(text->bytes + done, 1, piece, stream) < piece && stream == stderr)
            _Exit(EXIT_FAILURE); // there is nowhere to say why
        if (ferror(stdout)) require_output(strerror(errno));
    }
    return nothing_value;
}

BUILTIN(stream_flush) {
    flush_output();
    return nothing_value;
}

bool wants_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (refusal && *refusal) return false;
    return notebook || (terminal && strcmp(terminal, "dumb") != 0 && isatty(descriptor));
}

BUILTIN(stream_has_colour) { return box_bool(wants_colour((int)expect_int(arguments[0]))); }

BUILTIN(screen_size) {
    return tuple_new((Value *[]){box_int(display_size.rows), box_int(display_size.columns)}, 2);
}

BUILTIN(is_in_notebook) { return box_bool(notebook); }

BUILTIN(notebook_display) {
    if (!notebook) raise_message("ErrorException", "there is no notebook to display this in");
    notebook->display(expect_tuple(arguments[0]));
    return nothing_value;
}

void io_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"stream_write", stream_write, 2, 2, BUILTIN_EFFECTFUL},
        {"stream_flush", stream_flush, 0, 0, BUILTIN_EFFECTFUL},
        {"stream_has_colour", stream_has_colour, 1, 1, BUILTIN_EFFECTFUL},
        {"screen_size", screen_size, 0, 0, BUILTIN_EFFECTFUL},
        {"is_in_notebook", is_in_notebook, 0, 0, BUILTIN_EFFECTFUL},
        {"notebook_display", notebook_display, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
