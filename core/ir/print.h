// The one printer of IR, at every level. It writes Julia's syntax where there is one.
//
//     lowered   %1 = Base.broadcasted(sin, x)
//     typed     %1 = mul_float(x, x)::Float64
//     flat      out[i] = x[i] * x[i] + 1.0
#pragma once

#include "core/ir/ir.h"

// A line of a listing, with the code that it shows.
typedef struct {
    const char *text;               // indented, without a line break
    const Instruction *instruction; // or NULL. For an assignment, what computes the value
} IrLine;

typedef LIST(IrLine) IrLines;

typedef struct {
    bool has_header;    // `function f(x)` and `end` around the body
    Type *const *types; // for lowered IR: by id, what inference has found or NULL
} IrStyle;

// Values are numbered in the order in which they are printed.
IrLines ir_lines(const IrFunction *function, IrStyle style);
const char *ir_text(const IrFunction *function);
