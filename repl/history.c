#include "repl/history.h"

#include "repl/entry.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { REMEMBERED_ENTRIES = 10000 };

// NULL when the user has no home.
static const char *history_path(void) {
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (!state || *state != '/') state = home ? format("%s/.local/state", home) : NULL;
    return state ? format("%s/dotlens/history", state) : NULL;
}

// Makes the folders on the way.
static int open_to_append(const char *path) {
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        if (mkdir(format("%.*s", (int)(slash - path), path), S_IRWXU) != 0 && errno != EEXIST)
            return -1;
    return open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

History *history_open(void) {
    History *entries = history_init();
    HistEvent event;
    history(entries, &event, H_SETSIZE, REMEMBERED_ENTRIES);
    history(entries, &event, H_SETUNIQUE, 1);
    const char *path = history_path();
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file) return entries;
    char *entry = NULL;
    size_t capacity = 0;
    while (getdelim(&entry, &capacity, '\0', file) > 0)
        history(entries, &event, H_ENTER, editable_text(entry));
    free(entry);
    fclose(file);
    return entries;
}

// One write keeps the entry whole among those of other processes. A full disk may cut it short, and
// the stump would then run into the next entry.
static bool append_entry(int file, const char *entry) {
    size_t size = strlen(entry) + 1;
    ssize_t written = write(file, entry, size);
    if (written < 0 || (size_t)written == size) return written >= 0;
    if (ftruncate(file, lseek(file, 0, SEEK_CUR) - written) == 0) errno = ENOSPC;
    return false;
}

void history_record(History *entries, const char *entry) {
    static int has_warned;
    size_t length = strlen(entry);
    while (length && strchr(" \t\n", entry[length - 1])) length--;
    entry = editable_text(format("%.*s", (int)length, entry));
    HistEvent event;
    if (!length || history(entries, &event, H_ENTER, entry) <= 0) return;
    const char *path = history_path();
    if (!path) return;
    int file = open_to_append(path);
    if ((file < 0 || !append_entry(file, entry)) && !has_warned++)
        fprintf(stderr, "dotlens: the history is not saved: %s: %s\n", path, strerror(errno));
    if (file >= 0) close(file);
}
