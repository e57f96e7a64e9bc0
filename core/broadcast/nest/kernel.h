// The cache of kernels: one for each tree and plan.
#pragma once

#include "core/broadcast/nest/nest.h"

typedef struct Kernel {
    const Plan *plan;
    Nest *nest;           // scheduled; NULL when only the interpreter can run the broadcast
    ValueList constants;  // the objects whose addresses the code holds
    Entry *entry;         // NULL until it first runs
    void (*native)(void); // the same code, as in an `Instance`
    const struct Combiner *combiner; // of a reduction with accumulators, once it is found
    const struct Follower *follower; // these two are followers.c's own
    unsigned misses;
} Kernel;

// The kernel that runs the job. It is not compiled yet if it is new.
Kernel *kernel_for_job(const Job *job);
Kernel *kernel_for_plan(Tree *tree, const Plan *plan);
void kernel_compile(Kernel *kernel);
// Calls it `count` times, and adds `steps` to its arguments in between. Returns false if it fails.
bool kernel_run_series(const Kernel *kernel, const uint64_t *starts, const uint64_t *steps,
                       int64_t count);
extern int64_t kernels_compiled;
