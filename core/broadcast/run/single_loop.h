// Runs a kernel of one loop from its arguments alone, with no job and no threads.
#pragma once

#include "core/broadcast/nest/kernel.h"

// Whether the kernel is of that kind.
bool is_single_loop(const Nest *nest);
int64_t single_loop_length(const Nest *nest, const uint64_t *arguments);
// Runs `length` elements from `first`, at most 4,096, given the arguments for the whole loop. The
// kernel must be compiled, and take no BitArray as bytes. Returns false if an element fails.
bool run_single_loop_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                          int64_t length);
