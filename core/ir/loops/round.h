// One round of an innermost loop as a function, for when nothing unusual happens in it.
//
// Its parameters are the loop's, then the values that it takes from outside, and it returns the
// loop's next ones. Each way to something unusual is a CHECK with no status: to a throw, out of
// the loop, or to a case that is guessed to be rare, such as `i == n`.
#pragma once

#include "core/ir/ir.h"

// A guess is about most rounds, and what is expected should hold in all.
typedef enum { CHECK_RAISES, CHECK_LEAVES, CHECK_GUESSES, CHECK_EXPECTS } CheckKind;

typedef struct {
    CheckKind kind;
    const Instruction *source; // in the loop
} Reason;

typedef struct {
    IrFunction *code;
    InstructionList arguments; // for its parameters, in the first round
    Map reasons;               // by CHECK
} Round;

// `usual` holds the sources that must not become checks. `code` is NULL if there is no such
// function, as when the loop calls or holds another.
Round extract_round(const Instruction *loop, const Map *usual);
