// Counts the true elements of a BitArray or an Array{Bool}, with no compiling.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/pending.h"
#include "core/platform/processor.h"

// count_bits(chunks or Bools)
BUILTIN(count_bits) {
    const Array *array = expect_array(arguments[0]);
    bool has_bools = array_element_type(array) == types.boolean;
    if (!has_bools && array_element_type(array) != types.uint64)
        expect_type_of(arguments[0], type_array(types.uint64, 1));
    await_array(array);
    return box_int(has_bools ? count_set_bytes((const uint8_t *)array->data, array->length)
                             : count_set_bits((const uint64_t *)array->data, array->length));
}

void bit_count_define_builtins(void) {
    builtins_define(&(BuiltinSpec){"count_bits", count_bits, 1, 1, BUILTIN_DISCREET}, 1);
}
