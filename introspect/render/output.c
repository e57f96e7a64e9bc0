#include "introspect/render/output.h"

#include "core/library/library.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/support/loaded.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

static bool is_open_as(int descriptor, const struct stat *file) {
    struct stat opened;
    return fstat(descriptor, &opened) == 0 && is_same_file(&opened, file);
}

static bool has_julia_name(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".jl") == 0;
}

static bool is_julia_script(const char *path) {
    char line[PATH_MAX];
    FILE *file = fopen(path, "re");
    bool has_line = file && fgets(line, sizeof line, file);
    if (file) fclose(file);
    return has_line && strncmp(line, "#!", 2) == 0 &&
           (strstr(line, "julia") || strstr(line, "dotlens"));
}

// With its links followed. NULL if there is none, or it is a device or a pipe.
static const char *existing_file(const char *path, struct stat *file) {
    if (stat(path, file) != 0 || !S_ISREG(file->st_mode)) return NULL;
    return realpath(path, allocate_bytes(PATH_MAX));
}

void output_check(Value *path) {
    const char *name = expect_c_string(path), *reason = NULL;
    struct stat file;
    const char *target = existing_file(name, &file);
    if (!target) return;
    if (has_julia_name(name) || has_julia_name(target) || is_julia_script(target))
        reason = "is Julia source";
    if (is_loaded_file(&file) || is_open_as(STDIN_FILENO, &file))
        reason = "this session has loaded";
    if (reason)
        raise_message("ArgumentError", "file= will not overwrite \"%s\", which %s", name, reason);
}

// Closes the descriptor.
static bool fill(int descriptor, const char *text, size_t length, const struct stat *original) {
    FILE *stream = fdopen(descriptor, "w");
    if (!stream) return false;
    bool is_written = fchmod(descriptor, original->st_mode & ACCESSPERMS) == 0 &&
                      fwrite(text, 1, length, stream) == length;
    return fclose(stream) == 0 && is_written;
}

bool replace_file(const char *path, const char *text, size_t length) {
    struct stat original;
    const char *target = existing_file(path, &original);
    if (!target) return false;
    char *draft =
        (char *)format("%.*s/.dotlens-XXXXXX", (int)(strrchr(target, '/') - target), target);
    int descriptor = access(target, W_OK) == 0 ? mkstemp(draft) : -1;
    if (descriptor < 0) return false;
    if (fill(descriptor, text, length, &original) && rename(draft, target) == 0) return true;
    int cause = errno;
    unlink(draft);
    errno = cause;
    return false;
}

void output_write(Value *path, const char *text) {
    output_check(path); // an operand may have loaded it since
    struct stat file;
    const char *name = expect_c_string(path), *target = existing_file(name, &file);
    if (!target || is_open_as(STDOUT_FILENO, &file) || is_open_as(STDERR_FILENO, &file))
        CALL_BASE("write", path, string_from(text));
    else if (!replace_file(target, text, strlen(text)))
        raise_system_error("writing file \"%s\"", name);
}
