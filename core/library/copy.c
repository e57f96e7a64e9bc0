// Copies a block of elements between two strided layouts. Slices, fills, transposes and
// concatenations all come down to this, and so need no compiling to be fast.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { LONGEST_RUN = 1 << 14 }; // each element of it may touch a new page
enum { SHORTEST_FILL = 64 };

typedef struct {
    size_t rank, element_size;
    int64_t size[MAXIMUM_RANK];
    int64_t to_strides[MAXIMUM_RANK], from_strides[MAXIMUM_RANK]; // in elements
} Block;

static void read_integers(Value *tuple, size_t count, int64_t *integers) {
    if (count > MAXIMUM_RANK || field_count(expect_tuple(tuple)) != count)
        raise_message("ArgumentError", "a layout needs one stride for each dimension");
    for (size_t i = 0; i < count; i++) integers[i] = expect_int(field_get(tuple, i));
}

static void check_extent(const Block *block, const Array *array, int64_t offset,
                         const int64_t *strides) {
    int64_t lowest = offset, highest = offset, reach;
    bool overflows = false;
    for (size_t i = 0; i < block->rank; i++) {
        overflows |= __builtin_mul_overflow(block->size[i] - 1, strides[i], &reach);
        int64_t *end = reach < 0 ? &lowest : &highest;
        overflows |= __builtin_add_overflow(*end, reach, end);
    }
    if (overflows || lowest < 0 || highest >= array->length) raise_new("BoundsError", NULL, 0);
}

// Inlined with a constant `size`, each memcpy is one move.
static inline void copy_each(const Block *block, char *to, const char *from, int64_t count,
                             size_t size) {
    int64_t to_step = block->to_strides[0] * (int64_t)size;
    int64_t from_step = block->from_strides[0] * (int64_t)size;
    for (int64_t i = 0; i < count; i++) memcpy(to + i * to_step, from + i * from_step, size);
}

// Each memcpy doubles what is filled, since a few long copies beat many short stores.
static void fill_run(char *to, const char *element, size_t bytes, size_t size) {
    memcpy(to, element, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(to + done, to, bytes - done < done ? bytes - done : done);
}

static void copy_run(const Block *block, char *to, const char *from, int64_t count) {
    size_t size = block->element_size;
    if (block->to_strides[0] == 1 && block->from_strides[0] == 0 && count >= SHORTEST_FILL)
        fill_run(to, from, (size_t)count * size, size);
    else if (size == sizeof(uint64_t)) copy_each(block, to, from, count, sizeof(uint64_t));
    else if (size == sizeof(uint32_t)) copy_each(block, to, from, count, sizeof(uint32_t));
    else if (size == sizeof(uint8_t)) copy_each(block, to, from, count, sizeof(uint8_t));
    else copy_each(block, to, from, count, size);
}

// Ctrl-C comes between whole elements.
static void copy_line(const Block *block, char *to, const char *from) {
    int64_t size = (int64_t)block->element_size;
    bool is_dense = block->to_strides[0] == 1 && block->from_strides[0] == 1;
    check_stack();
    if (is_dense) {
        move_elements(to, from, (size_t)block->size[0], block->element_size);
        return;
    }
    for (int64_t done = 0; done < block->size[0]; done += LONGEST_RUN) {
        int64_t left = block->size[0] - done;
        if (done) check_stack();
        copy_run(block, to + done * block->to_strides[0] * size,
                 from + done * block->from_strides[0] * size,
                 left < LONGEST_RUN ? left : LONGEST_RUN);
    }
}

static void copy_block(const Block *block, size_t dimension, char *to, const char *from) {
    if (dimension == 0) {
        copy_line(block, to, from);
        return;
    }
    int64_t size = (int64_t)block->element_size;
    for (int64_t i = 0; i < block->size[dimension]; i++)
        copy_block(block, dimension - 1, to + i * block->to_strides[dimension] * size,
                   from + i * block->from_strides[dimension] * size);
}

// strided_copy!(size, to, offset, strides, from, offset, strides). The blocks must not overlap.
BUILTIN(strided_copy) {
    Array *to = expect_array(arguments[1]), *from = expect_array(arguments[4]);
    int64_t to_offset = expect_int(arguments[2]), from_offset = expect_int(arguments[5]);
    if (array_element_type(to) != array_element_type(from))
        raise_message("ArgumentError", "a block is copied between equal element types");
    Block block = {.rank = field_count(expect_tuple(arguments[0])),
                   .element_size = layout_of(array_element_type(to))->size,
                   .size = {1}};
    read_integers(arguments[0], block.rank, block.size);
    read_integers(arguments[3], block.rank, block.to_strides);
    read_integers(arguments[6], block.rank, block.from_strides);
    for (size_t i = 0; i < block.rank; i++)
        if (block.size[i] <= 0) return nothing_value;
    check_extent(&block, to, to_offset, block.to_strides);
    check_extent(&block, from, from_offset, block.from_strides);
    if (block.element_size > 0)
        copy_block(&block, block.rank ? block.rank - 1 : 0,
                   to->data + (size_t)to_offset * block.element_size,
                   from->data + (size_t)from_offset * block.element_size);
    return nothing_value;
}

void copy_define_builtins(void) {
    static const BuiltinSpec specs[] = {{"strided_copy!", strided_copy, 7, 7, BUILTIN_EFFECTFUL}};
    builtins_define(specs, COUNT(specs));
}
