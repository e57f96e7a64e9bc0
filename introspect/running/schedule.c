//     @schedule unroll=2 ex   =>   run_scheduled((unroll = 2,), () -> ex)
//
// A schedule inside another keeps the outer one's options, but for those that it gives itself.
#include "introspect/running/schedule.h"

#include "backends/opencl/run.h"
#include "core/broadcast/driver/driver.h"
#include "core/broadcast/plan/schedule.h"
#include "core/expand/expand.h"
#include "core/expand/nodes.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/pending.h"
#include "introspect/running/running.h"

#define SCHEDULE_OPTIONS                                                                           \
    (TAKES(VECTORIZE) | TAKES(UNROLL) | TAKES(PARALLEL) | TAKES(ORDER) | TAKES(TILE) |             \
     TAKES(FUSE) | TAKES(ACROSS) | TAKES(DEVICE))

typedef struct {
    const Schedule *schedule;
    bool is_on_device;
} Scope;

static bool is_on_device;

bool is_scheduled_on_device(void) { return is_on_device; }

static Ast *expand_schedule(Ast *call, Module *module) {
    return expand_running(call, module, "run_scheduled");
}

static Ast *with_last(const Ast *call, Ast *last) {
    Ast *copy = ast_copy(call);
    copy->children = (AstList){0};
    for (size_t i = 0; i + 1 < call->children.count; i++) PUSH(copy->children, child(call, i));
    PUSH(copy->children, last);
    return copy;
}

Ast *schedule_moved_outside(const Ast *call) {
    const Ast *inner = LAST(call->children);
    if (inner->kind != AST_MACRO || strcmp(inner->text, "schedule") != 0) return NULL;
    expect_macro_arguments(inner, 1, SIZE_MAX);
    return with_last(inner, with_last(call, LAST(inner->children)));
}

static noreturn void reject(const char *expected, Value *value) {
    raise_message("ArgumentError", "@schedule takes %s, not %s", expected,
                  expect_string(CALL_BASE("brief_text", value))->bytes);
}

static bool is_from_one_to(const Value *value, int64_t most) {
    return value->type == types.int64 && unbox_int(value) >= 1 && unbox_int(value) <= most;
}

static uint32_t read_lanes(Value *value) {
    if (!is_from_one_to(value, MOST_LANES) || unbox_int(value) & (unbox_int(value) - 1))
        reject(format("a power of two from 1 to %d for vectorize=", MOST_LANES), value);
    return (uint32_t)unbox_int(value);
}

static uint32_t read_unroll(Value *value) {
    if (!is_from_one_to(value, MOST_UNROLL))
        reject(format("a number from 1 to %d for unroll=", MOST_UNROLL), value);
    return (uint32_t)unbox_int(value);
}

static void read_order(Schedule *schedule, Value *order) {
    size_t count = field_count(order);
    const char *expected = "a permutation such as (2, 1) for order=";
    if (!count || count > MAXIMUM_RANK) reject(expected, order);
    bool is_taken[MAXIMUM_RANK] = {false};
    for (size_t k = 0; k < count; k++) {
        Value *item = field_get(order, k);
        if (!is_from_one_to(item, (int64_t)count) || is_taken[unbox_int(item) - 1])
            reject(expected, order);
        schedule->order[k] = (uint32_t)unbox_int(item) - 1;
        is_taken[schedule->order[k]] = true;
    }
    schedule->order_count = (uint32_t)count;
}

static void read_tiles(Schedule *schedule, Value *tiles) {
    size_t count = field_count(tiles);
    const char *expected = "a positive size for each dimension, such as (64, 64), for tile=";
    if (!count || count > MAXIMUM_RANK) reject(expected, tiles);
    memset(schedule->tiles, 0, sizeof schedule->tiles);
    for (size_t d = 0; d < count; d++) {
        if (!is_from_one_to(field_get(tiles, d), INT32_MAX)) reject(expected, tiles);
        schedule->tiles[d] = (uint32_t)unbox_int(field_get(tiles, d));
    }
    schedule->tile_count = (uint32_t)count;
}

static const Schedule *read_schedule(const Choices *choices) {
    Value *const *given = choices->values;
    Schedule schedule = current_schedule ? *current_schedule : (Schedule){0};
    if (given[OPTION_VECTORIZE]) schedule.lanes = read_lanes(given[OPTION_VECTORIZE]);
    if (given[OPTION_UNROLL]) schedule.unroll = read_unroll(given[OPTION_UNROLL]);
    if (given[OPTION_PARALLEL])
        schedule.threading = unbox_bool(given[OPTION_PARALLEL]) ? THREADS_ALL : THREADS_ONE;
    if (given[OPTION_ORDER]) read_order(&schedule, given[OPTION_ORDER]);
    if (given[OPTION_TILE]) read_tiles(&schedule, given[OPTION_TILE]);
    if (given[OPTION_FUSE]) schedule.is_unfused = !unbox_bool(given[OPTION_FUSE]);
    if (given[OPTION_ACROSS]) schedule.is_apart = !unbox_bool(given[OPTION_ACROSS]);
    return schedule_intern(&schedule);
}

static void enter(Scope scope) {
    await_all();
    current_schedule = scope.schedule;
    is_on_device = scope.is_on_device;
    driver_redirect(is_on_device ? opencl_run_job : NULL);
}

static void leave(void *outer) {
    enter(*(Scope *)outer);
    keep_loops_as_written(false);
}

BUILTIN(builtin_run_scheduled) {
    Choices choices = choices_read("schedule", SCHEDULE_OPTIONS, arguments[0]);
    Scope outer = {current_schedule, is_on_device}, own = {read_schedule(&choices), is_on_device};
    if (choices.values[OPTION_DEVICE])
        own.is_on_device = is_chosen(&choices, OPTION_DEVICE, "opencl");
    const Schedule *schedule = own.schedule;
    if (own.is_on_device && (schedule->lanes || schedule->unroll || schedule->threading ||
                             schedule->order_count || schedule->tile_count))
        raise_message("ArgumentError", "a device arranges its own work items, so @schedule takes "
                                       "only fuse= with device=:opencl");
    enter(own);
    keep_loops_as_written(true);
    return run_then(arguments[1], leave, &outer);
}

void schedule_install(void) {
    static const BuiltinSpec spec = {"run_scheduled", builtin_run_scheduled, 2, 2, BUILTIN_CALLS};
    builtins_define(&spec, 1);
    define_command_macro("schedule", expand_schedule,
                         "runs the loops of an expression as told; any command takes it",
                         "vectorize=4 unroll=2 sin.([1.0, 2.0])", options_help(SCHEDULE_OPTIONS));
}
