// Builtins on strings, symbols and names.
#include "core/interpret/builtins.h"
#include "core/object/error.h"
#include "core/object/module.h"

// Bytes `first` to `last`, from 1, of the `length` that `owner` has.
static Value *slice(Value *owner, const char *bytes, int64_t length, Value *first, Value *last) {
    int64_t from = expect_int(first), to = expect_int(last);
    if (to < from) return string_new("", 0);
    if (from < 1 || to > length)
        raise_new("BoundsError", (Value *[]){owner, from < 1 ? first : last}, 2);
    return string_new(bytes + from - 1, (size_t)(to - from + 1));
}

BUILTIN(builtin_string_length) { return box_int(expect_string(arguments[0])->length); }

BUILTIN(builtin_string_byte) {
    const String *string = expect_string(arguments[0]);
    int64_t index = expect_int(arguments[1]);
    if (index < 1 || index > string->length) raise_new("BoundsError", arguments, 2);
    return box_bits(types.uint8, (uint8_t)string->bytes[index - 1]);
}

BUILTIN(builtin_string_slice) {
    const String *string = expect_string(arguments[0]);
    return slice(arguments[0], string->bytes, string->length, arguments[1], arguments[2]);
}

BUILTIN(builtin_string_from_bytes) {
    const Array *bytes = (Array *)expect_type_of(arguments[0], type_array(types.uint8, 1));
    return slice(arguments[0], bytes->data, bytes->length, arguments[1], arguments[2]);
}

BUILTIN(builtin_string_concat) {
    size_t length = 0;
    for (size_t i = 0; i < count; i++) length += (size_t)expect_string(arguments[i])->length;
    String *whole = string_allocate(length);
    for (size_t i = 0, filled = 0; i < count; i++) {
        const String *part = (String *)arguments[i];
        move_elements(whole->bytes + filled, part->bytes, (size_t)part->length, 1);
        filled += (size_t)part->length;
        if (length > BYTES_BETWEEN_POLLS) check_stack();
    }
    return &whole->header;
}

BUILTIN(builtin_symbol_from) {
    const String *string = expect_string(arguments[0]);
    if (strlen(string->bytes) != (size_t)string->length)
        raise_message("ArgumentError", "a Symbol cannot hold a zero byte");
    return symbol_new(intern(string->bytes));
}

BUILTIN(builtin_symbol_text) { return string_from(expect_symbol(arguments[0])); }

BUILTIN(builtin_function_name) { return symbol_new(arguments[0]->type->family->name); }

BUILTIN(builtin_module_name) {
    return symbol_new(((Module *)expect_type_of(arguments[0], types.module))->name);
}

BUILTIN(builtin_module_parent) {
    return &((Module *)expect_type_of(arguments[0], types.module))->parent->header;
}

enum { LONGEST_COMPARED_NAME = 40 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Insertions, deletions, changes and swaps of neighbouring bytes.
static size_t edit_distance(const char *a, const char *b) {
    size_t rows = strlen(a), columns = strlen(b);
    if (rows > LONGEST_COMPARED_NAME || columns > LONGEST_COMPARED_NAME) return SIZE_MAX;
    size_t cost[LONGEST_COMPARED_NAME + 1][LONGEST_COMPARED_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (!i || !j) continue;
            cost[i][j] = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[rows][columns];
}

typedef struct {
    Name wanted, nearest;
    size_t distance;
} Search;

static void search_module(Search *search, const Module *module, bool exports_only) {
    EACH (binding, module->bindings) {
        if (exports_only ? !binding->is_exported : !binding->value && !binding->load) continue;
        size_t distance = edit_distance(search->wanted, binding->name);
        if (distance && distance < search->distance)
            *search = (Search){search->wanted, binding->name, distance};
    }
}

BUILTIN(builtin_nearest_name) {
    Name wanted = expect_symbol(arguments[0]);
    const Module *module = (Module *)expect_type_of(arguments[1], types.module);
    Search search = {wanted, NULL, least(strlen(wanted) / 3, 2) + 1};
    search_module(&search, module, false);
    EACH (used, module->usings) search_module(&search, used, !module->is_part_of_base);
    return search.nearest ? symbol_new(search.nearest) : nothing_value;
}

void define_string_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"string_length", builtin_string_length, 1, 1, BUILTIN_PURE},
        {"string_byte", builtin_string_byte, 2, 2, BUILTIN_PURE},
        {"string_slice", builtin_string_slice, 3, 3, BUILTIN_PURE},
        {"string_from_bytes", builtin_string_from_bytes, 3, 3, BUILTIN_EFFECTFUL},
        {"string_concat", builtin_string_concat, 0, ANY_COUNT, BUILTIN_PURE},
        {"symbol_from", builtin_symbol_from, 1, 1, BUILTIN_PURE},
        {"symbol_text", builtin_symbol_text, 1, 1, BUILTIN_PURE},
        {"function_name", builtin_function_name, 1, 1, BUILTIN_PURE},
        {"module_parent", builtin_module_parent, 1, 1, BUILTIN_PURE},
        {"module_name", builtin_module_name, 1, 1, BUILTIN_PURE},
        {"nearest_name", builtin_nearest_name, 2, 2, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
