// One call of a kernel, on a box of a job's index space.
#pragma once

#include "core/broadcast/nest/kernel.h"

// What all the calls for one job share.
typedef struct {
    const Kernel *kernel;
    const Nest *nest;
    const Job *job;
    int64_t extents[MAXIMUM_RANK]; // by loop
    int64_t longest_box;
    uint64_t *words;    // the arguments that are the same for every box
    uint8_t **unpacked; // by position: a copy of a BitArray, for one box on each thread or whole
    volatile int64_t progress;
} Launch;

typedef struct {
    int64_t corner[MAXIMUM_RANK], counts[MAXIMUM_RANK]; // by loop
    int64_t first, length; // in column-major order; a run only if the loops are in that order
    void *accumulators;    // of a kernel that has them
} Box;

typedef struct {
    AccessReporter reporter;
    const Launch *launch;
    const Box *box;
} Probe;

void report_box_access(const AccessReporter *reporter, size_t position, int64_t lanes,
                       int64_t *counters);

// Where an operand in memory has the element that the first thread reaches at these counters.
const void *address_in_box(const Launch *launch, const Box *box, size_t position,
                           const int64_t *counters);
// Compiles the kernel if it is new.
void launch_begin(Launch *launch, Kernel *kernel, const Job *job);
// Makes room for boxes of up to `longest_box` elements on each thread.
void launch_reserve(Launch *launch, int threads, int64_t longest_box);
// Packs a destination of bits that the boxes have not, since they are no runs of it.
void launch_finish(const Launch *launch);
// Returns the kernel's status. It allocates nothing, so any thread may call it.
int64_t run_box(const Launch *launch, const Box *box, int thread);
// Runs the box and its neighbours along the second loop, `count` in all, each with the next `ring`
// bytes as its accumulators. No operand is unpacked or traced. Returns false if an element fails.
bool run_columns(const Launch *launch, Box box, int64_t count, size_t ring);

static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t pieces(int64_t whole, int64_t piece) {
    return whole > 0 ? (whole - 1) / piece + 1 : 0;
}
