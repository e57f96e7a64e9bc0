// From a syntax tree to lowered IR, and from there to a value.
//
//     Ast ─ expand ─► Ast ─ desugar ─► Construct ─ resolve ─► Construct ─ emit ─► IR
//            macros        all syntax as calls      scopes and closures
//
// A global definition stays an Ast until it is reached. Then a builtin performs it (define.h).
// Invalid syntax raises a ParseError. Syntax outside the subset raises only when it is reached.
#pragma once

#include "core/expand/expand.h"
#include "core/ir/ir.h"

// What an assignment in a top-level loop or `try` does when a global of that name exists.
typedef enum {
    SCOPE_PROMPT, // assigns to the global
    SCOPE_FILE,   // makes a local, with a warning
} ScopeRule;

void lower_initialize(void);

// Code with no parameters, for `run_statement`. The macros must have been expanded.
IrFunction *lower_statement(Ast *statement, Module *module, ScopeRule rule);
Value *evaluate(Ast *statement, Module *module, ScopeRule rule);
// These two run statements one by one, and return the value of the last. The first leaves the
// caller in the latest world.
Value *evaluate_each(AstList statements, Module *module, ScopeRule rule);
Value *evaluate_source(Source *source, Module *module);
// One statement of a file, as when the file runs.
Value *evaluate_part(Ast *statement, Module *module);
// While this is set, it takes each statement of a file or a module in place of `evaluate`.
extern Value *(*statement_handler)(Ast *statement, Module *module, ScopeRule rule);

// While this is set, it may give the text of a file, or NULL to read it.
extern const Text *(*unsaved_text)(const char *path);
// Reads a file, or raises an error that says why it cannot.
Source *read_source(const char *path);
