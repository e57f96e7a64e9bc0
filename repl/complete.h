// What Tab offers, and what the cursor points at.
#pragma once

#include "core/object/types/type.h"

typedef struct {
    size_t replaced;     // bytes before the cursor
    NameList candidates; // sorted; each would stand in place of those bytes
} Completion;

// `line` is the text before the cursor. No code of the user's runs.
Completion complete(const char *line);
// The name or the operator at the cursor, or else the function in whose call it stands. It may be
// empty.
const char *topic_at(const char *text, const char *cursor);

// symbols.c: each word is a name, `=` and a character, as in `\pi=π`, and a space follows it.
extern const char symbol_table[];
