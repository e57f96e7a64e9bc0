// A reduction of a broadcast, such as `sum(x .* y)`. Lowering puts off the `materialize`, and the
// prelude then either folds the elements in one loop or makes the array after all.
#include "core/loop/reduce.h"
#include "core/runtime/runtime.h"
#include "introspect/inspection.h"

bool operation_is_deferred(const Operation *operation) {
    return operation->lowered && operation->lowered->through &&
           operation_calls(operation, "materialize");
}

static bool can_absorb(const Operation *reduction) {
    DatumList head = base_call("tuple", NULL), test = base_call("can_absorb", NULL);
    for (size_t i = operation_calls(reduction, "kwcall") ? 2 : 0; i + 1 < reduction->call.count;
         i++)
        PUSH(head, reduction->call.items[i]);
    PUSH(test, datum_predict(head));
    PUSH(test, LAST(reduction->call));
    const Value *answer = datum_predict(test)->value;
    return answer && unbox_bool(answer);
}

static bool stays_lazy(const char *function, const Datum *first, DatumList rest) {
    DatumList call = base_call(function, first);
    EACH (datum, rest) PUSH(call, datum);
    return type_is_broadcasted(datum_predict(call)->type);
}

// Whether the dot is still put off once the reduction's keywords have been computed.
static bool waits_for_keywords(const Inspection *inspection, const Operation *materialize) {
    const Datum *lazy = LAST(materialize->call);
    DatumList operands = {materialize->call.items + 1, 1, 1};
    bool waits =
        stays_lazy(materialize->lowered->through->name, materialize->call.items[0], operands);
    EACH (keyword, inspection->operations)
        if (keyword->lowered && keyword->lowered->deferred == materialize->lowered &&
            keyword->caller == materialize->caller)
            waits = waits && stays_lazy("before_keyword", lazy, keyword->call);
    return waits;
}

static void follow_with(Inspection *inspection, Operation *reduction, const Datum *operand) {
    LAST(reduction->call) = operand;
    reduction->instance = datum_dispatch(reduction->call);
    reduction->result = datum_predict(reduction->call);
    operation_follow(inspection, reduction);
}

// Later stages work on the result, as the division of a `mean` along `dims` does.
static bool is_fused(const Inspection *inspection, size_t first_stage) {
    if (inspection->stages.count == first_stage) return false;
    const Stage *stage = inspection->stages.items[first_stage];
    return stage->kind == STAGE_LOOP && stage->plan && stage->plan->reduction &&
           can_reduce(kernel_for_plan(stage->expression.tree, stage->plan));
}

void follow_reduction(Inspection *inspection, Operation *reduction) {
    Operation *materialize = reduction->inputs[reduction->call.count - 1];
    if (!materialize) return;
    Inspection before = *inspection;
    materialize->result = datum_predict(materialize->call);
    if (!fusion_is_off() && waits_for_keywords(inspection, materialize) && can_absorb(reduction)) {
        follow_with(inspection, reduction,
                    datum_predict(base_call("unevaluated", LAST(reduction->call))));
        if (is_fused(inspection, before.stages.count)) return;
        *inspection = before;
    }
    operation_follow(inspection, materialize);
    follow_with(inspection, reduction, materialize->result);
}

Reduced reduced_layout(const Operation *run, Shape shape) {
    bool may_split = LAST(run->call)->type != types.nothing;
    while (run && !operation_calls(run, "kernel_along")) run = run->caller;
    int64_t *ones = NEW_ARRAY(int64_t, shape.rank + 1);
    for (size_t d = 0; d < shape.rank; d++) ones[d] = 1;
    if (!run) return (Reduced){{shape.rank, ones}, true, true};
    Value *dims = run->call.items[4]->value;
    if (!dims || !shape.size) return (Reduced){.is_known = false};
    Value *layout = CALL_BASE("reduced_layout", int_tuple_new(shape.size, shape.rank), dims);
    return (Reduced){shape_from_tuple(field_get(layout, 0)),
                     may_split && unbox_bool(field_get(layout, 1)), true};
}
