// The line editor: libedit, with keys for many lines, completion and pasting.
#pragma once

#include "repl/entry.h"

#include <histedit.h>

typedef enum { INPUT_TYPED, INPUT_PASTED, INPUT_CANCELLED, INPUT_ENDED } InputKind;

typedef struct {
    InputKind kind;
    const char *text; // when typed
    Pasted pasted;    // it has entries, none of which is on the screen
} Input;

void editor_open(History *entries);
void editor_close(void);
// Edits one entry, which starts as `initial`.
Input editor_read(const char *initial);
