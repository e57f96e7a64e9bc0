// Runs a kernel over a job: cuts the index space into boxes, shares them among threads, polls for
// an interrupt, and raises once the threads have joined.
#pragma once

#include "core/broadcast/nest/kernel.h"

enum { SHARES_FOR_A_THREAD = 4 }; // of a long loop, so that a slow thread holds up little

// How many threads a loop of that shape gets.
int launch_threads(const Nest *nest, Shape shape);
// The loop whose steps those threads share.
size_t launch_shared_loop(const Nest *nest, Shape shape);
// How many of those threads it gets now, when other programs may keep the cores busy.
int launch_on_threads(const Nest *nest, int threads);
// The most elements for which one call on this thread is all that the driver would do.
int64_t longest_direct_run(const Nest *nest);
// The job must not be empty. Where an element fails it raises, but a reduction returns false.
bool launch(Kernel *kernel, const Job *job);
