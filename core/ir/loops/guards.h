// Tests that run ahead of a stretch of rounds, and find how long it can be.
#pragma once

#include "core/ir/ir.h"

// In round k of the stretch, from 0, a value is `first + k * step`. Both are known ahead.
typedef struct {
    Instruction *first; // NULL if nothing is known
    Instruction *step;  // NULL if the value stays the same; else both are Ints, whatever its type
} Motion;

typedef struct {
    Builder builder;
    Instruction *refusal; // the label to leave if there is no stretch
    Instruction *last;    // the number of the last round that is safe so far, as a UInt64
} Guards;

static inline bool is_fixed(Motion motion) { return motion.first && !motion.step; }
static inline bool moves_by_one(Motion motion) { return ir_same_value(motion.step, ir_int(1)); }

Instruction *emit_conversion(Builder *builder, Type *type, Instruction *value);
Instruction *motion_at(Builder *builder, Motion motion, Instruction *round);

void guard_condition(Guards *guards, Instruction *condition, bool truth);
// Refuses an undefined reference.
void guard_object(Guards *guards, Instruction *pointer);
void guard_last_round(Guards *guards, Instruction *last);
// Ends the stretch before the comparison of two `type`s stops being `truth`. Returns false, having
// done nothing, unless one side moves and the other is fixed.
bool guard_comparison(Guards *guards, Primitive comparison, Type *type, const Motion *sides,
                      bool truth);
// Ends the stretch with the round in which the value meets `stop`, at the latest.
void guard_arrival(Guards *guards, Motion value, Instruction *stop);
