// Carried values that only gather a total in which order does not matter, so that each lane may
// gather its own: any of integers, and the maximum or minimum of floats.
#pragma once

#include "core/ir/ir.h"

// How the lean round gathers into that carried value. The round must have structured exits.
// Returns false if it does anything else with it.
bool find_total(const IrFunction *lean, size_t place, Gathering *gathering);
// What each lane starts with.
Instruction *start_of_total(Gathering gathering, Instruction *before);
// The total after the lanes have been taken in.
Instruction *emit_total(Builder *builder, Gathering gathering, Instruction *before,
                        Instruction *lanes);
