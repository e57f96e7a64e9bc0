// The calls of the system on names of files and folders. A refusal raises Julia's IOError.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

// Gives `nothing`, which is what most of these builtins do.
static Value *require(bool succeeded, const char *action, const char *path) {
    if (succeeded) return nothing_value;
    int code = errno;
    Value *message = string_from(format("cannot %s \"%s\": %s", action, path, strerror(code)));
    raise_new("IOError", (Value *[]){message, box_int(-code)}, 2);
}

static Value *status_tuple(const struct stat *status) {
    const int64_t fields[] = {
        (int64_t)status->st_dev,   (int64_t)status->st_ino, status->st_mode,
        (int64_t)status->st_nlink, status->st_uid,          status->st_gid,
        (int64_t)status->st_rdev,  status->st_size,         status->st_blksize,
        status->st_blocks,         status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
        status->st_ctim.tv_sec,    status->st_ctim.tv_nsec,
    };
    return int_tuple_new(fields, COUNT(fields));
}

// path_status(path, follows_link) gives zeros where there is no such file.
BUILTIN(path_status) {
    const char *path = expect_c_string(arguments[0]);
    struct stat status = {0};
    int flags = expect_bool(arguments[1]) ? 0 : AT_SYMLINK_NOFOLLOW;
    require(fstatat(AT_FDCWD, path, &status, flags) == 0 || errno == ENOENT || errno == ENOTDIR,
            "look at", path);
    return status_tuple(&status);
}

BUILTIN(descriptor_status) {
    struct stat status;
    if (fstat((int)expect_int(arguments[0]), &status) != 0) raise_system_error("looking at a file");
    return status_tuple(&status);
}

// path_allows(path, permission), where 4 is to read, 2 to write and 1 to run.
BUILTIN(path_allows) {
    return box_bool(access(expect_c_string(arguments[0]), (int)expect_int(arguments[1])) == 0);
}

BUILTIN(path_resolve) {
    const char *path = expect_c_string(arguments[0]);
    char resolved[PATH_MAX];
    require(realpath(path, resolved), "resolve", path);
    return string_from(resolved);
}

// path_remove(path, is_folder)
BUILTIN(path_remove) {
    const char *path = expect_c_string(arguments[0]);
    return require((expect_bool(arguments[1]) ? rmdir(path) : unlink(path)) == 0, "remove", path);
}

BUILTIN(path_rename) {
    const char *from = expect_c_string(arguments[0]), *to = expect_c_string(arguments[1]);
    const char *action = format("move \"%s\" to", from);
    return require(rename(from, to) == 0, action, to);
}

// path_link(target, name, is_symbolic)
BUILTIN(path_link) {
    const char *target = expect_c_string(arguments[0]), *name = expect_c_string(arguments[1]);
    int result = expect_bool(arguments[2]) ? symlink(target, name) : link(target, name);
    return require(result == 0, "make the link", name);
}

BUILTIN(link_target) {
    const char *path = expect_c_string(arguments[0]);
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    require(length >= 0, "read the link", path);
    return string_new(target, (size_t)length);
}

BUILTIN(path_set_mode) {
    const char *path = expect_c_string(arguments[0]);
    return require(chmod(path, (mode_t)expect_int(arguments[1])) == 0, "change the mode of", path);
}

// path_touch(path, mode, must_be_new) makes an empty file if there is none, and dates it now.
BUILTIN(path_touch) {
    const char *path = expect_c_string(arguments[0]);
    int flags = O_WRONLY | O_CREAT | O_NONBLOCK | expect_bool(arguments[2]) * O_EXCL;
    int descriptor = open(path, flags, (mode_t)expect_int(arguments[1]));
    require(descriptor >= 0 && close(descriptor) == 0, "write to", path);
    return require(utimensat(AT_FDCWD, path, NULL, 0) == 0, "touch", path);
}

BUILTIN(folder_make) {
    const char *path = expect_c_string(arguments[0]);
    return require(mkdir(path, (mode_t)expect_int(arguments[1])) == 0, "make the folder", path);
}

// In no order, and with `.` and `..`.
BUILTIN(folder_names) {
    const char *path = expect_c_string(arguments[0]);
    struct dirent **entries = NULL;
    int found = scandir(path, &entries, NULL, NULL);
    require(found >= 0, "list the folder", path);
    ValueList names = {0};
    for (int i = 0; i < found; i++) {
        PUSH(names, string_from(entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return &vector_new(types.string, names.items, names.count)->header;
}

BUILTIN(folder_current) {
    char path[PATH_MAX];
    require(getcwd(path, sizeof path), "find the path of", ".");
    return string_from(path);
}

BUILTIN(folder_enter) {
    const char *path = expect_c_string(arguments[0]);
    return require(chdir(path) == 0, "enter the folder", path);
}

void folders_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"path_status", path_status, 2, 2, BUILTIN_EFFECTFUL},
        {"descriptor_status", descriptor_status, 1, 1, BUILTIN_EFFECTFUL},
        {"path_allows", path_allows, 2, 2, BUILTIN_EFFECTFUL},
        {"path_resolve", path_resolve, 1, 1, BUILTIN_EFFECTFUL},
        {"path_remove", path_remove, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"path_rename", path_rename, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"path_link", path_link, 3, 3, BUILTIN_ACTS_OUTSIDE},
        {"link_target", link_target, 1, 1, BUILTIN_EFFECTFUL},
        {"path_set_mode", path_set_mode, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"path_touch", path_touch, 3, 3, BUILTIN_ACTS_OUTSIDE},
        {"folder_make", folder_make, 2, 2, BUILTIN_ACTS_OUTSIDE},
        {"folder_names", folder_names, 1, 1, BUILTIN_EFFECTFUL},
        {"folder_current", folder_current, 0, 0, BUILTIN_EFFECTFUL},
        {"folder_enter", folder_enter, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
