// What LLVM, its assembler and SLEEF call things on each architecture. Any host can list code for
// any of them.
#pragma once

#include <stdbool.h>

typedef struct {
    unsigned vector_bits;
    const char *names; // each between spaces
} Processors;

typedef struct {
    const char *name, *triple;
    void (*initialize)(void);
    // LLVM ends the process on a processor that it does not know, and its C API cannot list them.
    Processors processors[2];
    // These set global options of LLVM's, which a machine reads when it is made. Each may be NULL.
    void (*tune_for_host)(const char *cpu);
    void (*choose_syntax)(bool is_att);
    const char *comment_mark;
    // The ends of SLEEF's names, by the number of times that 128 bits go into the vector.
    const char *sleef_extensions[5];
} Architecture;

enum { ARCHITECTURE_COUNT = 2 };
extern const Architecture architectures[ARCHITECTURE_COUNT];
