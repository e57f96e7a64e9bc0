// Emits the body of the innermost loop for a vector of consecutive elements.
#pragma once

#include "core/ir/loops/divergence.h"

// The lanes start at counter value `first`. `mask` says which are active, or is NULL for all; at
// least one must be. `carried` has a vector for each other parameter, and the next ones are
// returned.
InstructionList widen_body(Builder *builder, const Divergence *divergence, const Block *body,
                           unsigned lanes, Instruction *first, Instruction *const *carried,
                           Instruction *mask);
Instruction *emit_splat(Builder *builder, Instruction *value, unsigned lanes);
