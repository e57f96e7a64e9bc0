#include "core/broadcast/run/copy.h"

#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { LONGEST_RUN = 1 << 14 }; // each element of it may touch a new page
enum { SHORTEST_FILL = 64 };

// One dimension of a copy. Steps are in bytes.
typedef struct {
    size_t size; // of an element
    int64_t length, to_step, from_step;
} Line;

// Inlined with a constant `size`, each memcpy is one move.
static inline void copy_each(Line line, char *to, const char *from, int64_t count, size_t size) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * line.to_step, from + i * line.from_step, size);
}

// Each memcpy doubles what is filled, since a few long copies beat many short stores.
static void fill_run(char *to, const char *element, size_t bytes, size_t size) {
    memcpy(to, element, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(to + done, to, bytes - done < done ? bytes - done : done);
}

static void copy_run(Line line, char *to, const char *from, int64_t count) {
    size_t size = line.size;
    if (line.to_step == (int64_t)size && !line.from_step && count >= SHORTEST_FILL)
        fill_run(to, from, (size_t)count * size, size);
    else if (size == sizeof(uint64_t)) copy_each(line, to, from, count, sizeof(uint64_t));
    else if (size == sizeof(uint32_t)) copy_each(line, to, from, count, sizeof(uint32_t));
    else if (size == sizeof(uint8_t)) copy_each(line, to, from, count, sizeof(uint8_t));
    else copy_each(line, to, from, count, size);
}

// Ctrl-C comes between whole elements.
static void copy_line(Line line, char *to, const char *from) {
    check_stack();
    if (line.to_step == (int64_t)line.size && line.from_step == line.to_step) {
        move_elements(to, from, (size_t)line.length, line.size);
        return;
    }
    for (int64_t done = 0; done < line.length; done += LONGEST_RUN) {
        int64_t left = line.length - done;
        if (done) check_stack();
        copy_run(line, to + done * line.to_step, from + done * line.from_step,
                 left < LONGEST_RUN ? left : LONGEST_RUN);
    }
}

static bool continues(Line next, Line line) {
    return next.to_step == line.to_step * line.length &&
           next.from_step == line.from_step * line.length;
}

// Long lines are the fast ones, so dimensions are merged wherever both sides run on. Returns how
// many are left.
static size_t merge_dimensions(const Copy *copy, int64_t size, Line *merged) {
    Line *last = merged;
    *last = (Line){(size_t)size, 1, size, size};
    for (size_t d = 0; d < copy->rank; d++) {
        Line next = {(size_t)size, copy->size[d], copy->to.strides[d] * size,
                     copy->from.strides[d] * size};
        if (next.length == 1) continue;
        if (last->length == 1) *last = next;
        else if (continues(next, *last)) last->length *= next.length;
        else *++last = next;
    }
    return (size_t)(last - merged) + 1;
}

static void copy_lines(const Line *dimensions, size_t rank, char *to, const char *from) {
    Line outer = dimensions[rank - 1];
    if (rank == 1) copy_line(outer, to, from);
    for (int64_t i = 0; rank > 1 && i < outer.length; i++)
        copy_lines(dimensions, rank - 1, to + i * outer.to_step, from + i * outer.from_step);
}

void run_copy(const Copy *copy) {
    int64_t size = (int64_t)layout_of(array_element_type(copy->to.data))->size;
    if (!size) return;
    Line dimensions[MAXIMUM_RANK];
    size_t rank = merge_dimensions(copy, size, dimensions);
    copy_lines(dimensions, rank, copy->to.data->data + copy->to.offset * size,
               copy->from.data->data + copy->from.offset * size);
}
