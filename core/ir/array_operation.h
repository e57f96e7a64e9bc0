// What typed IR does to whole arrays. The prelude comes down to these, so `a + b`, `x[2:end]` and
// `diff(x)` need no knowledge of their own: a slice is an allocation and a copy.
//
// An IR_ARRAY has the operands of a call of its builtin, the builtin first, and runs as that call.
// Its shape is symbolic: that of one of its operands, which is a size or has one.
#pragma once

#include "core/object/value.h"

typedef enum {
    ARRAY_ALLOCATE,
    ARRAY_RESHAPE,
    ARRAY_RESIZE,
    ARRAY_COPY,
    ARRAY_BROADCAST,
    ARRAY_REDUCE,
} ArrayOperationKind;

typedef struct {
    const char *builtin;
    ArrayOperationKind kind;
    size_t target; // the operand that it changes or looks at anew; 0 if its result is the array
    size_t shape;  // the operand that gives its extent
} ArrayOperation;

// Whether the driver runs it.
static inline bool array_operation_is_loop(const ArrayOperation *operation) {
    return operation->kind == ARRAY_BROADCAST || operation->kind == ARRAY_REDUCE;
}

// NULL unless the value is the builtin of one.
const ArrayOperation *array_operation_of(const Value *callee);

// A way into a builtin that spares compiled code the boxing of sizes and indices. It
// takes the leaves of the operands. `signature` has a letter for each operand:
//
//   o  any object    i  an Int    t  a tuple of them, as long as any other such operand
typedef struct {
    const char *name, *signature;
    Value *(*function)(const int64_t *words, size_t count);
    int64_t (*gives_int)(const int64_t *words, size_t count); // in place of `function`
} UnboxedEntry;

void define_unboxed_entry(const char *builtin, UnboxedEntry entry);
// NULL unless the callee of this IR_ARRAY or IR_CALL has one that takes its operands.
struct Instruction;
const UnboxedEntry *unboxed_entry_of(const struct Instruction *call);
