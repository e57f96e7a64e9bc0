// The counted loops that run a stretch.
#pragma once

#include "core/ir/ir.h"

// How far a stretch has come.
typedef struct {
    Instruction *round; // the number of the next one
    InstructionList carried;
} Progress;

// Emits a FOR from `start` to `stop`, and leaves the builder inside it.
Instruction *open_counted(Builder *builder, Progress start, Instruction *stop, int64_t step);
// What its body starts with.
Progress progress_inside(const Instruction *loop);
// Emits a BLOCK whose results are a progress like this one, and leaves the builder inside it.
Instruction *open_progress(Builder *builder, Progress like);
void leave_with(Builder *builder, Instruction *label, Progress progress);
Progress progress_after(const Instruction *label);
// Makes each CHECK in the block leave the label with the progress.
void leave_at_checks(IrFunction *function, const Block *block, Instruction *label,
                     Progress progress);
