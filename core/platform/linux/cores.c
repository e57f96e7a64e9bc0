// The files are those of the kernel's cgroup-v2.rst, sched-bwc.rst and proc.rst.
#include "core/platform/linux/cores.h"

#include "core/platform/system.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 4096, MOST_PROCESSORS = 8192 };

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
}

// The number that is word `index` of the file, or 0.
static long long read_number(const char *folder, const char *name, int index) {
    FILE *file = open_in(folder, name);
    char word[32] = "";
    for (int i = 0; file && i <= index; i++)
        if (fscanf(file, "%31s", word) != 1) *word = 0;
    if (file) fclose(file);
    return strtoll(word, NULL, 10);
}

// No quota is "max" in version 2, and -1 in version 1.
static long long cores_of_group(const char *folder, bool is_unified) {
    long long quota = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    long long period = is_unified ? read_number(folder, "cpu.max", 1)
                                  : read_number(folder, "cpu.cfs_period_us", 0);
    return quota > 0 && period > 0 ? (quota - 1) / period + 1 : INT_MAX;
}

static bool lists_cpu(char *names) {
    for (const char *name; (name = strsep(&names, ","));)
        if (strcmp(name, "cpu") == 0) return true;
    return false;
}

// A line is "ID:CONTROLLERS:PATH", with no controllers in version 2.
static bool find_own_group(const char *root, bool is_unified, char group[LONGEST_LINE]) {
    FILE *file = open_in(root, "proc/self/cgroup");
    bool is_found = false;
    for (char line[LONGEST_LINE]; file && !is_found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        is_found = rest && (is_unified ? !*controllers : lists_cpu(controllers));
        if (is_found) snprintf(group, LONGEST_LINE, "%s", strsep(&rest, "\n"));
    }
    if (file) fclose(file);
    return is_found;
}

// A line is "ID PARENT DEVICE TOP PLACE ... - TYPE SOURCE OPTIONS". In a container, the group TOP
// that is mounted at PLACE is not the root.
static long long cores_of_mount(const char *root, const char *line) {
    char top[LONGEST_LINE], place[LONGEST_LINE], type[LONGEST_LINE], settings[LONGEST_LINE];
    const char *tail = strstr(line, " - ");
    if (!tail || sscanf(line, "%*s %*s %*s %4095s %4095s", top, place) != 2 ||
        sscanf(tail, " - %4095s %*s %4095s", type, settings) != 2)
        return INT_MAX;
    bool is_unified = strcmp(type, "cgroup2") == 0;
    if (!is_unified && !(strcmp(type, "cgroup") == 0 && lists_cpu(settings))) return INT_MAX;
    char group[LONGEST_LINE], folder[3 * LONGEST_LINE];
    size_t hidden = strcmp(top, "/") == 0 ? 0 : strlen(top);
    if (!find_own_group(root, is_unified, group) || strncmp(group, top, hidden) != 0)
        return INT_MAX;
    snprintf(folder, sizeof folder, "%s%s%s/", root, place, group + hidden);
    long long fewest = INT_MAX;
    for (char *slash; (slash = strrchr(folder + strlen(root) + strlen(place), '/'));) {
        *slash = 0;
        long long cores = cores_of_group(folder, is_unified);
        if (cores < fewest) fewest = cores;
    }
    return fewest;
}

int cores_of_quota(const char *root) {
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    long long fewest = INT_MAX;
    for (char line[LONGEST_LINE]; mounts && fgets(line, sizeof line, mounts);) {
        long long cores = cores_of_mount(root, line);
        if (cores < fewest) fewest = cores;
    }
    if (mounts) fclose(mounts);
    return (int)fewest;
}

int allowed_cores(void) {
    cpu_set_t mask[MOST_PROCESSORS / CPU_SETSIZE];
    return sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 1;
}

int available_cores(void) {
    int allowed = allowed_cores(), quota = cores_of_quota("");
    return quota < allowed ? quota : allowed;
}
