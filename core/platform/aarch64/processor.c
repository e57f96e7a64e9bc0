// Little-endian AArch64 with NEON. Bytes go eight at a time, in a word.
#include "core/platform/processor.h"

#include "core/platform/vector_units.h"

#include <string.h>

static const uint64_t one_in_each_byte = 0x0101010101010101;

const char processor_architecture[] = "aarch64";

// Every AArch64 that runs Linux has NEON and FMA.
void refuse_old_processor(void) {}

unsigned processor_vector_bits(void) { return NEON_BITS; }

void processor_relax(void) { __asm__ volatile("yield"); }

// The writer has cleaned the caches, but each core must drop what it has already fetched.
void processor_see_new_code(void) { __asm__ volatile("isb" ::: "memory"); }

static uint64_t eight_bytes(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

int64_t count_set_bits(const uint64_t *words, int64_t count) {
    int64_t total = 0;
    for (int64_t i = 0; i < count; i++) total += __builtin_popcountll(words[i]);
    return total;
}

// The product gathers the sum of the bytes in its top one.
int64_t count_set_bytes(const uint8_t *bytes, int64_t count) {
    int64_t total = 0, done = 0;
    for (; done + 8 <= count; done += 8)
        total += (int64_t)(eight_bytes(bytes + done) * one_in_each_byte >> 56);
    for (; done < count; done++) total += bytes[done];
    return total;
}

// Byte k keeps bit k of its copy, and the sum carries that to the byte's top.
void unpack_words(uint8_t *bytes, const uint64_t *words, int64_t count) {
    const uint8_t *bits = (const uint8_t *)words;
    for (int64_t i = 0; i < 8 * count; i++) {
        uint64_t kept = bits[i] * one_in_each_byte & 0x8040201008040201;
        uint64_t eight = (kept + 0x7f * one_in_each_byte) >> 7 & one_in_each_byte;
        memcpy(bytes + 8 * i, &eight, sizeof eight);
    }
}

// The product moves the low bit of byte k to bit 56 + k.
void pack_words(uint64_t *words, const uint8_t *bytes, int64_t count) {
    uint8_t *bits = (uint8_t *)words;
    for (int64_t i = 0; i < 8 * count; i++)
        bits[i] = (eight_bytes(bytes + 8 * i) & one_in_each_byte) * 0x0102040810204080 >> 56;
}
