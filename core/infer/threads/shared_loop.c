// Parts are handed out in order, so all rounds before the first failing one are finished, and that
// one raises.
#include "core/infer/threads/shared_loop.h"

#include "core/object/error.h"
#include "core/object/options.h"
#include "core/support/thread_pool.h"

enum { PARTS_FOR_A_THREAD = 4, MOST_ROUNDS_LOG2 = 48 };

static const double seconds_for_a_thread = 1e-5;

size_t shared_loop_runs;

typedef struct {
    int64_t part, status;
    uint64_t *words;
} Worker;

typedef struct {
    SharedLoop *loop;
    const uint64_t *words;
    int64_t first, rounds, parts;
    Worker *workers;
    _Atomic int64_t next;
} Run;

static uint64_t counter_at(const Run *run, int64_t part) {
    return (uint64_t)run->first + (uint64_t)(run->rounds * part / run->parts);
}

static void take_parts(void *context, int thread) {
    Run *run = context;
    Worker *worker = &run->workers[thread];
    while (!worker->status && (worker->part = run->next++) < run->parts) {
        memcpy(worker->words, run->words, run->loop->word_count * sizeof(uint64_t));
        worker->words[WORD_OF_FIRST] = counter_at(run, worker->part);
        worker->words[WORD_OF_LAST] = counter_at(run, worker->part + 1) - 1;
        worker->status = run_piece(&run->loop->part, worker->words);
    }
    run->next = run->parts;
}

static int threads_for(const SharedLoop *loop, int64_t rounds) {
    double worth = (double)rounds * loop->seconds_for_a_round / seconds_for_a_thread;
    if (!loop->seconds_for_a_round || worth > (double)rounds) worth = (double)rounds;
    return pool_threads_for(worth < options.threads ? (int)worth : options.threads);
}

static void raise_first_failure(const Run *run, int threads) {
    const Worker *first = NULL;
    for (const Worker *worker = run->workers; worker < run->workers + threads; worker++)
        if (worker->status && (!first || worker->part < first->part)) first = worker;
    if (!first) return;
    if (first->status == PART_INTERRUPTED) raise_stack_or_interrupt();
    run_piece(run->loop->failures.items[first->status - 1], first->words);
}

bool run_shared_loop(SharedLoop *loop, const uint64_t *words, const int64_t *numbers, int64_t first,
                     int64_t last) {
    if (last <= first || ((uint64_t)last - (uint64_t)first) >> MOST_ROUNDS_LOG2) return false;
    int64_t rounds = last - first + 1;
    if (!rounds_are_independent(loop->footprints, numbers, rounds)) return false;
    shared_loop_runs++;
    compile_piece(&loop->part);
    int threads = threads_for(loop, rounds);
    int64_t parts = threads > 1 ? (int64_t)threads * PARTS_FOR_A_THREAD : 1;
    Run run = {
        loop, words, first, rounds, parts < rounds ? parts : rounds, NEW_ARRAY(Worker, threads), 0};
    for (int i = 0; i < threads; i++) run.workers[i].words = NEW_ARRAY(uint64_t, loop->word_count);
    double start = pool_seconds();
    pool_run(threads, take_parts, &run);
    loop->seconds_for_a_round = (pool_seconds() - start) * threads / (double)rounds;
    raise_first_failure(&run, threads);
    return true;
}
