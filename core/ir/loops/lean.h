// The lean round: what is left of a round once the guards have done all that can be done ahead.
//
// Its parameters are the round's number in the stretch, the values that are still carried, and
// then `inputs`. It returns the next carried values. Each CHECK that is left comes before any
// store, so the loop itself can run that round again.
#pragma once

#include "core/ir/loops/motion.h"

// A load or a store of the lean round.
typedef struct {
    const Instruction *access;
    Instruction *pointer; // NULL unless it is fixed
    Motion index;
    bool is_conditional;
    bool is_lane; // of a `@simd` sum, so each round in a vector has a place of its own
} Touch;

typedef struct {
    IrFunction *code;
    InstructionList inputs;
    LIST(Touch) touches; // in order
    // The lanes of `@simd` sums are at `counter & mask`. Both are NULL if there are none.
    Instruction *lane_counter, *lane_mask;
    size_t checks_spared;
    bool leaves_by_data, holds_throw;
} Lean;

// `code` is NULL if some checks must not be checks. Their sources are then added to `usual`.
Lean make_lean(Motions *motions, Map *usual);
// Emits the code, which may be a rewritten `lean->code`, and returns the next carried values.
InstructionList emit_lean(Builder *builder, const IrFunction *code, const Lean *lean,
                          Instruction *round, Instruction *const *carried);
