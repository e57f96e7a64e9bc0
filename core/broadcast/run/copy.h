// Copies a block of elements between two strided layouts. Slices, fills, transposes and
// concatenations all come down to this, and so need no compiling to be fast.
#pragma once

#include "core/object/value.h"

// Element (i, j, ...) from 0 is `data[offset + i * strides[0] + ...]`.
typedef struct {
    Array *data;
    int64_t offset;
    const int64_t *strides;
} Strided;

typedef struct {
    size_t rank;
    const int64_t *size;
    Strided to, from;
} Copy;

// It must not be empty or overlap itself, and both sides must lie in their data.
void run_copy(const Copy *copy);
