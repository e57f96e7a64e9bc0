// What compiled code must do for the nursery and the queue, as the interpreter does it in place.
// Each is a test of one word, with a call behind it.
#pragma once

#include "core/ir/leaves.h"

// The `index` of an IR_BARRIER, and its operands.
typedef enum {
    BARRIER_CLOCK,   // gives the nursery's
    BARRIER_SWEEP,   // the clock at the function's start and before a call; live values...
    BARRIER_ROUND,   // the clock at the function's start and at the round's; live values...
    BARRIER_PROMOTE, // a value
    BARRIER_AWAIT,   // an array, or none for all
} Barrier;

// Gives the clock, or NULL.
Instruction *flatten_barrier(Builder *builder, Barrier barrier, const Held *operands, size_t count);
