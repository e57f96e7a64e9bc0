// Builtins on dense arrays.
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
#include "core/object/pending.h"
#include "core/object/types/layout.h"

static const int64_t *expect_size(Value *tuple) {
    EACH (extent, expect_tuple(tuple)->type->parameters)
        if (extent != types.int64) expect_int(field_get(tuple, extent_index));
    return value_data(tuple);
}

// The index from 0 of the first of `length` elements, which are then ready to be touched.
static int64_t expect_run(Array *array, int64_t first, int64_t length) {
    if (length < 0 || first < 1 || first - 1 > array->length - length)
        raise_new("BoundsError", (Value *[]){&array->header, box_int(first)}, 2);
    await_array(array);
    return first - 1;
}

static bool is_rank(const Type *parameter, size_t rank) {
    return parameter->kind == TYPE_VALUE && parameter->value->type == types.int64 &&
           unbox_int(parameter->value) == (int64_t)rank;
}

// A command that watches may keep any value that it sees.
static bool is_watched(void) { return call_watcher || call_observer; }

static Value *make_array(Value *named, const int64_t *size, size_t rank) {
    Type *type = expect_type(named);
    Type *element = type_is_array(type) ? type->parameters.items[0] : NULL;
    if (!element || !type->is_concrete || element->kind == TYPE_VALUE ||
        !is_rank(type->parameters.items[1], rank))
        raise_message("ArgumentError", "cannot make a %s with %zu dimensions", type_text(type),
                      rank);
    return &(is_watched() ? array_new : array_new_young)(type, size)->header;
}

// array_new(type, size[, is_scratch]). The library's scratch is none of the program's objects.
BUILTIN(builtin_array_new) {
    uint64_t counted = program_bytes;
    const int64_t *size = expect_size(arguments[1]);
    Value *array = make_array(arguments[0], size, field_count(arguments[1]));
    if (count > 2 && expect_bool(arguments[2])) program_bytes = counted;
    return array;
}

static Value *unboxed_array_new(const int64_t *words, size_t count) {
    Array *array = is_watched() ? NULL : array_like_spare((Type *)words[0], words + 1, count - 1);
    return array ? &array->header : make_array((Value *)words[0], words + 1, count - 1);
}

static Value *unboxed_scratch_new(const int64_t *words, size_t count) {
    uint64_t counted = program_bytes;
    Value *array = unboxed_array_new(words, count - 1);
    if (expect_bool((Value *)words[count - 1])) program_bytes = counted;
    return array;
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
    return array_get(array, expect_run(array, expect_int(arguments[1]), 1));
}

BUILTIN(builtin_array_store) {
    Array *array = expect_array(arguments[0]);
    promote(arguments[1]);
    array_set(array, expect_run(array, expect_int(arguments[2]), 1),
              expect_type_of(arguments[1], array_element_type(array)));
    return arguments[0];
}

BUILTIN(builtin_array_isassigned) {
    Array *array = expect_array(arguments[0]);
    const char *address = array_address(array, expect_run(array, expect_int(arguments[1]), 1));
    return box_bool(layout_load(array_element_type(array), address));
}

static Value *unboxed_array_copy(const int64_t *words, size_t count) {
    Array *to = expect_array((Value *)words[0]), *from = expect_array((Value *)words[2]);
    int64_t length = words[count - 1];
    if (array_element_type(to) != array_element_type(from))
        raise_message("ArgumentError", "array_copy! needs equal element types");
    if (length)
        move_elements(array_address(to, expect_run(to, words[1], length)),
                      array_address(from, expect_run(from, words[3], length)), (size_t)length,
                      layout_of(array_element_type(to))->size);
    return &to->header;
}

// array_copy!(to, first, from, first, length)
BUILTIN(builtin_array_copy) {
    return unboxed_array_copy((int64_t[]){(intptr_t)arguments[0], expect_int(arguments[1]),
                                          (intptr_t)arguments[2], expect_int(arguments[3]),
                                          expect_int(arguments[4])},
                              count);
}

static Array *expect_vector(Value *argument) {
    Array *vector = expect_array(argument);
    if (array_rank(vector) != 1) raise_message("ArgumentError", "only a vector can be resized");
    return vector;
}

// Its storage may change, so the nursery lets go of it.
static Value *unboxed_array_resize(const int64_t *words, size_t count) {
    (void)count;
    Array *vector = expect_vector((Value *)words[0]);
    if (vector->is_young || vector->owner) promote(&vector->header);
    await_array(vector);
    array_resize(vector, words[1]);
    return &vector->header;
}

BUILTIN(builtin_array_resize) {
    return unboxed_array_resize((int64_t[]){(intptr_t)arguments[0], expect_int(arguments[1])}, 2);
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

// How many arrays the nursery has given out, and how many of those lay in a spare.
BUILTIN(builtin_nursery_counts) {
    return int_tuple_new((int64_t[]){nursery.fresh + nursery.reused, nursery.reused}, 2);
}

// Lets a test treat short arrays as long ones are.
BUILTIN(builtin_set_large_length) {
    nursery.large_length = expect_int(arguments[0]);
    return nothing_value;
}

void define_array_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"array_new", builtin_array_new, 2, 3, BUILTIN_DISCREET},
        {"array_reshape", builtin_array_reshape, 2, 2, BUILTIN_DISCREET},
        {"array_length", builtin_array_length, 1, 1, BUILTIN_DISCREET},
        {"array_size", builtin_array_size, 1, 1, BUILTIN_DISCREET},
        {"array_load", builtin_array_load, 2, 2, BUILTIN_DISCREET},
        {"array_store!", builtin_array_store, 3, 3, BUILTIN_DISCREET},
        {"array_isassigned", builtin_array_isassigned, 2, 2, BUILTIN_DISCREET},
        {"array_copy!", builtin_array_copy, 5, 5, BUILTIN_DISCREET},
        {"array_resize!", builtin_array_resize, 2, 2, BUILTIN_DISCREET},
        {"array_shift!", builtin_array_shift, 2, 2, BUILTIN_EFFECTFUL},
        {"array_start", builtin_array_start, 1, 1, BUILTIN_DISCREET},
        {"array_id", builtin_array_id, 1, 1, BUILTIN_DISCREET},
        {"nursery_counts", builtin_nursery_counts, 0, 0, BUILTIN_EFFECTFUL},
        {"set_large_length", builtin_set_large_length, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
    define_unboxed_entry("array_new",
                         (UnboxedEntry){"array_new", "ot", .function = unboxed_array_new});
    define_unboxed_entry("array_new",
                         (UnboxedEntry){"scratch_new", "oto", .function = unboxed_scratch_new});
    define_unboxed_entry("array_copy!",
                         (UnboxedEntry){"array_copy", "oioii", .function = unboxed_array_copy});
    define_unboxed_entry("array_resize!",
                         (UnboxedEntry){"array_resize", "oi", .function = unboxed_array_resize});
}
