// What must hold of a tree's way to a form and back. The fuzzer and the comparison with Julia
// check it too.
#pragma once

#include "core/syntax/forms/form.h"

// NULL, or what has gone wrong. `to_form` makes the form, perhaps by way of an `Expr`.
const char *round_trip_fault(const Ast *tree, Form *(*to_form)(const Ast *tree));
