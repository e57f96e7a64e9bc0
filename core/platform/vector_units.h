// What each kind of vector unit can do. Their widths differ, so the passes know one by its bits.
#pragma once

#include <stdbool.h>

enum { NEON_BITS = 128, AVX2_BITS = 256, AVX512_BITS = 512 };

// Whether one instruction loads or stores such elements under a mask. LLVM does the rest with a
// branch for each lane.
static inline bool can_mask_access(unsigned vector_bits, unsigned element_bits) {
    return vector_bits == AVX512_BITS || (vector_bits == AVX2_BITS && element_bits >= 32);
}

// Whether one instruction converts between floats and 64-bit integers.
static inline bool can_convert_words(unsigned vector_bits) { return vector_bits != AVX2_BITS; }
