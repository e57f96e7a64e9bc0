// Loops over the bytes of a string, and Unicode's tables. Characters come and go as code points.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"
#include "core/syntax/spelling.h"

#include <ctype.h>
#include <utf8proc.h>

static int32_t expect_code_point(Value *argument) {
    int64_t code = expect_int(argument);
    return code >= 0 && code <= INT32_MAX ? (int32_t)code : -1;
}

BUILTIN(unicode_category) {
    return string_from(utf8proc_category_string(expect_code_point(arguments[0])));
}

BUILTIN(unicode_upper) { return box_int(utf8proc_toupper(expect_code_point(arguments[0]))); }

BUILTIN(unicode_lower) { return box_int(utf8proc_tolower(expect_code_point(arguments[0]))); }

BUILTIN(unicode_title) { return box_int(utf8proc_totitle(expect_code_point(arguments[0]))); }

BUILTIN(is_operator_name) {
    const String *text = expect_string(arguments[0]);
    return box_bool(text->length && read_operator(text->bytes).length == (size_t)text->length);
}

BUILTIN(is_plain_name) {
    const String *text = expect_string(arguments[0]);
    return box_bool(text->length && measure_name(text->bytes) == (size_t)text->length);
}

// The columns that a string takes on a terminal. A byte that is not UTF-8 takes one.
BUILTIN(string_width) {
    const String *text = expect_string(arguments[0]);
    int64_t width = 0;
    for (int64_t at = 0; at < text->length;) {
        int32_t code;
        int64_t size =
            utf8proc_iterate((const uint8_t *)text->bytes + at, text->length - at, &code);
        width += size > 0 ? utf8proc_charwidth(code) : 1;
        at += size > 0 ? size : 1;
    }
    return box_int(width);
}

BUILTIN(is_ascii_text) {
    const String *text = expect_string(arguments[0]);
    for (int64_t at = 0; at < text->length; at++)
        if (!isascii((unsigned char)text->bytes[at])) return box_bool(false);
    return box_bool(true);
}

// string_find(text, pattern, from): the first byte of the next match, or 0.
BUILTIN(string_find) {
    const String *text = expect_string(arguments[0]), *pattern = expect_string(arguments[1]);
    int64_t from = expect_int(arguments[2]);
    if (from < 1 || from > text->length + 1) return box_int(0);
    const char *found = memmem(text->bytes + from - 1, (size_t)(text->length - from + 1),
                               pattern->bytes, (size_t)pattern->length);
    return box_int(found ? found - text->bytes + 1 : 0);
}

// -1, 0 or 1. UTF-8 sorts by bytes as it does by code points.
BUILTIN(string_compare) {
    const String *left = expect_string(arguments[0]), *right = expect_string(arguments[1]);
    int64_t shared = left->length < right->length ? left->length : right->length;
    int64_t order = memcmp(left->bytes, right->bytes, (size_t)shared);
    if (order == 0) order = left->length - right->length;
    return box_int((order > 0) - (order < 0));
}

// The whole length is asked for first, so that one that cannot be had fails at once.
BUILTIN(string_repeat) {
    const String *part = expect_string(arguments[0]);
    int64_t length = 0;
    if (__builtin_mul_overflow(part->length, expect_int(arguments[1]), &length) || length < 0)
        raise_new("OutOfMemoryError", NULL, 0);
    Array *bytes = array_new(type_array(types.uint8, 1), &length);
    for (int64_t at = 0; at < length; at += part->length) {
        check_stack();
        memcpy(bytes->data + at, part->bytes, (size_t)part->length);
    }
    return string_new(bytes->data, (size_t)length);
}

// bytes_append!(bytes::Vector{UInt8}, text)
BUILTIN(bytes_append) {
    Array *bytes = expect_array(expect_type_of(arguments[0], type_array(types.uint8, 1)));
    const String *text = expect_string(arguments[1]);
    if (text->length == 0) return nothing_value;
    int64_t used = bytes->length;
    array_resize(bytes, used + text->length);
    // The new bytes count only once they are all there.
    bytes->length = bytes->size[0] = used;
    move_elements(bytes->data + used, text->bytes, (size_t)text->length, 1);
    array_resize(bytes, used + text->length);
    return nothing_value;
}

// The `length` bytes that follow the first `skipped` in an array of plain bits.
static char *expect_byte_range(Value *argument, int64_t skipped, int64_t length) {
    const Array *array = expect_array(argument);
    const Layout *element = layout_of(array_element_type(array));
    if (!element->is_bits) raise_message("ArgumentError", "the elements are not plain bits");
    if (skipped < 0 || length < 0 || length > array->length * (int64_t)element->size - skipped)
        raise_new("BoundsError", &argument, 1);
    return array->data + skipped;
}

// array_bytes(array, skipped, length) gives them as a string.
BUILTIN(array_bytes) {
    int64_t length = expect_int(arguments[2]);
    return string_new(expect_byte_range(arguments[0], expect_int(arguments[1]), length), length);
}

// array_set_bytes!(array, skipped, text)
BUILTIN(array_set_bytes) {
    const String *text = expect_string(arguments[2]);
    move_elements(expect_byte_range(arguments[0], expect_int(arguments[1]), text->length),
                  text->bytes, (size_t)text->length, 1);
    return nothing_value;
}

void strings_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"unicode_category", unicode_category, 1, 1, BUILTIN_PURE},
        {"unicode_upper", unicode_upper, 1, 1, BUILTIN_PURE},
        {"unicode_lower", unicode_lower, 1, 1, BUILTIN_PURE},
        {"unicode_title", unicode_title, 1, 1, BUILTIN_PURE},
        {"is_operator_name", is_operator_name, 1, 1, BUILTIN_PURE},
        {"is_plain_name", is_plain_name, 1, 1, BUILTIN_PURE},
        {"string_width", string_width, 1, 1, BUILTIN_PURE},
        {"is_ascii_text", is_ascii_text, 1, 1, BUILTIN_PURE},
        {"string_find", string_find, 3, 3, BUILTIN_PURE},
        {"string_compare", string_compare, 2, 2, BUILTIN_PURE},
        {"string_repeat", string_repeat, 2, 2, BUILTIN_EFFECTFUL},
        {"bytes_append!", bytes_append, 2, 2, BUILTIN_EFFECTFUL},
        {"array_bytes", array_bytes, 3, 3, BUILTIN_EFFECTFUL},
        {"array_set_bytes!", array_set_bytes, 3, 3, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
