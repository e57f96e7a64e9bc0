#include "backends/llvm/target.h"

#include "core/runtime/error.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>

void expect_success(LLVMErrorRef error, const char *action) {
    if (error) fatal("LLVM could not %s: %s", action, LLVMGetErrorMessage(error));
}

unsigned host_vector_bits(void) {
    bool is_wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return is_wide ? 512 : 256;
}

static const char *owned(char *message) {
    const char *copy = format("%s", message);
    LLVMDisposeMessage(message);
    return copy;
}

static LLVMTargetMachineRef machine_for(const char *cpu, const char *features) {
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    const char *triple = owned(LLVMGetDefaultTargetTriple());
    LLVMTargetRef architecture;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &architecture, &message)) fatal("%s", message);
    return LLVMCreateTargetMachine(architecture, triple, cpu, features, LLVMCodeGenLevelDefault,
                                   LLVMRelocPIC, LLVMCodeModelSmall);
}

const Target *host_target(void) {
    static Target host;
    if (host.machine) return &host;
    host.cpu = owned(LLVMGetHostCPUName());
    host.machine = machine_for(host.cpu, owned(LLVMGetHostCPUFeatures()));
    host.vector_bits = host_vector_bits();
    return &host;
}
