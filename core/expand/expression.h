// Code as values: Julia's `Expr` and its kin, which core/prelude/macros/expressions.jl declares.
//
// The compiler reads `Ast`s and macros read expressions, so a tree is converted on its way into a
// macro and back. Each `Expr` remembers the node that it was made from, and so an argument keeps
// its spans on the way through.
#pragma once

#include "core/object/module.h"
#include "core/syntax/forms/form.h"

// expression.c. Positions count from 0. `origin` may be NULL.
Value *expression_new(Name head, ValueList arguments, const Ast *origin);
bool is_expression(const Value *value);
// Whether the value is an `Expr` with this head.
bool has_head(const Value *value, const char *head);
Name expression_head(const Value *expression);
ValueList expression_arguments(const Value *expression);
const Ast *expression_origin(const Value *expression);

Value *quote_node_new(Value *quoted);
// NULL unless the value is a `QuoteNode`.
Value *quote_node_value(const Value *value);
Value *global_reference_new(Module *module, Name name);
// NULL unless the value is a `GlobalRef`.
Binding *global_reference_binding(const Value *value);
// `file` may be NULL.
Value *line_node_at(int64_t line, Name file);
// The `LineNumberNode` of the span's first line.
Value *line_node_new(Span span);
bool is_line_node(const Value *value);
// Whether a value would be run, were it not quoted.
bool is_code(const Value *value);

// to_expression.c. What Julia's parser gives for the same text.
Value *ast_to_expression(const Ast *node);
Type *literal_type(LiteralKind literal);

// from_expression.c. It takes any value: what has no node of its own becomes a FORM or a VALUE. A
// node has the span of its expression's origin, and none if there is no origin.
Ast *ast_from_expression(Value *expression);
Form *expression_form(Value *value);
