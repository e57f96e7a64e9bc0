// Expands the macro calls and quotes in an expression.
//
// A macro's result is expanded before its names are resolved, so an inner macro sees the `esc`s of
// an outer one, and each resolution takes one layer of them off.
#include "core/expand/internal.h"
#include "core/ir/ir.h"
#include "core/object/call.h"
#include "core/object/error.h"

enum { DEEPEST_EXPANSION = 2000, LARGEST_ARGUMENT = 1000000 };
enum { CALLEE, SOURCE_LINE };

// Whose code is being read: a macro's, or with no `caller` the program's.
typedef struct Author {
    const Expansion *expansion;
    Module *module; // in which the names of macros are found
    const struct Author *caller;
    size_t depth; // of the calls that led here, which `esc` does not undo
} Author;

static Value *expand(Value *value, const void *context);

// A macro may change its arguments, and whoever wrote them may use them again.
static Value *copied(Value *value, const void *room) {
    if (!is_expression(value)) return value;
    check_stack();
    ValueList arguments = expression_arguments(value);
    if (!--*(size_t *)room)
        raise_message("ErrorException",
                      "a macro's argument is larger than the limit of 1,000,000 expressions");
    EACH (argument, arguments) arguments.items[argument_index] = copied(argument, room);
    return expression_new(expression_head(value), arguments, expression_origin(value));
}

// @m(line, arguments...) => var"@m"(line, module, arguments...)
static Value *call_macro(Value *macro, Value *use, const Expansion *expansion) {
    // An error in the macro then points at its call.
    CallLink call_link = {current_call_link, NEW(Origin, .span = expansion->place), NULL};
    current_call_link = &call_link;
    ValueList given = expression_arguments(copied(use, &(size_t){LARGEST_ARGUMENT}));
    Value *line = argument_at(use, SOURCE_LINE);
    ValueList arguments = VALUES(macro, is_line_node(line) ? line : line_node_new(expansion->place),
                                 &expansion->module->header);
    for (size_t i = SOURCE_LINE + 1; i < given.count; i++) PUSH(arguments, given.items[i]);
    Value *result = call_in_world(latest_world, arguments.items, arguments.count);
    current_call_link = call_link.caller;
    return result;
}

static Value *in_scope(Value *code, Module *module, const Author *caller) {
    const Expansion *expansion = caller->expansion;
    Author author = {expansion, module, caller, caller->depth + 1};
    return resolve_hygiene(expansion->is_recursive ? expand(code, &author) : code, module);
}

// A macro's names are those of the module in which its method was defined.
static Module *home_of(Value *macro, Value *use) {
    TypeList given = {0};
    ValueList arguments = expression_arguments(use);
    PUSH(given, dispatch_type(macro));
    PUSH(given, line_node_new((Span){0})->type);
    PUSH(given, types.module);
    for (size_t i = SOURCE_LINE + 1; i < arguments.count; i++)
        PUSH(given, dispatch_type(arguments.items[i]));
    const Instance *instance = dispatch(given.items, given.count);
    return instance ? instance->method->lambda->module : macro->type->family->module;
}

static Value *macro_named(Value *callee, const Author *author) {
    if (has_head(callee, "escape") && author->caller)
        return macro_named(argument_at(callee, 0), author->caller);
    return find_macro(ast_from_expression(callee), author->module);
}

static Value *expand_call(Value *use, const Author *author) {
    const Expansion *expansion = author->expansion;
    if (author->depth >= DEEPEST_EXPANSION)
        raise_at(expansion->place, "ErrorException",
                 "this macro expands to other macro calls, past the limit of 2,000 levels");
    Value *macro = macro_named(argument_at(use, CALLEE), author);
    if (is_macro_function(macro))
        return in_scope(call_macro(macro, use, expansion), home_of(macro, use), author);
    if (macro && as_builtin_macro(macro) && as_builtin_macro(macro)->is_late)
        return expansion->is_recursive ? map_arguments(use, expand, author) : use;
    Ast *call = ast_from_expression(use);
    if (call->kind != AST_MACRO)
        raise_at(expansion->place, "ParseError", "this call names no macro");
    if (!call->span.source) call->span = expansion->place;
    Value *result = ast_to_expression(expand_without_function(macro, call, expansion->module));
    Author same = {expansion, author->module, author->caller, author->depth + 1};
    return expansion->is_recursive ? expand(result, &same) : result;
}

// `@m(x) do ... end` gives the function to the macro, as its first argument.
static Value *with_do_block(Value *block) {
    Value *use = argument_at(block, 0);
    ValueList given = expression_arguments(use), arguments = {0};
    EACH (argument, given) {
        PUSH(arguments, argument);
        if (argument_index == SOURCE_LINE) PUSH(arguments, argument_at(block, 1));
    }
    return with_arguments(use, arguments);
}

static Value *expand(Value *value, const void *context) {
    const Author *author = context;
    if (!is_expression(value) || has_head(value, "module") || has_head(value, "toplevel") ||
        has_head(value, "inert"))
        return value;
    if (has_head(value, "macrocall")) return expand_call(value, author);
    if (has_head(value, "do") && has_head(argument_at(value, 0), "macrocall"))
        return expand_call(with_do_block(value), author);
    if (has_head(value, "quote")) return expand(unquoted(argument_at(value, 0)), author);
    if (has_head(value, "hygienic-scope") && argument_at(value, 1)->type == types.module)
        return in_scope(argument_at(value, 0), (Module *)argument_at(value, 1), author);
    if (!has_head(value, "escape") || !author->caller) return map_arguments(value, expand, author);
    Author caller = *author->caller;
    caller.depth = author->depth;
    return map_arguments(value, expand, &caller);
}

Value *expand_expression(Value *expression, const Expansion *expansion) {
    return expand(expression, &(Author){expansion, expansion->module, NULL, 0});
}
