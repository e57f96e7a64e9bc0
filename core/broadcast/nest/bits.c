#include "core/broadcast/nest/bits.h"

#include <assert.h>
#include <immintrin.h>
#include <string.h>

enum { WORD = BITS_IN_A_WORD };

const void *align_bits(uint8_t *room, const uint64_t *words, int64_t first, int64_t count) {
    int64_t shift = first % WORD;
    words += first / WORD;
    if (!shift) return words;
    for (int64_t i = 0; i * WORD < count; i++) {
        uint64_t word = words[i] >> shift;
        if ((i + 1) * WORD - shift < count) word |= words[i + 1] << (WORD - shift);
        memcpy(room + i * (int64_t)sizeof word, &word, sizeof word);
    }
    return room;
}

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

// How many bits of a run come before its first whole word.
static int64_t head_length(int64_t first, int64_t count) {
    return count < (-first & (WORD - 1)) ? count : -first & (WORD - 1);
}

static void unpack_part(uint8_t *bytes, const uint64_t *words, int64_t first, int64_t length) {
    if (!length) return;
    uint64_t word = __atomic_load_n(&words[first / WORD], __ATOMIC_RELAXED) >> first % WORD;
    for (int64_t i = 0; i < length; i++) bytes[i] = word >> i & 1;
}

void unpack_bits(uint8_t *bytes, const uint64_t *words, int64_t first, int64_t count) {
    int64_t done = head_length(first, count);
    unpack_part(bytes, words, first, done);
    for (const uint64_t *word = &words[(first + done) / WORD]; done + WORD <= count;
         done += WORD, word++) {
        unpack_half(bytes + done, (uint32_t)*word);
        unpack_half(bytes + done + WORD / 2, (uint32_t)(*word >> WORD / 2));
    }
    unpack_part(bytes + done, words, first + done, count - done);
}

static void pack_part(uint64_t *words, const uint8_t *bytes, int64_t first, int64_t length) {
    if (!length) return;
    assert(first >= 0 && length > 0 && length < WORD);
    uint64_t bits = 0, *word = &words[first / WORD];
    for (int64_t i = 0; i < length; i++) bits |= (uint64_t)(bytes[i] & 1) << i;
    __atomic_fetch_and(word, ~(((UINT64_C(1) << length) - 1) << first % WORD), __ATOMIC_RELAXED);
    __atomic_fetch_or(word, bits << first % WORD, __ATOMIC_RELAXED);
}

void pack_bits(uint64_t *words, const uint8_t *bytes, int64_t first, int64_t count) {
    int64_t done = head_length(first, count);
    pack_part(words, bytes, first, done);
    for (uint64_t *word = &words[(first + done) / WORD]; done + WORD <= count; done += WORD)
        *word++ = pack_half(bytes + done) | pack_half(bytes + done + WORD / 2) << WORD / 2;
    pack_part(words, bytes + done, first + done, count - done);
}
