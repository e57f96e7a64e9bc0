//     @schedule device=:opencl ex   =>   run_scheduled((device = :opencl,), () -> ex)
#include "introspect/schedule.h"

#include "backends/opencl/run.h"
#include "core/loop/driver.h"
#include "core/lower/macros.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"
#include "introspect/running.h"

static Ast *expand_schedule(Ast *call, Module *module) {
    return expand_running(call, module, "run_scheduled");
}

static void stop_redirecting(void *outer) { driver_redirect(*(JobRunner **)outer); }

BUILTIN(builtin_run_scheduled) {
    Choices choices = running_choices("schedule", TAKES(DEVICE), arguments[0]);
    JobRunner *outer =
        driver_redirect(is_chosen(&choices, OPTION_DEVICE, "opencl") ? opencl_run_job : NULL);
    return run_then(arguments[1], stop_redirecting, (void *)&outer);
}

void schedule_install(void) {
    static const BuiltinSpec spec = {"run_scheduled", builtin_run_scheduled, 2, 2,
                                     BUILTIN_EFFECTFUL};
    builtins_define(&spec, 1);
    macro_define("schedule", expand_schedule);
    module_binding(base_module, intern("@schedule"))->documentation =
        "@schedule       runs the loops of an expression as told\n\n"
        "    @schedule device=:cpu sin.([1.0, 2.0])\n\n"
        "Options, before the expression: device=:cpu|:opencl";
}
