// x86-64 with AVX2 and FMA, and AVX-512 where the processor has it.
#include "core/platform/processor.h"

#include "core/platform/vector_units.h"

#include <immintrin.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORDS_IN_A_VECTOR = sizeof(__m512i) / sizeof(uint64_t),
    BYTES_IN_A_STEP = 4 * sizeof(__m256i),
    BYTES_IN_A_WIDE_STEP = 4 * sizeof(__m512i),
};

const char processor_architecture[] = "x86_64";

// It runs first, and holds only instructions that every x86-64 has.
__attribute__((constructor(101), target("arch=x86-64"))) void refuse_old_processor(void) {
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return;
    fputs("dotlens: this processor lacks AVX2, FMA or BMI2, which dotlens needs on x86-64 (Intel "
          "since Haswell, AMD since Excavator). In a virtual machine, choose the host's model of "
          "processor.\n",
          stderr);
    _Exit(EXIT_FAILURE);
}

unsigned processor_vector_bits(void) {
    bool is_wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return is_wide ? AVX512_BITS : AVX2_BITS;
}

void processor_relax(void) { _mm_pause(); }

// The fetching of instructions keeps up with stores here.
void processor_see_new_code(void) {}

__attribute__((target("avx512vpopcntdq"))) static int64_t count_by_vectors(const uint64_t *words,
                                                                           int64_t count) {
    __m512i totals = _mm512_setzero_si512();
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; k += WORDS_IN_A_VECTOR)
        totals += _mm512_popcnt_epi64(_mm512_loadu_si512(words + k));
    return _mm512_reduce_add_epi64(totals);
}

int64_t count_set_bits(const uint64_t *words, int64_t count) {
    int64_t done = __builtin_cpu_supports("avx512vpopcntdq") ? count & -WORDS_IN_A_VECTOR : 0;
    int64_t total = done ? count_by_vectors(words, done) : 0;
#pragma GCC unroll 4
    for (; done < count; done++) total += __builtin_popcountll(words[done]);
    return total;
}

// A sum of four bytes carries nothing to its neighbour.
__attribute__((target("avx512bw"))) static int64_t count_by_wide_steps(const uint8_t *bytes,
                                                                       int64_t count) {
    __m512i totals = _mm512_setzero_si512();
    for (int64_t done = 0; done < count; done += BYTES_IN_A_WIDE_STEP) {
        const __m512i_u *step = (const __m512i_u *)(bytes + done);
        totals += _mm512_sad_epu8(step[0] + step[1] + step[2] + step[3], _mm512_setzero_si512());
    }
    return _mm512_reduce_add_epi64(totals);
}

int64_t count_set_bytes(const uint8_t *bytes, int64_t count) {
    int64_t done = __builtin_cpu_supports("avx512bw") ? count & -BYTES_IN_A_WIDE_STEP : 0;
    __m256i totals = {done ? count_by_wide_steps(bytes, done) : 0};
    for (; done + BYTES_IN_A_STEP <= count; done += BYTES_IN_A_STEP) {
        const __m256i_u *step = (const __m256i_u *)(bytes + done);
        totals += _mm256_sad_epu8(step[0] + step[1] + step[2] + step[3], _mm256_setzero_si256());
    }
    int64_t total = totals[0] + totals[1] + totals[2] + totals[3];
    for (; done < count; done++) total += bytes[done];
    return total;
}

static void unpack_half(uint8_t *bytes, uint32_t bits) {
    const __m256i spread =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i select = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    __m256i chosen =
        _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32((int32_t)bits), spread), select);
    _mm256_storeu_si256((__m256i *)bytes, _mm256_min_epu8(chosen, _mm256_set1_epi8(1)));
}

void unpack_words(uint8_t *bytes, const uint64_t *words, int64_t count) {
    for (int64_t i = 0; i < count; i++, bytes += 64) {
        unpack_half(bytes, (uint32_t)words[i]);
        unpack_half(bytes + 32, (uint32_t)(words[i] >> 32));
    }
}

static uint64_t pack_half(const uint8_t *bytes) {
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_slli_epi16(_mm256_loadu_si256((const __m256i *)bytes), 7));
}

void pack_words(uint64_t *words, const uint8_t *bytes, int64_t count) {
    for (int64_t i = 0; i < count; i++, bytes += 64)
        words[i] = pack_half(bytes) | pack_half(bytes + 32) << 32;
}
