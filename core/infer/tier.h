// The ways from the interpreter into compiled code.
#pragma once

#include "core/interpret/interpreter.h"

// LLVM takes longer over a method or a loop that costs more than this than compiling it can save.
enum { LARGEST_COMPILED = 20000 };

// Compiles the instance, or marks it as one that only the interpreter can run.
void compile_instance(Instance *instance);
Value *call_compiled(Instance *instance, Value **arguments);
// Runs the rest of a loop that the interpreter has begun, and returns the terminator that left it.
// Returns NULL, having done nothing, if the loop cannot be compiled, or if `only_if_compiled` and
// it has not been compiled for the frame's present types.
const Instruction *run_hot_loop(Frame *frame, Instruction *label, bool only_if_compiled);

// The flat IR that the compiler is given for a method. With no bits, its loops stay as written.
IrFunction *lower_to_flat(const IrFunction *typed, unsigned vector_bits);
// Calls compiled code whose parameters are the elements of the tuple type.
Value *call_entry(Entry *entry, Instance *instance, const Type *parameters, Type *result,
                  Value **arguments);
