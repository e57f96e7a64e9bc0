#include "core/session/start.h"

#include "core/broadcast/driver/driver.h"
#include "core/broadcast/rules/direct.h"
#include "core/broadcast/rules/wrappers.h"
#include "core/expand/parsing.h"
#include "core/infer/infer.h"
#include "core/infer/tier.h"
#include "core/interpret/builtins.h"
#include "core/library/library.h"
#include "core/lower/define/packages.h"
#include "core/lower/lower.h"
#include "core/object/error.h"
#include "core/object/options.h"
#include "core/object/types/bootstrap.h"
#include "core/prelude/prelude.h"
#include "core/syntax/parse.h"

#include <fenv.h>
#include <gc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

#ifdef __SANITIZE_ADDRESS__
// ASan does not clean up after a longjmp across more than 64 MiB.
enum { STACK_BYTES = 63 << 20 };
#else
enum { STACK_BYTES = 256 << 20 };
#endif
enum { SMALLEST_STACK = 20 << 20, GUARD_BYTES = 1 << 16, SMALLEST_ROOM = 64 << 20 };
enum { MARKER_STACK_BYTES = 8 << 20 };

typedef struct {
    int (*body)(void *context);
    void *context;
    sigset_t signals;
    char *stack;
    size_t stack_size;
    int status;
} Program;

static Program program;

static void raise_out_of_memory(void) { raise_new("OutOfMemoryError", NULL, 0); }

static void run_program(void) {
    pthread_sigmask(SIG_SETMASK, &program.signals, NULL);
    set_stack_floor((uintptr_t)program.stack + GUARD_BYTES);
    memory_fit_heap();
    bootstrap();
    define_primitive_builtins();
    define_value_builtins();
    define_type_builtins();
    define_array_builtins();
    define_string_builtins();
    define_call_builtins();
    define_parsing_builtins();
    define_reflection_builtins();
    define_size_builtins();
    define_lane_builtins();
    define_package_builtins();
    define_broadcast_builtins();
    define_inference_builtins();
    library_initialize();
    define_value_rules();
    define_direct_rules();
    define_wrapper_rules();
    compiled_tier = (CompiledTier){compile_instance, call_compiled, run_hot_loop};
    expand_initialize();
    lower_initialize();
    prelude_initialize();
    on_out_of_memory = raise_out_of_memory;
    on_syntax_progress = check_stack;
    program.status = program.body(program.context);
}

// Under a limit on memory, most of it is for the heap.
static bool make_stack(void) {
    size_t share = memory_room() / 8 / GUARD_BYTES * GUARD_BYTES;
    program.stack_size = share < SMALLEST_STACK ? SMALLEST_STACK : share;
    if (share > STACK_BYTES) program.stack_size = STACK_BYTES;
    program.stack = mmap(NULL, program.stack_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    return program.stack != MAP_FAILED && mprotect(program.stack, GUARD_BYTES, PROT_NONE) == 0;
}

static void *start_thread(void *unused) {
    run_program();
    return unused;
}

static bool run_on_new_thread(void) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, program.stack, program.stack_size);
    pthread_t thread;
    bool has_started = pthread_create(&thread, &attributes, start_thread, NULL) == 0;
    if (has_started) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void *tell_collector_of_stack(void *base) {
    GC_set_stackbottom(NULL, base);
    return NULL;
}

// For when no thread can be started. The sanitizers cannot follow such a switch of stacks.
static void run_on_this_thread(void) {
    ucontext_t outer, inner;
    getcontext(&inner);
    inner.uc_stack = (stack_t){.ss_sp = program.stack, .ss_size = program.stack_size};
    inner.uc_link = &outer;
    makecontext(&inner, run_program, 0);
    struct GC_stack_base own, deep = {program.stack + program.stack_size};
    GC_get_my_stackbottom(&own);
    GC_call_with_alloc_lock(tell_collector_of_stack, &deep);
    swapcontext(&outer, &inner);
    GC_call_with_alloc_lock(tell_collector_of_stack, &own);
}

static void start_collector(void) {
    bool has_room = memory_room() / 32 / MARKER_STACK_BYTES >= (size_t)options.threads;
    GC_set_markers_count(has_room ? (unsigned)options.threads : 1);
    memory_initialize();
}

int runtime_run(int (*body)(void *context), void *context) {
    fesetenv(FE_DFL_ENV); // linking with -Ofast flushes subnormal numbers to zero
    program = (Program){.body = body, .context = context};
    if (memory_room() < SMALLEST_ROOM || !make_stack()) {
        fputs("dotlens: the limit on memory (ulimit -v or -d) leaves too little to start\n",
              stderr);
        return EXIT_FAILURE;
    }
    start_collector();
    // The terminal's signals must reach the thread that reads from it.
    sigset_t terminal_signals;
    sigemptyset(&terminal_signals);
    const int signals[] = {SIGINT, SIGWINCH, SIGCONT, SIGTSTP, SIGHUP, SIGTERM};
    for (size_t i = 0; i < COUNT(signals); i++) sigaddset(&terminal_signals, signals[i]);
    pthread_sigmask(SIG_BLOCK, &terminal_signals, &program.signals);
    if (!run_on_new_thread()) run_on_this_thread();
    return program.status;
}
