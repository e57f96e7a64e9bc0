// A call of a kernel from a compiled method, with no driver and no `Broadcasted` on the heap. The
// method tests that its arrays fit the kernel's plan and are too small for threads.
#pragma once

#include "core/broadcast/nest/kernel.h"
#include "core/broadcast/rules/typed_tree.h"

// The typed values that say where a strided operand lies.
typedef struct {
    Instruction *data, *offset, *strides;
} Location;

typedef struct {
    TypedTree operands;
    Instruction *const *call; // the builtin, the destination and the `Broadcasted`
    Instruction **sizes;      // by position, and then the destination's
    Location *locations;      // the same
    Kernel *kernel;
    const Plan *earlier; // whose layout the kernel has, or NULL for the one that types imply
    Instruction *status;
    Value *reduction;   // or NULL
    Type *partials;     // as `broadcast_reduce!` takes it, or NULL to reduce in order
    uint32_t kept;      // without partials: the dimensions that are not reduced
    Instruction *extra; // passed after the kernel's arguments: a number of lines, or of elements
    bool has_accumulators;
    Instruction *lanes;  // in the method's frame, where they stand for the result. Or NULL
    const Value *unmade; // as `broadcast_directly` takes it, or NULL
} DirectCall;

// A kernel as something that typed IR can invoke.
typedef struct {
    Instance instance;
    Kernel *kernel;
    const Value *unmade;
} KernelInstance;

Instruction *call_extent(const DirectCall *call, size_t position, size_t dimension);
// The number of elements in those dimensions of the loop, which have a bit each.
Instruction *call_length(const DirectCall *call, uint32_t dimensions);
// NULL unless the kernel is pure, and takes nothing but numbers and addresses.
Kernel *direct_kernel(const DirectCall *call, Type *type);
// `shaped` is what gives the loop its size.
bool call_prepare(DirectCall *call, Instruction *destination, Instruction *shaped);
// Adds a test to the condition `fits`.
void call_demand(const DirectCall *call, Instruction **fits, const char *test, Instruction *left,
                 Instruction *right);
// Whether the loop is short, and nothing needs the driver to see it.
Instruction *may_call_directly(const DirectCall *call);
// The same, and whether the operands lie as the kernel expects.
Instruction *call_fits_plan(const DirectCall *call);
// Runs `entry` with the kernel's arguments, and a `KernelInstance`.
Instruction *call_kernel(const DirectCall *call, Entry *entry, Type *result);
// Gives whether every element was computed.
Instruction *call_whole_kernel(DirectCall *call);
