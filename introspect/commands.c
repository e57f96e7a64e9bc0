// The table of commands, and the way from a macro or a function form to a printed listing.
//
//     @code_llvm cpu=c f.(::T)  =>  run_command(<command>, (cpu = c,), () -> f.(type_operand(T)))
#include "backends/llvm/device.h"
#include "core/broadcast/plan/trace.h"
#include "core/expand/expand.h"
#include "core/expand/nodes.h"
#include "core/interpret/interpreter.h"
#include "core/library/io.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/platform/processor.h"
#include "introspect/commands/targets.h"
#include "introspect/render/output.h"
#include "introspect/running/running.h"
#include "introspect/running/schedule.h"

#include <stdlib.h>
#include <unistd.h>

#define LISTING_OPTIONS (TAKES(FILE) | TAKES(FORMAT))
#define MACHINE_OPTIONS                                                                            \
    (TAKES(DEBUGINFO) | TAKES(RAW) | TAKES(DUMP_MODULE) | TAKES(CPU) | TAKES(FUSED))

static const Command commands[] = {
    {"lower", list_lowering, 0, "the calls that the syntax stands for; evaluates nothing",
     "get.(X, 0)", true},
    {"which", list_which, 0, "the method behind each dot, and the one that runs the loop",
     "abs.([1, -2] .+ 1)", false},
    {"less", list_less, TAKES(NODE), "the source of a call's or a dot's method, in $PAGER",
     "node=2 abs.([1, -2] .+ 1)", false},
    {"edit", list_edit, TAKES(NODE), "a method's source in $JULIA_EDITOR, $VISUAL or $EDITOR",
     "abs.([1, -2])", false},
    {"code_lowered", list_lowered, TAKES(DEBUGINFO) | TAKES(GENERATED),
     "the lowering, and the body of each of your functions in it", "(x -> 2x).([1, 2])", false},
    {"code_typed", list_typed, TAKES(OPTIMIZE) | TAKES(DEBUGINFO),
     "the element function, with inferred types", "[1, 2] ./ 2", false},
    {"code_warntype", list_warntype, TAKES(OPTIMIZE) | TAKES(DEBUGINFO),
     "each value whose type is unstable, and the cause", "(x -> x > 0 ? x : 0).([1.5])", false},
    {"code_loop", list_loop, TAKES(PASSES) | TAKES(CONCRETE) | TAKES(FUSED),
     "the loop nest, as pseudo-code", "[1.0, 2.0] .* exp.([1.0 2.0])", false},
    {"code_llvm", list_llvm, MACHINE_OPTIONS | TAKES(OPTIMIZE) | TAKES(TARGET),
     "the LLVM IR of the loop or the method that runs", "sin.(::Vector{Float32})", false},
    {"code_native", list_native, MACHINE_OPTIONS | TAKES(SYNTAX) | TAKES(BINARY),
     "the assembly, with the hot loop marked", "cpu=\"znver3\" 2 .* [1.0, 2.0]", false},
    {"code_c", list_c, TAKES(MAIN) | TAKES(DEBUGINFO), "the loop as C11",
     "main=true sqrt.([1.0, 2.0])", false},
    {"code_mlir", list_mlir, TAKES(DIALECT) | TAKES(MAIN) | TAKES(DEBUGINFO), "the loop as MLIR",
     "dialect=:llvm abs2.([1 + 2im])", false},
    {"code_opencl", list_opencl, TAKES(ARGUMENTS) | TAKES(DEBUGINFO),
     "the loop as an OpenCL C kernel", "[1.0, 2.0] .* [3.0 4.0]", false},
    {"code_ptx", list_ptx, TAKES(ARGUMENTS) | TAKES(CPU), "the loop as PTX, for a CUDA device",
     "cpu=\"sm_90\" 2 .* [1.0f0, 2.0f0]", false},
    {"explain", list_explanation, TAKES(RUN) | TAKES(CPU) | TAKES(TARGET),
     "in plain words, what is slow and what to write instead", "cos.(2 * [1.0, 2.0])", false},
    {"report", list_report, TAKES(CONCRETE) | TAKES(CPU) | TAKES(FUSED),
     "every stage side by side, as one web page", "file=\"report.html\" sin.([1.0, 2.0] .+ 1)",
     false},
};

// A command where it is written.
typedef struct {
    const Command *command;
    Ast *syntax;
    Module *module;
} Use;

static const Command *command_named(const char *name) {
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(commands[i].name, name) == 0) return &commands[i];
    raise_message("ArgumentError", "there is no command `%s`", name);
}

static Ast *expand_command(Ast *call, Module *module) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    Ast *scheduled = schedule_moved_outside(call);
    if (scheduled) return scheduled;
    Use *use = NEW(Use, command_named(call->text), LAST(call->children), module);
    Ast *thunk =
        use->command->evaluates_nothing ? ast_empty() : inspected_thunk(use->syntax, module);
    return BASE_CALL("run_command", ast_value(handle_new("command", use)), options_of(call), thunk);
}

unsigned request_vector_bits(const Request *request) {
    const Target *target = request->target;
    return target && target->vector_bits ? target->vector_bits : processor_vector_bits();
}

static const Target *target_of(const Command *command, const Choices *choices) {
    const char *cpu = chosen_text(choices, OPTION_CPU);
    if (command->list == list_ptx || chosen_device(choices) == &cuda_platform)
        return cuda_target(cpu);
    if (!chosen_device(choices)) return cpu ? target_named(cpu) : NULL;
    if (cpu) raise_message("ArgumentError", "target=:opencl takes no cpu=, since spir64 has none");
    return spir_target();
}

// The options are checked before any operand is evaluated.
static Request request_new(const Command *command, Value *options, Value *io) {
    if (is_scheduled_on_device() && command->list != list_opencl)
        raise_message(
            "ArgumentError",
            "@%s cannot show a schedule with device=:opencl; @code_opencl shows what that runs",
            command->name);
    Request request = {
        .choices = choices_read(command->name, command->options | LISTING_OPTIONS, options)};
    if (request.choices.values[OPTION_FILE]) output_check(request.choices.values[OPTION_FILE]);
    request.target = target_of(command, &request.choices);
    bool is_shown = values_identical(io, base_value("STANDARD_OUTPUT")) &&
                    !request.choices.values[OPTION_FILE] &&
                    !is_chosen(&request.choices, OPTION_FORMAT, "json");
    request.is_for_terminal = is_shown && isatty(STDOUT_FILENO);
    request.is_for_notebook = is_shown && notebook;
    return request;
}

static const char *rendered(const Listing *listing, const Command *command,
                            const Request *request) {
    if (request->is_for_terminal)
        return listing_text(listing, wants_colour(STDOUT_FILENO), (size_t)display_size.columns);
    if (!is_chosen(&request->choices, OPTION_FORMAT, "json"))
        return listing_text(listing, request->is_for_notebook && wants_colour(STDOUT_FILENO), 0);
    return format("%s\n", json_written(listing_json(listing, command->name, request), 0));
}

// With `nothing` for a stream, it gives the JSON object as a named tuple.
static Value *answer(const Command *command, const Request *request, Value *io) {
    Listing listing = {0};
    command->list(&listing, request);
    Value *file = request->choices.values[OPTION_FILE];
    if (file) output_write(file, rendered(&listing, command, request));
    else if (request->is_for_notebook && command->list == list_report)
        CALL_BASE("display_page", string_from(listing_text(&listing, false, 0)),
                  string_from(format("Report on %s", request->inspection->source)));
    else if (io != nothing_value)
        CALL_BASE("write_text", io, string_from(rendered(&listing, command, request)));
    return io == nothing_value ? json_as_value(listing_json(&listing, command->name, request))
                               : nothing_value;
}

BUILTIN(builtin_run_command) {
    const Use *use = handle_pointer(arguments[0], "command");
    Value *io = base_value("stdout");
    Request request = request_new(use->command, arguments[1], io);
    Inspection *inspection =
        NEW(Inspection, .syntax = use->syntax, .module = use->module,
            .span = span_written(use->syntax->span), .source = span_text(use->syntax->span));
    bool asks_for_module = use->command->list == list_which && use->syntax->kind == AST_NAME;
    bool is_fused = chosen_flag(&request.choices, OPTION_FUSED, false);
    if (is_fused && use->command->list == list_report) {
        Inspection *fused = duplicate(inspection, sizeof *inspection);
        inspect_thunk(inspection, arguments[2]);
        inspect_fused(fused, arguments[2]);
        request.fused = fused;
    } else if (is_fused) inspect_fused(inspection, arguments[2]);
    else if (chosen_flag(&request.choices, OPTION_RUN, false))
        inspect_run(inspection, arguments[2]);
    else if (!use->command->evaluates_nothing && !asks_for_module)
        inspect_thunk(inspection, arguments[2]);
    request.inspection = inspection;
    return answer(use->command, &request, io);
}

// run_command_on(name, options, io, f, types...)
BUILTIN(builtin_run_command_on) {
    const Command *command = command_named(expect_symbol(arguments[0]));
    Request request = request_new(command, arguments[1], arguments[2]);
    if (chosen_flag(&request.choices, OPTION_RUN, false))
        raise_message("ArgumentError",
                      "run=true needs values, so write it as `@explain run=true f(x)`");
    if (chosen_flag(&request.choices, OPTION_FUSED, false))
        raise_message("ArgumentError",
                      "fused=true needs values, so write it as `@%s fused=true f(x)`",
                      command->name);
    AbstractValues given = {0};
    PUSH(given, abstract_of_value(arguments[3]));
    Text source = {0};
    text_format(&source, "%s(", expect_string(CALL_BASE("brief_text", arguments[3]))->bytes);
    for (size_t i = 4; i < count; i++) {
        PUSH(given, ((Handle *)type_operand(expect_type(arguments[i])))->pointer);
        text_format(&source, "%s::%s", i > 4 ? ", " : "", type_text(LAST(given)->type));
    }
    Inspection *inspection = NEW(Inspection, .source = format("%s)", text_string(&source)));
    inspect_call(inspection, given);
    request.inspection = inspection;
    return answer(command, &request, arguments[2]);
}

BUILTIN(builtin_type_operand) {
    if (call_observer || run_observer)
        raise_message("ArgumentError", "%s=true needs the value of each operand, and not its type",
                      call_observer ? "run" : "fused");
    return type_operand(expect_type(arguments[0]));
}

// module_of(name, named_tuple) is a module with those constants, which `using` accepts.
BUILTIN(builtin_module_of) {
    Module *module = module_new(expect_symbol(arguments[0]), base_module);
    Value *members = expect_type_of(arguments[1], types.named_tuple);
    for (size_t i = 0; i < field_count(members); i++)
        binding_define(module_binding(module, type_field_name(members->type, i)),
                       field_get(members, i));
    return &module->header;
}

static void define_command(const Command *command) {
    const char *evaluation =
        "It takes any call or dotted expression, evaluates the operands, and does not run the "
        "outermost operation. `::T` stands for an operand of that type.\n\n";
    define_command_macro(command->name, expand_command, command->summary, command->example,
                         format("%s%s", command->evaluates_nothing ? "" : evaluation,
                                options_help(command->options | LISTING_OPTIONS)));
}

void commands_install(void) {
    static const BuiltinSpec builtins[] = {
        {"run_command", builtin_run_command, 3, 3, BUILTIN_WATCHES},
        {"run_command_on", builtin_run_command_on, 4, ANY_COUNT, BUILTIN_WATCHES},
        {"module_of", builtin_module_of, 2, 2, BUILTIN_EFFECTFUL},
        {"type_operand", builtin_type_operand, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(builtins, COUNT(builtins));
    json_start();
    for (size_t i = 0; i < COUNT(commands); i++) define_command(&commands[i]);
    schedule_install();
    trace_install();
    find_nan_install();
    timing_install();
}
