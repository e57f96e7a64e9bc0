// Follows an array through typed IR, to learn how long it can be in use.
//
// A *holder* is a value that may lead to the array: the array, a view of it, a tuple with it.
// The array *escapes* when a holder is stored in an older object, or is given to unknown code.
#pragma once

#include "core/ir/ir.h"

// `source` makes an array, and `loop` is the innermost around it. Gives how many of its arrays may
// be in use once it has run, the new one included, or 0 if there is no small bound.
unsigned arrays_in_use(const IrFunction *typed, const Instruction *loop, const Instruction *source);

// Whether this call of a builtin keeps none of its arguments, other than in its result.
typedef bool EscapeTest(const Instruction *call);
// A NULL test holds for every call. The arguments of all other builtins escape.
void define_non_escaping(const char *builtin, EscapeTest *test);
