// Evaluating statements and files, and the builtins that lowered code calls to define things.
#include "core/lower/lower.h"

#include "core/expand/parsing.h"
#include "core/interpret/compiler.h"
#include "core/interpret/interpreter.h"
#include "core/lower/define/define.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/support/loaded.h"
#include "core/syntax/parse.h"
#include "core/syntax/token.h"

#include <limits.h>
#include <unistd.h>

// The file that is running, for `include`.
static const Source *running_source;

Value *(*statement_handler)(Ast *statement, Module *module, ScopeRule rule);
const Text *(*unsaved_text)(const char *path);

IrFunction *lower_statement(Ast *statement, Module *module, ScopeRule rule) {
    return emit_function(resolve_statement(statement, module, rule, (VariableList){0}),
                         intern("top-level scope"));
}

typedef struct {
    Ast *statement;
    Module *module;
    ScopeRule rule;
    Value *value;
} Evaluation;

static void run_evaluation(void *context) {
    Evaluation *evaluation = context;
    Ast *statement = expand_macros(evaluation->statement, evaluation->module);
    evaluation->value =
        statement->kind == AST_TOPLEVEL
            ? evaluate_each(statement->children, evaluation->module, evaluation->rule)
            : run_statement(lower_statement(statement, evaluation->module, evaluation->rule));
}

Value *evaluate(Ast *statement, Module *module, ScopeRule rule) {
    Evaluation evaluation = {statement, module, rule, NULL};
    run_in_world(latest_world, run_evaluation, &evaluation);
    return evaluation.value;
}

Value *evaluate_each(AstList statements, Module *module, ScopeRule rule) {
    Value *value = nothing_value;
    EACH (statement, statements) {
        world_enter(latest_world);
        if (!statement_handler) compiler_collect();
        value = (statement_handler ? statement_handler : evaluate)(statement, module, rule);
    }
    world_enter(latest_world);
    return value;
}

static Value *evaluate_in_file(const Source *source, Ast *statements, Module *module) {
    const Source *outer = running_source;
    Handler handler;
    if (!TRY(&handler)) {
        running_source = outer;
        raise_again();
    }
    running_source = source;
    Value *value = evaluate(statements, module, SCOPE_FILE);
    handler_pop(&handler);
    running_source = outer;
    return value;
}

Value *evaluate_part(Ast *statement, Module *module) {
    Ast *statements = ast_new(AST_TOPLEVEL, statement->span);
    PUSH(statements->children, statement);
    return evaluate_in_file(statement->span.source, statements, module);
}

// `mapexpr` is that of `include`, or NULL.
static Value *evaluate_mapped(Source *source, Module *module, Value *mapexpr) {
    SyntaxError error = {0};
    Ast *statements = parse(source, &error);
    if (mapexpr) statements = with_lines_mapped(statements, mapexpr, module);
    Value *value = evaluate_in_file(source, statements, module);
    if (error.message) raise_at(error.span, "ParseError", "%s", error.message);
    return value;
}

Value *evaluate_source(Source *source, Module *module) {
    return evaluate_mapped(source, module, NULL);
}

Source *read_source(const char *path) {
    const Text *unsaved = unsaved_text ? unsaved_text(path) : NULL;
    const String *text =
        expect_string(unsaved ? string_new(text_string(unsaved), unsaved->length)
                              : CALL_BASE("file_read", string_from(path), box_int(SOURCE_LIMIT)));
    Source *source = source_new(format("%s", path), text->bytes, (size_t)text->length);
    source->is_package = packages_loading;
    note_loaded_file(path);
    char folder[PATH_MAX];
    source->folder = format("%s", getcwd(folder, sizeof folder) ? folder : "");
    return source;
}

static Module *expect_module(Value *argument) {
    return (Module *)expect_type_of(argument, types.module);
}

// evaluate_file(module, path[, mapexpr]). A relative path starts at the including file.
BUILTIN(evaluate_file) {
    const char *path = expect_string(arguments[1])->bytes;
    const Source *including = running_source && running_source->folder ? running_source : NULL;
    const char *slash = including ? strrchr(including->name, '/') : NULL;
    if (slash && path[0] != '/')
        path = format("%.*s/%s", (int)(slash - including->name), including->name, path);
    const char *folder = including ? including->folder : "";
    Source *source = read_source(absolute_path(folder, path));
    if (!including || strcmp(source->folder, folder) == 0) source->name = format("%s", path);
    return evaluate_mapped(source, expect_module(arguments[0]), count > 2 ? arguments[2] : NULL);
}

// evaluate_text(module, text, name[, mapexpr])
BUILTIN(evaluate_text) {
    const String *text = expect_string(arguments[1]);
    const char *name = format("%s", expect_string(arguments[2])->bytes);
    return evaluate_mapped(source_new(name, text->bytes, (size_t)text->length),
                           expect_module(arguments[0]), count > 3 ? arguments[3] : NULL);
}

// evaluate_value(module, expression)
BUILTIN(evaluate_value) {
    return evaluate(syntax_of_value(arguments[1], current_place()), expect_module(arguments[0]),
                    SCOPE_FILE);
}

BUILTIN(module_create) { return &module_new(expect_symbol(arguments[0]), main_module)->header; }

static Value *perform_definition(Value **arguments, size_t count) {
    const Definition *definition = handle_pointer(arguments[0], "definition");
    Ast *node = definition->node;
    world_enter(latest_world);
    Environment environment = module_environment(definition->module);
    EACH (name, definition->locals)
        if (name_index + 1 < count) bind_fixed(&environment, name, arguments[name_index + 1], true);
    if (node->kind == AST_FUNCTION) return define_function(&environment, node);
    if (node->kind == AST_TOPLEVEL)
        return evaluate_each(node->children, definition->module, SCOPE_FILE);
    if (node->kind == AST_MODULE) return define_module(definition->module, node);
    if (node->kind == AST_STRUCT || node->kind == AST_ABSTRACT)
        define_constructors(&environment, node, define_type(&environment, node));
    else link_modules(definition->module, node);
    return nothing_value;
}

// The builtins below start with a module and a symbol.
static Binding *expect_binding(Value **arguments) {
    return module_binding(expect_module(arguments[0]), expect_symbol(arguments[1]));
}

static Value *define_constant(Value **arguments, size_t count) {
    binding_define(expect_binding(arguments), arguments[count - 1]);
    return nothing_value;
}

static Value *declare_global(Value **arguments, size_t count) {
    Binding *binding = expect_binding(arguments);
    Type *type = expect_type(arguments[count - 1]);
    if (binding->declared_type == type) return nothing_value;
    if (binding->declared_type || binding->value)
        raise_message("ErrorException",
                      "cannot set type for global %s.%s. It already has a value or is already set "
                      "to a different type.",
                      binding->module->name, binding->name);
    if (binding->is_compiled_in) invalidate_compiled_code();
    binding->declared_type = type;
    binding->import = NULL;
    binding->is_declared = true;
    return nothing_value;
}

// Each method may have a docstring, so they add up.
static Value *attach_documentation(Value **arguments, size_t count) {
    Binding *binding = binding_resolve(expect_binding(arguments));
    const char *text = expect_string(arguments[count - 1])->bytes;
    const char *earlier = binding->documentation;
    if (!earlier) binding->documentation = format("%s", text);
    else if (!strstr(earlier, text)) binding->documentation = format("%s\n\n%s", earlier, text);
    return CALL_BASE("Documented", arguments[0], arguments[1]);
}

void lower_initialize(void) {
    static const BuiltinSpec builtins[] = {
        {"evaluate_file", evaluate_file, 2, 3, BUILTIN_EVALUATES},
        {"evaluate_text", evaluate_text, 3, 4, BUILTIN_EVALUATES},
        {"evaluate_value", evaluate_value, 2, 2, BUILTIN_EVALUATES},
        {"module_create", module_create, 1, 1, BUILTIN_EFFECTFUL},
        {"perform_definition", perform_definition, 1, ANY_COUNT, BUILTIN_CHANGES_WORLD},
        {"define_constant", define_constant, 3, 3, BUILTIN_CHANGES_WORLD},
        {"declare_global", declare_global, 3, 3, BUILTIN_EFFECTFUL},
        {"attach_documentation", attach_documentation, 3, 3, BUILTIN_EFFECTFUL},
    };
    builtins_define(builtins, COUNT(builtins));
}
