#include "introspect/running/running.h"

#include "core/expand/expand.h"
#include "core/expand/nodes.h"
#include "core/object/call.h"
#include "core/object/error.h"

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
    if (is_assignment && child(node, 0)->kind == AST_NAME)
        return NODE(AST_ASSIGN, child(node, 0), wrapped(builtin, options, update_as_call(node)));
    Ast *thunk = thunk_of(node);
    thunk->span = node->span;
    return BASE_CALL(builtin, options, thunk);
}

Ast *expand_running(Ast *call, Module *module, const char *builtin) {
    expect_macro_arguments(call, 1, SIZE_MAX);
    return wrapped(builtin, options_of(call), expand_macros(LAST(call->children), module));
}
