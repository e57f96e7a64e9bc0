// What the commands' macros share: their options, their expression as a closure, and their help.
#pragma once

#include "core/lower/lower.h"

// The options of a macro's call, which stand before its last argument, as a named tuple.
Ast *options_of(const Ast *call);
// `() -> body`.
Ast *thunk_of(Ast *body);
// `y += ex` as the call `y + ex`.
Ast *update_as_call(const Ast *update);
// The expression as `inspect_thunk` takes it.
Ast *inspected_thunk(Ast *expression, Module *module);
// The expression with each `::T` rewritten, but for those in signatures.
Ast *replace_type_operands(Ast *node, Ast *(*replace)(Ast *declaration));

// `?` lists the summary and the example, which follows the name. `?@name` adds the details.
void define_command_macro(const char *name, Expander *expand, const char *summary,
                          const char *example, const char *details);
