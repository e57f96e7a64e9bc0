// A loop that makes an array on every round takes back one that it has finished with. That memory
// is still in the cache, and the collector has nothing to do.
//
//     while …                        spare = nothing
//         t = array_new(T, size)     while …
//         …                              t = array_reuse(T, size, spare)
//                                        …
//                                        spare = t
#pragma once

#include "core/ir/ir.h"

// In bytes. A larger array is not held on to, as it would add to the peak of memory.
enum { LARGEST_REUSED = 4 << 20 };

void reuse_arrays(IrFunction *typed);
// Whether it is a call of `array_reuse`.
bool reuses_array(const Instruction *instruction);
