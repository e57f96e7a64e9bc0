// What the commands that run their expression share, and those that only watch it run.
#pragma once

#include "core/lower/lower.h"
#include "introspect/options.h"

// `@name options ex` becomes `builtin(options, () -> ex)`. An assigned variable and a `return`
// stay outside, so a block is wrapped one statement at a time.
Ast *expand_running(Ast *call, Module *module, const char *builtin);
// Reads the options of such a command, which takes neither `file=` nor `format=`.
Choices running_choices(const char *name, uint64_t accepted, Value *options);
// Calls the thunk, and then `restore`, also when it raises.
Value *run_then(Value *thunk, void (*restore)(void *context), void *context);

// `help` starts with the line that `?` lists after the name.
void define_command_macro(const char *name, Expander *expand, const char *help);

// `@trace`, and DOTLENS_TRACE.
void trace_install(void);
void find_nan_install(void);
// `@btime`, `@belapsed` and `@compare`.
void timing_install(void);
