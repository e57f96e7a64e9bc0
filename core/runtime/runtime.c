#include "core/runtime/runtime.h"

#include "core/expand/parsing.h"
#include "core/infer/infer.h"
#include "core/library/library.h"
#include "core/loop/borrow.h"
#include "core/loop/direct.h"
#include "core/loop/driver.h"
#include "core/lower/lower.h"
#include "core/prelude/prelude.h"
#include "core/runtime/bootstrap.h"
#include "core/runtime/builtins.h"
#include "core/runtime/error.h"
#include "core/syntax/parse.h"

#include <gc.h>
#include <pthread.h>
#include <signal.h>

#ifdef __SANITIZE_ADDRESS__
// ASan does not clean up after a longjmp across more than 64 MiB.
enum { STACK_BYTES = 63 << 20 };
#else
enum { STACK_BYTES = 256 << 20 };
#endif

typedef struct {
    int (*body)(void *context);
    void *context;
    sigset_t signals;
    int status;
} Program;

static void raise_out_of_memory(void) { raise_new("OutOfMemoryError", NULL, 0); }

static void *run_program(void *argument) {
    Program *program = argument;
    pthread_sigmask(SIG_SETMASK, &program->signals, NULL);
    set_stack_floor((uintptr_t)__builtin_frame_address(0) - STACK_BYTES);
    bootstrap();
    define_primitive_builtins();
    define_value_builtins();
    define_type_builtins();
    define_array_builtins();
    define_string_builtins();
    define_call_builtins();
    define_parsing_builtins();
    define_reflection_builtins();
    define_broadcast_builtins();
    define_inference_builtins();
    define_value_rules();
    define_direct_rules();
    define_driver_borrowers();
    library_initialize();
    expand_initialize();
    lower_initialize();
    prelude_initialize();
    on_out_of_memory = raise_out_of_memory;
    on_syntax_progress = check_stack;
    program->status = program->body(program->context);
    return NULL;
}

int runtime_run(int (*body)(void *context), void *context) {
    memory_initialize();
    Program program = {.body = body, .context = context};
    // The terminal's signals must reach the thread that reads from it.
    sigset_t terminal_signals;
    sigemptyset(&terminal_signals);
    const int signals[] = {SIGINT, SIGWINCH, SIGCONT, SIGTSTP, SIGHUP, SIGTERM};
    for (size_t i = 0; i < COUNT(signals); i++) sigaddset(&terminal_signals, signals[i]);
    pthread_sigmask(SIG_BLOCK, &terminal_signals, &program.signals);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    if (pthread_create(&thread, &attributes, run_program, &program) != 0)
        fatal("cannot reserve a stack of %d MiB", STACK_BYTES >> 20);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    return program.status;
}
