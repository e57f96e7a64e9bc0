// The table of commands, and the way from a macro or a function form to a printed listing.
//
//     @code_llvm cpu=c f.(::T)  =>  run_command(<command>, (cpu = c,), () -> f.(type_operand(T)))
#include "backends/llvm/device.h"
#include "core/lower/macros.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"
#include "introspect/running.h"
#include "introspect/schedule.h"
#include "introspect/targets.h"

#include <stdlib.h>
#include <unistd.h>

#define MACHINE_OPTIONS (TAKES(DEBUGINFO) | TAKES(RAW) | TAKES(DUMP_MODULE) | TAKES(CPU))

static const Command commands[] = {
    {"lower", list_lowering, 0, "the calls that the syntax stands for; evaluates nothing",
     "get.(X, 0)", true},
    {"which", list_which, 0, "the method behind each dot, and the one that runs the loop",
     "abs.([1, -2] .+ 1)", false},
    {"less", list_less, TAKES(NODE), "the source of that method, in $PAGER",
     "node=2 abs.([1, -2] .+ 1)", false},
    {"edit", list_edit, TAKES(NODE), "the same in $JULIA_EDITOR, $VISUAL or $EDITOR",
     "abs.([1, -2])", false},
    {"code_lowered", list_lowered, TAKES(DEBUGINFO) | TAKES(GENERATED),
     "the lowering, and the body of each of your functions in it", "(x -> 2x).([1, 2])", false},
    {"code_typed", list_typed, TAKES(OPTIMIZE) | TAKES(DEBUGINFO),
     "the element function, with inferred types", "[1, 2] ./ 2", false},
    {"code_warntype", list_warntype, TAKES(OPTIMIZE) | TAKES(DEBUGINFO),
     "each value whose type is unstable, and the cause", "(x -> x > 0 ? x : 0).([1.5])", false},
    {"code_loop", list_loop, TAKES(PASSES) | TAKES(CONCRETE), "the loop nest, as pseudo-code",
     "[1.0, 2.0] .* exp.([1.0 2.0])", false},
    {"code_llvm", list_llvm, MACHINE_OPTIONS | TAKES(OPTIMIZE) | TAKES(TARGET),
     "the LLVM IR that runs", "sin.(::Vector{Float32})", false},
    {"code_native", list_native, MACHINE_OPTIONS | TAKES(SYNTAX) | TAKES(BINARY),
     "its assembly, with the hot loop marked", "cpu=\"znver3\" 2 .* [1.0, 2.0]", false},
    {"code_c", list_c, TAKES(MAIN) | TAKES(DEBUGINFO), "the same loop as C11",
     "main=true sqrt.([1.0, 2.0])", false},
    {"code_mlir", list_mlir, TAKES(DIALECT) | TAKES(MAIN) | TAKES(DEBUGINFO),
     "the same loop as MLIR", "dialect=:llvm abs2.([1 + 2im])", false},
    {"code_opencl", list_opencl, TAKES(ARGUMENTS) | TAKES(DEBUGINFO),
     "the same loop as an OpenCL C kernel", "[1.0, 2.0] .* [3.0 4.0]", false},
    {"code_ptx", list_ptx, TAKES(ARGUMENTS) | TAKES(CPU), "the same loop as PTX, for a CUDA device",
     "cpu=\"sm_90\" 2 .* [1.0f0, 2.0f0]", false},
    {"explain", list_explanation, TAKES(CPU) | TAKES(TARGET),
     "a verdict in plain words: what is slow, and what to write instead", "cos.(2 * [1.0, 2.0])",
     false},
    {"report", list_report, TAKES(CONCRETE) | TAKES(CPU),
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

static Ast *replace_within(Ast *node, void *context) {
    Ast *(**replace)(Ast *) = context;
    if (node->kind == AST_DECLARATION && !optional_child(node, 0)) return (*replace)(node);
    bool has_signature = node->kind == AST_LAMBDA || node->kind == AST_FUNCTION;
    return has_signature ? node : ast_map(node, replace_within, context);
}

Ast *replace_type_operands(Ast *node, Ast *(*replace)(Ast *declaration)) {
    return replace_within(node, (void *)&replace);
}

static Ast *as_type_operand(Ast *declaration) {
    Ast *call = BASE_CALL("type_operand", child(declaration, 1));
    call->span = declaration->span;
    return call;
}

// `y = ex` is about `ex`, and `y += ex` about the `+`.
static Ast *without_assignment(Ast *node) {
    if (node->kind != AST_ASSIGN || node->flags & AST_DOTTED || child(node, 0)->kind == AST_INDEX ||
        child(node, 0)->kind == AST_FIELD)
        return node;
    if (!node->text) return without_assignment(child(node, 1));
    Ast *call = NODE(AST_CALL, ast_name(node->text), child(node, 0), child(node, 1));
    call->span = node->span;
    return call;
}

Ast *options_of(const Ast *call) {
    AstList keywords = {0};
    for (size_t i = 0; i + 1 < call->children.count; i++) {
        Ast *option = child(call, i);
        bool is_option =
            (option->kind == AST_ASSIGN && !option->text && !(option->flags & AST_DOTTED)) ||
            option->kind == AST_KEYWORD;
        if (!is_option || child(option, 0)->kind != AST_NAME)
            raise_syntax(option,
                         "`@%s` takes options such as `format=:json`, and then one expression",
                         call->text);
        PUSH(keywords, ast_node(AST_KEYWORD, option->children));
    }
    // `optimize=false ::T .+ 1` is one assignment, of `false::T .+ 1`.
    const Ast *last = LAST(call->children);
    if (last->kind == AST_ASSIGN && !last->text &&
        !(last->flags & (AST_DOTTED | AST_PARENTHESIZED)) && child(last, 0)->kind == AST_NAME &&
        is_option_name(child(last, 0)->text))
        raise_syntax(
            last, "no expression follows this option; if one ran into it, put that in parentheses");
    return ast_node(AST_TUPLE, keywords);
}

static Ast *expand_command(Ast *call, Module *module) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    Ast *scheduled = schedule_moved_outside(call);
    if (scheduled) return scheduled;
    Use *use = NEW(Use, command_named(call->text), LAST(call->children), module);
    Ast *thunk = ast_empty();
    if (!use->command->evaluates_nothing) {
        Ast *body = replace_type_operands(expand_macros(use->syntax, module), as_type_operand);
        thunk = NODE(AST_LAMBDA, ast_node(AST_TUPLE, (AstList){0}), without_assignment(body));
        thunk->span = use->syntax->span;
    }
    return BASE_CALL("run_command", ast_value(handle_new("command", use)), options_of(call), thunk);
}

bool wants_colour(int descriptor) {
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(descriptor);
}

unsigned request_vector_bits(const Request *request) {
    const Target *target = request->target;
    return target && target->vector_bits ? target->vector_bits : host_vector_bits();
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
    if (field_count(options)) expect_type_of(options, types.named_tuple);
    if (is_scheduled_on_device() && command->list != list_opencl)
        raise_message(
            "ArgumentError",
            "@%s cannot show a schedule with device=:opencl; @code_opencl shows what that runs",
            command->name);
    Request request = {.choices = choices_read(command->name, command->options, options)};
    request.target = target_of(command, &request.choices);
    request.is_for_terminal = values_identical(io, base_value("stdout"));
    request.is_for_terminal &= isatty(STDOUT_FILENO) && !request.choices.values[OPTION_FILE] &&
                               !is_chosen(&request.choices, OPTION_FORMAT, "json");
    return request;
}

static const char *rendered(const Listing *listing, const Command *command,
                            const Request *request) {
    if (!is_chosen(&request->choices, OPTION_FORMAT, "json"))
        return listing_text(listing, request->is_for_terminal && wants_colour(STDOUT_FILENO));
    const char *text = json_dumps(listing_json(listing, command->name, request), 0);
    if (!text)
        raise_message("ArgumentError",
                      "the source or its path is not valid UTF-8, which JSON needs");
    return format("%s\n", text);
}

// With `nothing` for a stream, it gives the JSON object as a named tuple.
static Value *answer(const Command *command, const Request *request, Value *io) {
    Listing listing = {0};
    command->list(&listing, request);
    Value *file = request->choices.values[OPTION_FILE];
    if (file || io != nothing_value)
        CALL_BASE(file ? "write" : "write_text", file ? file : io,
                  string_from(rendered(&listing, command, request)));
    return io == nothing_value ? json_as_value(listing_json(&listing, command->name, request))
                               : nothing_value;
}

BUILTIN(builtin_run_command) {
    const Use *use = handle_pointer(arguments[0], "command");
    Value *io = base_value("stdout");
    Request request = request_new(use->command, arguments[1], io);
    Inspection *inspection = NEW(Inspection, .syntax = use->syntax, .module = use->module,
                                 .span = use->syntax->span, .source = span_text(use->syntax->span));
    bool asks_for_module = use->command->list == list_which && use->syntax->kind == AST_NAME;
    if (!use->command->evaluates_nothing && !asks_for_module)
        inspect_thunk(inspection, arguments[2]);
    request.inspection = inspection;
    return answer(use->command, &request, io);
}

// run_command_on(name, options, io, f, types...)
BUILTIN(builtin_run_command_on) {
    const Command *command = command_named(expect_symbol(arguments[0]));
    Request request = request_new(command, arguments[1], arguments[2]);
    DatumList given = {0};
    PUSH(given, datum_of_value(arguments[3]));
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

BUILTIN(builtin_type_operand) { return type_operand(expect_type(arguments[0])); }

// module_of(name, named_tuple) is a module with those constants, which `using` accepts.
BUILTIN(builtin_module_of) {
    Module *module = module_new(expect_symbol(arguments[0]), base_module);
    Value *members = expect_type_of(arguments[1], types.named_tuple);
    for (size_t i = 0; i < field_count(members); i++)
        binding_define(module_binding(module, type_field_name(members->type, i)),
                       field_get(members, i));
    return &module->header;
}

void commands_install(void) {
    static const BuiltinSpec builtins[] = {
        {"run_command", builtin_run_command, 3, 3, BUILTIN_EFFECTFUL},
        {"run_command_on", builtin_run_command_on, 4, ANY_COUNT, BUILTIN_EFFECTFUL},
        {"module_of", builtin_module_of, 2, 2, BUILTIN_EFFECTFUL},
        {"type_operand", builtin_type_operand, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(builtins, COUNT(builtins));
    json_start();
    schedule_install();
    trace_install();
    find_nan_install();
    timing_install();
    for (size_t i = 0; i < COUNT(commands); i++) {
        const Command *command = &commands[i];
        define_command_macro(command->name, expand_command,
                             format("%s\n\n    @%s %s\n\nOptions, before the expression: %s",
                                    command->summary, command->name, command->example,
                                    options_text(command->options)));
    }
}
