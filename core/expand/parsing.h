// The builtins that turn text into code and back, for meta.jl and show_code.jl in the prelude.
#pragma once

void define_parsing_builtins(void);
