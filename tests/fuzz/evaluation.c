// Fuzzes programs as the prompt runs them, commands included.
//
// Each input runs in a child process, so it starts from the same state, and its `exit` or its crash
// ends nothing else. An input that fails is saved with its log, and the run goes on.
#include "core/object/options.h"
#include "repl/entry.h"
#include "repl/session.h"
#include "tests/fuzz/heap.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/target.h"

#include <errno.h>
#include <sanitizer/common_interface_defs.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// Time is counted in ticks of the processor's time, so a busy machine finds no false hangs.
enum { TICK_MICROSECONDS = 50000, INTERRUPT_TICKS = 8, HANG_TICKS = 300, BLOCKED_SECONDS = 120 };

static const char compile_all_mark[] = "# --compile=all\n";
// Loads what most inputs need, so that each child does not.
static const char warm_up[] =
    "for y in ([1.0 2; 3 4] .+ 1, [1, 2] .* 2, (1:2) .> 1, sum([1.0]), (1, \"a\"))\n"
    "    show(IOBuffer(), MIME\"text/plain\"(), y)\n"
    "end\n";

extern uint8_t __start___sancov_cntrs[], __stop___sancov_cntrs[];

// What a child hands back.
static struct {
    int successes, errors;
    uint8_t prelude_coverage[sizeof(prelude_coverage)], counters[];
} *outcome;

static volatile sig_atomic_t ticks;

static size_t counter_count(void) { return __stop___sancov_cntrs - __start___sancov_cntrs; }

static noreturn void finish_child(void) {
    memcpy(outcome->prelude_coverage, prelude_coverage, sizeof(prelude_coverage));
    memcpy(outcome->counters, __start___sancov_cntrs, counter_count());
    _exit(EXIT_SUCCESS);
}

static void take_coverage(void) {
    memcpy(prelude_coverage, outcome->prelude_coverage, sizeof(prelude_coverage));
    memcpy(__start___sancov_cntrs, outcome->counters, counter_count());
}

// A program can catch an interrupt, so they keep coming.
static void tick(int number) {
    (void)number;
    if (++ticks >= INTERRUPT_TICKS) request_interrupt();
    if (ticks != HANG_TICKS) return;
    dprintf(STDERR_FILENO, "SUMMARY: an interrupt did not stop the program\n");
    __sanitizer_print_stack_trace();
    _exit(EXIT_FAILURE);
}

static void start_clock(void) {
    struct timeval period = {.tv_usec = TICK_MICROSECONDS};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = tick, .sa_flags = SA_RESTART}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
    signal(SIGALRM, SIG_DFL);
    alarm(BLOCKED_SECONDS);
}

static void run_entries(const char *text) {
    Pasted pasted = split_pasted(text);
    PUSH(pasted.entries, pasted.rest);
    EACH (entry, pasted.entries) {
        if (!entry.length || ticks >= INTERRUPT_TICKS || heap_is_spent()) return;
        if (session_enter(&entry)) outcome->successes++;
        else outcome->errors++;
    }
}

static noreturn void run_child(const char *text) {
    // libFuzzer's own handlers would take the child's end for that of the run.
    __sanitizer_set_death_callback(NULL);
    atexit(finish_child);
    sandbox_enter("scratch", "log");
    start_clock();
    if (strncmp(text, compile_all_mark, strlen(compile_all_mark)) == 0)
        options.compile = COMPILE_ALL;
    heap_watch();
    run_entries(text);
    finish_child();
}

static void save_failure(const char *text, pid_t child) {
    const char *path = format("failures/evaluation-%d", child);
    FILE *file = fopen(path, "w");
    REQUIRE(file && fputs(text, file) >= 0 && fclose(file) == 0);
    REQUIRE(rename("log", format("%s.log", path)) == 0);
    fprintf(stderr, "An input failed: %s\n", path);
}

void target_start(void) {
    outcome = mmap(NULL, sizeof(*outcome) + counter_count(), PROT_READ | PROT_WRITE,
                   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(outcome != MAP_FAILED);
    options.threads = 2;
    run_entries(warm_up);
}

bool target_run(const char *bytes, size_t length) {
    const char *text = source_new("fuzz", bytes, length)->text;
    outcome->successes = outcome->errors = 0;
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child) run_child(text);
    int status = 0;
    while (waitpid(child, &status, 0) < 0) REQUIRE(errno == EINTR);
    if (status) save_failure(text, child);
    else take_coverage();
    // Most changes to a program that is full of errors would only meet the same errors.
    return !status && outcome->errors <= outcome->successes + 1;
}
