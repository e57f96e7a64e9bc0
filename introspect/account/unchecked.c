// The calls that an inspection could not follow, and why.
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "introspect/account/stability.h"
#include "introspect/account/stage.h"

// The error that a name without a value raises, or NULL if the culprit is no such name.
static const char *missing_name(const Instruction *culprit) {
    if (!is_missing_name(culprit)) return NULL;
    return format("`%s` has no value in dotlens", culprit->binding->name);
}

static const char *builtin_reason(const Operation *operation) {
    if (operation->record->call.items[0]->value == base_value("apply"))
        return "the number of its arguments is not known before it runs";
    return "it runs code that is not known before then";
}

// The check of a broadcast's sizes that is sure to fail, or NULL.
static const CallRecord *failing_check(const CallRecord *record) {
    const Value *callee = record->call.items[0]->value;
    if (record->result->type != types.bottom) return NULL;
    if (callee == base_value("broadcast_size") || callee == base_value("broadcast_check"))
        return record;
    return record->inner.count ? failing_check(LAST(record->inner)) : NULL;
}

bool fails_on_sizes(const Operation *operation) { return failing_check(operation->record); }

// Raises the error of that check, if its operands are known.
static void make_check(const CallRecord *check) {
    ValueList values = {0};
    EACH (abstract, check->call) PUSH(values, operand_value(abstract, &(AbstractValues){0}));
    EACH (value, values)
        if (!value) return;
    call(values.items, values.count);
}

// Sizes that do not fit are an error where the user wrote them. Inside a function, that line may
// never be reached.
static const char *raising_reason(const Operation *operation) {
    const CallRecord *check = failing_check(operation->record);
    if (check && !operation_of_user((Operation *)operation)->caller) make_check(check);
    return check ? "the sizes of its operands do not fit, so it raises an error"
                 : "it raises an error in dotlens, so what follows is not reached";
}

static const char *reason_for(const Operation *operation) {
    const Instruction *culprit = operation->record->culprit;
    switch (operation->record->gap) {
    case GAP_UNKNOWN_TYPE:
        if (missing_name(culprit)) return missing_name(culprit);
        return format("its method is chosen as the code runs, since %s",
                      value_instability(culprit).cause);
    case GAP_RAISES: return raising_reason(operation);
    case GAP_STREAM: return "input and output of such values may run any code";
    case GAP_RUNS_CODE: return builtin_reason(operation);
    default: return "it leads to more calls than a command looks at";
    }
}

void add_gap(Inspection *inspection, Operation *operation) {
    Operation *user = operation_of_user(operation);
    EACH (earlier, inspection->unchecked)
        if (earlier.operation->lowered == user->lowered) return;
    PUSH(inspection->unchecked,
         ((Unchecked){user, reason_for(operation), operation->record->culprit}));
}

UncheckedCauses unchecked_causes(const Inspection *inspection) {
    UncheckedCauses causes = {0};
    EACH (call, inspection->unchecked) {
        size_t place = call.culprit ? 0 : causes.count;
        while (place < causes.count && causes.items[place].first.culprit != call.culprit) place++;
        if (place == causes.count) PUSH(causes, ((UncheckedCause){call, 0}));
        causes.items[place].count++;
    }
    return causes;
}
