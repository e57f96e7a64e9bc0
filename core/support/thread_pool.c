// The caller offers a share of the work to each helper thread, does its own, and then takes back
// every offer that is still open. So it never waits for a helper that has no core, is asleep or
// could not be started.
//
// A helper can still lose its core in the middle of a share, and one that is only looking for work
// competes with the caller. After either sign of a busy machine, loops stay on one thread a while.
#include "core/support/thread_pool.h"

#include "core/platform/processor.h"
#include "core/support/memory.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <time.h>

enum { CACHE_LINE = 64, HELPER_STACK_BYTES = 4 << 20, TRIES_BETWEEN_YIELDS = 512 };

// In seconds.
static const double tolerated_loss = 5e-4, helper_patience = 2e-3, caller_patience = 2e-4;
static const double pause_for_each_loss = 30;

typedef struct {
    _Alignas(CACHE_LINE) sem_t offered;
    void (*work)(void *context, int thread);
    void *context;
    _Alignas(CACHE_LINE) sem_t finished;
} Helper;

static Helper helpers[MOST_THREADS]; // by thread; the caller is 0
static int started = 1;
static double paused_until;

double pool_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

int pool_threads_for(int wanted) {
    return wanted > 1 && pool_seconds() >= paused_until ? wanted : 1;
}

static bool spin_for(sem_t *event) {
    for (int i = 0; i < TRIES_BETWEEN_YIELDS; i++) {
        if (sem_trywait(event) == 0) return true;
        processor_relax();
    }
    return false;
}

// Waking takes longer than a small loop, so a thread sleeps only when its patience has run out.
static void await(sem_t *event, double patience) {
    if (spin_for(event)) return;
    for (double end = pool_seconds() + patience; pool_seconds() < end; sched_yield())
        if (spin_for(event)) return;
    while (sem_wait(event) != 0) continue;
}

static void *help(void *argument) {
    for (Helper *helper = argument;; sem_post(&helper->finished)) {
        await(&helper->offered, helper_patience);
        processor_see_new_code();
        helper->work(helper->context, (int)(helper - helpers));
    }
    return NULL;
}

// The terminal's signals must reach the thread that reads from it.
static bool start_helper(Helper *helper) {
    if (!memory_has_room(HELPER_STACK_BYTES)) return false;
    sem_init(&helper->offered, 0, 0);
    sem_init(&helper->finished, 0, 0);
    sigset_t blocked, own;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HELPER_STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &own);
    bool has_started = pthread_create(&(pthread_t){0}, &attributes, help, helper) == 0;
    pthread_sigmask(SIG_SETMASK, &own, NULL);
    pthread_attr_destroy(&attributes);
    memory_fit_heap();
    return has_started;
}

static void start_helpers(int threads) {
    static bool has_failed;
    while (started < threads && !has_failed) {
        has_failed = !start_helper(&helpers[started]);
        started += !has_failed;
    }
}

// `worked` and `waited` are the caller's times in one run.
static void pause_if_busy(double start, double worked, double waited, bool was_helped) {
    static double unhelped; // over the runs since a helper last came
    double loss = waited > worked ? waited : 0;
    if (!was_helped && unhelped > tolerated_loss) loss = unhelped;
    unhelped = was_helped || loss > 0 ? 0 : unhelped + worked;
    if (loss > tolerated_loss) paused_until = start + worked + waited + pause_for_each_loss * loss;
}

void pool_run(int threads, void (*work)(void *context, int thread), void *context) {
    start_helpers(threads);
    int present = threads < started ? threads : started;
    double start = pool_seconds();
    for (int thread = 1; thread < present; thread++) {
        helpers[thread].work = work;
        helpers[thread].context = context;
        sem_post(&helpers[thread].offered);
    }
    work(context, 0);
    int taken[threads], taken_count = 0;
    for (int thread = 1; thread < threads; thread++) {
        if (thread >= present || sem_trywait(&helpers[thread].offered) == 0) work(context, thread);
        else taken[taken_count++] = thread;
    }
    double finish = pool_seconds();
    for (int i = 0; i < taken_count; i++) await(&helpers[taken[i]].finished, caller_patience);
    pause_if_busy(start, finish - start, pool_seconds() - finish, taken_count);
}
