// The compiler as the core sees it, and the life of compiled code.
//
// Retired code may still be running in its own world, and its neighbours are still in use. So code
// is freed all at once, between top-level statements, when there is too much of it.
#pragma once

#include "core/object/method.h"

typedef struct {
    // Compiles flat IR. A kernel leaves its status in the first word. The function's instance,
    // if it has one, gets its `native` code.
    Entry *(*compile)(const IrFunction *function);
    // Frees all code that `compile` has made.
    void (*release)(void);
} Compiler;

// Without a compiler, everything is interpreted.
void compiler_install(const Compiler *compiler);
bool compiler_is_enabled(void);
Entry *compile_function(const IrFunction *function);
// How many functions have been compiled since code was last freed.
size_t compiler_unit_count(void);

// Frees all code if there is too much, unless more than top-level statements is running.
void compiler_collect(void);
