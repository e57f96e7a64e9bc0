// The builtins behind `Meta.parse` and the other functions of core/prelude/meta.jl.
#pragma once

void define_parsing_builtins(void);
