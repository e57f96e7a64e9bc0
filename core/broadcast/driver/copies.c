// strided_copy!(size, to, offset, strides, from, offset, strides). The blocks must not overlap.
#include "core/broadcast/driver/driver.h"
#include "core/broadcast/driver/queue.h"
#include "core/ir/array_operation.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/pending.h"

static void check_extent(const Copy *copy, Strided place) {
    int64_t lowest = place.offset, highest = place.offset, reach;
    bool overflows = false;
    for (size_t d = 0; d < copy->rank; d++) {
        overflows |= __builtin_mul_overflow(copy->size[d] - 1, place.strides[d], &reach);
        int64_t *end = reach < 0 ? &lowest : &highest;
        overflows |= __builtin_add_overflow(*end, reach, end);
    }
    if (overflows || lowest < 0 || highest >= place.data->length) raise_new("BoundsError", NULL, 0);
}

static bool is_empty(const Copy *copy) {
    for (size_t d = 0; d < copy->rank; d++)
        if (copy->size[d] <= 0) return true;
    return false;
}

static bool has_queued(const Copy *copy) {
    int64_t length = shape_length((Shape){copy->rank, copy->size});
    note_loop(length);
    Work *work = driver_may_queue(length) ? work_of_copy(copy) : NULL;
    return work && queue_submit(work);
}

static Value *start_copy(const Copy *copy) {
    if (array_element_type(copy->to.data) != array_element_type(copy->from.data))
        raise_message("ArgumentError", "a block is copied between equal element types");
    if (is_empty(copy)) return nothing_value;
    check_extent(copy, copy->to);
    check_extent(copy, copy->from);
    if (has_queued(copy)) return nothing_value;
    await_array(copy->from.data);
    await_array(copy->to.data);
    run_copy(copy);
    return nothing_value;
}

static const int64_t *expect_integers(Value *tuple, size_t count) {
    if (count > MAXIMUM_RANK || field_count(expect_tuple(tuple)) != count)
        raise_message("ArgumentError", "a layout needs one stride for each dimension");
    return value_data(expect_type_of(tuple, type_int_tuple(count)));
}

static Strided expect_strided(Value *const *arguments, size_t rank) {
    return (Strided){expect_array(arguments[0]), expect_int(arguments[1]),
                     expect_integers(arguments[2], rank)};
}

BUILTIN(builtin_strided_copy) {
    size_t rank = field_count(expect_tuple(arguments[0]));
    return start_copy(&(Copy){rank, expect_integers(arguments[0], rank),
                              expect_strided(arguments + 1, rank),
                              expect_strided(arguments + 4, rank)});
}

static Value *unboxed_strided_copy(const int64_t *words, size_t count) {
    size_t rank = (count - 4) / 3;
    const int64_t *to = words + rank, *from = to + 2 + rank;
    return start_copy(&(Copy){rank,
                              words,
                              {expect_array((Value *)to[0]), to[1], to + 2},
                              {expect_array((Value *)from[0]), from[1], from + 2}});
}

void define_copy_builtin(void) {
    static const BuiltinSpec spec = {"strided_copy!", builtin_strided_copy, 7, 7, BUILTIN_DISCREET};
    builtins_define(&spec, 1);
    define_unboxed_entry(spec.name,
                         (UnboxedEntry){"strided_copy", "toitoit", unboxed_strided_copy});
}
