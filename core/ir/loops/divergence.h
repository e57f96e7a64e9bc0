// How each value in the innermost loop differs between the lanes of a vector.
#pragma once

#include "core/ir/ir.h"

typedef enum {
    SPREAD_UNIFORM, // the same in every active lane
    SPREAD_AFFINE,  // an Int that goes up by a uniform step from lane to lane
    SPREAD_VARYING,
} Spread;

typedef struct {
    uint8_t *spreads; // by id
    unsigned widest;  // in bits, among the values that need a vector
    unsigned narrowest_access;
    // Why the loop cannot be vectorised, or NULL.
    const char *obstacle;
    const Origin *obstacle_origin;
} Divergence;

// How a LOOP with structured exits ends.
typedef struct {
    size_t length;      // of the body before that end
    Instruction *again; // the condition to go on
    const Instruction *repeat, *leave;
} LoopEnd;

// `repeat` is NULL if the loop does not have that form.
LoopEnd loop_end(const Instruction *loop);
// `ring` is the number of accumulators, which the lanes will divide, or 0.
Divergence find_divergence(const IrFunction *function, const Instruction *loop, int64_t ring);

static inline Spread spread_of(const Divergence *divergence, const Instruction *value) {
    return ir_is_literal(value) ? SPREAD_UNIFORM : (Spread)divergence->spreads[value->id];
}
