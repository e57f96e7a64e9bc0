// Linux with glibc: memory, libraries and timers.
#include "core/platform/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// 4 KiB on x86-64, and up to 64 KiB on AArch64.
static size_t page_size(void) { return (size_t)getpagesize(); }

size_t physical_memory(void) { return (size_t)sysconf(_SC_PHYS_PAGES) * page_size(); }

size_t peak_resident_memory(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

size_t memory_counted_by(int resource) {
    enum { SIZE_FIELD = 0, DATA_FIELD = 5 };
    FILE *file = fopen("/proc/self/statm", "re");
    char pages[32] = "";
    for (int i = 0; file && i <= (resource == RLIMIT_AS ? SIZE_FIELD : DATA_FIELD); i++)
        if (fscanf(file, "%31s", pages) != 1) break;
    if (file) fclose(file);
    return strtoull(pages, NULL, 10) * page_size();
}

void prefer_huge_pages(void *start, size_t size) {
    size_t before = -(uintptr_t)start % page_size();
    if (size > before)
        madvise((char *)start + before, (size - before) / page_size() * page_size(), MADV_HUGEPAGE);
}

// Each further arena would reserve 64 MiB.
void share_malloc_arena(void) { mallopt(M_ARENA_MAX, 1); }

char *program_path(char *buffer) { return realpath("/proc/self/exe", buffer); }

const char jupyter_folder_in_home[] = ".local/share/jupyter";

void *open_library(const char *name, int version, int flags) {
    char file[NAME_MAX];
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
    return dlopen(file, flags);
}

void signal_after(int signal, clockid_t clock, unsigned seconds) {
    static timer_t timer;
    static bool has_timer;
    if (has_timer) timer_delete(timer);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = signal};
    has_timer = seconds && timer_create(clock, &event, &timer) == 0;
    if (has_timer) timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {seconds, 0}}, NULL);
}
