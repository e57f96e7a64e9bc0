// The threads that run kernels, matrix products and shared loops.
#pragma once

enum { MOST_THREADS = 1024 };

// A clock that only goes forward.
double pool_seconds(void);
// As many of `wanted` as will pay. While other programs keep the cores busy, that is one.
int pool_threads_for(int wanted);
// Runs `work` once for each number below `threads`, on other threads where those are ready for it.
// It must not allocate, raise or wait for another of the calls.
void pool_run(int threads, void (*work)(void *context, int thread), void *context);
