#include "backends/llvm/architectures.h"

#include "core/platform/vector_units.h"
#include "core/support/memory.h"
#include "core/support/text.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

#if LLVM_VERSION_MAJOR >= 19
#define SINCE_LLVM_19(names) names
#else
#define SINCE_LLVM_19(names)
#endif

#define INITIALIZER(Name)                                                                          \
    static void initialize_##Name(void) {                                                          \
        LLVMInitialize##Name##TargetInfo();                                                        \
        LLVMInitialize##Name##Target();                                                            \
        LLVMInitialize##Name##TargetMC();                                                          \
        LLVMInitialize##Name##AsmPrinter();                                                        \
    }
INITIALIZER(X86)
INITIALIZER(AArch64)

static void set_global_option(const char *option) {
    const char *words[] = {"dotlens", option};
    LLVMParseCommandLineOptions(COUNT(words), words, NULL);
}

// These decode a loop afresh in each round if a jump touches a 32-byte boundary (erratum SKX102).
static bool has_jump_erratum(const char *cpu) {
    return strstr(" skylake skylake-avx512 cascadelake ", format(" %s ", cpu));
}

static void tune_x86(const char *cpu) {
    // 2^5 bytes, as a short loop that spans two cache lines can take nearly twice as long.
    set_global_option("-x86-experimental-pref-innermost-loop-alignment=5");
    if (has_jump_erratum(cpu)) set_global_option("-x86-branches-within-32B-boundaries");
}

static void choose_x86_syntax(bool is_att) {
    set_global_option(is_att ? "-x86-asm-syntax=att" : "-x86-asm-syntax=intel");
}

// clang-format off
const Architecture architectures[ARCHITECTURE_COUNT] = {
    {
        .name = "x86_64",
        .triple = "x86_64-unknown-linux-gnu",
        .initialize = initialize_X86,
        // Kernels need AVX2 and FMA.
        .processors = {
            {AVX2_BITS,
             " x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake"
             " lunarlake sierraforest znver1 znver2 znver3 "},
            {AVX512_BITS,
             " x86-64-v4 skylake-avx512 cascadelake cooperlake icelake-client icelake-server"
             " tigerlake rocketlake sapphirerapids emeraldrapids graniterapids znver4 "
             SINCE_LLVM_19("znver5 ")},
        },
        .tune_for_host = tune_x86,
        .choose_syntax = choose_x86_syntax,
        .comment_mark = "#",
        .sleef_extensions = {"purecfma", "avx2128", "avx2", NULL, "avx512f"},
    },
    {
        .name = "aarch64",
        .triple = "aarch64-unknown-linux-gnu",
        .initialize = initialize_AArch64,
        .processors = {
            {NEON_BITS,
             " apple-m1 apple-m2 apple-m3 " SINCE_LLVM_19("apple-m4 ")
             "cortex-a53 cortex-a55 cortex-a57 cortex-a72 cortex-a76 cortex-a78 cortex-a710"
             " cortex-x1 cortex-x2 cortex-x3 cortex-x4 neoverse-n1 neoverse-n2 neoverse-v1"
             " neoverse-v2 " SINCE_LLVM_19("neoverse-n3 neoverse-v3 grace oryon-1 ")
             "ampere1 a64fx thunderx2t99 tsv110 "},
        },
        .comment_mark = "//",
        .sleef_extensions = {"purecfma", "advsimd"},
    },
};
// clang-format on
