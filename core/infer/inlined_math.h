// On the CPU, some math primitives mean code of the prelude, which is faster in line than a call of
// SLEEF. They stay one instruction until a back end for the CPU asks, so listings and other targets
// still see `exp`.
#pragma once

#include "core/ir/ir.h"

// A copy of flat IR with that code in place of each such primitive. What is left is SLEEF's.
const IrFunction *expand_inlined_math(const IrFunction *function);
