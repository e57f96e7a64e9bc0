// Pieces of a method that are compiled apart from it, when they first run.
#pragma once

#include "core/ir/outline.h"

typedef struct {
    IrFunction *code; // from `outline_code`
    Entry *entry;
} Piece;

void compile_piece(Piece *piece);
// Returns the number of its exit. It must have been compiled if this is not the main thread.
int64_t run_piece(Piece *piece, void *words);
// Makes pieces of both arms of each TRY, and of code that can only raise.
void split_off_pieces(IrFunction *function);
