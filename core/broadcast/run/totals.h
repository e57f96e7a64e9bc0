// The common reductions of machine numbers, in C, so that they need no kernel to finish.
#pragma once

#include "core/object/value.h"

typedef struct Totals {
    // Reduces each of `lines` consecutive lines, of at most one block, in the order of reduce.c.
    void (*of_lines)(char *totals, const char *elements, int64_t length, int64_t lines);
    // The same for rings of accumulators.
    void (*of_rings)(char *totals, const char *rings, int64_t count);
    // `into[i] = operation(into[i], from[i])`
    void (*combine)(char *into, const char *from, int64_t count);
} Totals;

// NULL if there are none for this operation and type.
const Totals *totals_for(const Value *operation, const Type *element);
