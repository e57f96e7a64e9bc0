// Code in the shape of Julia's `Expr`: a head and its arguments.
//
//     Ast  ⇄  Form  ⇄  Expr (core/expand)
//               ↓
//              text
//
// An `Ast` has the shape that suits the compiler, and a `Form` the one that macros and readers
// expect. All that differs between the two is in to_form.c, and behind reader.h.
#pragma once

#include "core/syntax/ast.h"

typedef enum {
    FORM_COMPOUND, // name: the head. arguments
    FORM_SYMBOL,   // name
    FORM_QUOTED,   // a `QuoteNode`. One argument. value: what it holds, or NULL
    FORM_GLOBAL,   // a `GlobalRef`. name. value: the module, or NULL for one that text implies
    FORM_LINE,     // a `LineNumberNode`. line. name: the file, or NULL. value, or NULL
    FORM_NOTHING,  // value, or NULL
    FORM_CONSTANT, // constant: a LITERAL, STRING or VALUE
} FormKind;

typedef struct Form Form;
typedef LIST(Form *) FormList;

struct Form {
    FormKind kind;
    Name name;
    FormList arguments;
    const Ast *constant;
    int64_t line;
    void *value;       // a run-time Value
    const Ast *origin; // the node that it was made from, or NULL
};

Form *ast_to_form(const Ast *node);
// Takes any form: one that has no node of its own, or is malformed, becomes a FORM. Lines are
// dropped from blocks. An `escape` around a part that has no node, such as the `i = a` of a `for`,
// moves to the arguments of that part.
Ast *ast_from_form(const Form *form);

typedef enum {
    CODE_SHOWN,   // as `show` writes it: `:(a + b)`
    CODE_PRINTED, // as `print` does: `a + b`
    CODE_PLAIN,   // the same without line numbers, and so with `x->y` on one line
    CODE_LISTED,  // the same, with names as they were before hygiene
} CodeStyle;

// printer.c
const char *form_text(const Form *form, CodeStyle style);
// How a VALUE and the module of a global are written. The runtime sets it.
extern const char *(*embedded_value_text)(void *value);

// origins.c. The node with its origin's span, and with the origin's own nodes wherever they are
// alike. It is the origin itself if nothing has changed.
Ast *ast_with_origin(const Ast *node, const Ast *origin);

// A node whose children are just the arguments of its form.
typedef struct {
    const char *head;
    AstKind kind;
    size_t fewest, most; // arguments
} PlainNode;

// form.c. NULL if the head is not that of a plain node.
const PlainNode *plain_node(Name head);
const char *plain_head(AstKind kind);
// Whether a call of the operator has it as its head, like `a <: b`.
bool is_head_operator(Name name);

Form *form_of(const char *head, Form *const *arguments, size_t count);
#define FORM(head, ...)                                                                            \
    form_of(head, (Form *[]){__VA_ARGS__}, sizeof((Form *[]){__VA_ARGS__}) / sizeof(Form *))
Form *form_symbol(const char *name);
void form_insert(Form *form, size_t position, Form *argument);

static inline size_t form_count(const Form *form) { return form->arguments.count; }

static inline Form *form_argument(const Form *form, size_t index) {
    return form->arguments.items[index];
}

// Whether the form is a compound with this head, and with `count` arguments.
bool form_is(const Form *form, const char *head);
bool form_is_of(const Form *form, const char *head, size_t count);
bool form_is_symbol(const Form *form, const char *name);
bool form_is_literal(const Form *form, LiteralKind literal);
bool form_is_string(const Form *form);
FormList form_without_lines(const Form *form);
