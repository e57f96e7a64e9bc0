// Runs a kernel of one loop with no stride from its arguments alone, with no job and no threads.
#pragma once

#include "core/loop/kernel.h"

// Whether the kernel is of that kind, and steps through each of its BitArrays.
bool is_contiguous(const Nest *nest);
int64_t contiguous_length(const Nest *nest, const uint64_t *arguments);
// These take the arguments for the whole loop, with the address of its words for a BitArray, and
// return a status that counts from the loop's start. The kernel must be compiled.
int64_t run_contiguous(const Kernel *kernel, const uint64_t *arguments);
// Only `length` elements from `first`, and at most 4,096.
int64_t run_contiguous_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                            int64_t length);
