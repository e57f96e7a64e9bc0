// Performs global definitions: methods, types, modules and imports.
#pragma once

#include "core/lower/resolve.h"

// What the builtin `perform_definition` takes, followed by a box for each of the locals.
typedef struct {
    Ast *node;
    Module *module;
    NameList locals;
} Definition;

// Where a definition is evaluated: the context, and the fixed variables in scope.
typedef struct {
    const Context *context;
    VariableList variables;
} Environment;

Environment module_environment(Module *module);

// signature.c
Value *evaluate_in(const Environment *environment, Ast *node);
// The result is a type or a type variable.
Type *evaluate_type(const Environment *environment, Ast *node);
// Makes a type variable, and brings it into scope.
Type *bind_type_variable(Environment *environment, Bounds bounds);
void bind_fixed(Environment *environment, Name name, Value *value, bool is_box);
// `callee` is the callee's type, or NULL to take it from the outline.
Type *evaluate_signature(Environment environment, const Outline *outline, Type *callee);

// methods.c
// Makes the world in which a new method of the module first exists.
World world_of_definition(const Module *module);
// Returns the function, if the definition names it plainly, and else `nothing`.
Value *define_function(const Environment *environment, Ast *definition);
Lambda *new_lambda(const Outline *outline, Name name, Module *module);

// generated.c
bool has_generator(const Ast *definition);
void add_generators(Lambda *lambda, const Outline *outline, const Environment *environment);

// closures.c
Family *closure_family(Closure *closure);
// The enclosing methods' static parameters that choose among the closure's methods. Their values
// follow the types of the fields as parameters of its type.
VariableList closure_parameters(const Closure *closure);

// structs.c
// A STRUCT or an ABSTRACT. Its constructors are a second step, which the prelude puts off.
Family *define_type(const Environment *environment, Ast *definition);
void define_constructors(const Environment *environment, Ast *definition, Family *family);

// modules.c
Value *define_module(Module *parent, Ast *definition);
// A USING, an IMPORT or an EXPORT.
void link_modules(Module *module, Ast *statement);
