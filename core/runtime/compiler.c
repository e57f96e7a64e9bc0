#include "core/runtime/compiler.h"

#include "core/runtime/options.h"

// More live units than this are all retired, which bounds the memory of a long run.
enum { MAXIMUM_UNITS = 300, DEFAULT_VECTOR_BITS = 256 };

struct Options options = {.compile = COMPILE_YES};
uint64_t code_epoch = 1;

static const Compiler *installed;
// The IR of each unit roots the objects whose addresses its machine code holds.
static LIST(const IrFunction *) units;
static uint64_t oldest_epoch;

void compiler_install(const Compiler *compiler) { installed = compiler; }

bool compiler_is_enabled(void) { return installed && options.compile != COMPILE_NO; }

unsigned compiler_vector_bits(void) {
    return installed ? installed->vector_bits() : DEFAULT_VECTOR_BITS;
}

Entry *compile_function(const IrFunction *function) {
    if (!units.count) oldest_epoch = code_epoch;
    PUSH(units, function);
    return installed->compile(function);
}

void invalidate_compiled_code(void) {
    code_epoch++;
    dispatch_forget();
}

void compiler_collect(void) {
    if (!units.count || (oldest_epoch == code_epoch && units.count <= MAXIMUM_UNITS)) return;
    invalidate_compiled_code();
    installed->release();
    units.items = NULL;
    units.count = units.capacity = 0;
}
