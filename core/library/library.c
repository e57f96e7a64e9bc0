// Defines the library's builtins, and holds what several of them need.
#include "core/library/library.h"

#include "core/object/builtin.h"
#include "core/object/error.h"

#include <errno.h>

void library_initialize(void) {
    bit_copy_define_builtins();
    bit_count_define_builtins();
    blas_define_builtins();
    sort_numbers_define_builtins();
    files_define_builtins();
    folders_define_builtins();
    io_define_builtins();
    lapack_define_builtins();
    numerals_define_builtins();
    process_define_builtins();
    projects_define_builtins();
    regex_define_builtins();
    strings_define_builtins();
}

const char *expect_c_string(Value *argument) {
    const String *text = expect_string(argument);
    if (strlen(text->bytes) != (size_t)text->length)
        raise_message("ArgumentError", "a path or a setting cannot hold a zero byte");
    return text->bytes;
}

void raise_system_error(const char *pattern, ...) {
    int code = errno;
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    Value *fields[] = {string_from(text_string(&text)), box_bits(types.int32, (uint64_t)code)};
    raise_new("SystemError", fields, COUNT(fields));
}
