// A loop under `Threads.@threads` whose rounds may run on several threads.
#pragma once

#include "core/infer/pieces.h"
#include "core/infer/threads/independence.h"

enum { WORD_OF_FIRST, WORD_OF_LAST };
// A part that returns k > 0 has left in its words what failure k - 1 needs.
enum { PART_DONE = 0, PART_INTERRUPTED = -1 };

typedef struct {
    Piece part;             // runs the rounds from a first counter to a last; it never raises
    LIST(Piece *) failures; // these do
    size_t word_count;
    Footprints footprints;
    double seconds_for_a_round; // when it last ran, or 0
} SharedLoop;

// Runs all the rounds, or returns false and has run none.
bool run_shared_loop(SharedLoop *loop, const uint64_t *words, const int64_t *numbers, int64_t first,
                     int64_t last);
// How many times that has passed the test of independence.
extern size_t shared_loop_runs;
