// The threads that run a kernel.
#pragma once

#include <stdbool.h>

// As many of `wanted` as will pay. While other programs keep the cores busy, that is one.
int team_size(int wanted);
// Runs `work` on each thread, from 0. It must not allocate or raise.
void team_run(int threads, void (*work)(void *context, int thread), void *context);
