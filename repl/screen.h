// Draws the entry that is being edited. One that is taller than the window scrolls with the cursor.
#pragma once

#include <stddef.h>

#define PROMPT "dotlens> "

typedef struct {
    const char *prompt, *text;
    size_t cursor; // in bytes of `text`
} View;

// Sets `display_size` to the window's.
void measure_window(void);

// Replaces what was drawn last.
void screen_draw(View view);
// Draws all of the entry, whatever its height, and starts a new line below it.
void screen_finish(View view);
void screen_erase(void);
// Something else has written, so the next drawing starts on the cursor's row.
void screen_forget(void);
void screen_resized(void);
