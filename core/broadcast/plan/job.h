// One run of a broadcast: the expression, its destination, and where their elements lie.
#pragma once

#include "core/broadcast/plan/shape.h"

typedef struct {
    const Term *term;
    Value *value; // for a call, its function
    Shape shape;
    // Of a strided operand: element (i, j, ...) from 0 is `data[offset + i * strides[0] + ...]`.
    Array *data;
    int64_t offset;
    const int64_t *strides;
    bool overlaps; // the destination, so it is copied before the loop
    size_t twin;   // of a scalar: the position of an earlier one that is always equal to it, or 0
    const struct Patch *patches; // its parts that lie elsewhere; see driver/patches.h
} Operand;

typedef struct {
    Expression expression;
    Operand *operands; // by position, and then the destination
    size_t count;      // of terms
    Shape shape;
    int64_t length;
    Value *reduction;      // folds the elements into the destination, or NULL to store them
    bool has_accumulators; // it folds them into a ring of accumulators instead
    bool is_entangled;     // elements overlap where Julia cannot see it, so their order shows
    bool runs_in_cells;    // since an operand has patches
} Job;

static inline Operand *job_destination(const Job *job) { return &job->operands[job->count]; }

// Checks the shapes and finds the overlaps. It changes nothing.
Job job_new(Value *destination, Expression expression);
// The same for an expression on its own. The caller sets the destination.
Job job_without_destination(Expression expression);
Operand operand_of(Value *destination);
// Replaces each operand that overlaps the destination with a copy.
void job_copy_overlaps(Job *job);
// Whether two strided operands name the same elements in the same order.
bool operands_coincide(const Operand *left, const Operand *right);
bool may_hold_arrays(Type *type);
// Whether code that holds `value` can read the destination's memory.
bool job_destination_is_reachable(const Job *job, Value *value);
