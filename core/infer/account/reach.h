// Which callees an account must enter.
#pragma once

#include "core/object/method.h"

// Whether the instance's typed code, or that of a callee, has an array operation, changes an object
// or a global, or makes a call that is not resolved. `known` keeps the answers.
bool reaches_arrays(Instance *instance, Map *known);
// Whether it has a broadcast or a reduction, or evaluates code, behind calls that are resolved.
bool reaches_loops(Instance *instance, Map *known);
// Whether printing a value of the type, with all that it holds, may run code that the user chose.
bool printing_reaches_user(Type *type, Map *known);
