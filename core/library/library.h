// The builtins that only the prelude calls: what the language cannot say, and what must be fast
// before anything is compiled. docs/library.md lists them.
#pragma once

void library_initialize(void);

// The parts that `library_initialize` defines, one for each file.
void blas_define_builtins(void);
void copy_define_builtins(void);
void io_define_builtins(void);
void numerals_define_builtins(void);
void strings_define_builtins(void);
