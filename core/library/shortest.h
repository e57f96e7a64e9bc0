// The fewest decimal digits that read back as a given float.
#pragma once

#include <stdbool.h>

#define SHORTEST_SIZE 32

#ifdef __cplusplus
extern "C" {
#endif

// Writes a finite number as `1.25e+02`, with a zero byte. `single` takes it as a Float32.
void shortest_scientific(char text[SHORTEST_SIZE], double number, bool single);

#ifdef __cplusplus
}
#endif
