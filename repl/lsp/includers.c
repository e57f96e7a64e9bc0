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
    const OpenFile *file = open_file_with_path(workspace, path);
    if (file) return file->text;
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) ? read_whole_file(path) : NULL;
}

bool has_julia_extension(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".jl") == 0;
}

typedef struct {
    const Workspace *workspace;
    Map is_read;   // by file
    Map listings;  // by folder
    Map includers; // by file
} Search;

static void note_includes(Search *search, Name path) {
    const Source *text = map_get(&search->is_read, path) ? NULL : text_of(search->workspace, path);
    NameList included = text ? files_included_by(text) : (NameList){0};
    map_put(&search->is_read, path, path);
    EACH (other, included) {
        if (!map_get(&search->includers, other))
            map_put(&search->includers, other, NEW_ARRAY(NameList, 1));
        PUSH(*(NameList *)map_get(&search->includers, other), path);
    }
}

// Notes what its files include, once, and returns the folders in it.
static NameList read_folder(Search *search, const char *folder) {
    NameList *inner = map_get(&search->listings, intern(folder));
    if (inner) return *inner;
    map_put(&search->listings, intern(folder), inner = NEW_ARRAY(NameList, 1));
    struct dirent **entries = NULL;
    int count = scandir(format("%s/", folder), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        // Some file systems do not tell the type, and what is no folder lists nothing.
        if (*name != '.' && has_julia_extension(name))
            note_includes(search, real_path(format("%s/%s", folder, name)));
        else if (*name != '.' && entries[i]->d_type != DT_REG)
            PUSH(*inner, format("%s/%s", folder, name));
        free(entries[i]);
    }
    free((void *)entries);
    return *inner;
}

// Its own folder, those above it in the workspace, and those directly in any of these. A workspace
// may be a home folder, which is too large to read whole.
static void read_around(Search *search, Name path) {
    const char *folder = path;
    do {
        NameList inner = read_folder(search, folder = folder_of(folder));
        if (!is_in_workspace(search->workspace, folder)) return;
        EACH (other, inner) read_folder(search, other);
    } while (*folder && is_in_workspace(search->workspace, folder_of(folder)));
}

// Adds the files that include this one, through any others, and that none includes.
static void add_entries(Search *search, Name path, Map *is_passed, OpenFile *file) {
    if (*path != '/' || map_get(is_passed, path)) return;
    map_put(is_passed, path, path);
    read_around(search, path);
    const NameList *includers = map_get(&search->includers, path);
    if (!includers && path != file->path) PUSH(file->entries, path);
    if (includers)
        EACH (includer, *includers) add_entries(search, includer, is_passed, file);
}

void find_entries(const Workspace *workspace) {
    Search search = {.workspace = workspace};
    EACH (file, workspace->files) {
        file->entries = (NameList){0};
        add_entries(&search, file->path, &(Map){0}, file);
    }
}
