// The processor that code is made for.
#pragma once

#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>

typedef struct {
    const char *cpu;
    LLVMTargetMachineRef machine;
    unsigned vector_bits;
} Target;

const Target *host_target(void);
// Does not start LLVM.
unsigned host_vector_bits(void);
// Ends the process on an error, which can only be a fault of ours.
void expect_success(LLVMErrorRef error, const char *action);
