// Runs a kernel that reduces its elements instead of storing them.
#pragma once

#include "core/broadcast/nest/kernel.h"

enum {
    REDUCTION_BLOCK = 4096, // the elements that one ring of accumulators takes
    LONGEST_SINGLE_LOOP =
        4 * REDUCTION_BLOCK, // for `reduce_single_loop`, whose totals use the stack
};

// The job that folds the expression into `result` with `operation`. The result has the expression's
// rank, and length 1 in the dimensions that are reduced. With `by_lines`, each line of
// consecutive elements that go to one place is reduced on its own first.
Job reduction_job(Array *result, Value *operation, Expression expression, bool by_lines);
// Whether the kernel has no side effect, so that a failed run can be forgotten.
bool can_reduce(const Kernel *kernel);
// Folds into what the result holds. `partials` is the tree of `identity.(vector)` for
// its element type, when the job is by lines. Returns false if an element fails.
bool run_reduction(Kernel *kernel, const Job *job, Tree *partials);

// Reductions by the same lines can share one pass over their arrays.
typedef struct {
    Kernel *kernel;
    Job job;
    char *totals; // of its lines
} ReductionPass;

enum { MOST_PASSES = 4 };

bool can_reduce_together(Kernel *kernel, const Job *job, Tree *partials);
// Sets the totals of each. Returns false if an element fails.
bool total_together(ReductionPass *passes, size_t count);
// Folds them into what the result of `job` holds.
void fold_totals(const ReductionPass *pass, const Job *job);

// Gives a kernel with accumulators its combiner and neutral value, if there can be one.
bool find_combiner(Kernel *kernel, Tree *partials);
// Reduces equal lines that are not empty, each to its own element, as single_loop.h runs them.
// With two loops, a line is the inner one, and at most a block. The first argument is the result's
// address.
bool reduce_single_loop(Kernel *kernel, uint64_t *arguments, int64_t lines);
