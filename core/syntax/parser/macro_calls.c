// Calls of macros: `@m a b`, `@m(a, b)`, `A.@m a` and `@A.m a`.
#include "core/syntax/parser/convert.h"
#include "core/syntax/spelling.h"

static Ast *with_module(Ast *module, Ast *name) {
    Span span = {name->span.source, module->span.start, name->span.end};
    return AST(AST_FIELD, span, module, name);
}

// One token holds all of `@A.B.m`.
static Ast *convert_callee(const Converter *converter, const Token *token) {
    Span span = {converter->source, token->start, token->end};
    const char *text = converter->source->text;
    Ast *module = NULL;
    for (uint32_t start = span.start + 1, length = 0;
         (length = (uint32_t)measure_macro_module(text + start)); start += length + 1) {
        Ast *name = ast_with_text(AST_NAME, (Span){span.source, start, start + length},
                                  normal_name(text + start, length));
        module = module ? with_module(module, name) : name;
    }
    Ast *name = ast_with_text(AST_NAME, span, token->name);
    return module ? AST(AST_FIELD, span, module, name) : name;
}

// `@m[a, b]` and `@m{a, b}` have one argument.
static void append_bracketed(Converter *converter, Ast *call, const Node *brackets) {
    if (!node_is(brackets, "(")) {
        PUSH(call->children, convert_brackets(converter, brackets));
        return;
    }
    lead_with_parameters(&append_items(converter, call, brackets)->children);
}

Ast *convert_macro_call(Converter *converter, const Node *call) {
    Ast *result =
        ast_macro_call(convert_callee(converter, call->token), node_span(converter, call));
    EACH (child, call->children) {
        if (child->kind == RULE_EXPRESSION) PUSH(result->children, convert(converter, child));
        if (child->kind == RULE_SUFFIX) append_bracketed(converter, result, child);
    }
    return result;
}

Ast *qualify_macro_call(Ast *module, Ast *call, Span span) {
    call->callee = with_module(module, call->callee);
    call->span = span;
    return call;
}

Ast *implied_macro_call(const char *name, Ast *argument) {
    Ast *callee = ast_flagged(ast_with_text(AST_NAME, argument->span, intern(name)), AST_IMPLIED);
    Ast *call = ast_macro_call(callee, argument->span);
    PUSH(call->children, argument);
    return call;
}
