// Runs a broadcast: checks shapes and overlaps, then interprets it or runs its kernel.
#pragma once

#include "core/broadcast/driver/work.h"

// While a compiled method may not call a kernel directly, every broadcast goes through the driver.
// Calls nest in pairs.
void allow_direct_calls(bool allowed);
// The same, and meanwhile the prelude runs the very loops that the dots ask for.
void keep_loops_as_written(bool starts);

// Runs a job elsewhere. It returns false, with nothing changed, to leave the job undone: a
// broadcast then runs here, and so raises its error, and a reduction makes its operand first.
typedef bool JobRunner(const Job *job);
// Sends every job to `runner`, or to none if that is NULL. Returns the one before.
JobRunner *driver_redirect(JobRunner *runner);

// Is told of each loop as it starts. `call` is the driver's builtin and its arguments.
typedef struct {
    void (*observe)(void *context, Value *const *call, size_t count, const Tree *tree,
                    const Plan *plan);
    void *context;
} LoopObserver;
// Meanwhile every loop counts as hot, but one whose elements may run loops is interpreted.
extern const LoopObserver *loop_observer;
// Sets it, at the start or the end of an observation.
void observe_loops(const LoopObserver *observer, bool starts);

// For the queue: runs the work now. Returns false if it was a reduction, and has failed.
bool run_work(const Work *work);
// Whether work on that many elements should go to the queue.
bool driver_may_queue(int64_t length);
// Has the running calls sweep their arrays when the loop is a large one.
void note_loop(int64_t length);

void define_copy_builtin(void);
void define_broadcast_builtins(void);
