// Runs the start of a stretch in vectors, where that gives the same bits and takes less time.
#pragma once

#include "core/ir/loops/counted.h"
#include "core/ir/loops/lean.h"

typedef struct Vectors Vectors;

// NULL if the rounds must go one at a time.
const Vectors *plan_vectors(IrFunction *function, const Lean *lean, unsigned vector_bits);
void guard_vectors(Guards *guards, const Vectors *vectors);
// Runs some of the `count` rounds, from the first.
Progress emit_vectors(Builder *builder, const Vectors *vectors, Progress start, Instruction *count);
