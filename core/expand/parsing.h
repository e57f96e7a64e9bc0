// The builtins that turn text into code and back, for meta.jl and show_code.jl in the prelude.
#pragma once

#include "core/object/module.h"
#include "core/syntax/ast.h"

void define_parsing_builtins(void);
// The statements of a file, with each line as `eval(module, mapexpr(line))`.
Ast *with_lines_mapped(const Ast *statements, Value *mapexpr, Module *module);
