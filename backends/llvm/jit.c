// Compiles a unit to an object file with the same target machine as the listings use, and has ORC
// link it. One resource tracker owns all the code, since the core retires it all at once.
#include "backends/llvm/jit.h"

#include "backends/llvm/unit.h"
#include "core/object/error.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/LLJIT.h>

static LLVMOrcLLJITRef jit;
static LLVMOrcResourceTrackerRef tracker;

static void define_symbol(const char *name, uintptr_t address) {
    static Map defined;
    if (map_get(&defined, intern(name))) return;
    map_put(&defined, intern(name), name);
    LLVMOrcCSymbolMapPair symbol = {LLVMOrcLLJITMangleAndIntern(jit, name),
                                    {address, {LLVMJITSymbolGenericFlagsExported, 0}}};
    expect_success(
        LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), LLVMOrcAbsoluteSymbols(&symbol, 1)),
        "define a symbol");
}

// SLEEF and libm are found among the process's own symbols, which LLJIT searches by default.
static void start(void) {
    host_target();
    expect_success(LLVMOrcCreateLLJIT(&jit, NULL), "start");
    define_symbol(STACK_LIMIT_SYMBOL, (uintptr_t)&stack_limit);
    define_symbol(CALL_LINK_SYMBOL, (uintptr_t)&current_call_link);
}

static LLVMMemoryBufferRef object_for(const IrFunction *function, const char *entry,
                                      const char *native) {
    Unit *unit = unit_new(function, host_target(), false);
    char *message = NULL;
    if (LLVMVerifyModule(unit->module, LLVMReturnStatusAction, &message))
        fatal("%s: %s", function->name, message);
    LLVMDisposeMessage(message);
    unit_optimize(unit);
    // Many units have a function of its own name.
    LLVMSetValueName2(unit->function, native, strlen(native));
    unit_add_entry(unit, entry);
    EACH (foreign, unit->foreigns) define_symbol(foreign->name, (uintptr_t)foreign->address);
    LLVMMemoryBufferRef object;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->target->machine, unit->module, LLVMObjectFile,
                                            &message, &object))
        fatal("%s", message);
    unit_dispose(unit);
    return object;
}

static uintptr_t address_of(const char *name) {
    LLVMOrcExecutorAddress address;
    expect_success(LLVMOrcLLJITLookup(jit, &address, name), "link code");
    return address;
}

static Entry *compile(const IrFunction *function) {
    static unsigned long serial;
    if (!jit) start();
    if (!tracker) tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
    const char *entry = format("entry.%lu", ++serial), *native = format("native.%lu", serial);
    expect_success(
        LLVMOrcLLJITAddObjectFileWithRT(jit, tracker, object_for(function, entry, native)),
        "add code");
    if (function->instance) function->instance->native = (void (*)(void))address_of(native);
    return (Entry *)address_of(entry);
}

static void release(void) {
    expect_success(LLVMOrcResourceTrackerRemove(tracker), "free code");
    LLVMOrcReleaseResourceTracker(tracker);
    tracker = NULL;
}

const Compiler llvm_compiler = {compile, release};
