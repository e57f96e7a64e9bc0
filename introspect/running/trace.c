// `@trace ex` and DOTLENS_TRACE turn on the driver's tracing.
#include "core/broadcast/plan/trace.h"

#include "core/broadcast/driver/driver.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/pending.h"
#include "introspect/running/running.h"

#include <stdio.h>
#include <stdlib.h>

#define TRACE_OPTIONS (TAKES(LEVEL) | TAKES(LIMIT))

enum { USUAL_LIMIT = 1000, EXIT_USAGE = 2 };

static Ast *expand_trace(Ast *call, Module *module) {
    return expand_running(call, module, "run_traced");
}

static void stop_tracing(void *outer) {
    await_all();
    tracing = *(Tracing *)outer;
    allow_direct_calls(true);
}

BUILTIN(builtin_run_traced) {
    Choices choices = choices_read("trace", TRACE_OPTIONS, arguments[0]);
    Value *level = choices.values[OPTION_LEVEL], *limit = choices.values[OPTION_LIMIT];
    await_all();
    Tracing outer = tracing;
    if (level && (unbox_int(level) < 1 || unbox_int(level) > TRACE_LOADS))
        raise_message("ArgumentError", "@trace takes level=1, 2 or 3");
    if (limit && unbox_int(limit) < 0)
        raise_message("ArgumentError", "@trace takes a limit= that is not negative");
    tracing = (Tracing){level ? (int)unbox_int(level) : TRACE_REALIZE,
                        limit ? unbox_int(limit) : USUAL_LIMIT, false};
    allow_direct_calls(false);
    return run_then(arguments[1], stop_tracing, &outer);
}

static void obey_environment(void) {
    const char *level = getenv("DOTLENS_TRACE");
    if (!level || !*level || strcmp(level, "0") == 0) return;
    if (level[1] || *level < '1' || *level > '3') {
        fprintf(stderr, "dotlens: DOTLENS_TRACE takes 1, 2 or 3, not '%s'\n", level);
        exit(EXIT_USAGE);
    }
    tracing = (Tracing){*level - '0', INT64_MAX, true};
    allow_direct_calls(false);
}

void trace_install(void) {
    static const BuiltinSpec spec = {"run_traced", builtin_run_traced, 2, 2, BUILTIN_CALLS};
    builtins_define(&spec, 1);
    define_command_macro("trace", expand_trace,
                         "runs an expression, and prints what its loops compute",
                         "level=2 [1, 2] .+ 10", options_help(TRACE_OPTIONS));
    obey_environment();
}
