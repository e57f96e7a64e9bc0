// A run of a BitArray as a kernel takes it: a byte for each element, or words that start with it.
#pragma once

#include <stdint.h>

enum { BITS_IN_A_WORD = 64 };

// The words themselves if the run starts one, or else a shifted copy in `room`.
const void *align_bits(uint8_t *room, const uint64_t *words, int64_t first, int64_t count);
void unpack_bits(uint8_t *bytes, const uint64_t *words, int64_t first, int64_t count);
// Threads may pack neighbouring runs at the same time.
void pack_bits(uint64_t *words, const uint8_t *bytes, int64_t first, int64_t count);
