// The prompt's history, kept in `$XDG_STATE_HOME/dotlens/history`.
//
// A zero byte ends each entry, and an entry is appended in one write, so many lines stay whole and
// two prompts can share the file. Where it cannot be written, the history lasts for this run.
#pragma once

#include <histedit.h>

History *history_open(void);
// Blank entries and repeats of the last are left out.
void history_record(History *entries, const char *entry);
