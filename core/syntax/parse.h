// From text to a syntax tree.
#pragma once

#include "core/syntax/ast.h"

typedef struct {
    const char *message; // NULL when there is no error
    Span span;
    bool is_incomplete; // the text ends too soon
} SyntaxError;

// Returns a TOPLEVEL node. After an error, it holds the whole lines of statements before it.
Ast *parse(Source *source, SyntaxError *error);

typedef enum {
    EXTENT_ATOM, // a name, a literal or a bracket
    EXTENT_LINE, // a line of statements, with any docstring above it
    EXTENT_ALL,
} Extent;

// Parses the source from `*position` on, and moves that past what it has read.
Ast *parse_part(Source *source, Extent extent, uint32_t *position, SyntaxError *error);

// Runs between the lines that `parse` takes and at each level of a walk over forms, unless it is
// NULL. It may raise.
extern void (*on_syntax_progress)(void);
static inline void syntax_poll(void) {
    if (on_syntax_progress) on_syntax_progress();
}

// Tells when input that arrives line by line holds whole statements, right or wrong.
typedef struct Lexer Lexer;

Lexer *lexer_new(void);
// `input` is what the last call with this lexer was given, plus whole lines. Only those are read.
bool input_is_complete(Lexer *lexer, const Text *input);
