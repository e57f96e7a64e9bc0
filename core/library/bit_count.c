// Counts the true elements of a BitArray or an Array{Bool}, with no compiling.
#include "core/ir/array_operation.h"
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/pending.h"
#include "core/platform/processor.h"

// count_bits(chunks or Bools)
static int64_t count_bits(const int64_t *operands, size_t count) {
    (void)count;
    Array *array = expect_array((Value *)operands[0]);
    bool has_bools = array_element_type(array) == types.boolean;
    if (!has_bools && array_element_type(array) != types.uint64)
        expect_type_of(&array->header, type_array(types.uint64, 1));
    await_array(array);
    return has_bools ? count_set_bytes((const uint8_t *)array->data, array->length)
                     : count_set_bits((const uint64_t *)array->data, array->length);
}

BUILTIN(builtin_count_bits) { return box_int(count_bits(&(int64_t){(intptr_t)arguments[0]}, 1)); }

void bit_count_define_builtins(void) {
    builtins_define(&(BuiltinSpec){"count_bits", builtin_count_bits, 1, 1, BUILTIN_DISCREET}, 1);
    define_unboxed_entry("count_bits", (UnboxedEntry){"count_bits", "o", .gives_int = count_bits});
}
