// The builtins that only the prelude calls: what the language cannot say, and what must be fast
// before anything is compiled. docs/library.md lists them.
#pragma once

#include "core/object/value.h"

void library_initialize(void);

// The parts that `library_initialize` defines, one for each file.
void bit_copy_define_builtins(void);
void bit_count_define_builtins(void);
void blas_define_builtins(void);
void sort_numbers_define_builtins(void);
void files_define_builtins(void);
void folders_define_builtins(void);
void io_define_builtins(void);
void lapack_define_builtins(void);
void numerals_define_builtins(void);
void process_define_builtins(void);
void projects_define_builtins(void);
void regex_define_builtins(void);
void strings_define_builtins(void);

// A routine of OpenBLAS's, which is loaded if need be, for one thread to call.
void *blas_routine(const char *name);

// A string for the operating system, which would end it at a zero byte. Raises if it has one.
const char *expect_c_string(Value *argument);
// Raises the SystemError for `errno`.
_Noreturn void raise_system_error(const char *pattern, ...) PRINTF_LIKE(1);
// Writes out the files that the program has left open, and raises if that fails.
void close_open_files(void);

// Ctrl-C may reach another thread, so whatever waits looks for it this often.
enum { MILLISECONDS_BETWEEN_POLLS = 50 };
