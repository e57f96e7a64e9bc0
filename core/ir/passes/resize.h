// What `push!` and `pop!` mostly need of `array_resize!`, in line: a new length for a vector of
// plain bits that has the room, and that neither the nursery nor the queue must hear of.
#pragma once

#include "core/ir/leaves.h"

// For an IR_ARRAY.
bool resizes_plain_vector(const Instruction *operation);
// Emits an IF whose first block does it. The caller fills the second, for every other case.
Instruction *resize_if_in_room(Builder *builder, Held vector, Instruction *length);
