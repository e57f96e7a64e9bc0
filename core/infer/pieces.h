// Pieces of a method that are compiled apart from it, when they first run.
#pragma once

#include "core/ir/outline.h"

typedef struct {
    IrFunction *code; // from `outline_code`
    Entry *entry;
} Piece;

// A C function that runs pieces. Those make links of their own in the chain of calls.
#define PIECE_RUNNER(function)                                                                     \
    NEW(Foreign, #function, (void (*)(void))(function),                                            \
        EFFECT_THROWS | EFFECT_READS | EFFECT_WRITES | EFFECT_ALLOCATES, true)

// Takes the end off the block, which is left with no terminator.
Piece *cut_piece(Outline *outline, const IrFunction *host, Block *block, size_t from);
void compile_piece(Piece *piece);
// Returns the number of its exit. It must have been compiled if this is not the main thread.
int64_t run_piece(Piece *piece, void *words);
// Makes pieces of both arms of each TRY, and of code that can only raise.
void split_off_pieces(IrFunction *function);
