#include "core/broadcast/run/contiguous.h"

#include "core/object/types/layout.h"

enum { LONGEST_PART = 4096 };

static bool points_to_bits(const Nest *nest, Argument argument) {
    return argument.kind == ARGUMENT_POINTER &&
           nest->plan->operands[argument.position].kind == TERM_BITS;
}

static bool is_stepped(const Nest *nest, Argument argument) {
    return nest_step(nest, argument.position, nest->loops.items) == STEP_UNIT;
}

bool is_contiguous(const Nest *nest) {
    EACH (argument, nest->arguments)
        if (argument.kind == ARGUMENT_STRIDE) return false;
    return nest->loops.count == 1;
}

int64_t contiguous_length(const Nest *nest, const uint64_t *arguments) {
    EACH (argument, nest->arguments)
        if (argument.kind == ARGUMENT_COUNT) return (int64_t)arguments[argument_index];
    return 1;
}

static uint64_t advanced(const Nest *nest, Argument argument, uint64_t word, int64_t first) {
    if (argument.kind == ARGUMENT_CORNER) return word + (uint64_t)first;
    if (!first || argument.kind != ARGUMENT_POINTER || !is_stepped(nest, argument)) return word;
    Type *element = plan_term(nest->plan, nest->tree, argument.position)->element;
    return word + (uint64_t)first * layout_of(element)->size;
}

bool run_contiguous_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                         int64_t length) {
    assert(length <= LONGEST_PART);
    const Nest *nest = kernel->nest;
    size_t count = nest->arguments.count;
    uint64_t words[count + 1];
    _Alignas(uint64_t) uint8_t rooms[nest->takes_words ? count : 1][LONGEST_PART / 8];
    EACH (argument, nest->arguments) {
        uint64_t word = arguments[argument_index];
        if (argument.kind == ARGUMENT_COUNT) word = (uint64_t)length;
        else if (!points_to_bits(nest, argument)) word = advanced(nest, argument, word, first);
        else word = (uintptr_t)align_bits(rooms[argument_index], (uint64_t *)word, first, length);
        words[argument_index] = word;
    }
    kernel->entry(words, NULL);
    return !nest->function->result_types.count || !words[0];
}
