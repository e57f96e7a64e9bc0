// Which values and variables may still be read, at the places where arrays are swept.
#pragma once

#include "core/ir/ir.h"

// A value's slot is its id, and the variables of lowered IR follow those.
typedef struct Slots {
    uint32_t *items;
    size_t count, capacity;
} Slots;

// By id: what is live after each call, and before each REPEAT. `is_wanted` is by slot, or NULL
// for all. Gives NULL for a function so long that the lists might not fit in memory.
const Slots *live_slots(const IrFunction *function, const bool *is_wanted);
