#include "core/loop/bits.h"

#include <assert.h>
#include <immintrin.h>

enum { WORD = 64 };

static void unpack_half(uint8_t *bytes, uint32_t bits) {
    const __m256i spread =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const __m256i select = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    __m256i chosen =
        _mm256_and_si256(_mm256_shuffle_epi8(_mm256_set1_epi32((int32_t)bits), spread), select);
    _mm256_storeu_si256((__m256i *)bytes, _mm256_min_epu8(chosen, _mm256_set1_epi8(1)));
}

static uint64_t pack_half(const uint8_t *bytes) {
    return (uint32_t)_mm256_movemask_epi8(
        _mm256_slli_epi16(_mm256_loadu_si256((const __m256i *)bytes), 7));
}

// The length of the part of a run that lies in the word of bit `first`.
static int64_t within_word(int64_t first, int64_t count) {
    return count < WORD - first % WORD ? count : WORD - first % WORD;
}

void unpack_bits(uint8_t *bytes, const uint64_t *words, int64_t first, int64_t count) {
    for (int64_t length = 0; count; bytes += length, first += length, count -= length) {
        length = within_word(first, count);
        uint64_t word = __atomic_load_n(&words[first / WORD], __ATOMIC_RELAXED) >> first % WORD;
        if (length == WORD) {
            unpack_half(bytes, (uint32_t)word);
            unpack_half(bytes + WORD / 2, (uint32_t)(word >> WORD / 2));
        } else {
            for (int64_t i = 0; i < length; i++) bytes[i] = word >> i & 1;
        }
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): the check does not see atomic writes.
static void pack_part(uint64_t *word, const uint8_t *bytes, int64_t shift, int64_t length) {
    assert(length > 0 && length < WORD && shift >= 0);
    uint64_t bits = 0;
    for (int64_t i = 0; i < length; i++) bits |= (uint64_t)(bytes[i] & 1) << i;
    __atomic_fetch_and(word, ~(((UINT64_C(1) << length) - 1) << shift), __ATOMIC_RELAXED);
    __atomic_fetch_or(word, bits << shift, __ATOMIC_RELAXED);
}

void pack_bits(uint64_t *words, const uint8_t *bytes, int64_t first, int64_t count) {
    for (int64_t length = 0; count; bytes += length, first += length, count -= length) {
        length = within_word(first, count);
        if (length == WORD)
            words[first / WORD] = pack_half(bytes) | pack_half(bytes + WORD / 2) << WORD / 2;
        else pack_part(&words[first / WORD], bytes, first % WORD, length);
    }
}
