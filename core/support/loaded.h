// The files whose code the session has run.
#pragma once

#include <stdbool.h>
#include <sys/stat.h>

void note_loaded_file(const char *path);
// Under any name: it is the file that was read, or has since taken that file's place.
bool is_loaded_file(const struct stat *file);

static inline bool is_same_file(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}
