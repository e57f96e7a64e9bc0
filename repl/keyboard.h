// Reads keys and pasted text from the terminal. Signals arrive here too, in turn with the keys.
#pragma once

#include <stdbool.h>
#include <wchar.h>

#define CONTROL(letter) ((letter) & 0x1f)
#define PASTE_START "\033[200~"

// `resume` sets the terminal up again after the shell has had it. A key that is sent as a control
// sequence is dropped unless it `is_bound`.
void keyboard_open(void (*resume)(void), bool (*is_bound)(const char *sequence));
// Drops the signals that came while nothing was being edited.
void keyboard_reset(void);
// The next character, or WEOF. `draw` runs before each wait, so also after a resize.
wint_t read_key(void (*draw)(void));
bool key_is_waiting(void);
// What follows PASTE_START. Nothing if Ctrl-C comes first.
const char *read_pasted(void);
void set_bracketed_paste(bool on);
