// A team ends only when its last thread has checked in, which takes a whole time slice if that
// thread has no core. After such a wait, loops stay on one thread for a while.
#include "core/loop/team.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>

static const double tolerated_wait = 5e-4; // seconds
static const double pause_for_each_wait = 20;

static double paused_until;

int team_size(int wanted) { return wanted > 1 && omp_get_wtime() >= paused_until ? wanted : 1; }

// The terminal's signals must reach the thread that reads from it.
static void block_signals(void) {
    static _Thread_local bool is_done;
    if (is_done) return;
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    is_done = pthread_sigmask(SIG_BLOCK, &all, NULL) == 0;
}

void team_run(int threads, void (*work)(void *context, int thread), void *context) {
    double start = omp_get_wtime(), finish = start;
#pragma omp parallel num_threads(threads)
    {
        int thread = omp_get_thread_num();
        if (thread) block_signals();
        work(context, thread);
        if (!thread) finish = omp_get_wtime();
    }
    double end = omp_get_wtime(), wait = end - finish;
    if (wait > tolerated_wait && wait > finish - start)
        paused_until = end + pause_for_each_wait * wait;
}
