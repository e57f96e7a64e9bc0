// Starting the runtime, and calling into the language.
#pragma once

#include "core/runtime/method.h"

// Makes the core types, Base, Main and the builtins, and indexes the prelude. Then it calls `body`
// on a stack that is deep enough for the language, and returns what that returns.
int runtime_run(int (*body)(void *context), void *context);

// `arguments[0]` is the callee.
Value *call(Value **arguments, size_t count);
Value *call_in_world(World world, Value **arguments, size_t count);
#define CALL(...) call((Value *[]){__VA_ARGS__}, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *))
#define CALL_BASE(name, ...) CALL(base_value(name), __VA_ARGS__)

// Runs a top-level statement, which is lowered code with no parameters, in the latest world.
Value *run_statement(IrFunction *code);
