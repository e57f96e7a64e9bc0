// Macros, and their expansion from the outside in.
//
// A macro is a constant of a module, named `@name`. One that a program defines is a function from
// expressions to an expression, and is hygienic. One that is written in C works on the `Ast`, and
// its result means what it would if the caller had written it.
#pragma once

#include "core/object/module.h"
#include "core/syntax/ast.h"

// Takes a MACRO node, whose arguments are not expanded yet, and leaves it unchanged. What it
// returns is expanded in turn. core/expand/nodes.h builds nodes.
typedef Ast *Expander(Ast *call, Module *module);

// These define and export a macro of Base. `name` has no `@`. A late one takes its arguments as
// they stand in the end, after any macro around it has renamed them, so it may expand them itself.
void macro_define(const char *name, Expander *expander);
void macro_define_late(const char *name, Expander *expander);
// Raises a ParseError unless the call has between `minimum` and `maximum` arguments.
void expect_macro_arguments(const Ast *call, size_t minimum, size_t maximum);

// The tree with no macro call or quote left in it, but for those in a module or a TOPLEVEL, whose
// statements are expanded as each is reached.
Ast *expand_macros(Ast *node, Module *module);
// For code that is only inferred: a loop under a macro that has no value stays, before the error.
extern bool keeps_loops_of_unknown_macros;
// The tree of an expression that a program has made. What has no place of its own lies at `place`.
Ast *syntax_of_value(Value *expression, Span place);

// `abspath(folder, name)`, which follows no link.
const char *absolute_path(const char *folder, const char *name);

void expand_initialize(void);
