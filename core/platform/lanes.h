// A vector register that every processor of the architecture has, for loops in C.
//
//     Lanes                                  the register, as a vector of 64-bit integers
//     lanes_padded(address, bytes, padding)  that many bytes, which may be more than fit, and then
//                                            `padding`; `bytes` is a multiple of 4
//     lanes_above(lanes, bytes)              the second `bytes` bytes in the place of the first
//     max_TYPE, min_TYPE                     as Julia's, for float64, float32 and int64
#pragma once

#include <stdint.h>

// Inlining makes arguments constants, and keeps an array of `Lanes` in registers.
#define INLINED static inline __attribute__((always_inline))

#if defined(__x86_64__)
#include "core/platform/x86_64/lanes.h"
#elif defined(__aarch64__)
#include "core/platform/aarch64/lanes.h"
#endif
