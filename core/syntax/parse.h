// From text to a syntax tree.
#pragma once

#include "core/syntax/ast.h"

typedef struct {
    const char *message; // NULL when there is no error
    Span span;
} SyntaxError;

// Returns a TOPLEVEL node. After an error, it holds the whole lines of statements before it.
Ast *parse(Source *source, SyntaxError *error);
// Runs between the lines that `parse` takes, unless it is NULL. It may raise.
extern void (*on_parsed_line)(void);

// Tells when input that arrives line by line holds whole statements, right or wrong.
typedef struct Lexer Lexer;

Lexer *lexer_new(void);
// `input` is what the last call with this lexer was given, plus whole lines. Only those are read.
bool input_is_complete(Lexer *lexer, const Text *input);
