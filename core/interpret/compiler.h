// The compiler as the core sees it, and the life of compiled code.
//
// A change to a method table or a constant that inference has relied on retires all compiled code
// at once. Code that is running goes on in its own world, so it is freed only between top-level
// statements.
#pragma once

#include "core/object/method.h"

typedef struct {
    // The width of the host's vector registers.
    unsigned (*vector_bits)(void);
    // Compiles flat IR. A kernel leaves its status in the first word.
    Entry *(*compile)(const IrFunction *function);
    // Frees all code that `compile` has made.
    void (*release)(void);
} Compiler;

// Without a compiler, everything is interpreted.
void compiler_install(const Compiler *compiler);
bool compiler_is_enabled(void);
unsigned compiler_vector_bits(void);
Entry *compile_function(const IrFunction *function);

// Frees retired code, unless more than top-level statements is running.
void compiler_collect(void);
