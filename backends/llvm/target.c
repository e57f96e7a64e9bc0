#include "backends/llvm/target.h"

#include "core/object/error.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>
#include <llvm-c/Support.h>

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

static void set_global_option(const char *option) {
    const char *words[] = {"dotlens", option};
    LLVMParseCommandLineOptions(COUNT(words), words, NULL);
}

// These decode a loop afresh in each round if a jump touches a 32-byte boundary (erratum SKX102).
static bool has_jump_erratum(const char *cpu) {
    return strstr(" skylake skylake-avx512 cascadelake ", format(" %s ", cpu));
}

const Target *host_target(void) {
    static Target host;
    if (host.machine) return &host;
    host.cpu = owned(LLVMGetHostCPUName());
    host.features = owned(LLVMGetHostCPUFeatures());
    // 2^5 bytes, as a short loop that spans two cache lines can take nearly twice as long.
    set_global_option("-x86-experimental-pref-innermost-loop-alignment=5");
    if (has_jump_erratum(host.cpu)) set_global_option("-x86-branches-within-32B-boundaries");
    host.machine = machine_for(host.cpu, host.features);
    host.vector_bits = host_vector_bits();
    return &host;
}

// LLVM ends the process on a processor that it does not know, and its C API cannot list them. These
// are the ones with AVX2 and FMA, which kernels need.
static const char narrow_processors[] =
    " x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake"
    " sierraforest znver1 znver2 znver3 ";
static const char wide_processors[] =
    " x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server tigerlake"
    " rocketlake sapphirerapids emeraldrapids graniterapids znver4 znver5 ";

const Target *target_named(const char *cpu) {
    static Map targets;
    if (strcmp(cpu, "native") == 0) return host_target();
    const char *word = format(" %s ", cpu);
    bool is_wide = strstr(wide_processors, word);
    if (strchr(cpu, ' ') || !(is_wide || strstr(narrow_processors, word)))
        raise_message("ArgumentError", "cpu=\"%s\" is not among those with AVX2:%s%sand native",
                      cpu, narrow_processors, wide_processors + 1);
    Name name = intern(cpu);
    if (!map_get(&targets, name))
        map_put(&targets, name,
                NEW(Target, .cpu = name, .features = "", .machine = machine_for(name, ""),
                    .vector_bits = is_wide ? 512 : 256));
    return map_get(&targets, name);
}

// The syntax is a global option of LLVM's, which a machine reads when it is made.
LLVMTargetMachineRef target_printer(const Target *target, bool is_att) {
    set_global_option(is_att ? "-x86-asm-syntax=att" : "-x86-asm-syntax=intel");
    LLVMTargetMachineRef machine = machine_for(target->cpu, target->features);
    LLVMSetTargetMachineAsmVerbosity(machine, true);
    return machine;
}
