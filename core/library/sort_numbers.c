// Sorts machine numbers as `isless` does, and stably, by the digits of keys that have their order.
// It starts from the leading digit, so it can leave unsorted the ranks that no one has asked for.
#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "core/object/pending.h"

enum { WIDEST_DIGIT = 11, LONGEST_INSERTION = 24, LONGEST_UNPOLLED = 1 << 16 };

typedef struct {
    uint64_t *keys;
    int64_t *places; // of each key's element, from 1; or NULL
} Items;

typedef struct {
    Items items, spare;
    int64_t first, end; // the ranks that are wanted, from 0
} Sorter;

static inline void move_item(Items to, int64_t place, Items from, int64_t source) {
    to.keys[place] = from.keys[source];
    if (to.places) to.places[place] = from.places[source];
}

static void sort_by_insertion(const Sorter *sorter, int64_t start, int64_t stop) {
    Items items = sorter->items;
    for (int64_t i = start + 1; i < stop; i++) {
        uint64_t key = items.keys[i];
        int64_t place = items.places ? items.places[i] : 0, k = i;
        for (; k > start && key < items.keys[k - 1]; k--) move_item(items, k, items, k - 1);
        move_item(items, k, (Items){&key, &place}, 0);
    }
}

// The leading bits in which some keys differ.
typedef struct {
    uint64_t least;
    int shift;
    size_t values; // that it can have
} Digit;

static int bit_width(uint64_t number) { return number ? 64 - __builtin_clzll(number) : 0; }

static size_t digit_of(Digit digit, uint64_t key) { return (key - digit.least) >> digit.shift; }

static Digit leading_digit(const uint64_t *keys, int64_t count) {
    uint64_t least = UINT64_MAX, greatest = 0;
    for (int64_t i = 0; i < count; i++) {
        least = keys[i] < least ? keys[i] : least;
        greatest = keys[i] > greatest ? keys[i] : greatest;
    }
    int width = count >> WIDEST_DIGIT ? WIDEST_DIGIT : bit_width((uint64_t)count);
    int excess = bit_width(greatest - least) - width;
    Digit digit = {least, excess > 0 ? excess : 0, 0};
    digit.values = digit_of(digit, greatest) + 1;
    return digit;
}

// The values of a digit whose runs of items hold a wanted rank.
typedef struct {
    size_t first, end;
    int64_t start; // of the first
} Runs;

// Puts the items of those runs in their places, and notes in `ends` where each run ends.
static Runs distribute(const Sorter *sorter, int64_t start, int64_t stop, Digit digit,
                       int64_t *ends) {
    Items items = sorter->items, spare = sorter->spare;
    memset(ends, 0, digit.values * sizeof *ends);
    for (int64_t i = start; i < stop; i++) ends[digit_of(digit, items.keys[i])]++;
    Runs runs = {0, 0, start};
    int64_t next = start;
    for (; runs.end < digit.values && next < sorter->end; runs.end++) {
        int64_t count = ends[runs.end];
        ends[runs.end] = next;
        next += count;
        if (next <= sorter->first) runs = (Runs){runs.end + 1, runs.end, next};
    }
    for (int64_t i = start; i < stop; i++) {
        size_t run = digit_of(digit, items.keys[i]);
        if (run - runs.first < runs.end - runs.first) move_item(spare, ends[run]++, items, i);
    }
    size_t bytes = (size_t)(next - runs.start) * sizeof(uint64_t);
    memcpy(items.keys + runs.start, spare.keys + runs.start, bytes);
    if (items.places) memcpy(items.places + runs.start, spare.places + runs.start, bytes);
    return runs;
}

static void sort_run(const Sorter *sorter, int64_t start, int64_t stop) {
    if (stop - start > LONGEST_UNPOLLED) check_stack();
    Digit digit = leading_digit(sorter->items.keys + start, stop - start);
    if (digit.values == 1) return;
    int64_t ends[digit.values];
    Runs runs = distribute(sorter, start, stop, digit, ends);
    if (!digit.shift) return;
    // Neighbouring short runs share one pass of insertion.
    int64_t unsorted = runs.start, next = runs.start;
    for (size_t run = runs.first; run < runs.end; next = ends[run++]) {
        if (ends[run] - next <= LONGEST_INSERTION) continue;
        sort_by_insertion(sorter, unsorted, next);
        sort_run(sorter, next, ends[run]);
        unsorted = ends[run];
    }
    sort_by_insertion(sorter, unsorted, next);
}

// How the bits of an element turn into a key.
typedef struct {
    size_t size;
    uint64_t sign;     // its bit, or 0 if unsigned
    uint64_t negative; // the other bits that a negative number flips: all of a float's, or none
    uint64_t infinity; // a greater magnitude is a NaN
    uint64_t reversal; // all ones to sort downwards
} Coding;

static Coding coding_for(const Type *element, bool is_reversed) {
    ScalarKind kind = element->is_concrete && element->family ? element->family->scalar : 0;
    size_t size = kind ? element->family->bytes : 0;
    if (size != sizeof(uint32_t) && size != sizeof(uint64_t))
        raise_message("ArgumentError", "only numbers of 32 or 64 bits are sorted by digits");
    uint64_t top = UINT64_C(1) << (8 * size - 1);
    Coding coding = {size, kind == SCALAR_UNSIGNED ? 0 : top, 0, UINT64_MAX,
                     -(uint64_t)is_reversed};
    if (kind != SCALAR_FLOAT) return coding;
    coding.negative = top - 1;
    coding.infinity = size == sizeof(double) ? UINT64_C(0x7ff) << 52 : UINT64_C(0xff) << 23;
    return coding;
}

static inline uint64_t bits_at(Coding coding, const Array *array, int64_t i) {
    return coding.size == sizeof(uint64_t) ? ((const uint64_t *)array->data)[i]
                                           : ((const uint32_t *)array->data)[i];
}

static inline bool is_nan(Coding coding, uint64_t bits) {
    return (bits & coding.negative) > coding.infinity;
}

static inline uint64_t key_of(Coding coding, uint64_t bits) {
    return bits ^ coding.sign ^ (bits & coding.sign ? coding.negative : 0) ^ coding.reversal;
}

static inline uint64_t bits_of(Coding coding, uint64_t key) {
    uint64_t bits = key ^ coding.reversal ^ coding.sign;
    return bits & coding.sign ? bits ^ coding.negative : bits;
}

// `room` holds the keys and their spares, and then as many places if they are wanted.
static Items items_in(const Array *room, int64_t count, bool is_spare) {
    uint64_t *keys = (uint64_t *)room->data + is_spare * count;
    return (Items){keys, room->length > 2 * count ? (int64_t *)keys + 2 * count : NULL};
}

// NaNs are equal whatever their bits, so they keep their order at one end and take no further part.
static void sort_elements(const Sorter *sorter, Coding coding, const Array *array) {
    int64_t nans = 0;
    for (int64_t i = 0; coding.negative && i < array->length; i++)
        nans += is_nan(coding, bits_at(coding, array, i));
    int64_t start = coding.reversal ? nans : 0, stop = start;
    int64_t next_nan = coding.reversal ? 0 : array->length - nans;
    Items items = sorter->items;
    for (int64_t i = 0, length = array->length; i < length; i++) {
        uint64_t bits = bits_at(coding, array, i), key = key_of(coding, bits);
        move_item(items, is_nan(coding, bits) ? next_nan++ : stop++,
                  (Items){&key, &(int64_t){i + 1}}, 0);
    }
    if (sorter->first < stop && start < sorter->end && start < stop) sort_run(sorter, start, stop);
}

// sort_numbers!(result, numbers, skipped, is_reversed, gives_places). It fills `result` with those
// that follow the first `skipped` in order, or with their indices. The arrays may be the same.
BUILTIN(sort_numbers) {
    Array *result = expect_array(arguments[0]), *numbers = expect_array(arguments[1]);
    int64_t skipped = expect_int(arguments[2]), length = result->length;
    Coding coding = coding_for(array_element_type(numbers), expect_bool(arguments[3]));
    bool gives_places = expect_bool(arguments[4]);
    expect_type_of(arguments[0],
                   type_array(gives_places ? types.int64 : array_element_type(numbers), 1));
    if (skipped < 0 || skipped > numbers->length - length)
        raise_new("BoundsError", arguments + 1, 2);
    if (!length) return arguments[0];
    await_array(numbers);
    await_array(result);
    Array *room = array_from_spares(type_array(types.uint64, 1),
                                    &(int64_t){numbers->length * (gives_places ? 4 : 2)});
    Sorter sorter = {items_in(room, numbers->length, false), items_in(room, numbers->length, true),
                     skipped, skipped + length};
    sort_elements(&sorter, coding, numbers);
    for (int64_t i = 0; i < length; i++) {
        uint64_t word = gives_places ? (uint64_t)sorter.items.places[skipped + i]
                                     : bits_of(coding, sorter.items.keys[skipped + i]);
        if (gives_places || coding.size == sizeof word) ((uint64_t *)result->data)[i] = word;
        else ((uint32_t *)result->data)[i] = (uint32_t)word;
    }
    array_give_back(room);
    return arguments[0];
}

void sort_numbers_define_builtins(void) {
    builtins_define(&(BuiltinSpec){"sort_numbers!", sort_numbers, 5, 5, BUILTIN_DISCREET}, 1);
}
