#include "core/support/loaded.h"

#include "core/support/memory.h"
#include "core/support/table.h"
#include "core/support/text.h"

#include <limits.h>
#include <stdlib.h>

static Map paths, versions;
static LIST(Name) path_list;

// A deleted file's number is soon given to another, which its time tells apart.
static Name version_of(const struct stat *file) {
    return intern(format("%ju %ju %jd %ld", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino,
                         (intmax_t)file->st_mtim.tv_sec, file->st_mtim.tv_nsec));
}

void note_loaded_file(const char *path) {
    struct stat file;
    char resolved[PATH_MAX];
    if (stat(path, &file) != 0) return;
    map_put(&versions, version_of(&file), &versions);
    Name name = realpath(path, resolved) ? intern(resolved) : NULL;
    if (!name || map_get(&paths, name)) return;
    map_put(&paths, name, name);
    PUSH(path_list, name);
}

bool is_loaded_file(const struct stat *file) {
    struct stat present;
    EACH (path, path_list)
        if (stat(path, &present) == 0 && is_same_file(&present, file)) return true;
    return map_get(&versions, version_of(file));
}
