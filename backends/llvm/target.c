#include "backends/llvm/target.h"

#include "core/object/error.h"
#include "core/platform/processor.h"

#include <llvm-c/Core.h>
#include <llvm-c/Error.h>

void expect_success(LLVMErrorRef error, const char *action) {
    if (error) fatal("LLVM could not %s: %s", action, LLVMGetErrorMessage(error));
}

static const char *owned(char *message) {
    const char *copy = format("%s", message);
    LLVMDisposeMessage(message);
    return copy;
}

static const Architecture *host_architecture(void) {
    const Architecture *architecture = architectures;
    while (strcmp(architecture->name, processor_architecture) != 0) architecture++;
    return architecture;
}

static LLVMTargetMachineRef machine_for(const Target *target) {
    const char *triple = target->architecture->triple;
    LLVMTargetRef back_end;
    char *message;
    if (LLVMGetTargetFromTriple(triple, &back_end, &message)) fatal("%s", message);
    return LLVMCreateTargetMachine(back_end, triple, target->cpu, target->features,
                                   LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelSmall);
}

static Target *target_new(const Architecture *architecture, const char *cpu, const char *features,
                          unsigned vector_bits) {
    Target *target = NEW(Target, .architecture = architecture, .cpu = cpu, .features = features,
                         .vector_bits = vector_bits);
    architecture->initialize();
    target->machine = machine_for(target);
    return target;
}

const Target *host_target(void) {
    static const Target *host;
    if (host) return host;
    const Architecture *architecture = host_architecture();
    const char *cpu = owned(LLVMGetHostCPUName());
    if (architecture->tune_for_host) architecture->tune_for_host(cpu);
    host = target_new(architecture, cpu, owned(LLVMGetHostCPUFeatures()), processor_vector_bits());
    return host;
}

static const Target *known_target(Name cpu) {
    Text known = {0};
    for (size_t i = 0; i < ARCHITECTURE_COUNT; i++) {
        const Architecture *architecture = &architectures[i];
        text_append(&known, format("\n  %s:", architecture->name));
        for (size_t k = 0; k < COUNT(architecture->processors); k++) {
            const Processors *kind = &architecture->processors[k];
            if (!kind->names) break;
            if (!strchr(cpu, ' ') && strstr(kind->names, format(" %s ", cpu)))
                return target_new(architecture, cpu, "", kind->vector_bits);
            text_append_bytes(&known, kind->names, strlen(kind->names) - 1);
        }
    }
    raise_message("ArgumentError", "cpu=\"%s\" is not native, nor among those with AVX2 or NEON:%s",
                  cpu, text_string(&known));
}

const Target *target_named(const char *cpu) {
    static Map targets;
    if (strcmp(cpu, "native") == 0) return host_target();
    Name name = intern(cpu);
    if (!map_get(&targets, name)) map_put(&targets, name, known_target(name));
    return map_get(&targets, name);
}

LLVMTargetMachineRef target_printer(const Target *target, bool is_att) {
    if (target->architecture->choose_syntax) target->architecture->choose_syntax(is_att);
    LLVMTargetMachineRef machine = machine_for(target);
    LLVMSetTargetMachineAsmVerbosity(machine, true);
    return machine;
}
