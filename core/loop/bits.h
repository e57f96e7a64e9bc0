// Kernels read and write a BitArray as a byte for each element. These convert runs of it.
#pragma once

#include <stdint.h>

void unpack_bits(uint8_t *bytes, const uint64_t *words, int64_t first, int64_t count);
// Threads may pack neighbouring runs at the same time.
void pack_bits(uint64_t *words, const uint8_t *bytes, int64_t first, int64_t count);
