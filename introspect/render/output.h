// The file that `file=` names.
#pragma once

#include "core/object/value.h"

// Raises if writing there would destroy the user's code.
void output_check(Value *path);
// An earlier file is replaced only once the new one is whole.
void output_write(Value *path, const char *text);
// The same for a file that exists, which keeps its mode. On failure it sets `errno`.
bool replace_file(const char *path, const char *text, size_t length);
