// Calling into the language. Errors, types and modules all need that, so it is declared here,
// though the interpreter defines it. No other name of a later layer is used by an earlier one.
#pragma once

#include "core/object/method.h"

// `arguments[0]` is the callee.
Value *call(Value **arguments, size_t count);
// As `call`. `cache` keeps the last choice of a call site that always passes `count` arguments.
Value *call_cached(Instance **cache, Value **arguments, size_t count);
Value *call_in_world(World world, Value **arguments, size_t count);
#define CALL(...) call((Value *[]){__VA_ARGS__}, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *))
#define CALL_BASE(name, ...) CALL(base_value(name), __VA_ARGS__)

// The entry of an instance that is not compiled.
void enter_interpreter(uint64_t *words, Instance *instance);

// The innermost interpreted call, to which a handler returns.
extern struct Frame *current_frame;
