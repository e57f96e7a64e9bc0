#include "core/broadcast/nest/bits.h"

#include "core/platform/processor.h"

#include <assert.h>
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
    unpack_words(bytes + done, &words[(first + done) / WORD], (count - done) / WORD);
    done += (count - done) & -WORD;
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
    pack_words(&words[(first + done) / WORD], bytes + done, (count - done) / WORD);
    done += (count - done) & -WORD;
    pack_part(words, bytes + done, first + done, count - done);
}
