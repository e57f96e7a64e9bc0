// Reads calls, operators and macro calls from their forms.
#include "core/syntax/forms/reader.h"

#include <string.h>

static bool has_operator_shape(const Ast *call) {
    const Ast *callee = call->children.items[0];
    if (callee->kind != AST_NAME || callee->flags & AST_PARENTHESIZED) return false;
    EACH (item, call->children)
        if (item->kind == AST_SPLAT || item->kind == AST_KEYWORD || item->kind == AST_PARAMETERS)
            return false;
    if (is_head_operator(callee->text) && !(call->flags & AST_DOTTED)) return false;
    Operator found = operator_named(callee->text);
    return call->children.count == 2 ? is_unary_function(found)
                                     : call->children.count > 2 && found.precedence;
}

Ast *read_call(const Form *form) {
    if (!form_count(form)) return NULL;
    Ast *callee = part(form, 0), *call = with_read_items(MADE(AST_CALL, callee), form, 1);
    if (callee->kind == AST_NAME && callee->flags & AST_DOTTED) {
        unsigned enclosed = form_is(form_argument(form, 0), ".") ? AST_PARENTHESIZED : 0;
        call->children.items[0] = copy_with_flags(callee, enclosed, AST_DOTTED);
        call->flags = AST_DOTTED | AST_IMPLIED;
    }
    if (has_operator_shape(call)) call->flags = (call->flags & AST_DOTTED) | AST_OPERATOR;
    return call;
}

// .+    a.b    f.(x)
Ast *read_dot(const Form *form) {
    if (form_count(form) == 1) {
        Ast *name = part(form, 0);
        bool is_operator = name->kind == AST_NAME && operator_named(name->text).length;
        return is_operator && !(name->flags & AST_DOTTED) ? copy_with_flags(name, AST_DOTTED, 0)
                                                          : NULL;
    }
    if (form_count(form) != 2) return NULL;
    const Form *second = opened_argument(form, 1);
    if (form_is(second, "tuple"))
        return ast_flagged(with_read_items(MADE(AST_CALL, part(form, 0)), second, 0), AST_DOTTED);
    second = form_unescaped(form_argument(form, 1));
    bool is_quoted = second->kind == FORM_QUOTED;
    if (!is_quoted && !form_is_of(second, "quote", 1)) return NULL;
    const Form *name = form_argument(second, 0);
    if (name->kind == FORM_SYMBOL)
        return MADE(AST_FIELD, part(form, 0), ast_with_text(AST_NAME, NOWHERE, name->name));
    bool is_spliced = is_quoted && form_is_of(name, "$", 1);
    if (is_spliced) return MADE(AST_FIELD, part(form, 0), ast_from_form(name));
    if (!is_quoted || name->kind != FORM_COMPOUND) return NULL;
    Ast *code = copy_with_flags(ast_from_form(name), AST_QUOTED, 0); // a.[1]
    return ast_form(".", NOWHERE, MADE(AST_FORM, part(form, 0), code)->children);
}

Ast *read_macro_call(const Form *form) {
    if (form_count(form) < 2) return NULL;
    const Form *callee = form_argument(form, 0);
    if (form_count(form) == 4 && callee->kind == FORM_GLOBAL && callee->name == intern("@doc"))
        return with_read_arguments(ast_new(AST_DOCUMENTED, NOWHERE), form, 2);
    Ast *call = with_read_arguments(ast_macro_call(part(form, 0), NOWHERE), form, 2);
    return ast_flagged(call, form_argument(form, 1)->kind == FORM_LINE ? 0 : AST_IMPLIED);
}

Ast *read_do(const Form *form) {
    if (form_count(form) != 2) return NULL;
    Form *callee = duplicate(opened_argument(form, 0), sizeof(Form));
    const Form *block = opened_argument(form, 1);
    bool is_dotted =
        form_is_of(callee, ".", 2) && form_is(form_unescaped(form_argument(callee, 1)), "tuple");
    bool is_call = (form_is(callee, "call") && form_count(callee)) || is_dotted;
    if (!form_is_of(block, "->", 2) ||
        !(is_call || (form_is(callee, "macrocall") && form_count(callee) >= 2)))
        return NULL;
    callee->origin = NULL;
    Ast *call = ast_from_form(callee), *result = copy_with_flags(call, AST_DO, AST_OPERATOR);
    if (call->flags & AST_DOTTED && !is_dotted) result->flags |= AST_IMPLIED;
    if (call->kind == AST_DOCUMENTED)
        return ast_form("do", NOWHERE, MADE(AST_FORM, call, ast_from_form(block))->children);
    ast_insert(&result->children, is_call, ast_from_form(block));
    return result;
}

Ast *read_head_operator(const Form *form) {
    if (form_is(form, "'") && form_count(form) != 1) return NULL;
    Ast *call = MADE(AST_CALL, ast_with_text(AST_NAME, NOWHERE, form->name));
    return ast_flagged(with_read_items(call, form, 0), AST_OPERATOR);
}

Ast *read_comparison(const Form *form) {
    if (form_count(form) < 3 || form_count(form) % 2 == 0) return NULL;
    return with_read_arguments(ast_new(AST_COMPARISON, NOWHERE), form, 0);
}

// A program may give `&&` and `||` any number of operands.
Ast *read_short_circuit(const Form *form) {
    AstKind kind = strchr(form->name, '&') ? AST_AND : AST_OR;
    if (!form_count(form)) return ast_boolean(kind == AST_AND, NOWHERE);
    Ast *result = part(form, form_count(form) - 1);
    for (size_t i = form_count(form) - 1; i-- > 0;)
        result =
            ast_flagged(MADE(kind, part(form, i), result), *form->name == '.' ? AST_DOTTED : 0);
    return result;
}

Ast *read_declaration(const Form *form) {
    if (form_count(form) == 1) return MADE(AST_DECLARATION, absent(), part(form, 0));
    return form_count(form) == 2 ? MADE(AST_DECLARATION, part(form, 0), part(form, 1)) : NULL;
}
