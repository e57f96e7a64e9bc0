//     @schedule device=:opencl ex   =>   run_scheduled((device = :opencl,), () -> ex)
#include "introspect/schedule.h"

#include "backends/opencl/run.h"
#include "core/loop/driver.h"
#include "core/lower/macros.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"
#include "introspect/command.h"

// The variable of `y = ex` must stay outside the closure.
static Ast *scheduled(Ast *options, Ast *node) {
    bool is_assignment = node->kind == AST_ASSIGN && !(node->flags & AST_DOTTED);
    if (is_assignment && !node->text) {
        Ast *assignment = ast_copy(node);
        assignment->children = ASTS(child(node, 0), scheduled(options, child(node, 1)));
        return assignment;
    }
    if (is_assignment && child(node, 0)->kind == AST_NAME) {
        Ast *update = NODE(AST_CALL, ast_name(node->text), child(node, 0), child(node, 1));
        update->span = node->span;
        return NODE(AST_ASSIGN, child(node, 0), scheduled(options, update));
    }
    Ast *thunk = NODE(AST_LAMBDA, ast_node(AST_TUPLE, (AstList){0}), node);
    thunk->span = node->span;
    return BASE_CALL("run_scheduled", options, thunk);
}

static Ast *expand_schedule(Ast *call, Module *module) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    return scheduled(options_of(call), expand_macros(LAST(call->children), module));
}

BUILTIN(builtin_run_scheduled) {
    if (field_count(arguments[0])) expect_type_of(arguments[0], types.named_tuple);
    Choices choices = choices_read("schedule", TAKES(DEVICE), arguments[0]);
    if (choices.values[OPTION_FILE] || choices.values[OPTION_FORMAT])
        raise_message("ArgumentError", "@schedule prints nothing, and takes device=:cpu|:opencl");
    JobRunner *outer =
        driver_redirect(is_chosen(&choices, OPTION_DEVICE, "opencl") ? opencl_run_job : NULL);
    Handler handler;
    if (!TRY(&handler)) {
        driver_redirect(outer);
        raise_again();
    }
    Value *result = CALL(arguments[1]);
    handler_pop(&handler);
    driver_redirect(outer);
    return result;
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
