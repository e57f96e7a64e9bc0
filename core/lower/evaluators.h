// Which code may define something as it runs.
//
// Julia's top-level code moves to the latest world wherever it declares or assigns a global, or
// makes a closure. A loop that does so cannot be compiled, so only a statement that may define
// something does it here: one that names `eval` or its kin, or a function that names one.
#pragma once

#include "core/lower/construct.h"

bool names_an_evaluator(const Ast *code);
// Notes a method of a program's function.
void note_possible_evaluator(Name function, const Ast *definition);
// The construct for a node of such a statement, after the move to the latest world that it asks
// for.
Construct *in_world_of_step(const Context *context, const Ast *node, Construct *construct);
