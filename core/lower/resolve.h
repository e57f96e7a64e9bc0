// Decides what each name means, what each closure captures, and which variables need a box.
//
// A closure copies a variable that surely has its last value when the closure is made. Any other
// captured variable lives in a Box, which all its users share.
#pragma once

#include "core/lower/construct.h"
#include "core/lower/define/outline.h"

// A method, or a top-level statement.
struct Function {
    const Outline *outline; // NULL in a statement
    Span span;
    Function *parent;
    Closure *closure; // of which this is a method
    VariableList parameters;
    Construct *body;
};

struct Closure {
    Name name; // NULL if it is anonymous
    Module *module;
    LIST(Function *) methods;
    VariableList captures;
    size_t created_at;
    World world;    // of its methods
    Family *family; // made when the first instance is emitted
};

// `environment` holds the fixed variables that are in scope.
Function *resolve_statement(Ast *statement, Module *module, ScopeRule rule,
                            VariableList environment);
Function *resolve_method(const Outline *outline, const Context *context, VariableList environment);

// These hold once the outermost function is resolved.
bool variable_is_boxed(const Variable *variable);
// The captures that have a field: a local function finds itself as the callee.
VariableList closure_fields(const Closure *closure);

// emit.c
IrFunction *emit_function(const Function *function, Name name);
