// The one printer of code, which lays a form out as Julia does: what operators.c,
// brackets.c, statements.c and leaves.c share.
#pragma once

#include "core/support/table.h"
#include "core/syntax/forms/form.h"
#include "core/syntax/token.h"

typedef struct {
    Text text;
    Map *extents; // from the origin of each form to the Span of its text, or NULL
} Page;

// Where a form stands. It is passed by value.
typedef struct {
    Page *page;
    CodeStyle style;
    size_t indent;
    Precedence context; // an operator this loose or looser gets parentheses
    bool is_statement;  // so nothing needs them
    bool in_index;      // so `begin` cannot open a block
} Printer;

// Says whether it knew the form's shape. If not, it has printed nothing.
typedef bool Layout(Printer out, const Form *form);

static inline void put(Printer out, const char *text) { text_append(&out.page->text, text); }

static inline Printer within(Printer out, Precedence context) {
    out.context = context;
    out.is_statement = false;
    return out;
}

static inline Printer freely(Printer out) { return within(out, PRECEDENCE_NONE); }

static inline Printer indented(Printer out) {
    out.indent += 4;
    return out;
}

static inline FormList arguments_from(const Form *form, size_t first) {
    return (FormList){form->arguments.items + first, form->arguments.count - first, 0};
}

// Whether lines, and the brackets that only they call for, are left out.
static inline bool is_plain(Printer out) { return out.style >= CODE_PLAIN; }

// printer.c
void print_form(Printer out, const Form *form);
void print_enclosed(Printer out, const Form *form, bool encloses);
void print_list(Printer out, FormList items, const char *separator);
// `$(Expr(:head, …))` or `$(QuoteNode(…))`
void print_constructor(Printer out, const Form *form);
// Notes that the text from `start` on stands for the form.
void note_extent(Printer out, const Form *form, size_t start);

// leaves.c
void print_leaf(Printer out, const Form *form);
void print_name(Printer out, Name name);
// The same, where `@m` needs no `var"…"`.
void print_macro_name(Printer out, const Form *form);
// `:a`, `:(==)` or `Symbol("a b")`
void print_quoted_symbol(Printer out, Name name);
// With the escapes of a string, and without its quotes.
void print_escaped(Printer out, const char *bytes, size_t length);
bool is_identifier(Name name);
bool is_operator(Name name);
// Whether the name may stand alone, without `var"…"`.
bool is_valid_name(Name name);
// Whether `:` alone does not quote the name.
bool needs_quoting_brackets(Name name);

// operators.c
// Whether the form is an operation that binds no tighter than its context.
bool needs_parentheses(Printer out, const Form *form);
Layout print_call, print_infix, print_comparison, print_adjoint, print_prefixed, print_splat,
    print_where, print_dot;

// brackets.c
// `f(a; k)`, where `brackets` is "()", "[]" or "{}".
void print_application(Printer out, const Form *callee, FormList arguments, const char *brackets);
void print_arguments(Printer out, FormList arguments, const char *brackets, bool has_keywords);
Layout print_suffixed, print_tuple, print_array, print_generator, print_comprehension, print_filter,
    print_string, print_macro_call;

// statements.c
// The keyword and the indented statements, up to where `end` goes.
void print_body(Printer out, const char *keyword, const Form *header, const Form *body);
Layout print_block, print_headed, print_if, print_try, print_do, print_container, print_type,
    print_keyword, print_quote, print_imports, print_renaming;
