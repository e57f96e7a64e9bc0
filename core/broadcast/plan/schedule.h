// What `@schedule` asks of the loops that run while it is in force. A plan holds the schedule, so
// that keys the cache of kernels, and the passes read it there. No schedule changes an element's
// bits.
#pragma once

#include "core/broadcast/plan/job.h"

enum { MOST_LANES = 64, MOST_UNROLL = 16 };

typedef enum { THREADS_AS_NEEDED, THREADS_ONE, THREADS_ALL } Threading;

// Zero leaves a choice to the passes. It has no padding, since schedules are compared as bytes.
typedef struct {
    uint32_t lanes, unroll;
    uint32_t threading;            // a Threading
    uint32_t is_unfused, is_apart; // by fuse=false and across=false
    uint32_t order_count, tile_count;
    uint32_t order[MAXIMUM_RANK]; // a permutation of the first dimensions, innermost first
    uint32_t tiles[MAXIMUM_RANK]; // by dimension
} Schedule;

// Interned, so equal schedules are one pointer. NULL outside `@schedule`.
extern const Schedule *current_schedule;
const Schedule *schedule_intern(const Schedule *schedule);

static inline bool fusion_is_off(void) { return current_schedule && current_schedule->is_unfused; }
// Whether each loop must be the one that its dots ask for, since it is told how to run.
bool loops_stay_apart(void);
// Whether `fuse=false` gives this operand of the outermost call a loop and an array of its own.
bool term_is_split_off(const Term *operand);
// The Broadcasted, with each such operand materialised.
Value *unfused(Value *broadcasted);
