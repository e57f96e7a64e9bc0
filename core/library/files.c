// Open files and standard input, as C's streams. Bytes come and go as strings.
#include "core/library/io.h"
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

#include <errno.h>
#include <fcntl.h>
#include <gc.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    FILE *stream; // NULL once it is closed
    int descriptor;
    const char *path;
    enum { IDLE, READING, WRITING } direction;
} File;

// These are closed at exit, where a failed write can be reported. The collector closes the rest.
static LIST(File *) written_files;

static int descriptor_of(void *cookie) { return (int)(intptr_t)cookie; }

// A plain read would start again after Ctrl-C. A question is shown before its answer is awaited.
static ssize_t read_unless_interrupted(void *cookie, char *buffer, size_t size) {
    struct pollfd source = {descriptor_of(cookie), POLLIN, 0};
    flush_output();
    while (!interrupt_is_requested())
        if (poll(&source, 1, MILLISECONDS_BETWEEN_POLLS) > 0) return read(source.fd, buffer, size);
    errno = EINTR;
    return -1;
}

static int seek_descriptor(void *cookie, off64_t *offset, int whence) {
    *offset = lseek(descriptor_of(cookie), *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_descriptor(void *cookie) { return close(descriptor_of(cookie)); }

static FILE *open_interruptible(int descriptor) {
    cookie_io_functions_t functions = {read_unless_interrupted, NULL, seek_descriptor,
                                       close_descriptor};
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return fopencookie((void *)(intptr_t)descriptor, "r", functions);
}

FILE *standard_input(void) {
    static FILE *stream;
    if (notebook) return notebook->input;
    if (!stream) stream = open_interruptible(STDIN_FILENO);
    if (!stream) fatal("there is no memory for standard input");
    return stream;
}

static bool close_file(File *file) {
    FILE *stream = file->stream;
    file->stream = NULL;
    EACH (written, written_files)
        if (written == file)
            written_files.items[written_index] = written_files.items[--written_files.count];
    return !stream || stream == standard_input() || fclose(stream) == 0;
}

static void close_collected(void *file, void *unused) {
    (void)unused;
    if (((File *)file)->stream) fclose(((File *)file)->stream);
}

static int open_descriptor(const char *path, int flags) {
    int descriptor = open(path, flags, 0666);
    if (descriptor >= 0 || errno != EMFILE) return descriptor;
    GC_gcollect(); // which closes the files that the program has dropped
    return open(path, flags, 0666);
}

// Opening a named pipe to read it would wait for a writer, where Ctrl-C could not stop it.
static File *open_file(const char *path, int flags) {
    int access = flags & O_ACCMODE;
    int descriptor = open_descriptor(path, flags | O_CLOEXEC | (access == O_RDONLY) * O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0)
        raise_system_error("opening file \"%s\"", path);
    static const char *const modes[] = {[O_RDONLY] = "r", [O_WRONLY] = "w", [O_RDWR] = "r+"};
    bool may_wait = access == O_RDONLY && !S_ISREG(status.st_mode);
    FILE *stream = may_wait ? open_interruptible(descriptor) : fdopen(descriptor, modes[access]);
    if (!stream) raise_system_error("opening file \"%s\"", path);
    File *file = NEW(File, stream, descriptor, format("%s", path), IDLE);
    if (access == O_RDONLY) GC_register_finalizer_no_order(file, close_collected, NULL, NULL, NULL);
    else PUSH(written_files, file);
    return file;
}

// file_open(path, read, write, create, truncate)
BUILTIN(file_open) {
    bool reads = expect_bool(arguments[1]), writes = expect_bool(arguments[2]);
    int flags = reads ? O_RDWR : O_WRONLY;
    if (!writes) flags = O_RDONLY;
    flags |= expect_bool(arguments[3]) * O_CREAT | expect_bool(arguments[4]) * O_TRUNC;
    return handle_new("file", open_file(expect_c_string(arguments[0]), flags));
}

BUILTIN(file_for_input) {
    return handle_new("file", NEW(File, standard_input(), STDIN_FILENO, "stdin", IDLE));
}

static File *expect_open(Value *argument) {
    File *file = handle_pointer(argument, "file");
    if (!file->stream) raise_message("ArgumentError", "the file \"%s\" is closed", file->path);
    return file;
}

static void require(bool succeeded, const char *action, const File *file) {
    if (!succeeded) raise_system_error("%s file \"%s\"", action, file->path);
}

// C wants a flush or a seek between a read and a write.
static File *turned(File *file, unsigned direction) {
    if (file->direction != IDLE && file->direction != direction)
        require(fflush(file->stream) == 0, "writing", file);
    file->direction = direction;
    return file;
}

// The end is forgotten, since a file may grow and a terminal goes on after Ctrl-D.
static Value *finish_reading(const File *file, const Text *text, int code) {
    bool has_failed = ferror(file->stream);
    clearerr(file->stream);
    check_stack();
    errno = code;
    require(!has_failed, "reading", file);
    return string_new(text_string(text), text->length);
}

static Value *read_bytes(const File *file, size_t wanted) {
    Text text = {0};
    char block[1 << 16];
    errno = 0;
    while (text.length < wanted && !feof(file->stream) && !ferror(file->stream) &&
           !interrupt_is_requested()) {
        size_t left = wanted - text.length, piece = left < sizeof block ? left : sizeof block;
        text_append_bytes(&text, block, fread(block, 1, piece, file->stream));
    }
    return finish_reading(file, &text, errno);
}

// file_take(file, count) gives fewer bytes only at the end.
BUILTIN(file_take) {
    return read_bytes(turned(expect_open(arguments[0]), READING), (size_t)expect_int(arguments[1]));
}

// glibc takes back any number of bytes, even for a pipe.
BUILTIN(file_peek) {
    Value *taken = file_take(arguments, count);
    const String *text = expect_string(taken);
    FILE *stream = expect_open(arguments[0])->stream;
    for (int64_t i = text->length; i-- > 0;) ungetc((unsigned char)text->bytes[i], stream);
    return taken;
}

// file_take_through(file, byte) gives all up to and with that byte.
BUILTIN(file_take_through) {
    const File *file = turned(expect_open(arguments[0]), READING);
    int last = (int)expect_int(arguments[1]);
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&line, &capacity, last, file->stream);
    int code = errno;
    Text text = {0};
    if (length > 0) text_append_bytes(&text, line, (size_t)length);
    free(line);
    if (length < 0 && !feof(file->stream) && !ferror(file->stream))
        raise_new("OutOfMemoryError", NULL, 0);
    return finish_reading(file, &text, code);
}

// file_read(path[, enough]) gives a whole file, but stops once it has more than `enough` bytes.
BUILTIN(file_read) {
    size_t wanted = count > 1 ? (size_t)expect_int(arguments[1]) + 1 : SIZE_MAX;
    File *file = open_file(expect_c_string(arguments[0]), O_RDONLY);
    Value *text = read_bytes(file, wanted);
    close_file(file);
    return text;
}

BUILTIN(file_write) {
    const File *file = turned(expect_open(arguments[0]), WRITING);
    const String *text = expect_string(arguments[1]);
    size_t length = (size_t)text->length;
    require(fwrite(text->bytes, 1, length, file->stream) == length, "writing", file);
    return nothing_value;
}

BUILTIN(file_flush) {
    const File *file = expect_open(arguments[0]);
    if (file->direction == WRITING) require(fflush(file->stream) == 0, "writing", file);
    return nothing_value;
}

BUILTIN(file_close) {
    File *file = handle_pointer(arguments[0], "file");
    require(close_file(file), "writing", file);
    return nothing_value;
}

void close_open_files(void) {
    const File *failed = NULL;
    int code = 0;
    while (written_files.count) {
        File *file = LAST(written_files);
        if (close_file(file)) continue;
        failed = file;
        code = errno;
    }
    errno = code;
    require(!failed, "writing", failed);
}

// file_seek(file, offset, is_from_end)
BUILTIN(file_seek) {
    const File *file = expect_open(arguments[0]);
    int whence = expect_bool(arguments[2]) ? SEEK_END : SEEK_SET;
    require(fseeko(file->stream, expect_int(arguments[1]), whence) == 0, "seeking in", file);
    return nothing_value;
}

BUILTIN(file_position) {
    const File *file = expect_open(arguments[0]);
    off_t position = ftello(file->stream);
    require(position >= 0, "finding the position in", file);
    return box_int(position);
}

BUILTIN(file_truncate) {
    const File *file = expect_open(arguments[0]);
    off_t length = expect_int(arguments[1]);
    require(fflush(file->stream) == 0 && ftruncate(file->descriptor, length) == 0, "resizing",
            file);
    return nothing_value;
}

BUILTIN(file_descriptor) { return box_int(expect_open(arguments[0])->descriptor); }

void files_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"file_open", file_open, 5, 5, BUILTIN_ACTS_OUTSIDE},
        {"file_for_input", file_for_input, 0, 0, BUILTIN_EFFECTFUL},
        {"file_take", file_take, 2, 2, BUILTIN_EFFECTFUL},
        {"file_peek", file_peek, 2, 2, BUILTIN_EFFECTFUL},
        {"file_take_through", file_take_through, 2, 2, BUILTIN_EFFECTFUL},
        {"file_read", file_read, 1, 2, BUILTIN_EFFECTFUL},
        {"file_write", file_write, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"file_flush", file_flush, 1, 1, BUILTIN_EFFECTFUL},
        {"file_close", file_close, 1, 1, BUILTIN_EFFECTFUL},
        {"file_seek", file_seek, 3, 3, BUILTIN_EFFECTFUL},
        {"file_position", file_position, 1, 1, BUILTIN_EFFECTFUL},
        {"file_truncate", file_truncate, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"file_descriptor", file_descriptor, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
