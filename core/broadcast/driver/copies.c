// strided_copy!(size, to, offset, strides, from, offset, strides). The blocks must not overlap.
#include "core/broadcast/driver/driver.h"
#include "core/broadcast/driver/queue.h"
#include "core/ir/array_operation.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/pending.h"
#include "core/object/types/layout.h"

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
    // A short part of a long array must not make the other parts run.
    int64_t weight = pending.has_work ? copy->to.data->length : length;
    Work *work = driver_may_queue(weight) ? work_of_copy(copy) : NULL;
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

static bool holds_run(Strided place, int64_t length) {
    return place.strides[0] == 1 && place.offset >= 0 &&
           place.offset <= place.data->length - length;
}

// A slice of a short vector would spend most of its time on the general way's tests.
static bool has_copied_short_run(int64_t length, Strided to, Strided from) {
    Type *element = array_element_type(to.data);
    if (length <= 0 || length >= nursery.large_length || pending.has_work ||
        !holds_run(to, length) || !holds_run(from, length) ||
        element != array_element_type(from.data))
        return false;
    int64_t size = (int64_t)layout_of(element)->size;
    move_elements(to.data->data + to.offset * size, from.data->data + from.offset * size,
                  (size_t)length, (size_t)size);
    return true;
}

static Strided unboxed_strided(const int64_t *words) {
    return (Strided){expect_array((Value *)words[0]), words[1], words + 2};
}

static Value *unboxed_strided_copy(const int64_t *words, size_t count) {
    size_t rank = (count - 4) / 3;
    Strided to = unboxed_strided(words + rank), from = unboxed_strided(words + 2 * rank + 2);
    if (rank == 1 && has_copied_short_run(words[0], to, from)) return nothing_value;
    return start_copy(&(Copy){rank, words, to, from});
}

void define_copy_builtin(void) {
    static const BuiltinSpec spec = {"strided_copy!", builtin_strided_copy, 7, 7, BUILTIN_DISCREET};
    builtins_define(&spec, 1);
    define_unboxed_entry(
        spec.name, (UnboxedEntry){"strided_copy", "toitoit", .function = unboxed_strided_copy});
}
