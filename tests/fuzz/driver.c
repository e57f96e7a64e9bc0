// Starts the runtime, and then libFuzzer inside it, where the stack is deep and the collector
// scans.
#include "backends/llvm/jit.h"
#include "core/object/call.h"
#include "core/session/start.h"
#include "introspect/commands/command.h"
#include "tests/fuzz/target.h"

#include <gc.h>
#include <signal.h>

int LLVMFuzzerRunDriver(int *count, char ***words, int (*run)(const uint8_t *, size_t));

typedef struct {
    int count;
    char **words;
} CommandLine;

static int run_input(const uint8_t *bytes, size_t length) {
    return target_run((const char *)bytes, length) ? 0 : -1;
}

// libFuzzer ignores its timer on any other thread than the one that runs the inputs.
static void mask_timer(int how) {
    sigset_t timer;
    sigemptyset(&timer);
    sigaddset(&timer, SIGALRM);
    pthread_sigmask(how, &timer, NULL);
}

static int fuzz(void *context) {
    CommandLine *line = context;
    mask_timer(SIG_UNBLOCK);
    commands_install();
    target_start();
    return LLVMFuzzerRunDriver(&line->count, &line->words, run_input);
}

// The targets link all of dotlens, and the linker calls this in place of its `main`.
int __wrap_main(int count, char **words) {
    mask_timer(SIG_BLOCK);
    GC_set_handle_fork(1);
    compiler_install(&llvm_compiler);
    return runtime_run(fuzz, &(CommandLine){count, words});
}
