// From a syntax tree to lowered IR, and from there to a value.
//
//     Ast ─ expand ─► Ast ─ desugar ─► Term ─ resolve ─► Term ─ emit ─► IR
//            macros        all syntax as calls      scopes and closures
//
// A global definition stays an Ast until it is reached. Then a builtin performs it (define.h).
// Invalid syntax raises a ParseError. Syntax outside the subset raises only when it is reached.
#pragma once

#include "core/ir/ir.h"
#include "core/syntax/ast.h"

// What an assignment in a top-level loop or `try` does when a global of that name exists.
typedef enum {
    SCOPE_PROMPT, // assigns to the global
    SCOPE_FILE,   // makes a local, with a warning
} ScopeRule;

void lower_initialize(void);

// Code with no parameters, for `run_statement`.
IrFunction *lower_statement(Ast *statement, Module *module, ScopeRule rule);
Value *evaluate(Ast *statement, Module *module, ScopeRule rule);
// Runs a file's statements, and returns the value of the last.
Value *evaluate_source(Source *source, Module *module);
// Reads a file, or raises an error that says why it cannot.
Source *read_source(const char *path);

// Takes a MACRO node, whose arguments are not expanded yet, and leaves it unchanged. What it
// returns is expanded in turn. tree.h builds nodes.
typedef Ast *Expander(Ast *call, Module *module);
// `name` has no `@`. It replaces any earlier macro of that name.
void macro_define(const char *name, Expander *expander);
NameList macro_names(void);
Ast *expand_macros(Ast *node, Module *module);
