#include "core/loop/contiguous.h"

#include "core/loop/bits.h"
#include "core/loop/box.h"
#include "core/runtime/layout.h"

enum { LONGEST_PART = 4096 };

static bool points_to_bits(const Nest *nest, Argument argument) {
    return argument.kind == ARGUMENT_POINTER &&
           nest->plan->operands[argument.position].kind == TERM_BITS;
}

static bool is_stepped(const Nest *nest, Argument argument) {
    return nest_step(nest, argument.position, nest->loops.items) == STEP_UNIT;
}

bool is_contiguous(const Nest *nest) {
    if (nest->loops.count != 1) return false;
    EACH (argument, nest->arguments)
        if (argument.kind == ARGUMENT_STRIDE ||
            (points_to_bits(nest, argument) && !is_stepped(nest, argument)))
            return false;
    return true;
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

int64_t run_contiguous_part(const Kernel *kernel, const uint64_t *arguments, int64_t first,
                            int64_t length) {
    assert(length <= LONGEST_PART);
    const Nest *nest = kernel->nest;
    size_t rows = 1;
    EACH (argument, nest->arguments) rows += points_to_bits(nest, argument);
    _Alignas(64) uint8_t bytes[rows][LONGEST_PART]; // the destination's, and then each operand's
    uint64_t words[nest->arguments.count + 1], *packed = NULL;
    EACH (argument, nest->arguments) {
        uint64_t word = arguments[argument_index];
        if (argument.kind == ARGUMENT_COUNT) {
            words[argument_index] = (uint64_t)length;
        } else if (!points_to_bits(nest, argument)) {
            words[argument_index] = advanced(nest, argument, word, first);
        } else if (argument.position == nest->plan->count) {
            packed = (uint64_t *)word;
            words[argument_index] = (uintptr_t)bytes[0];
        } else {
            unpack_bits(bytes[--rows], (const uint64_t *)word, first, length);
            words[argument_index] = (uintptr_t)bytes[rows];
        }
    }
    kernel->entry(words, NULL);
    int64_t status = nest->function->result_types.count ? (int64_t)words[0] : 0;
    if (packed) pack_bits(packed, bytes[0], first, status ? status - 1 : length);
    return status ? first + status : 0;
}

int64_t run_contiguous(const Kernel *kernel, const uint64_t *arguments) {
    int64_t length = contiguous_length(kernel->nest, arguments), status = 0;
    for (int64_t first = 0; first < length && !status; first += LONGEST_PART)
        status =
            run_contiguous_part(kernel, arguments, first, smaller(LONGEST_PART, length - first));
    return status;
}
