// Flat IR as an LLVM module. The JIT and the listings both start here.
#pragma once

#include "backends/llvm/target.h"
#include "core/ir/ir.h"

#include <llvm-c/Core.h>

#define STACK_LIMIT_SYMBOL "dotlens.stack_limit"
#define CALL_LINK_SYMBOL "dotlens.call_link"

typedef struct Unit {
    const Target *target;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMValueRef function;
    bool is_kernel, has_accumulators;
    LIST(const Foreign *) foreigns; // what the module needs from the runtime
    // In a unit for a listing, the origin that each line number of the debug information stands
    // for.
    LIST(const Origin *) origins;
} Unit;

// A unit for a listing keeps names and origins. Dispose of it with `unit_dispose`.
Unit *unit_new(const IrFunction *function, const Target *target, bool is_for_listing);
// Adds an `Entry` that calls the function.
void unit_add_entry(Unit *unit, const char *name);
void unit_optimize(Unit *unit);
// `passes` is a pipeline, as `opt -passes=` takes it.
void unit_run_passes(const Unit *unit, const char *passes);
void unit_dispose(Unit *unit);
