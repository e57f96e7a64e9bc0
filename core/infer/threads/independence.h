// Whether the rounds of a loop can meet at an element. It is decided as the loop starts, on real
// addresses and sizes, so it holds for views and for arrays that are passed twice.
#pragma once

#include "core/object/types/type.h"

// The elements that one load or store may touch. In round k, from 0, those are at
//
//     base + k * step + the sum of stride * digit, for each digit from its low to its high
//
// counted in elements from address 0. Its numbers come at run time, in that order.
typedef struct {
    const Type *element;
    bool is_store;
    size_t first_number, digits;
} Footprint;

typedef LIST(Footprint) Footprints;

// Whether no round stores what another one loads or stores. It may say no where they never do.
bool rounds_are_independent(Footprints footprints, const int64_t *numbers, int64_t rounds);
