// From text to a syntax tree.
#pragma once

#include "core/syntax/ast.h"

typedef struct {
    const char *message; // NULL when there is no error
    Span span;
} SyntaxError;

// Returns a TOPLEVEL node. After an error, it holds the whole lines of statements before it.
Ast *parse(Source *source, SyntaxError *error);
