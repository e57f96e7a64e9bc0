// What each fuzz target gives to driver.c, which runs libFuzzer on the runtime's own thread.
#pragma once

#include "core/object/error.h"

// Runs once, when the runtime is ready.
void target_start(void);
// Runs one input, and says whether it may join the corpus.
bool target_run(const char *bytes, size_t length);

#define REQUIRE(condition) ((condition) ? (void)0 : fatal("expected %s", #condition))
