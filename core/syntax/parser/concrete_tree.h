// The concrete tree of one line of statements, as tree-sitter groups its tokens.
#pragma once

#include "core/syntax/token.h"

typedef struct Node Node;
struct Node {
    Syntax kind;
    uint32_t start, end;
    const Token *token; // the first
    LIST(Node *) children;
};

// Returns a LINE, or NULL after setting `*unexpected` to the first token that the grammar refuses.
// The tokens end with FINISH.
Node *tree_parse(const TokenList *tokens, const Token **unexpected);
