// A reduction of a broadcast, such as `sum(x .* y)`. Lowering puts off the `materialize`, and the
// prelude then either folds the elements in one loop or makes the array after all.
#include "introspect/account/inspection.h"

static bool stays_lazy(const char *function, const AbstractValue *first, AbstractValues rest) {
    AbstractValues call = base_call(function, first);
    EACH (abstract, rest) PUSH(call, abstract);
    return type_is_broadcasted(abstract_predict(call)->type);
}

// Whether the dot is still put off once the reduction's keywords have been computed.
static bool waits_for_keywords(const Inspection *inspection, const Operation *materialize) {
    bool waits = stays_lazy(materialize->lowered->through->name, materialize->call.items[0],
                            call_without_callee(materialize->call));
    EACH (keyword, inspection->operations)
        if (keyword->lowered && keyword->lowered->deferred == materialize->lowered &&
            keyword->caller == materialize->caller)
            waits = waits && stays_lazy("before_keyword", LAST(materialize->call), keyword->call);
    return waits;
}

bool reduction_is_fused(const Inspection *inspection, const Operation *reduction) {
    for (size_t i = inspection->operations.count; inspection->operations.items[--i] != reduction;) {
        const Stage *stage = inspection->operations.items[i]->stage;
        if (stage && stage->plan && stage->plan->reduction &&
            expression_has_dot(&stage->expression))
            return true;
    }
    return false;
}

void settle_reduction(const Inspection *inspection, Operation *reduction) {
    const Operation *materialize = reduction->inputs[reduction->call.count - 1];
    const AbstractValue *lazy = LAST(reduction->call);
    if (!materialize || !type_is_broadcasted(lazy->type)) return;
    reduction->call.items = duplicate((const void *)reduction->call.items,
                                      reduction->call.count * sizeof(const AbstractValue *));
    LAST(reduction->call) = reduction_is_fused(inspection, reduction)
                                ? abstract_predict(base_call("unevaluated", lazy))
                                : materialize->result;
    reduction->instance = abstract_dispatch(reduction->call);
}

void follow_reduction(Inspection *inspection, Operation *reduction) {
    Operation *materialize = reduction->inputs[reduction->call.count - 1];
    if (!materialize) return;
    materialize->result = abstract_predict(materialize->call);
    if (!waits_for_keywords(inspection, materialize)) {
        Operation *early = operation_new(inspection, materialize, NULL, materialize->call, NULL);
        early->result = materialize->result;
        operation_follow(inspection, early);
        LAST(reduction->call) = materialize->result = early->result;
        reduction->instance = abstract_dispatch(reduction->call);
    }
    AbstractValues call = base_call(reduction->lowered->through->name, NULL);
    EACH (abstract, reduction->call) PUSH(call, abstract);
    reduction->result = abstract_predict(call);
    follow_call(inspection, reduction, call);
}
