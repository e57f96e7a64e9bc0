// The macros that time code. The prelude's timing.jl and benchmarks.jl do their work.
//
//     @btime f($x) setup=(y = 1)  =>  print_best_time((v,) -> (y = 1; () -> f(v)), (x,); options)
//     @compare a b                =>  compare(("a", "b"), (() -> a, () -> b), <each name's value>)
#include "core/expand/expand.h"
#include "core/expand/nodes.h"
#include "core/object/module.h"
#include "introspect/running/running.h"

typedef struct {
    AstList parameters, arguments;
} Interpolated;

static Ast *interpolate(Ast *node, void *context) {
    Interpolated *found = context;
    if (node->kind != AST_DOLLAR) return ast_map(node, interpolate, context);
    Ast *parameter = ast_name(hidden_name());
    PUSH(found->parameters, parameter);
    PUSH(found->arguments, child(node, 0));
    parameter = ast_copy(parameter);
    parameter->span = node->span;
    return parameter;
}

static Ast *expand_timing(Ast *call, const char *function) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    Interpolated found = {0};
    AstList steps = {0}, options = {0};
    for (size_t i = 1; i < call->children.count; i++) {
        Ast *option = child(call, i);
        if ((option->kind != AST_ASSIGN && option->kind != AST_KEYWORD) ||
            child(option, 0)->kind != AST_NAME)
            raise_syntax(option, "`@%s` takes one expression, and then options such as `seconds=1`",
                         call->text);
        if (ast_is_name(child(option, 0), "setup"))
            PUSH(steps, interpolate(child(option, 1), &found));
        else PUSH(options, ast_node(AST_KEYWORD, option->children));
    }
    PUSH(steps, thunk_of(interpolate(child(call, 0), &found)));
    Ast *prepare =
        NODE(AST_LAMBDA, ast_node(AST_TUPLE, found.parameters), ast_node(AST_BLOCK, steps));
    return ast_node(
        AST_CALL,
        ast_join(ASTS(ast_base(function), prepare, ast_node(AST_TUPLE, found.arguments)), options));
}

static Ast *expand_btime(Ast *call, Module *module) {
    (void)module;
    return expand_timing(call, "print_best_time");
}

static Ast *expand_belapsed(Ast *call, Module *module) {
    (void)module;
    return expand_timing(call, "best_seconds");
}

static Ast *expand_benchmark(Ast *call, Module *module) {
    (void)module;
    return expand_timing(call, "run_trial");
}

static Ast *expand_ballocated(Ast *call, Module *module) {
    (void)module;
    return expand_timing(call, "trial_bytes");
}

static Ast *expand_compare(Ast *call, Module *module) {
    expect_macro_arguments(call, 2, 2);
    NameList names = {0};
    AstList texts = {0}, thunks = {0}, readers = {0};
    EACH (side, call->children) {
        // `y = ex` would make `y` a local of one side only.
        if (side->kind == AST_ASSIGN && !(side->flags & AST_DOTTED) &&
            child(side, 0)->kind == AST_NAME)
            raise_syntax(side, "`@compare` changes no variable; leave out the assignment");
        ast_collect_names(side, &names);
        PUSH(texts, ast_string(span_one_line(side->span)));
        PUSH(thunks, thunk_of(side));
    }
    // A function that is called may change a global that the expression does not name.
    EACH (binding, module->bindings)
        if (binding->value && !names_contain(names, binding->name)) PUSH(names, binding->name);
    EACH (name, names)
        if (strcmp(name, "end") != 0 && strcmp(name, "begin") != 0 && strcmp(name, "_") != 0)
            PUSH(readers, thunk_of(ast_name(name)));
    return BASE_CALL("compare_sides", ast_node(AST_TUPLE, texts), ast_node(AST_TUPLE, thunks),
                     ast_node(AST_TUPLE, readers));
}

void timing_install(void) {
    const char *example = "sin.($(rand(100))) seconds=0.1",
               *options = "What follows a `$` is evaluated once, and is not timed.\n\n"
                          "Options, after the expression:\n"
                          "  setup=(…)  runs before each sample\n"
                          "  evals=N    how many runs make a sample\n"
                          "  samples=N  the most samples\n"
                          "  seconds=N  the most time";
    define_command_macro("btime", expand_btime,
                         "prints an expression's best time, and gives its value", example, options);
    define_command_macro("belapsed", expand_belapsed, "gives an expression's best time in seconds",
                         example, options);
    define_command_macro("benchmark", expand_benchmark,
                         "gives all the samples of an expression's time", example, options);
    define_command_macro("ballocated", expand_ballocated,
                         "gives the bytes that an expression allocates", example, options);
    define_command_macro("compare", expand_compare, "runs two spellings or schedules side by side",
                         "(2 * [1.0] + [2.0]) (2 .* [1.0] .+ [2.0])",
                         "It shows their loops, bytes, times and largest difference, and puts back "
                         "the arrays that they change.");
}
