// The first tier: it walks lowered IR, and hands hot methods and loops to the compiler.
#pragma once

#include "core/ir/ir.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/nursery.h"

// Stands in for each call that one frame makes, so that a command can look at it.
typedef struct Interceptor {
    Value *(*call)(struct Interceptor *self, const Instruction *call, Value **arguments);
} Interceptor;

typedef struct Frame {
    struct Frame *caller;
    const IrFunction *code;
    const Instance *instance; // NULL at the top level
    CallLink call_link;
    Value **values;    // by instruction id
    Value **variables; // NULL while unset
    Value *carried;    // the operand of the terminator that is unwinding
    unsigned open_tries;
    Tick start;
    Interceptor *interceptor; // or NULL
    void *observed_call;      // the observer's own
} Frame;

// While this is set, it sees each call that the user wrote, and each dot, as it returns. Code that
// could hide one is interpreted meanwhile.
typedef void CallWatcher(Value **arguments, size_t count, Value *result);
extern CallWatcher *call_watcher;

// While this is set, it makes each call that the user wrote.
typedef struct {
    Value *(*call)(void *context, const Instruction *lowered, Value **arguments, size_t count);
    bool (*needs_interpreter)(void *context, Instance *instance);
    void *context;
} CallObserver;
extern const CallObserver *call_observer;

// After that many more calls and passes of loops, each is an interrupt. Returns how many were left.
uint64_t limit_steps(uint64_t count);

Value *call_builtin(Value *callee, Value **arguments, size_t count);
Value *call_instance(Instance *instance, Value **arguments, size_t count);
// Interprets a method that takes only its callee.
Value *call_intercepted(const Instance *instance, Value *callee, Interceptor *interceptor);
// Runs a top-level statement, which is lowered code with no parameters, in the latest world.
Value *run_statement(IrFunction *code);

// The ways into compiled code, as tier.h describes them.
typedef struct {
    void (*compile)(Instance *instance);
    Value *(*call)(Instance *instance, Value **arguments);
    const Instruction *(*run_loop)(Frame *frame, Instruction *label, bool only_if_compiled);
} CompiledTier;
extern CompiledTier compiled_tier;
