// The one printer of IR, at every level.
#pragma once

#include "core/ir/ir.h"

// A line of a listing, with the code that it shows.
typedef struct {
    const char *text;               // indented, without a line break
    const Instruction *instruction; // or NULL
} IrLine;

typedef LIST(IrLine) IrLines;

// The function's body. Values are numbered in the order in which they are printed.
IrLines ir_lines(const IrFunction *function);
// The whole function, with its parameters.
const char *ir_text(const IrFunction *function);
