// The process's surroundings: the standard streams, files, the clock and the exit status.
// Output goes through C's streams, so that it stays in order with what the REPL prints.
#include "core/library/io.h"

#include "core/library/library.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"

#include <errno.h>
#include <gc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

struct DisplaySize display_size = {24, 80};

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

BUILTIN(screen_size) {
    return tuple_new((Value *[]){box_int(display_size.rows), box_int(display_size.columns)}, 2);
}

static const char *expect_path(Value *argument) {
    const String *path = expect_string(argument);
    if (strlen(path->bytes) != (size_t)path->length)
        raise_message("ArgumentError", "a file's name cannot hold a zero byte");
    return path->bytes;
}

static noreturn void raise_file_error(const char *action, const char *path, int code) {
    Value *fields[] = {string_from(format("%s file \"%s\"", action, path)),
                       box_bits(types.int32, (uint64_t)code)};
    raise_new("SystemError", fields, COUNT(fields));
}

// file_read(path[, enough]) stops once it has more than `enough` bytes.
BUILTIN(file_read) {
    size_t enough = count > 1 ? (size_t)expect_int(arguments[1]) : SIZE_MAX;
    const char *path = expect_path(arguments[0]);
    FILE *file = fopen(path, "rb");
    if (!file) raise_file_error("opening", path, errno);
    Text text = {0};
    char block[BUFSIZ];
    while (!feof(file) && !ferror(file) && text.length <= enough && !interrupt_is_requested())
        text_append_bytes(&text, block, fread(block, 1, sizeof(block), file));
    int code = ferror(file) ? errno : 0;
    fclose(file);
    check_stack();
    if (code) raise_file_error("reading", path, code);
    return string_new(text_string(&text), text.length);
}

// The files that are open for writing, by handle.
typedef struct {
    FILE *file; // NULL once it is closed
    const char *path;
} OpenFile;
static LIST(OpenFile) open_files;

// file_open(path, append) gives a handle.
BUILTIN(file_open) {
    const char *path = expect_path(arguments[0]);
    FILE *file = fopen(path, expect_bool(arguments[1]) ? "abe" : "wbe");
    if (!file) raise_file_error("opening", path, errno);
    PUSH(open_files, ((OpenFile){file, format("%s", path)}));
    return box_int((int64_t)open_files.count - 1);
}

static OpenFile *expect_handle(Value *argument) {
    size_t handle = (size_t)expect_int(argument);
    if (handle >= open_files.count) raise_message("ArgumentError", "not an open file");
    return &open_files.items[handle];
}

BUILTIN(file_write) {
    const OpenFile *open = expect_handle(arguments[0]);
    const String *text = expect_string(arguments[1]);
    if (!open->file) raise_message("ArgumentError", "the file \"%s\" is closed", open->path);
    if (fwrite(text->bytes, 1, (size_t)text->length, open->file) != (size_t)text->length)
        raise_file_error("writing", open->path, errno);
    return nothing_value;
}

static void flush_file(OpenFile *open, bool and_close) {
    FILE *file = open->file;
    if (and_close) open->file = NULL;
    if (file && (and_close ? fclose(file) : fflush(file)) != 0)
        raise_file_error("writing", open->path, errno);
}

BUILTIN(file_flush) {
    flush_file(expect_handle(arguments[0]), expect_bool(arguments[1]));
    return nothing_value;
}

// Runs when the program ends, so that a failed write is reported.
BUILTIN(close_open_files) {
    for (size_t i = 0; i < open_files.count; i++) flush_file(&open_files.items[i], true);
    return nothing_value;
}

BUILTIN(file_remove) {
    const char *path = expect_path(arguments[0]);
    if (remove(path) != 0) raise_file_error("removing", path, errno);
    return nothing_value;
}

BUILTIN(file_exists) {
    struct stat status;
    return box_bool(stat(expect_path(arguments[0]), &status) == 0 && S_ISREG(status.st_mode));
}

BUILTIN(system_error_text) { return string_from(strerror((int)expect_int(arguments[0]))); }

BUILTIN(clock_nanoseconds) {
    struct timespec now;
    clock_gettime(expect_bool(arguments[0]) ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now);
    return box_int(now.tv_sec * INT64_C(1000000000) + now.tv_nsec);
}

BUILTIN(entropy) {
    uint64_t bits;
    if (getentropy(&bits, sizeof(bits)) != 0)
        raise_message("ErrorException", "cannot seed random numbers: %s", strerror(errno));
    return box_bits(types.uint64, bits);
}

BUILTIN(collect_garbage) {
    GC_gcollect();
    return nothing_value;
}

BUILTIN(process_exit) { exit((int)expect_int(arguments[0])); }

void io_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"stream_write", stream_write, 2, 2, BUILTIN_EFFECTFUL},
        {"stream_flush", stream_flush, 0, 0, BUILTIN_EFFECTFUL},
        {"screen_size", screen_size, 0, 0, BUILTIN_EFFECTFUL},
        {"file_read", file_read, 1, 2, BUILTIN_EFFECTFUL},
        {"file_open", file_open, 2, 2, BUILTIN_EFFECTFUL},
        {"file_write", file_write, 2, 2, BUILTIN_EFFECTFUL},
        {"file_flush", file_flush, 2, 2, BUILTIN_EFFECTFUL},
        {"close_open_files", close_open_files, 0, 0, BUILTIN_EFFECTFUL},
        {"file_remove", file_remove, 1, 1, BUILTIN_EFFECTFUL},
        {"file_exists", file_exists, 1, 1, BUILTIN_EFFECTFUL},
        {"system_error_text", system_error_text, 1, 1, BUILTIN_EFFECTFUL},
        {"clock_nanoseconds", clock_nanoseconds, 1, 1, BUILTIN_EFFECTFUL},
        {"entropy", entropy, 0, 0, BUILTIN_EFFECTFUL},
        {"collect_garbage", collect_garbage, 0, 0, BUILTIN_EFFECTFUL},
        {"process_exit", process_exit, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
