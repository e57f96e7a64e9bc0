#include "introspect/running.h"

#include "core/lower/macros.h"
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"
#include "core/runtime/runtime.h"
#include "introspect/command.h"

static void refuse_return(const Ast *node) {
    if (node->kind == AST_RETURN)
        raise_syntax(node,
                     "`return` cannot leave a watched or scheduled expression; put it outside");
    if (node->kind != AST_LAMBDA && node->kind != AST_FUNCTION)
        EACH (part, node->children) refuse_return(part);
}

static Ast *wrapped(const char *builtin, Ast *options, Ast *node) {
    if (node->kind == AST_BLOCK || node->kind == AST_RETURN) {
        Ast *whole = ast_copy(node);
        whole->children = (AstList){0};
        EACH (part, node->children)
            PUSH(whole->children, part->kind == AST_EMPTY ? part : wrapped(builtin, options, part));
        return whole;
    }
    refuse_return(node);
    bool is_assignment = node->kind == AST_ASSIGN && !(node->flags & AST_DOTTED);
    if (is_assignment && !node->text) {
        Ast *assignment = ast_copy(node);
        assignment->children = ASTS(child(node, 0), wrapped(builtin, options, child(node, 1)));
        return assignment;
    }
    if (is_assignment && child(node, 0)->kind == AST_NAME) {
        Ast *update = NODE(AST_CALL, ast_name(node->text), child(node, 0), child(node, 1));
        update->span = node->span;
        return NODE(AST_ASSIGN, child(node, 0), wrapped(builtin, options, update));
    }
    Ast *thunk = NODE(AST_LAMBDA, ast_node(AST_TUPLE, (AstList){0}), node);
    thunk->span = node->span;
    return BASE_CALL(builtin, options, thunk);
}

Ast *expand_running(Ast *call, Module *module, const char *builtin) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    return wrapped(builtin, options_of(call), expand_macros(LAST(call->children), module));
}

Choices running_choices(const char *name, uint64_t accepted, Value *options) {
    if (field_count(options)) expect_type_of(options, types.named_tuple);
    Choices choices = choices_read(name, accepted, options);
    if (choices.values[OPTION_FILE] || choices.values[OPTION_FORMAT])
        raise_message("ArgumentError",
                      "@%s runs its expression, and takes no file= or format=", name);
    return choices;
}

Value *run_then(Value *thunk, void (*restore)(void *context), void *context) {
    Handler handler;
    if (!TRY(&handler)) {
        restore(context);
        raise_again();
    }
    Value *result = CALL(thunk);
    handler_pop(&handler);
    restore(context);
    return result;
}

void define_command_macro(const char *name, Expander *expand, const char *help) {
    macro_define(name, expand);
    module_binding(base_module, intern(format("@%s", name)))->documentation =
        format("@%-14s %s", name, help);
}
