// Defines the library's builtins.
#include "core/library/library.h"

void library_initialize(void) {
    blas_define_builtins();
    copy_define_builtins();
    io_define_builtins();
    numerals_define_builtins();
    strings_define_builtins();
}
