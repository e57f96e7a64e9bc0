// The built-in macros. core/prelude/macros.jl holds what their expansions call.
#pragma once

#include "core/lower/lower.h"
#include "core/lower/tree.h"

// Raises a ParseError unless the call has between `minimum` and `maximum` arguments.
void expect_macro_arguments(const Ast *call, size_t minimum, size_t maximum);

// `@.`, `@view`, `@kwdef`, hints and the like.
void define_syntax_macros(void);
// `@show`, `@time`, `@test`, `@info` and the like.
void define_reporting_macros(void);
