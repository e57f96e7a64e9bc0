// Builtins on dense arrays.
#include "core/interpret/builtins.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

static const int64_t *expect_size(Value *tuple) {
    EACH (extent, expect_tuple(tuple)->type->parameters)
        if (extent != types.int64) expect_int(field_get(tuple, extent_index));
    return value_data(tuple);
}

// The index from 0 of the first of `length` elements.
static int64_t expect_run(Array *array, Value *first, int64_t length) {
    int64_t index = expect_int(first);
    if (length < 0 || index < 1 || index - 1 > array->length - length)
        raise_new("BoundsError", (Value *[]){&array->header, first}, 2);
    return index - 1;
}

static bool is_rank(const Type *parameter, size_t rank) {
    return parameter->kind == TYPE_VALUE && parameter->value->type == types.int64 &&
           unbox_int(parameter->value) == (int64_t)rank;
}

// array_new(type, size[, is_scratch]). The library's scratch is none of the program's objects.
BUILTIN(builtin_array_new) {
    Type *type = expect_type(arguments[0]);
    const int64_t *size = expect_size(arguments[1]);
    Type *element = type_is_array(type) ? type->parameters.items[0] : NULL;
    if (!element || !type->is_concrete || element->kind == TYPE_VALUE ||
        !is_rank(type->parameters.items[1], field_count(arguments[1])))
        raise_message("ArgumentError", "cannot make a %s with %zu dimensions", type_text(type),
                      field_count(arguments[1]));
    uint64_t counted = program_bytes;
    Array *array = array_new(type, size);
    if (count > 2 && expect_bool(arguments[2])) program_bytes = counted;
    return &array->header;
}

// array_reuse(type, size[, is_scratch], spare): the spare if it is such an array, and else a new
// one.
BUILTIN(builtin_array_reuse) {
    Value *spare = arguments[count - 1];
    const int64_t *size = expect_size(arguments[1]);
    size_t rank = field_count(arguments[1]);
    bool fits = spare->type == expect_type(arguments[0]) &&
                array_rank(expect_array(spare)) == rank &&
                memcmp(expect_array(spare)->size, size, rank * sizeof *size) == 0;
    return fits ? spare : builtin_array_new(arguments, count - 1);
}

BUILTIN(builtin_array_reshape) {
    const int64_t *size = expect_size(arguments[1]);
    return &array_reshape(expect_array(arguments[0]), size, field_count(arguments[1]))->header;
}

BUILTIN(builtin_array_length) { return box_int(expect_array(arguments[0])->length); }

BUILTIN(builtin_array_size) {
    const Array *array = expect_array(arguments[0]);
    return int_tuple_new(array->size, array_rank(array));
}

BUILTIN(builtin_array_load) {
    Array *array = expect_array(arguments[0]);
    return array_get(array, expect_run(array, arguments[1], 1));
}

BUILTIN(builtin_array_store) {
    Array *array = expect_array(arguments[0]);
    array_set(array, expect_run(array, arguments[2], 1),
              expect_type_of(arguments[1], array_element_type(array)));
    return arguments[0];
}

BUILTIN(builtin_array_isassigned) {
    Array *array = expect_array(arguments[0]);
    const char *address = array_address(array, expect_run(array, arguments[1], 1));
    return box_bool(layout_load(array_element_type(array), address));
}

BUILTIN(builtin_array_copy) {
    Array *to = expect_array(arguments[0]), *from = expect_array(arguments[2]);
    int64_t length = expect_int(arguments[4]);
    if (array_element_type(to) != array_element_type(from))
        raise_message("ArgumentError", "array_copy! needs equal element types");
    if (length)
        move_elements(array_address(to, expect_run(to, arguments[1], length)),
                      array_address(from, expect_run(from, arguments[3], length)), (size_t)length,
                      layout_of(array_element_type(to))->size);
    return arguments[0];
}

static Array *expect_vector(Value *argument) {
    Array *vector = expect_array(argument);
    if (array_rank(vector) != 1) raise_message("ArgumentError", "only a vector can be resized");
    return vector;
}

BUILTIN(builtin_array_resize) {
    array_resize(expect_vector(arguments[0]), expect_int(arguments[1]));
    return arguments[0];
}

BUILTIN(builtin_array_shift) {
    Array *vector = expect_vector(arguments[0]);
    int64_t dropped = expect_int(arguments[1]);
    if (dropped > vector->length || dropped < INT64_MIN / 1024 / 1024)
        raise_new("BoundsError", arguments, 2);
    array_shift(vector, dropped);
    return arguments[0];
}

BUILTIN(builtin_array_id) {
    return box_bits(types.uint64, (uintptr_t)expect_array(arguments[0])->storage);
}

BUILTIN(builtin_array_start) {
    return box_bits(types.uint64, (uintptr_t)expect_array(arguments[0])->data);
}

void define_array_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"array_new", builtin_array_new, 2, 3, BUILTIN_EFFECTFUL},
        {"array_reuse", builtin_array_reuse, 3, 4, BUILTIN_EFFECTFUL},
        {"array_reshape", builtin_array_reshape, 2, 2, BUILTIN_EFFECTFUL},
        {"array_length", builtin_array_length, 1, 1, BUILTIN_EFFECTFUL},
        {"array_size", builtin_array_size, 1, 1, BUILTIN_EFFECTFUL},
        {"array_load", builtin_array_load, 2, 2, BUILTIN_EFFECTFUL},
        {"array_store!", builtin_array_store, 3, 3, BUILTIN_EFFECTFUL},
        {"array_isassigned", builtin_array_isassigned, 2, 2, BUILTIN_EFFECTFUL},
        {"array_copy!", builtin_array_copy, 5, 5, BUILTIN_EFFECTFUL},
        {"array_resize!", builtin_array_resize, 2, 2, BUILTIN_EFFECTFUL},
        {"array_shift!", builtin_array_shift, 2, 2, BUILTIN_EFFECTFUL},
        {"array_start", builtin_array_start, 1, 1, BUILTIN_EFFECTFUL},
        {"array_id", builtin_array_id, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
