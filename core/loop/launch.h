// Runs a kernel over a job: cuts the index space into boxes, shares them among threads, polls for
// an interrupt, and raises once the threads have joined.
#pragma once

#include "core/loop/kernel.h"

// How many threads a loop of `length` elements gets.
int launch_threads(const Nest *nest, int64_t length);
// The job must not be empty, and the kernel must be compiled.
void launch(const Kernel *kernel, const Job *job);
