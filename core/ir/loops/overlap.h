// Whether the rounds in one vector could see each other's stores.
#pragma once

#include "core/ir/loops/lean.h"

// Whether `emit_are_apart` can tell.
bool can_test_overlap(const Lean *lean);
// Whether `count` rounds may run `lanes` at a time.
Instruction *emit_are_apart(Builder *builder, const Lean *lean, unsigned lanes, Instruction *count);
