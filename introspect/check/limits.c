// Keeps a program that never ends, or inference that runs away, from holding up the rest.
#include "core/interpret/interpreter.h"
#include "core/object/builtin.h"
#include "introspect/check/worker.h"

#include <signal.h>

// Steps bound the program's own code, and seconds of the processor's time bound inference.
enum { MOST_STEPS = 2000000, MOST_SECONDS = 3, SECONDS_OF_A_WORKER = 40 };

bool is_interrupt(const Value *exception) {
    return &exception->type->header == base_value("InterruptException");
}

// The first line. The user's `showerror` may fail too.
const char *exception_text(Value *exception) {
    Handler handler;
    if (!TRY(&handler)) return type_text(exception->type);
    const char *text = expect_string(CALL_BASE("error_text", exception))->bytes;
    handler_pop(&handler);
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

static void drop_interrupt(void) {
    Handler handler;
    if (!TRY(&handler)) return;
    check_stack();
    handler_pop(&handler);
}

static void interrupt(int signal) {
    (void)signal;
    request_interrupt();
}

// The program may catch an interrupt, so they keep coming.
void interrupt_after(clockid_t clock, unsigned seconds) {
    static timer_t timer;
    static bool has_timer;
    if (has_timer) timer_delete(timer);
    drop_interrupt();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1};
    has_timer = seconds && timer_create(clock, &event, &timer) == 0;
    if (has_timer) timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {seconds, 0}}, NULL);
}

void lift_limits(void) {
    limit_steps(UINT64_MAX);
    interrupt_after(CLOCK_PROCESS_CPUTIME_ID, 0);
}

const char *attempt_limited(void (*work)(void *context), void *context) {
    static unsigned depth;
    uint64_t outer_steps = limit_steps(MOST_STEPS);
    const char *volatile failure = NULL;
    Handler handler;
    depth++;
    if (TRY(&handler)) {
        interrupt_after(CLOCK_PROCESS_CPUTIME_ID, MOST_SECONDS);
        work(context);
        handler_pop(&handler);
    } else {
        Value *exception = current_error.exception;
        limit_steps(MOST_STEPS);
        interrupt_after(CLOCK_PROCESS_CPUTIME_ID, 0);
        failure = is_interrupt(exception) ? "it takes too long" : exception_text(exception);
    }
    // An `include` keeps the steps that it had left, and has its time again.
    limit_steps(UINT64_MAX);
    interrupt_after(CLOCK_PROCESS_CPUTIME_ID, --depth ? MOST_SECONDS : 0);
    limit_steps(depth ? outer_steps : UINT64_MAX);
    return failure;
}

const char *attempt_in_time(void (*work)(void *context), void *context) {
    bool is_late = clock() / CLOCKS_PER_SEC >= SECONDS_OF_A_WORKER;
    return is_late ? "the rest of the program has taken too long" : attempt_limited(work, context);
}
