// What outline.c and variables.c share.
#pragma once

#include "core/lower/define/outline.h"

// A definition as it was written.
typedef struct {
    Outline whole;         // with every parameter and every variable
    AstList defaults;      // of the last positional parameters
    bool rest_has_default; // so the last of those is a tuple, for the variadic parameter
    AstList keywords;
    AstList declarations; // of the variables
    AstList prologue;     // destructures parameters
    AstList guards;       // conditions on the arguments that the signature cannot hold
} DefinitionParts;

static inline bool has_default(const Ast *node) {
    return node->kind == AST_KEYWORD || node->kind == AST_ASSIGN;
}

// variables.c
void drop_unused_variables(Outline *outline);
void dispatch_on_keywords(DefinitionParts *parts);
void guard_local_types(DefinitionParts *parts, NameList locals);
