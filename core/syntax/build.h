// Making nodes, from text or from forms.
#pragma once

#include "core/syntax/ast.h"

Ast *ast_of(AstKind kind, Span span, Ast *const *children, size_t count);
#define AST(kind, span, ...)                                                                       \
    ast_of(kind, span, (Ast *[]){__VA_ARGS__}, sizeof((Ast *[]){__VA_ARGS__}) / sizeof(Ast *))
Ast *ast_with_text(AstKind kind, Span span, const char *text);
Ast *ast_flagged(Ast *node, unsigned flags);
// Whether the node is of this kind, and not in parentheses.
bool ast_is_bare(const Ast *node, AstKind kind);
// A name, or what interpolation may make one.
bool ast_may_be_name(const Ast *node);
// What lies under `where`, a return type and any `escape`.
const Ast *ast_signature_core(const Ast *signature);
// Whether an assignment to the node defines a method.
bool ast_is_signature(const Ast *target);
Ast *ast_form(const char *head, Span span, AstList arguments);
Ast *ast_integer(int64_t number, Span span);
Ast *ast_boolean(bool truth, Span span);
// A MACRO with no arguments yet.
Ast *ast_macro_call(Ast *callee, Span span);
void ast_insert(AstList *list, size_t position, Ast *item);
