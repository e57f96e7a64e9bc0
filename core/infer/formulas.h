// Joins calls on whole arrays into one loop, where each result has no use but the next call.
//
//     t = 2 * b;  y = a + t   =>   y = attempt(a .+ 2 .* b), or else the two calls
//
// The attempt gives up unless the arrays are short and of one size, and no element fails. So the
// calls themselves raise every error, and long arrays still reach the queue. formulas.jl says which
// calls have a formula.
#pragma once

#include "core/ir/ir.h"

// Inference leaves such a call whole. The instance must have been inferred.
bool has_formula(Instance *instance);
bool is_formula_call(const Instruction *instruction);
// A copy in which they are joined, or else inlined; or the function itself.
const IrFunction *with_formulas_joined(const IrFunction *typed);
