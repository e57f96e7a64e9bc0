// Runs a kernel of one loop, or the inner loop of two, from its arguments alone, with no job and no
// threads.
#pragma once

#include "core/broadcast/nest/kernel.h"

bool is_single_loop(const Nest *nest);
// Of the inner loop.
int64_t single_loop_length(const Nest *nest, const uint64_t *arguments);
// Runs `length` elements from `first`, at most 4,096, given the arguments for the whole loop. The
// kernel must be compiled, and take no BitArray as bytes. Returns false if an element fails.
bool run_single_loop_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                          int64_t length);
// Runs each of `count` columns from `first`, with its own ring of accumulators of `ring` bytes.
bool run_single_columns(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                        int64_t count, void *rings, size_t ring);
