// Takes back the memory of an array of numbers as soon as the program has dropped it, so that the
// next array finds it in the cache and the collector has nothing to do.
//
// An array is *young* from when it is made until it is *promoted*, which must happen before it is
// stored in a mutable object or a global, or given to C code that may keep it. So only the values
// of running calls can lead to a young array, and of those only the calls that had started when it
// was made. The innermost call *sweeps*: each young array that was made since the call began, and
// to which none of its live values leads, becomes a spare.
#pragma once

#include "core/object/value.h"

typedef uint64_t Tick;

extern struct Nursery {
    // Goes on by 1 for each tiny young array, by LARGE_STEP for each large one and each large loop,
    // and by ROUND_STEP for any other young array.
    Tick clock;
    size_t young_count;
    int64_t large_length;
    int64_t fresh, reused; // tests read these
} nursery;

// A compiled loop sweeps after each round in which the clock passes a multiple of ROUND_STEP, so
// several tiny arrays share the cost.
enum { ROUND_STEP = 8, LARGE_STEP = 1 << 16 };

static inline bool has_run_large_loop(Tick start) { return nursery.clock - start >= LARGE_STEP; }

// As `array_new`.
Array *array_new_young(Type *type, const int64_t *size);
// The same if one of the next spares has that very type and size, which then need no checks. Or
// NULL.
Array *array_like_spare(const Type *type, const int64_t *size, size_t rank);
// The same for an array that is never swept, and that its maker gives back.
Array *array_from_spares(Type *type, const int64_t *size);
void array_give_back(Array *array);

// A BitArray is mutable, but is so often a temporary that it is looked into like a view. So it
// is dead when its chunks are, and comes back with them.
bool type_is_bit_array(const Type *type);
// As `value_allocate`, for a caller that then sets every field.
Value *bit_array_allocate(Type *type, Array *chunks);

// Whether a value of the type can lead to a young array.
bool may_lead_to_young(Type *type);
// Whether what a new object of the type is made from must be promoted.
bool promotes_fields(const Type *type);

void promote_reachable(const Value *value);
static inline void promote(const Value *value) {
    if (nursery.young_count) promote_reachable(value);
}
void promote_since(Tick start);

// `start` is when the call began. A live value may be NULL.
void sweep_arrays(Tick start, Value *const *live, size_t count);
// The same at the end of a loop's round, which also finishes the work that the round has queued.
void sweep_round(Tick start, Value *const *live, size_t count, Tick round_start);
