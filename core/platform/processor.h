// What the C code needs of the processor that it runs on. Each architecture's folder defines it,
// and `lanes.h` beside it. What LLVM needs to know of one is in backends/llvm/architectures.c.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// As Julia's `Sys.ARCH`.
extern const char processor_architecture[];

// Ends the program with a message, before `main`, on a processor that lacks what it was built for.
void refuse_old_processor(void);
// One of the widths of vector_units.h.
unsigned processor_vector_bits(void);
// For each round of a loop that waits for another thread.
void processor_relax(void);
// A thread calls this before it runs machine code that another has written.
void processor_see_new_code(void);

int64_t count_set_bits(const uint64_t *words, int64_t count);
// Here and below, each byte is 0 or 1.
int64_t count_set_bytes(const uint8_t *bytes, int64_t count);
// Between `count` words, and a byte for each of their bits.
void unpack_words(uint8_t *bytes, const uint64_t *words, int64_t count);
void pack_words(uint64_t *words, const uint8_t *bytes, int64_t count);
