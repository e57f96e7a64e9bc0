// The processor that code is made for.
#pragma once

#include "backends/llvm/architectures.h"

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>
#include <stdbool.h>

struct Unit;

typedef struct {
    const Architecture *architecture; // NULL for a device
    const char *cpu, *features;
    LLVMTargetMachineRef machine;
    unsigned vector_bits;
    // Of a device, which may have no machine: where its arrays lie, and what a new unit still
    // lacks.
    unsigned address_space;
    void (*adapt)(const struct Unit *unit);
} Target;

const Target *host_target(void);
// Raises an ArgumentError, which lists the processors, unless it knows this one.
const Target *target_named(const char *cpu);
// A new machine that writes the target's assembly with comments. The caller disposes of it.
LLVMTargetMachineRef target_printer(const Target *target, bool is_att);
// Ends the process on an error, which can only be a fault of ours.
void expect_success(LLVMErrorRef error, const char *action);
