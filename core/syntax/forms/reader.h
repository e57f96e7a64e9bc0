// From a form to a tree: what from_form.c, read_operations.c, read_collections.c and
// read_statements.c share. The nodes that they make have no span until they meet their origin.
#pragma once

#include "core/syntax/build.h"
#include "core/syntax/forms/form.h"
#include "core/syntax/spelling.h"

// Gives NULL for a form that it finds malformed. That stays a FORM, so every other node has the
// children that ast.h promises.
typedef Ast *Reader(const Form *form);

#define NOWHERE ((Span){0})
#define MADE(kind, ...) AST(kind, NOWHERE, __VA_ARGS__)

// from_form.c
// The node, which may be NULL, with what the form's origin has to give it.
Ast *made_from(const Form *form, Ast *node);
const Form *form_unescaped(const Form *form);
// esc(f(a, b)) => f(esc(a), esc(b)), for a form whose parts are read one by one.
const Form *form_opened(const Form *form);
// A name, or what may yet become one.
bool may_be_name(const Form *form);
// Appends the arguments from `first` on.
Ast *with_read_arguments(Ast *node, const Form *form, size_t first);
// The same, where what follows a `;` goes after the others.
Ast *with_read_items(Ast *node, const Form *form, size_t first);
Ast *copy_with_flags(const Ast *node, unsigned set, unsigned cleared);

static inline Ast *absent(void) { return ast_new(AST_EMPTY, NOWHERE); }

static inline Ast *part(const Form *form, size_t index) {
    return ast_from_form(form_argument(form, index));
}

static inline const Form *opened_argument(const Form *form, size_t index) {
    return form_opened(form_argument(form, index));
}

// read_operations.c
Reader read_call, read_dot, read_macro_call, read_do, read_head_operator, read_comparison,
    read_short_circuit, read_declaration;

// read_collections.c
Reader read_tuple, read_concatenation, read_generator, read_comprehension;
// `k = v` as a KEYWORD.
Ast *read_tuple_item(const Form *form);
// Whether the forms from `first` on are one or more `i = a`.
bool are_iterations(FormList forms, size_t first);
Ast *with_iterations(Ast *node, FormList forms, size_t first);

// read_statements.c
Reader read_block, read_if, read_for, read_let, read_try, read_lambda, read_definition,
    read_container, read_imports;
Ast *read_assignment(const Form *form, Operator sign);
