// `run=true`: runs an expression, and makes the inspection of what really ran.
//
// The interpreter shows each call that the user wrote, and the driver each loop. A call is also
// followed as usual when it is first met, to learn the prelude's way to its loops.
#include "core/broadcast/driver/driver.h"
#include "core/infer/account/reach.h"
#include "core/interpret/interpreter.h"
#include "core/object/call.h"
#include "introspect/account/inspection.h"

typedef struct {
    CallObserver calls;
    LoopObserver loops;
    Inspection *inspection;
    Map variants; // for each lowered call, its operations: one for each caller and each list of
                  // types
    Map culprits; // for lowered calls: a run shows no value of unknown type, but an account does
    Map made, reaches, followed;
    const CallObserver *outer_calls;
    const LoopObserver *outer_loops;
} Run;

static bool hides_loops(void *context, Instance *instance) {
    bool may_be_users =
        is_users_method(instance->method) || type_mentions_user(instance->arguments);
    return may_be_users && reaches_arrays(instance, &((Run *)context)->reaches);
}

static Operation *operation_in_progress(const Frame *frame) {
    while (frame && !frame->observed_call) frame = frame->caller;
    return frame ? frame->observed_call : NULL;
}

static bool is_variant(const Operation *operation, const Operation *caller, Value **arguments,
                       size_t count) {
    if (!operation->caller != !caller ||
        (caller && operation->caller->lowered != caller->lowered) ||
        operation->observed_types.count != count)
        return false;
    EACH (type, operation->observed_types)
        if (type != dispatch_type(arguments[type_index])) return false;
    return true;
}

static bool is_followed_already(const Run *run, const Operation *operation) {
    return operation->instance && is_users_method(operation->instance->method) &&
           map_get(&run->followed, operation->instance);
}

static void note_followed(Run *run, const Operation *operation) {
    if (operation->instance) map_put(&run->followed, operation->instance, operation);
    if (operation->lowered && operation->culprit)
        map_put(&run->culprits, operation->lowered, operation->culprit);
}

static Operation *first_sight(Run *run, Operation *caller, const Instruction *lowered,
                              Value **arguments, size_t count) {
    AbstractValues call = {0};
    for (size_t i = 0; i < count; i++) PUSH(call, abstract_of_value(arguments[i]));
    Operation *operation =
        operation_new(run->inspection, caller, lowered,
                      lowered->through ? call_without_callee(call) : call, &run->made);
    EACH (abstract, call) PUSH(operation->observed_types, abstract->type);
    if (is_followed_already(run, operation) && !operation_is_dot(operation)) return operation;
    operation->result = abstract_predict(operation_is_deferred(operation) ? operation->call : call);
    size_t first = run->inspection->operations.count - 1;
    follow_call(run->inspection, operation, lowered->through ? call : operation->call);
    for (size_t i = first; i < run->inspection->operations.count; i++)
        note_followed(run, run->inspection->operations.items[i]);
    return operation;
}

static Operation *operation_for(Run *run, const Instruction *lowered, Value **arguments,
                                size_t count) {
    // A keyword makes a dot that was put off run early.
    if (lowered->through && arguments[0] != lowered->through->value)
        return map_get(&run->made, lowered);
    Operation *caller = operation_in_progress(current_frame->caller);
    OperationList *variants = map_get(&run->variants, lowered);
    if (!variants) map_put(&run->variants, lowered, variants = NEW_ARRAY(OperationList, 1));
    EACH (variant, *variants) {
        if (!is_variant(variant, caller, arguments, count)) continue;
        map_put(&run->made, lowered, variant);
        return variant;
    }
    Operation *operation = first_sight(run, caller, lowered, arguments, count);
    PUSH(*variants, operation);
    return operation;
}

// What the inspection itself calls is not observed.
static void pause_observing(Run *run, bool is_paused) {
    call_observer = is_paused ? NULL : &run->calls;
    loop_observer = is_paused ? NULL : &run->loops;
}

static Value *observe_call(void *context, const Instruction *lowered, Value **arguments,
                           size_t count) {
    Run *run = context;
    pause_observing(run, true);
    Operation *operation = operation_for(run, lowered, arguments, count);
    pause_observing(run, false);
    current_frame->observed_call = operation;
    bool is_first = !operation->runs++;
    Value *result = call(arguments, count);
    current_frame->observed_call = NULL;
    if (lowered->site) result = site_attach(result, lowered->site);
    if (is_first && !operation_is_deferred(operation))
        operation->result = abstract_of_value(result);
    if (!operation->caller) run->inspection->outermost = operation;
    return result;
}

// The loop that was expected of the call, or of the dot that it has put off.
static bool is_expected_of(const Stage *stage, const Operation *operation, const Tree *tree,
                           const Plan *plan) {
    return stage->kind == STAGE_LOOP && stage->expression.tree == tree &&
           !stage->plan->reduction == !plan->reduction &&
           (stage->operation == operation ||
            (operation_is_deferred(stage->operation) && stage->operation->user == operation));
}

static void observe_loop(void *context, Value *const *driver_call, size_t count, const Tree *tree,
                         const Plan *plan) {
    Run *run = context;
    Operation *operation = operation_in_progress(current_frame);
    if (!operation) return;
    const Stage *expected = NULL;
    EACH (stage, run->inspection->stages) {
        if (!is_expected_of(stage, operation, tree, plan)) continue;
        expected = stage;
        if (!stage->job || !plans_are_equal(stage->plan, plan)) continue;
        stage->runs++;
        return;
    }
    pause_observing(run, true);
    AbstractValues call = {0};
    for (size_t i = 0; i < count; i++) PUSH(call, abstract_of_value(driver_call[i]));
    Operation *driver = operation_new(run->inspection, expected ? expected->run->caller : operation,
                                      NULL, call, NULL);
    Stage *loop = loop_new(run->inspection, driver, expected && expected->allocates);
    loop->plan = plan;
    loop->runs = 1;
    add_stage(run->inspection, loop);
    pause_observing(run, false);
}

static void stop_observing(void *context) {
    const Run *run = context;
    call_observer = run->outer_calls;
    observe_loops(run->outer_loops, false);
}

static void keep_calls_that_ran(const Run *run) {
    Inspection *inspection = run->inspection;
    size_t kept = 0;
    EACH (operation, inspection->operations) {
        if (!operation_of_user(operation)->runs) {
            if (operation->caller) REMOVE(operation->caller->inner, operation);
            continue;
        }
        if (operation->lowered) operation->culprit = map_get(&run->culprits, operation->lowered);
        inspection->operations.items[kept++] = operation;
    }
    inspection->operations.count = kept;
    inspection->unchecked.count = 0;
}

static void keep_stages_that_ran(Inspection *inspection) {
    StageList stages = take_stages(inspection);
    EACH (stage, stages)
        if (stage->kind == STAGE_LOOP ? stage->runs : stage->operation->runs)
            add_stage(inspection, stage);
}

static void keep_what_ran(void *context) {
    const Run *run = context;
    keep_calls_that_ran(run);
    keep_stages_that_ran(run->inspection);
}

Error inspect_work(Inspection *inspection, void (*work)(void *context), void *context) {
    Run *run = NEW(Run, .inspection = inspection, .outer_calls = call_observer,
                   .outer_loops = loop_observer);
    run->calls = (CallObserver){observe_call, hides_loops, run};
    run->loops = (LoopObserver){observe_loop, run};
    inspection->has_run = true;
    call_observer = &run->calls;
    observe_loops(&run->loops, true);
    Handler handler;
    if (TRY(&handler)) {
        work(context);
        handler_pop(&handler);
        current_error = (Error){0};
    }
    Error error = current_error;
    stop_observing(run);
    run_uninterrupted(keep_what_ran, run);
    return error;
}

static void call_thunk(void *thunk) { CALL(thunk); }

void inspect_run(Inspection *inspection, Value *thunk) {
    Error earlier = current_error;
    current_error = inspect_work(inspection, call_thunk, thunk);
    if (current_error.exception) raise_again();
    current_error = earlier;
    set_library_loops_aside(inspection);
}
