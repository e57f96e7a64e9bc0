// A file that another includes means little on its own, so the search goes up to the program.
#include "introspect/check/results.h"
#include "repl/lsp/workspace.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *folder_of(const char *path) {
    return format("%.*s", (int)(strrchr(path, '/') - path), path);
}

static bool is_in_workspace(const Workspace *workspace, const char *folder) {
    EACH (root, workspace->roots)
        if (strncmp(format("%s/", folder), format("%s/", root), strlen(root) + 1) == 0) return true;
    return false;
}

static const Source *text_of(const Workspace *workspace, Name path) {
    EACH (file, workspace->files)
        if (file->path == path) return file->text;
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? read_whole_file(path) : NULL;
}

static int has_julia_name(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, ".jl") == 0;
}

static void add_includers_in(const Workspace *workspace, const char *folder, Name path,
                             NameList *includers) {
    struct dirent **entries = NULL;
    int count = scandir(format("%s/", folder), &entries, has_julia_name, alphasort);
    for (int i = 0; i < count; i++) {
        Name other = real_path(format("%s/%s", folder, entries[i]->d_name));
        const Source *text = text_of(workspace, other);
        Map is_included = {0};
        if (text) note_includes(text, &is_included);
        if (map_get(&is_included, path)) PUSH(*includers, other);
        free(entries[i]);
    }
    free((void *)entries);
}

// In its own folder, and in those above it in the workspace.
static NameList includers_of(const Workspace *workspace, Name path) {
    NameList includers = {0};
    const char *folder = path;
    do add_includers_in(workspace, folder = folder_of(folder), path, &includers);
    while (*folder && is_in_workspace(workspace, folder_of(folder)));
    return includers;
}

Name entry_of(const Workspace *workspace, Name path, bool *is_shared) {
    Map is_passed = {0};
    while (*path == '/' && !map_get(&is_passed, path)) {
        map_put(&is_passed, path, path);
        NameList includers = includers_of(workspace, path);
        *is_shared |= includers.count > 1;
        if (includers.count) path = includers.items[0];
    }
    return path;
}
