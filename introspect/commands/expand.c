#include "introspect/commands/expand.h"

#include "core/expand/expand.h"
#include "core/expand/nodes.h"
#include "core/object/module.h"
#include "introspect/commands/options.h"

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

Ast *thunk_of(Ast *body) { return NODE(AST_LAMBDA, ast_node(AST_TUPLE, (AstList){0}), body); }

Ast *update_as_call(const Ast *update) {
    Ast *call = NODE(AST_CALL, ast_name(update->text), child(update, 0), child(update, 1));
    call->span = update->span;
    return call;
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
    return node->text ? update_as_call(node) : without_assignment(child(node, 1));
}

Ast *inspected_thunk(Ast *expression, Module *module) {
    Ast *body = replace_type_operands(expand_macros(expression, module), as_type_operand);
    Ast *thunk = thunk_of(without_assignment(body));
    thunk->span = expression->span;
    return thunk;
}

void define_command_macro(const char *name, Expander *expand, const char *summary,
                          const char *example, const char *details) {
    macro_define_late(name, expand);
    module_binding(base_module, intern(format("@%s", name)))->documentation =
        format("@%-13s  %s\n\n    @%s %s\n\n%s", name, summary, name, example, details);
}
