// Keeps a program that never ends, or inference that runs away, from holding up the rest.
#include "core/interpret/interpreter.h"
#include "core/object/builtin.h"
#include "core/platform/system.h"
#include "introspect/check/worker.h"

#include <gc.h>
#include <signal.h>

// Steps bound the program's own code, and seconds of the processor's time bound inference.
enum { MOST_STEPS = 2000000, MOST_SECONDS = 3, SECONDS_OF_A_WORKER = 25 };
// The heap is bounded only during an attempt, so there is always room to report what was found.
enum { LARGEST_HEAP = 700 << 20, MOST_KEPT = 500 << 20, LEAST_GAIN = 120 << 20 };

static bool is_heap_full;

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
    signal_after(SIGUSR1, clock, 0);
    drop_interrupt();
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = interrupt, .sa_flags = SA_RESTART}, NULL);
    signal_after(SIGUSR1, clock, seconds);
}

void lift_limits(void) {
    limit_steps(UINT64_MAX);
    interrupt_after(CLOCK_PROCESS_CPUTIME_ID, 0);
    memory_cap_heap(0);
}

static void set_limits(uint64_t steps) {
    interrupt_after(CLOCK_PROCESS_CPUTIME_ID, MOST_SECONDS);
    limit_steps(steps);
    memory_cap_heap(LARGEST_HEAP);
}

void renew_limits(void) {
    memory_stop_collecting(LARGEST_HEAP);
    is_heap_full = false;
}

// At its limit, the collector would run ever more often, and gain ever less.
static void weigh_heap(void) {
    static struct GC_prof_stats_s last;
    if (last.gc_no == GC_get_gc_no()) return;
    struct GC_prof_stats_s now;
    GC_get_prof_stats(&now, sizeof now);
    size_t gain =
        (now.allocd_bytes_before_gc - last.allocd_bytes_before_gc) / (now.gc_no - last.gc_no);
    if (now.heapsize_full > LARGEST_HEAP - LEAST_GAIN && gain < LEAST_GAIN) {
        GC_gcollect(); // the last attempt may have needed it all only while it ran
        is_heap_full = GC_get_memory_use() > MOST_KEPT;
    }
    GC_get_prof_stats(&last, sizeof last);
}

static const char *failure_text(Value *exception) {
    lift_limits();
    if (&exception->type->header == base_value("OutOfMemoryError")) GC_gcollect();
    limit_steps(MOST_STEPS);
    return is_interrupt(exception) ? "it takes too long" : exception_text(exception);
}

const char *attempt_limited(void (*work)(void *context), void *context) {
    static unsigned depth;
    uint64_t outer_steps = limit_steps(UINT64_MAX);
    const char *volatile failure = NULL;
    Handler handler;
    depth++;
    if (TRY(&handler)) {
        set_limits(MOST_STEPS);
        work(context);
        handler_pop(&handler);
    } else {
        failure = failure_text(current_error.exception);
    }
    lift_limits();
    // An `include` keeps the steps that it had left, and has its time again.
    if (--depth) set_limits(outer_steps);
    return failure;
}

const char *attempt_in_time(void (*work)(void *context), void *context) {
    weigh_heap();
    if (is_heap_full) return "the rest of the program has taken too much memory";
    bool is_late = clock() / CLOCKS_PER_SEC >= SECONDS_OF_A_WORKER;
    return is_late ? "the rest of the program has taken too long" : attempt_limited(work, context);
}
