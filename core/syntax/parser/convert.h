// From the concrete tree to the Ast: what the files that convert each kind of node share. An error
// leaves by `longjmp` to parse.c.
#pragma once

#include "core/syntax/build.h"
#include "core/syntax/parse.h"
#include "core/syntax/parser/concrete_tree.h"

#include <setjmp.h>
#include <string.h>

typedef struct {
    Source *source;
    SyntaxError *error;
    int depth;
    jmp_buf failure;
} Converter;

_Noreturn void convert_fail(Converter *converter, Span span, const char *message);

static inline Span node_span(const Converter *converter, const Node *node) {
    return (Span){converter->source, node->start, node->end};
}

// Whether the node's first token has this name.
static inline bool node_is(const Node *node, const char *name) {
    return node->token->name && strcmp(node->token->name, name) == 0;
}

// expressions.c. Any node that stands for a value.
Ast *convert(Converter *converter, const Node *node);
// `$operand` or `:operand`, which ends at `end`.
Ast *make_prefixed(Converter *converter, const Node *sign, Ast *operand, uint32_t end);
// Appends the comma-separated parts of an EXPRESSION, in which `=` binds tighter than a comma.
void convert_bindings(Converter *converter, const Node *expression, AstList *out);
void convert_iterations(Converter *converter, const Node *expression, AstList *out);

// brackets.c
Ast *convert_brackets(Converter *converter, const Node *brackets);
// A call, an index or type parameters. `span` takes in `value` and the brackets.
Ast *convert_suffix(Converter *converter, Ast *value, const Node *brackets, Span span);
Ast *convert_generator(Converter *converter, const Node *generator);
// Whether round brackets hold arguments, rather than one value or a block.
bool holds_arguments(const Node *brackets);
// Appends the items of a list with commas.
Ast *append_items(Converter *converter, Ast *list, const Node *brackets);
// Moves what follows a `;` to the front, where an `Expr` has it.
void lead_with_parameters(AstList *items);
// `k = v` as a KEYWORD; anything else unchanged.
Ast *as_argument(Ast *item);

// statements.c
Ast *convert_compound(Converter *converter, const Node *compound);
Ast *convert_do_block(Converter *converter, const Node *block);
// `return`, `const`, `global` or `local`, applied to a value.
Ast *make_keyword_statement(const Node *keyword, Ast *value, Span span);
// An ASSIGN, or a FUNCTION if the target is a signature.
Ast *make_assignment(Ast *target, const Token *sign, Ast *value, Span span);
Ast *make_lambda(Ast *parameters, Ast *body, Span span);
// Whether the statement is a string or an `@doc text`, which the next line may complete.
bool awaits_subject(Ast *statement);
// Appends a statement that follows a line break. It joins an `@doc` on the line above, or, where
// `documents` is set, a docstring.
void append_statement(AstList *statements, Ast *statement, bool documents);

// imports.c
Ast *convert_imports(Converter *converter, const Node *imports);

// macro_calls.c
Ast *convert_macro_call(Converter *converter, const Node *call);
// `Base.@time x`, from `Base` and `@time x`.
Ast *qualify_macro_call(Ast *module, Ast *call, Span span);
// A call of one of Base's macros that the text implies, such as `@cmd`.
Ast *implied_macro_call(const char *name, Ast *argument);

// literals.c. The span of a number may start with a sign.
Ast *convert_number(Converter *converter, Span span);
Ast *convert_character(Converter *converter, Span span);
Ast *convert_string(Converter *converter, const Node *string);
