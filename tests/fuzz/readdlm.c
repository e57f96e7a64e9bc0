// Fuzzes `readdlm`, with the checks of readdlm.jl. An input's first byte chooses the options.
#include "core/interpret/compiler.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "tests/fuzz/heap.h"
#include "tests/fuzz/target.h"

void target_start(void) { evaluate_source(read_source(FUZZ_FOLDER "/readdlm.jl"), main_module); }

static void check_table(uint8_t choice, Value *text) {
    Handler handler;
    if (!TRY(&handler))
        fatal("%s", expect_string(CALL_BASE("error_text", current_error.exception))->bytes);
    CALL(binding_get(module_binding(main_module, intern("check_table"))), box_int(choice), text);
    handler_pop(&handler);
}

bool target_run(const char *bytes, size_t length) {
    if (!length) return false;
    heap_watch();
    check_table((uint8_t)bytes[0], string_new(bytes + 1, length - 1));
    heap_release();
    compiler_collect();
    return true;
}
