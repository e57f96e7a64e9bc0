// Reads the account of a call into an inspection: its calls, its stages, and its gaps.
#include "core/object/builtin.h"
#include "core/object/error.h"
#include "introspect/account/seen_calls.h"

static void read_record(Inspection *inspection, Operation *operation, const CallRecord *record);

// A builtin that only passes a call on, as `apply` does, stands for that call.
static const CallRecord *passed_on(const CallRecord *record, const Operation *operation) {
    bool is_spread = record->call.items[0] != operation->call.items[0] &&
                     !(operation->lowered && operation->lowered->through);
    const Value *callee = record->call.items[0]->value;
    return is_spread && callee && is_builtin(callee) && record->inner.count == 1
               ? record->inner.items[0]
               : record;
}

static Tree *tree_among(AbstractValues call) {
    Type *last = LAST(call)->type;
    return type_is_broadcasted(last) && last->is_concrete ? tree_of(last) : NULL;
}

// The `materialize` that was put off, if the record is of the call that runs it after all.
static Operation *overdue_dot(Operation *caller, const CallRecord *record) {
    const Operation *reduction = operation_of_user(caller);
    Operation *dot = reduction->inputs[reduction->call.count - 1];
    const Value *callee = record->call.items[0]->value;
    bool runs_it = dot && operation_is_deferred(dot) && tree_among(dot->call) &&
                   tree_among(record->call) == tree_among(dot->call) &&
                   (callee == base_value("materialize") || callee == base_value("copy"));
    return runs_it ? dot : NULL;
}

static void read_inner(Inspection *inspection, Operation *caller, const CallRecord *record,
                       Map *made) {
    const Instruction *lowered = record->lowered;
    Operation *dot = lowered && lowered->through ? map_get(made, lowered) : NULL;
    if (dot) { // a keyword makes it run early
        read_record(inspection, dot, record);
        return;
    }
    dot = caller ? overdue_dot(caller, record) : NULL;
    // Only an empty array, whose loop does nothing, is made beside the loop that reduces it.
    if (dot && reduction_is_fused(inspection, dot->user)) return;
    if (dot) dot->result = record->result;
    AbstractValues call =
        lowered && lowered->through ? call_without_callee(record->call) : record->call;
    Operation *operation = operation_new(inspection, dot ? dot : caller, lowered, call, made);
    operation->result = operation_is_deferred(operation) ? abstract_predict(call) : record->result;
    read_record(inspection, operation, passed_on(record, operation));
}

// The prelude's own dots on ranges and tuples are no part of what the user asked about.
static bool is_asked_about(const Operation *operation, const Site *site, const Instance *method) {
    return is_users_method(method->method) || !operation->caller ||
           is_users_span(operation->span) || !site || is_users_span(site->span);
}

static void follow_dot(Inspection *inspection, Operation *dot) {
    Instance *overload = operation_overload(dot);
    if (!overload) return;
    for (const Operation *inner = dot; inner->caller && !is_users_span(inner->span);)
        if (operation_is_dot(inner = inner->caller)) return;
    if (is_asked_about(dot, dot->lowered ? site_of_value(dot->lowered->site) : NULL, overload))
        add_method_stage(inspection, STAGE_OVERLOAD, dot, overload);
}

// The user's `copy` or `copyto!` that ran in place of the driver, or else the call's own method.
static Instance *loopless_method(const Inspection *inspection, const Operation *materialize) {
    EACH (inner, inspection->operations)
        if (inner->instance && is_users_method(inner->instance->method) &&
            operation_is_within(inner, materialize) &&
            (operation_calls(inner, "copy") || operation_calls(inner, "copyto!") ||
             operation_calls(inner, "materialize!")))
            return inner->instance;
    return materialize->instance;
}

static bool has_no_loop(const Inspection *inspection, const Operation *operation) {
    if (!operation_calls(operation, "materialize") && !operation_calls(operation, "materialize!"))
        return false;
    if (!operation->instance || !tree_among(operation->call) || operation_is_deferred(operation))
        return false;
    if (operation->record->result->type == types.bottom &&
        tree_among(operation->call)->terms.items[0]->rank)
        return false;
    for (size_t i = inspection->operations.count; inspection->operations.items[--i] != operation;) {
        const Stage *stage = inspection->operations.items[i]->stage;
        if (stage && (fusion_is_off() || stage->expression.tree == tree_among(operation->call)))
            return false;
    }
    return true;
}

// `@.` also dots the `end - 1` of `x[2:end-1]`, which nobody means as a broadcast.
static bool is_index_arithmetic(const Operation *materialize) {
    const Spot *spot = spot_at(materialize->span);
    if (!spot || !spot->is_under_dot || !is_number_type(materialize->result->type)) return false;
    while (spot->outer && !spot_is(spot->outer, AST_INDEX)) spot = spot->outer;
    return spot->outer && !spot_is_part(spot, AST_INDEX, 0);
}

static void follow_loopless(Inspection *inspection, Operation *materialize) {
    if (is_index_arithmetic(materialize)) return;
    Instance *method = loopless_method(inspection, materialize);
    const AbstractValue *site = abstract_part(LAST(materialize->call), BROADCASTED_SITE);
    if (is_asked_about(materialize, site_of_value(site->value), method))
        add_loopless(inspection, materialize, method);
}

static void read_record(Inspection *inspection, Operation *operation, const CallRecord *record) {
    check_stack();
    operation->record = record;
    operation->culprit = record->culprit;
    if (record->instance) operation->instance = record->instance;
    if (record->gap) add_gap(inspection, operation);
    const ArrayOperation *array = record->array_operation;
    if (array && array_operation_is_loop(array))
        add_loop(inspection, operation, claim_destination(inspection, operation));
    if (operation_is_dot(operation)) follow_dot(inspection, operation);
    Map made = {0};
    EACH (inner, record->inner) read_inner(inspection, operation, inner, &made);
    if (operation->lowered && operation->lowered->through && !operation_is_deferred(operation))
        settle_reduction(inspection, operation);
    if (has_no_loop(inspection, operation)) follow_loopless(inspection, operation);
}

void follow_call(Inspection *inspection, Operation *operation, AbstractValues call) {
    const CallRecord *record = account_of(call);
    // The account knows the size of a new array, but also types that compiled code would not.
    if (record->result->type == operation->result->type && !operation->result->value &&
        !type_is_broadcasted(record->result->type))
        operation->result = record->result;
    read_record(inspection, operation, record);
}

void follow_root(Inspection *inspection, const CallRecord *record, Instance *instance) {
    Operation *root =
        NEW(Operation, .call = record->call, .instance = instance, .result = record->result,
            .inputs = NEW_ARRAY(Operation *, record->call.count), .record = record);
    PUSH(inspection->operations, root);
    if (record->gap) add_gap(inspection, root);
    Map made = {0};
    EACH (inner, record->inner) read_inner(inspection, root, inner, &made);
}

void follow_part(Inspection *inspection, const CallRecord *body) {
    Map made = {0};
    EACH (inner, body->inner)
        if (inner->lowered &&
            span_contains(inspection->span, span_written(inner->lowered->origin->span)))
            read_inner(inspection, NULL, inner, &made);
    EACH (operation, inspection->operations)
        if (!operation->caller) inspection->outermost = operation;
    set_library_loops_aside(inspection);
}

void operation_follow(Inspection *inspection, Operation *operation) {
    if (!operation->lowered || !operation->lowered->through)
        follow_call(inspection, operation, operation->call);
    else if (!operation_is_deferred(operation)) follow_reduction(inspection, operation);
}

// `a + b + c + d` has a loop for each sign, and those are the user's concern.
static bool is_one_of_many(StageList stages, const Stage *loop) {
    enum { FEW = 3 };
    size_t count = 0;
    EACH (other, stages) count += other->kind == STAGE_LOOP && other->operation == loop->operation;
    const Site *site = loop->expression.sites[0];
    return count > FEW && count > loop->operation->call.count &&
           !(site && is_users_span(site->span));
}

void set_library_loops_aside(Inspection *inspection) {
    StageList stages = take_stages(inspection);
    EACH (stage, stages) {
        if (stage->kind == STAGE_LOOP && is_one_of_many(stages, stage))
            PUSH(inspection->library_loops, stage);
        else add_stage(inspection, stage);
    }
}
