// `?` and `?name`.
//
// A command's help is the documentation of the name `@command` in Base. `?` lists its summary
// and its example, and each `word=` in it is an option, which Tab completes.
#pragma once

#include "core/object/module.h"

void show_help(const char *topic);
// What that shows for a name or an operator, or NULL if it has no help.
const char *help_text(const char *topic);
// What a name such as `x` or `Base.sum` means in Main, or NULL.
Binding *find_binding(const char *path, size_t length);
