// The built-in macros. core/prelude/macros.jl holds what their expansions call.
#pragma once

#include "core/lower/lower.h"
#include "core/lower/tree.h"

// `@.`, `@view`, `@kwdef`, hints and the like.
void define_syntax_macros(void);
// `@show`, `@time`, `@test`, `@info` and the like.
void define_reporting_macros(void);
