// The values that one call of portable code is given: for a device, or for a `main` that holds
// them.
#pragma once

#include "backends/portable/portable.h"
#include "core/object/types/layout.h"

typedef struct {
    uint64_t bits; // of a number
    // Of an array: the elements that the code can reach, and which of them is the operand's first.
    // They lie in the operand itself, but for a BitArray, which is unpacked.
    char *data;
    int64_t length, first;
    size_t holder; // the first input that is this very array
} Given;

typedef struct {
    Given *data; // by input
    // Where each element of the result lies in its array; NULL if they follow each other from 0.
    const int64_t *places;
    int64_t result_length;
    int64_t grid[GRID_AXES];
} Sample;

// These raise an UnsupportedError if separate copies of the arrays would give another result.
// The job is one that `portable_job` gave.
Sample *sample_of_job(const Portable *portable, const Job *job);
// `arguments` starts with the callee.
Sample *sample_of_call(const Portable *portable, Value **arguments);
uint64_t given_leaf(const Given *array, Type *element, int64_t index, size_t leaf);
// Whether a `main` must hold the array's elements, and not just room for them.
bool input_needs_values(const Portable *portable, const Input *input);
// With what a `main` prints an element of the result, once its leaves are 64 bits wide. `line_end`
// is a line break as the language escapes it.
const char *printf_pattern(const Portable *portable, Type *element, const char *line_end);
