// Ctrl-R: searches the history as the user types.
#pragma once

#include <histedit.h>
#include <wchar.h>

typedef struct {
    const char *entry; // NULL if none was found, or the user gave up
    wint_t key;        // the one that ended the search
} Found;

Found search_history(History *entries);
