// The first tier: it walks lowered IR, and hands hot methods and loops to the compiler.
#pragma once

#include "core/ir/ir.h"
#include "core/runtime/error.h"

// Stands in for each call that one frame makes, so that a command can look at it.
typedef struct Interceptor {
    Value *(*call)(struct Interceptor *self, const Instruction *call, Value **arguments);
} Interceptor;

typedef struct Frame {
    struct Frame *caller;
    const IrFunction *code;
    const Instance *instance; // NULL at the top level
    Trail trail;
    Value **values;       // by instruction id
    Value **variables;    // NULL while unset
    Value *carried;       // the operand of the terminator that is unwinding
    const Error *handled; // what the innermost running handler caught
    unsigned open_tries;
    Interceptor *interceptor; // or NULL
    void *observed_call;      // the observer's own
} Frame;

extern Frame *current_frame;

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

Value *call_builtin(Value *callee, Value **arguments, size_t count);
// As `call`. `cache` keeps the last choice of a call site that always passes `count` arguments.
Value *call_cached(Instance **cache, Value **arguments, size_t count);
Value *call_instance(Instance *instance, Value **arguments, size_t count);
// Interprets a method that takes only its callee.
Value *call_intercepted(const Instance *instance, Value *callee, Interceptor *interceptor);
// The entry of an instance that is not compiled.
void enter_interpreter(uint64_t *words, Instance *instance);

// What interpreted and compiled code both do.
noreturn void raise_unset_variable(Name name);
noreturn void raise_unset_static(Name name);
noreturn void raise_not_boolean(Value *condition);
