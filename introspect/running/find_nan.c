// `@find_nan ex` stops at the first call whose result holds a NaN though its arguments hold none.
//
// It looks at the calls that the user wrote and at each dot, so it runs those in the interpreter.
// The prelude's own steps may pass through a NaN on the way to a good result, and are left alone.
#include "core/broadcast/driver/driver.h"
#include "core/interpret/interpreter.h"
#include "core/lower/lower.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/types/layout.h"
#include "introspect/running/running.h"

#include <math.h>

enum { DEEPEST_INPUT = 2000 };

static bool wants_infinities;

typedef enum { BAD_NAN = 1, BAD_INFINITY = 2 } Badness;

typedef struct {
    unsigned found; // Badness flags
    Value *first[BAD_INFINITY + 1];
    Map seen;
} Search;

static void search_number(Search *search, Type *type, const char *address) {
    double number = type == types.float64 ? *(const double *)address : *(const float *)address;
    if (isfinite(number)) return;
    Badness badness = isnan(number) ? BAD_NAN : BAD_INFINITY;
    if (!(search->found & badness)) search->first[badness] = layout_load(type, address);
    search->found |= badness;
}

static void search_value(Search *search, Value *value, int depth);

static void search_stored(Search *search, Type *type, const char *address, int depth) {
    const Layout *layout = layout_of(type);
    if (type == types.float64 || type == types.float32) search_number(search, type, address);
    else if (layout->storage == STORED_AS_FIELDS)
        EACH (field, layout->parts)
            search_stored(search, field.type, address + field.offset, depth);
    else if (layout->storage != STORED_AS_SCALAR && depth)
        search_value(search, layout_load(type, address), depth - 1);
}

static void search_value(Search *search, Value *value, int depth) {
    if (!value) return;
    if (layout_of(value->type)->storage != STORED_AS_POINTER) {
        search_stored(search, value->type, value_data(value), depth);
        return;
    }
    if (map_get(&search->seen, value)) return;
    map_put(&search->seen, value, value);
    EACH (field, layout_of(value->type)->parts)
        search_stored(search, field.type, (char *)value_data(value) + field.offset, depth);
    const Array *array = type_is_array(value->type) ? (Array *)value : NULL;
    for (int64_t i = 0; array && i < array->length; i++)
        search_stored(search, array_element_type(array), array_address(array, i), depth);
}

// Memory that was never written holds anything, so an array counts only if the library filled it.
static bool is_computed(Value **arguments, size_t count, Value *result) {
    for (size_t i = 0; i < count; i++)
        if (arguments[i] == result) return false;
    if (!type_is_array(result->type)) return true;
    const Value *callee = arguments[arguments[0] == keyword_call ? 2 : 0];
    return !value_is_type(callee) && callee->type->family->module == base_module &&
           callee != base_value("similar") && callee != base_value("materialize");
}

static void watch_call(Value **arguments, size_t count, Value *result) {
    Search output = {0}, input = {0};
    if (is_computed(arguments, count, result))
        search_value(&output, result, type_is_array(result->type));
    if (!wants_infinities) output.found &= BAD_NAN;
    for (size_t i = 0; output.found && i < count; i++)
        search_value(&input, arguments[i], DEEPEST_INPUT);
    unsigned made = input.found & BAD_NAN ? 0 : output.found & ~input.found;
    if (!made) return;
    ValueList fields = {0};
    PUSH(fields, base_value("first_bad_number"));
    PUSH(fields, output.first[made & BAD_NAN ? BAD_NAN : BAD_INFINITY]);
    for (size_t i = 0; i < count; i++) PUSH(fields, arguments[i]);
    raise_value(call(fields.items, fields.count));
}

typedef struct {
    CallWatcher *watcher;
    bool wants_infinities;
} Outer;

static void stop_watching(void *context) {
    const Outer *outer = context;
    call_watcher = outer->watcher;
    wants_infinities = outer->wants_infinities;
    allow_direct_calls(true);
}

BUILTIN(builtin_run_finding_nan) {
    Choices choices = choices_read("find_nan", TAKES(INF), arguments[0]);
    Outer outer = {call_watcher, wants_infinities};
    call_watcher = watch_call;
    wants_infinities = chosen_flag(&choices, OPTION_INF, false);
    allow_direct_calls(false);
    return run_then(arguments[1], stop_watching, &outer);
}

static Ast *expand_find_nan(Ast *call, Module *module) {
    return expand_running(call, module, "run_finding_nan");
}

void find_nan_install(void) {
    static const BuiltinSpec spec = {"run_finding_nan", builtin_run_finding_nan, 2, 2,
                                     BUILTIN_WATCHES};
    builtins_define(&spec, 1);
    define_command_macro("find_nan", expand_find_nan,
                         "runs an expression, and stops where a NaN is first made",
                         "[1.0, 0.0] ./ [1.0, 2.0]", options_help(TAKES(INF)));
}
