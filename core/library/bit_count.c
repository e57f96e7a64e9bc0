#include "core/library/bit_count.h"

#include "core/library/library.h"
#include "core/object/builtin.h"
#include "core/object/pending.h"

#include <immintrin.h>

enum {
    WORDS_IN_A_VECTOR = sizeof(__m512i) / sizeof(uint64_t),
    BYTES_IN_A_STEP = 4 * sizeof(__m256i)
};

__attribute__((target("avx512vpopcntdq"))) static int64_t count_by_vectors(const uint64_t *words,
                                                                           int64_t length) {
    __m512i totals = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (int64_t k = 0; k < length; k += WORDS_IN_A_VECTOR)
        totals += _mm512_popcnt_epi64(_mm512_loadu_si512(words + k));
    return _mm512_reduce_add_epi64(totals);
}

static bool counts_by_vectors(void) { return __builtin_cpu_supports("avx512vpopcntdq"); }

int64_t count_ones(const uint64_t *words, int64_t length) {
    int64_t done = counts_by_vectors() ? length & -WORDS_IN_A_VECTOR : 0;
    int64_t total = done ? count_by_vectors(words, done) : 0;
#pragma GCC unroll 4
    for (; done < length; done++) total += __builtin_popcountll(words[done]);
    return total;
}

// Each byte is 0 or 1, so a sum of four carries nothing to its neighbour.
static int64_t count_bools(const uint8_t *bools, int64_t length) {
    __m256i totals = _mm256_setzero_si256();
    int64_t done = 0;
    for (; done + BYTES_IN_A_STEP <= length; done += BYTES_IN_A_STEP) {
        const __m256i_u *step = (const __m256i_u *)(bools + done);
        totals += _mm256_sad_epu8(step[0] + step[1] + step[2] + step[3], _mm256_setzero_si256());
    }
    int64_t total = totals[0] + totals[1] + totals[2] + totals[3];
    for (; done < length; done++) total += bools[done];
    return total;
}

// count_bits(chunks or Bools)
BUILTIN(count_bits) {
    const Array *array = expect_array(arguments[0]);
    bool has_bools = array_element_type(array) == types.boolean;
    if (!has_bools && array_element_type(array) != types.uint64)
        expect_type_of(arguments[0], type_array(types.uint64, 1));
    await_array(array);
    return box_int(has_bools ? count_bools((const uint8_t *)array->data, array->length)
                             : count_ones((const uint64_t *)array->data, array->length));
}

void bit_count_define_builtins(void) {
    builtins_define(&(BuiltinSpec){"count_bits", count_bits, 1, 1, BUILTIN_DISCREET}, 1);
}
