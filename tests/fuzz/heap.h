// Watches the collector's heap while an input runs, since ASan cannot see into it.
//
// Each new object ends in poisoned bytes, and nothing is collected meanwhile. The input is
// interrupted once it has allocated its share. An allocation also marks the place in the prelude
// that made it, which is the only coverage that libFuzzer gets of code in the language.
#pragma once

#include <stdbool.h>
#include <stdint.h>

extern uint8_t prelude_coverage[1 << 16];

void heap_watch(void);
void heap_release(void);
// Whether the input has allocated its share.
bool heap_is_spent(void);
