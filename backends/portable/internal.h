// The steps from a nest or a typed function to portable code, in the order in which they run.
#pragma once

#include "backends/portable/portable.h"

// Flat IR in which what can only raise is a check, and nothing polls for an interrupt.
IrFunction *flat_with_checks(const IrFunction *typed);
// The first instruction of such IR that needs the runtime, followed into the methods that it calls.
Obstacle find_runtime_call(const IrFunction *function);

Input *add_input(Portable *portable, Input input, Type *type, const char *name);
// The declared type of a leaf, which for a pointer says more than Any.
Type *leaf_type(Type *type, size_t leaf);
// Turns what the code reads from objects into parameters.
void lift_fields(Portable *portable);
// The first use of a pointer other than to reach plain bits in a parameter.
Obstacle find_object(const Portable *portable);
void add_offsets(Portable *portable);

// Leaves only operations that the platform has, and that are defined for every operand.
void legalize(Portable *portable);
// Gives each work item of a device one step of the loops that may run in any order.
void spread_over_grid(Portable *portable);
// Notes how each array is used, and drops the inputs that nothing needs.
void settle_inputs(Portable *portable);
