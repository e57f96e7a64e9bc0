#include "core/interpret/compiler.h"

#include "core/interpret/interpreter.h"
#include "core/object/options.h"

// Past either of these all code is retired, which bounds the memory of a long run.
enum { MAXIMUM_UNITS = 200, MAXIMUM_INSTANCES = 10000 };

struct Options options = {.compile = COMPILE_YES, .threads = 1};

static const Compiler *installed;
// The IR of each unit roots the objects whose addresses its machine code holds.
static LIST(const IrFunction *) units;

void compiler_install(const Compiler *compiler) { installed = compiler; }

bool compiler_is_enabled(void) { return installed && options.compile != COMPILE_NO; }

size_t compiler_unit_count(void) { return units.count; }

Entry *compile_function(const IrFunction *function) {
    PUSH(units, function);
    return installed->compile(function);
}

// Those that `include` a file count too.
static bool only_statements_run(void) {
    const CallLink *call_link = current_call_link;
    for (const Frame *frame = current_frame; frame;
         frame = frame->caller, call_link = call_link->caller)
        if (frame->instance || call_link != &frame->call_link) return false;
    return !call_link;
}

void compiler_collect(void) {
    bool is_full = units.count > MAXIMUM_UNITS || world_caches.choices.count > MAXIMUM_INSTANCES;
    if (!is_full || !only_statements_run()) return;
    invalidate_compiled_code();
    if (units.count) installed->release();
    units.items = NULL;
    units.count = units.capacity = 0;
}
