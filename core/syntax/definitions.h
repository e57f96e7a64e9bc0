// What a definition defines. The prelude's build tool shares this, so it needs only `syntax`.
#pragma once

#include "core/syntax/ast.h"

// The `A{T}` of a type's header `A{T} <: B`.
Ast *declared_type(const Ast *header);
// macro m(x) ... end => function var"@m"(__source__, __module__, x) ... end
Ast *macro_as_function(const Ast *definition);
// The callee of a function, the left side of an assignment, the declared type, and so on, under
// any macros and docstring. NULL if the node defines nothing.
Ast *definition_target(const Ast *node);
