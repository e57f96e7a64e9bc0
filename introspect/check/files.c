// Finding the files, and holding their text while fixes pile up.
#include "core/lower/lower.h"
#include "introspect/check/worker.h"

#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static Map sources; // by real path
static NameList asked_for;

Name real_path(const char *path) {
    char real[PATH_MAX];
    if (realpath(path, real)) return intern(real);
    // A file that is not saved yet still has a folder.
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    bool has_folder = realpath(format("%.*s.", (int)(name - path), path), real);
    return intern(has_folder ? format("%s/%s", real[1] ? real : "", name) : path);
}

const char *shortest_path(const char *path) {
    const char *here = format("%s/", real_path(".")), *real = real_path(path);
    return strncmp(real, here, strlen(here)) == 0 ? real + strlen(here) : real;
}

Source *read_whole_file(const char *path) {
    Handler handler;
    if (!TRY(&handler)) return NULL;
    Source *source = read_source(path);
    handler_pop(&handler);
    return source;
}

const char *why_unreadable(void) { return exception_text(current_error.exception); }

Source *checked_source(const char *path) {
    Source *source = map_get(&sources, real_path(path));
    if (!source && (source = read_whole_file(path))) map_put(&sources, real_path(path), source);
    return source;
}

void hold_source(Source *source) { map_put(&sources, real_path(source->name), source); }

Source *held_source(const char *path) { return map_get(&sources, real_path(path)); }

const Text *fixed_text(const char *path) {
    const Source *source = held_source(path);
    PUSH(asked_for, real_path(path));
    return source ? NEW(Text, (char *)source->text, source->length, source->length) : NULL;
}

NameList paths_read(void) { return asked_for; }

static int compare_names(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static bool is_julia_file(const FTSENT *entry) {
    const char *extension = strrchr(entry->fts_name, '.');
    return entry->fts_info == FTS_F && extension && strcmp(extension, ".jl") == 0;
}

static void add_failure(Results *results, const char *path, int cause) {
    PUSH(results->failures, format("cannot read %s: %s", path, strerror(cause)));
}

static void add_file(NameList *files, const char *path, Results *results) {
    if (strncmp(path, "./", 2) == 0) path += 2;
    if (map_get(&sources, real_path(path))) return;
    if (checked_source(path)) PUSH(*files, intern(path));
    else PUSH(results->failures, why_unreadable());
}

// Hidden folders hold no source of the user's. A file that is named is taken, whatever its name.
static void add_files_under(NameList *files, const char *path, Results *results) {
    FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
    if (!walk) add_failure(results, path, errno);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        unsigned info = entry->fts_info;
        if (entry->fts_level && entry->fts_name[0] == '.') fts_set(walk, entry, FTS_SKIP);
        else if (info == FTS_DNR || info == FTS_ERR || info == FTS_NS)
            add_failure(results, entry->fts_path, entry->fts_errno);
        else if (is_julia_file(entry) || (!entry->fts_level && info != FTS_D && info != FTS_DP))
            add_file(files, entry->fts_path, results);
    }
    if (walk) fts_close(walk);
}

NameList files_under(NameList paths, Results *results) {
    NameList files = {0};
    EACH (path, paths) add_files_under(&files, path, results);
    if (!files.count && !results->failures.count)
        PUSH(results->failures, "found no .jl file to check");
    return files;
}
