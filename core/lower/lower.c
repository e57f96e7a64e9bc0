// Evaluating statements and files, and the builtins that lowered code calls to define things.
#include "core/lower/lower.h"

#include "core/lower/define.h"
#include "core/lower/macros.h"
#include "core/runtime/builtin.h"
#include "core/runtime/compiler.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"
#include "core/syntax/parse.h"
#include "core/syntax/token.h"

// The statement that is running, for `include`.
typedef struct {
    Module *module;
    const Source *source;
} Position;

static Position position;

IrFunction *lower_statement(Ast *statement, Module *module, ScopeRule rule) {
    Ast *expanded = expand_macros(statement, module);
    return emit_function(resolve_statement(expanded, module, rule, (VariableList){0}),
                         intern("top-level scope"));
}

Value *evaluate(Ast *statement, Module *module, ScopeRule rule) {
    const Position outer = position;
    Handler handler;
    if (TRY(&handler)) {
        position = (Position){module, statement->span.source};
        Value *value = run_statement(lower_statement(statement, module, rule));
        handler_pop(&handler);
        position = outer;
        return value;
    }
    position = outer;
    raise_again();
}

Value *evaluate_source(Source *source, Module *module) {
    SyntaxError error = {0};
    Ast *statements = parse(source, &error);
    Value *value = nothing_value;
    EACH (statement, statements->children) {
        world_enter(latest_world);
        compiler_collect();
        value = evaluate(statement, module, SCOPE_FILE);
    }
    if (error.message) raise_at(error.span, "ParseError", "%s", error.message);
    return value;
}

Source *read_source(const char *path) {
    const String *text =
        expect_string(CALL_BASE("file_read", string_from(path), box_int(SOURCE_LIMIT)));
    return source_new(format("%s", path), text->bytes, (size_t)text->length);
}

static Module *expect_module(Value *argument) {
    return (Module *)expect_type_of(argument, types.module);
}

// include([module,] path). A relative path starts at the including file.
static Value *include(Value **arguments, size_t count) {
    const char *path = expect_string(arguments[count - 1])->bytes;
    const char *including = position.source ? position.source->name : "";
    const char *slash = strrchr(including, '/');
    if (slash && path[0] != '/')
        path = format("%.*s/%s", (int)(slash - including), including, path);
    Module *module = position.module ? position.module : main_module;
    return evaluate_source(read_source(path), count > 1 ? expect_module(arguments[0]) : module);
}

static Value *perform_definition(Value **arguments, size_t count) {
    const Definition *definition = handle_pointer(arguments[0], "definition");
    Ast *node = definition->node;
    world_enter(latest_world);
    Environment environment = module_environment(definition->module);
    EACH (name, definition->locals)
        if (name_index + 1 < count) bind_fixed(&environment, name, arguments[name_index + 1], true);
    if (node->kind == AST_FUNCTION) return define_function(&environment, node);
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
        {"include", include, 1, 2, BUILTIN_EFFECTFUL},
        {"perform_definition", perform_definition, 1, ANY_COUNT, BUILTIN_CHANGES_WORLD},
        {"define_constant", define_constant, 3, 3, BUILTIN_CHANGES_WORLD},
        {"declare_global", declare_global, 3, 3, BUILTIN_EFFECTFUL},
        {"attach_documentation", attach_documentation, 3, 3, BUILTIN_EFFECTFUL},
    };
    builtins_define(builtins, COUNT(builtins));
    define_syntax_macros();
    define_reporting_macros();
}
