// The steps of the top level, from which the foresight at any statement can be had again.
#include "introspect/check/worker.h"

// A copy at each step would take quadratic space, so the steps between two copies are repeated.
enum { MOST_REPEATED = CLOCKS_PER_SEC / 50 };

void add_step(Worker *worker, TopStep step) {
    if (!worker->options->keeps_accounts) return;
    if (!worker->steps.count || clock() - worker->copied_at > MOST_REPEATED) {
        step.before = foresight_copy(worker->foresight);
        worker->copied_at = clock();
    }
    PUSH(worker->steps, step);
}

size_t step_with_foresight(const Worker *worker, size_t step) {
    while (!worker->steps.items[step].before) step--;
    return step;
}

typedef struct {
    const IrFunction *code;
    Foresight *foresight;
} Repetition;

static void follow_again(void *context) {
    const Repetition *repetition = context;
    account_of_statement(repetition->code, repetition->foresight);
}

void repeat_step(TopStep step, Foresight *foresight) {
    if (step.constant) foresee_constant_global(foresight, step.constant);
    else attempt_in_time(follow_again, &(Repetition){step.code, foresight});
}
