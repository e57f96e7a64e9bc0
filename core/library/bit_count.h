// Counts the true elements of a BitArray or an Array{Bool}, with no compiling.
#pragma once

#include <stdint.h>

int64_t count_ones(const uint64_t *words, int64_t length);
