// What POSIX does not offer, or leaves to each system. The system's folder defines it, and
// core/prelude/system/linux.jl holds the same for the prelude. Nothing here uses the collector.
#pragma once

#include <stddef.h>
#include <time.h>

// Those that the process may run on.
int allowed_cores(void);
// Those that it may keep busy: fewer under a CPU quota.
int available_cores(void);

size_t physical_memory(void);
size_t peak_resident_memory(void);
// The bytes that count towards RLIMIT_AS or RLIMIT_DATA.
size_t memory_counted_by(int resource);
// Only a hint, for the whole pages in that range.
void prefer_huge_pages(void *start, size_t size);
// Keeps `malloc` from reserving addresses for each thread.
void share_malloc_arena(void);

// The whole path of the running program, in PATH_MAX bytes. NULL, with `errno`, if it is unknown.
char *program_path(char *buffer);
// Where Jupyter keeps a user's data by default, from the home folder.
extern const char jupyter_folder_in_home[];
// `dlopen` of the shared library with this name and major version, such as "pcre2-8" and 0.
void *open_library(const char *name, int version, int flags);

// Sends the signal once `seconds` have passed on the clock, and then every millisecond. A call ends
// the one before it, and with 0 seconds does no more.
void signal_after(int signal, clockid_t clock, unsigned seconds);
