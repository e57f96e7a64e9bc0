// What the commands that run their expression share.
#pragma once

#include "introspect/commands/expand.h"
#include "introspect/commands/options.h"

// `@name options ex` becomes `builtin(options, () -> ex)`. An assigned variable and a `return`
// stay outside, so a block is wrapped one statement at a time.
Ast *expand_running(Ast *call, Module *module, const char *builtin);

// `@trace`, and DOTLENS_TRACE.
void trace_install(void);
void find_nan_install(void);
// `@btime` and its kin, and `@compare`.
void timing_install(void);
