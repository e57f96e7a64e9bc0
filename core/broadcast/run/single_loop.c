#include "core/broadcast/run/single_loop.h"

#include "core/object/types/layout.h"

enum { LONGEST_PART = 4096 };

static bool points_to_bits(const Nest *nest, Argument argument) {
    return argument.kind == ARGUMENT_POINTER &&
           nest->plan->operands[argument.position].kind == TERM_BITS;
}

bool is_single_loop(const Nest *nest) { return nest->loops.count == 1; }

int64_t single_loop_length(const Nest *nest, const uint64_t *arguments) {
    EACH (argument, nest->arguments)
        if (argument.kind == ARGUMENT_COUNT) return (int64_t)arguments[argument_index];
    return 1;
}

static uint64_t stride_of(const Nest *nest, const uint64_t *arguments, size_t position,
                          size_t loop) {
    EACH (argument, nest->arguments)
        if (argument.kind == ARGUMENT_STRIDE && argument.position == position &&
            argument.index == loop)
            return arguments[argument_index];
    return nest_step(nest, position, &nest->loops.items[loop]) == STEP_UNIT;
}

// What an argument gains at each step of that loop.
static uint64_t step_of(const Nest *nest, const uint64_t *arguments, Argument argument,
                        size_t loop) {
    if (argument.kind != ARGUMENT_POINTER)
        return argument.kind == ARGUMENT_CORNER && argument.index == loop;
    Type *element = plan_term(nest->plan, nest->tree, argument.position)->element;
    return stride_of(nest, arguments, argument.position, loop) * layout_of(element)->size;
}

bool run_single_loop_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                          int64_t length) {
    assert(length <= LONGEST_PART);
    const Nest *nest = kernel->nest;
    size_t count = nest->arguments.count;
    uint64_t words[count + 1];
    _Alignas(uint64_t) uint8_t rooms[nest->takes_words ? count : 1][LONGEST_PART / 8];
    EACH (argument, nest->arguments) {
        uint64_t word = arguments[argument_index];
        if (argument.kind == ARGUMENT_COUNT) word = (uint64_t)length;
        else if (!points_to_bits(nest, argument))
            word += first ? (uint64_t)first * step_of(nest, arguments, argument, 0) : 0;
        else word = (uintptr_t)align_bits(rooms[argument_index], (uint64_t *)word, first, length);
        words[argument_index] = word;
    }
    kernel->entry(words, NULL);
    return !nest->function->result_types.count || !words[0];
}

bool run_single_columns(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                        int64_t count, void *rings, size_t ring) {
    const Nest *nest = kernel->nest;
    size_t length = nest->arguments.count;
    uint64_t starts[length + 1], steps[length + 1];
    EACH (argument, nest->arguments) {
        bool counts_columns = argument.kind == ARGUMENT_COUNT && argument.index == 1;
        steps[argument_index] = step_of(nest, arguments, argument, 1);
        starts[argument_index] =
            counts_columns ? 1
                           : arguments[argument_index] + (uint64_t)first * steps[argument_index];
    }
    starts[0] = (uintptr_t)rings;
    steps[0] = ring;
    return kernel_run_series(kernel, starts, steps, count);
}
