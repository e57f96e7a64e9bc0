#include "core/broadcast/run/copy.h"

#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { LONGEST_RUN = 1 << 14 }; // each element of it may touch a new page
enum { SHORTEST_FILL = 64 };

// The first dimension of a copy. Steps are in bytes.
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

static void copy_lines(const Copy *copy, Line line, size_t rank, char *to, const char *from) {
    if (rank <= 1) {
        copy_line(line, to, from);
        return;
    }
    size_t last = rank - 1;
    for (int64_t i = 0; i < copy->size[last]; i++)
        copy_lines(copy, line, last, to + i * copy->to.strides[last] * (int64_t)line.size,
                   from + i * copy->from.strides[last] * (int64_t)line.size);
}

void run_copy(const Copy *copy) {
    int64_t size = (int64_t)layout_of(array_element_type(copy->to.data))->size;
    if (!size) return;
    Line line = {(size_t)size, 1, size, size};
    if (copy->rank)
        line = (Line){(size_t)size, copy->size[0], copy->to.strides[0] * size,
                      copy->from.strides[0] * size};
    copy_lines(copy, line, copy->rank, copy->to.data->data + copy->to.offset * size,
               copy->from.data->data + copy->from.offset * size);
}
