// Moves flat code into a function of its own, which talks to its host through a block of words.
//
// The function takes the address of those. It finds there the values that it needs from the host,
// leaves there what its jump out carries, and returns the number of that jump.
#pragma once

#include "core/ir/ir.h"

// Several functions may share one, and so one block of words. A zeroed one is empty.
typedef struct {
    InstructionList inputs; // NULL for a word that the host does not fill
    InstructionList exits;
} Outline;

// `given` is a value that the code uses, and that its caller will put in word 0; or NULL.
IrFunction *outline_code(Outline *outline, const IrFunction *host, InstructionList code,
                         const Instruction *given);
size_t outline_words(const Outline *outline);
// These two go in the host: before the call, and after it to end the block.
void emit_outline_inputs(Builder *builder, const Outline *outline, Instruction *words);
void emit_outline_exits(Builder *builder, const Outline *outline, Instruction *words,
                        Instruction *exit);
