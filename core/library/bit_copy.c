// Copies that take a BitArray's words whole: of the bits themselves, and of the elements that they
// choose. They need no compiling to be fast.
#include "core/ir/array_operation.h"
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/pending.h"
#include "core/object/types/layout.h"
#include "core/platform/processor.h"

enum { WORD = 64, GROUP = 8, WORDS_BETWEEN_POLLS = 1 << 12 };

// `element` is NULL for any.
static Array *ready_array(int64_t word, Type *element) {
    Array *array = expect_array((Value *)word);
    if (element && array_element_type(array) != element)
        expect_type_of(&array->header, type_array(element, 1));
    await_array(array);
    return array;
}

static void require_within(bool fits) {
    if (!fits) raise_new("BoundsError", NULL, 0);
}

// `count` is from 1 to 64.
static uint64_t lowest_bits(int64_t count) { return UINT64_MAX >> (WORD - count); }

static uint64_t read_bits(const uint64_t *words, int64_t first, int64_t count) {
    const uint64_t *word = words + (uint64_t)first / WORD;
    int64_t shift = first & (WORD - 1);
    uint64_t bits = word[0] >> shift;
    if (shift + count > WORD) bits |= word[1] << (WORD - shift);
    return bits & lowest_bits(count);
}

// Inside one word.
static void write_bits(uint64_t *words, int64_t first, int64_t count, uint64_t bits) {
    uint64_t *word = words + (uint64_t)first / WORD, shift = (uint64_t)first % WORD;
    *word = (*word & ~(lowest_bits(count) << shift)) | bits << shift;
}

static inline void copy_run(uint64_t *to, int64_t place, const uint64_t *from, int64_t first,
                            int64_t count) {
    int64_t head = -place & (WORD - 1);
    if (head > count) head = count;
    if (head) write_bits(to, place, head, read_bits(from, first, head));
    place += head, first += head, count -= head;
    uint64_t *whole = to + (uint64_t)place / WORD, shift = (uint64_t)first % WORD;
    const uint64_t *source = from + (uint64_t)first / WORD;
    for (uint64_t k = 0; k < (uint64_t)count / WORD; k++)
        whole[k] = shift ? source[k] >> shift | source[k + 1] << (WORD - shift) : source[k];
    int64_t tail = count & (WORD - 1), done = count - tail;
    if (tail) write_bits(to, place + done, tail, read_bits(from, first + done, tail));
}

// Where the runs of a block lie among the bits of some words.
typedef struct {
    uint64_t *words;
    int64_t first, gap;
} Runs;

static Runs expect_runs(const int64_t *operands, int64_t length, int64_t runs) {
    Array *words = ready_array(operands[0], types.uint64);
    int64_t first = operands[1], gap = operands[2];
    __int128_t last = first + (__int128_t)gap * (runs - 1), room = words->length * WORD - length;
    require_within(first >= 0 && first <= room && last >= 0 && last <= room);
    return (Runs){(uint64_t *)words->data, first, gap};
}

// copy_bits!(length, runs, to, offset, gap, from, offset, gap). The runs must not overlap.
static Value *copy_bits(const int64_t *operands, size_t count) {
    (void)count;
    int64_t length = operands[0], runs = operands[1];
    if (length <= 0 || runs <= 0) return nothing_value;
    Runs to = expect_runs(operands + 2, length, runs);
    Runs from = expect_runs(operands + 5, length, runs);
    if (to.gap == length && from.gap == length) length *= runs, runs = 1;
    for (int64_t i = 0; i < runs; i++) {
        check_stack();
        copy_run(to.words, to.first + i * to.gap, from.words, from.first + i * from.gap, length);
    }
    return nothing_value;
}

typedef struct {
    const uint64_t *words;
    int64_t length, word_count, true_count;
} Mask;

// The last two operands are the chunks and their number of bits.
static Mask expect_mask(const int64_t *operands, size_t count) {
    const Array *words = ready_array(operands[count - 2], types.uint64);
    Mask mask = {(const uint64_t *)words->data, operands[count - 1], words->length,
                 count_set_bits((const uint64_t *)words->data, words->length)};
    int64_t in_last = mask.length - (mask.word_count - 1) * WORD;
    require_within(mask.length >= 0 && in_last > 0 && in_last <= WORD);
    require_within(!mask.length || !(mask.words[mask.word_count - 1] & ~lowest_bits(in_last)));
    return mask;
}

typedef enum { GATHER, SCATTER, LIST_POSITIONS } Transfer;

// Inlined with a constant `transfer` and `size`, each memcpy of an element is one move.
static inline __attribute__((always_inline)) void transfer_one(Transfer transfer, char *chosen,
                                                               char *own, int64_t word_number,
                                                               size_t bit, size_t size) {
    if (transfer == GATHER) memcpy(chosen, own + bit * size, size);
    else if (transfer == SCATTER) memcpy(own + bit * size, chosen, size);
    else memcpy(chosen, &(int64_t){word_number * WORD + (int64_t)bit + 1}, size);
}

// The end of a loop over a word's bits is hard to foresee. So it takes them in groups where it
// may, and the next words overwrite what the last group has stored in excess.
static inline __attribute__((always_inline)) void
transfer_true(Transfer transfer, Mask mask, char *chosen, char *all, size_t size) {
    const char *end = chosen + (size_t)mask.true_count * size;
    for (int64_t k = 0; k < mask.word_count; k++) {
        if (k % WORDS_BETWEEN_POLLS == WORDS_BETWEEN_POLLS - 1) check_stack();
        uint64_t word = mask.words[k];
        char *own = transfer == LIST_POSITIONS ? NULL : all + (size_t)k * WORD * size;
        if (word == UINT64_MAX && transfer != LIST_POSITIONS) {
            memcpy(transfer == GATHER ? chosen : own, transfer == GATHER ? own : chosen,
                   WORD * size);
            chosen += WORD * size;
            continue;
        }
        char *next = chosen + (size_t)__builtin_popcountll(word) * size;
        if (transfer != SCATTER && __builtin_constant_p(size) &&
            (size_t)(end - next) >= GROUP * size) {
            for (; chosen < next; chosen += GROUP * size) {
#pragma GCC unroll 8
                for (size_t i = 0; i < GROUP; i++, word &= word - 1)
                    transfer_one(transfer, chosen + i * size, own, k,
                                 word ? (size_t)__builtin_ctzll(word) : WORD, size);
            }
        }
        for (; word; word &= word - 1, chosen += size)
            transfer_one(transfer, chosen, own, k, (size_t)__builtin_ctzll(word), size);
        chosen = next;
    }
}

// The arrays are seen as matrices with as many columns, whose rows the mask chooses.
static inline __attribute__((always_inline)) void transfer_rows(Transfer transfer, Mask mask,
                                                                Array *chosen, Array *all) {
    const Layout *layout = layout_of(array_element_type(all));
    if (array_element_type(chosen) != array_element_type(all) || !layout->is_bits)
        raise_message("ArgumentError", "a mask moves plain bits between equal element types");
    if (!mask.true_count) return;
    int64_t columns = all->length / mask.length;
    require_within(chosen->length == columns * mask.true_count);
    for (int64_t j = 0; j < columns; j++) {
        char *few = array_address(chosen, j * mask.true_count);
        char *many = array_address(all, j * mask.length);
        check_stack();
        if (layout->size == 8) transfer_true(transfer, mask, few, many, 8);
        else if (layout->size == 4) transfer_true(transfer, mask, few, many, 4);
        else if (layout->size) transfer_true(transfer, mask, few, many, layout->size);
    }
}

// gather_true!(chosen, all, chunks, length). The arrays must not overlap.
static Value *gather_true(const int64_t *operands, size_t count) {
    transfer_rows(GATHER, expect_mask(operands, count), ready_array(operands[0], NULL),
                  ready_array(operands[1], NULL));
    return nothing_value;
}

// scatter_true!(all, chosen, chunks, length). The same the other way.
static Value *scatter_true(const int64_t *operands, size_t count) {
    transfer_rows(SCATTER, expect_mask(operands, count), ready_array(operands[1], NULL),
                  ready_array(operands[0], NULL));
    return nothing_value;
}

// list_true!(positions, chunks, length)
static Value *list_true(const int64_t *operands, size_t count) {
    Array *positions = ready_array(operands[0], types.int64);
    Mask mask = expect_mask(operands, count);
    require_within(positions->length == mask.true_count);
    transfer_true(LIST_POSITIONS, mask, positions->data, NULL, sizeof(int64_t));
    return nothing_value;
}

static Value *call_unboxed(const UnboxedEntry *entry, Value **arguments, size_t count) {
    int64_t operands[count];
    for (size_t i = 0; i < count; i++)
        operands[i] =
            entry->signature[i] == 'i' ? expect_int(arguments[i]) : (intptr_t)arguments[i];
    return entry->function(operands, count);
}

#define COPIES(X) /* name, signature */                                                            \
    X(copy_bits, "iioiioii") X(gather_true, "oooi") X(scatter_true, "oooi") X(list_true, "ooi")

#define AS_BUILTIN(name, signature)                                                                \
    static const UnboxedEntry name##_entry = {#name, signature, .function = name};                 \
    BUILTIN(builtin_##name) { return call_unboxed(&name##_entry, arguments, count); }
COPIES(AS_BUILTIN)

static void define_copy(const char *name, BuiltinFunction *function, UnboxedEntry entry) {
    int count = (int)strlen(entry.signature);
    builtins_define(&(BuiltinSpec){name, function, count, count, BUILTIN_DISCREET}, 1);
    define_unboxed_entry(name, entry);
}

#define AS_DEFINITION(name, signature) define_copy(#name "!", builtin_##name, name##_entry);

void bit_copy_define_builtins(void) { COPIES(AS_DEFINITION) }
