// The calls of an inspection, and what can be asked of one.
#include "core/object/builtin.h"
#include "introspect/account/inspection.h"

bool is_users_method(const Method *method) { return method->lambda->module != base_module; }

bool is_array_type(Type *type) {
    return type != types.bottom && is_subtype(type, (Type *)base_value("AbstractArray"));
}

bool operation_calls(const Operation *operation, const char *name) {
    const Family *family = type_family(operation->call.items[0]->type);
    return family && family->is_function && family->module == base_module &&
           strcmp(family->name, name) == 0;
}

bool operation_is_dot(const Operation *operation) {
    return (operation->lowered && operation->lowered->site) ||
           operation_calls(operation, "broadcasted");
}

bool operation_is_deferred(const Operation *operation) {
    return operation->lowered && operation->lowered->through &&
           operation_calls(operation, "materialize");
}

bool operation_is_repeated(const Operation *operation) {
    for (const Operation *outer = operation; outer; outer = outer->caller)
        if (outer->runs > 1 || (outer->record && outer->record->loop) ||
            (outer != operation && outer->stage && outer->stage->run == outer))
            return true;
    return false;
}

bool operation_is_top_level(const Operation *operation) {
    return !operation->caller || (!operation->caller->caller && !operation->caller->instance);
}

bool operation_is_within(const Operation *operation, const Operation *outer) {
    while (operation && operation != outer) operation = operation->caller;
    return operation;
}

Operation *operation_of_user(Operation *operation) {
    while (operation->caller && !is_users_span(operation->span)) operation = operation->caller;
    return operation;
}

// The second call that a dot makes: broadcasted(style, f, broadcastable(x), ...).
static AbstractValues styled_call(const Operation *dot) {
    AbstractValues operands = base_call("combine_styles", NULL);
    for (size_t i = 2; i < dot->call.count; i++)
        PUSH(operands, abstract_predict(base_call("broadcastable", dot->call.items[i])));
    AbstractValues call = base_call("broadcasted", abstract_predict(operands));
    EACH (operand, operands) PUSH(call, operand_index ? operand : dot->call.items[1]);
    return call;
}

// The default methods are those for a function of which nothing is known, with and without a style.
static bool is_overload(const Instance *instance) {
    if (!instance || is_users_method(instance->method)) return instance;
    AbstractValues plain = base_call("broadcasted", abstract_of_type(types.nothing));
    AbstractValues styled =
        base_call("broadcasted", abstract_of_type((Type *)base_value("Unknown")));
    PUSH(styled, LAST(plain));
    const Instance *defaults[] = {abstract_dispatch(plain), abstract_dispatch(styled)};
    for (size_t i = 0; i < COUNT(defaults); i++)
        if (defaults[i] && defaults[i]->method == instance->method) return false;
    return true;
}

Instance *operation_overload(const Operation *dot) {
    if (!operation_calls(dot, "broadcasted") || !dot->instance) return NULL;
    if (is_overload(dot->instance)) return dot->instance;
    if (is_subtype(dot->call.items[1]->type, (Type *)base_value("BroadcastStyle"))) return NULL;
    Instance *styled = abstract_dispatch(styled_call(dot));
    return is_overload(styled) ? styled : NULL;
}

static bool append_items(AbstractValues *call, const AbstractValue *items) {
    const Array *array = type_is_array(items->type) ? (const Array *)items->value : NULL;
    if (array && !is_hollow(array)) {
        for (int64_t k = 0; k < array->length; k++)
            PUSH(*call, abstract_of_value(array_get(array, k)));
        return true;
    }
    if (!type_is_tuple(items->type) || !items->type->is_concrete) return false;
    for (size_t k = 0; k < items->type->parameters.count; k++) PUSH(*call, abstract_part(items, k));
    return true;
}

// apply(f, (a, b), (c,)) => f(a, b, c), and invokelatest(f, a) => f(a)
static AbstractValues spread(AbstractValues call) {
    if (call.count < 2) return call;
    if (call.items[0]->value == base_value("invokelatest") ||
        call.items[0]->value == base_value("call_opaquely"))
        return call_without_callee(call);
    if (call.items[0]->value != base_value("apply")) return call;
    AbstractValues flat = {0};
    PUSH(flat, call.items[1]);
    for (size_t i = 2; i < call.count; i++)
        if (!append_items(&flat, call.items[i])) return call;
    return flat;
}

Operation *operation_new(Inspection *inspection, Operation *caller, const Instruction *lowered,
                         AbstractValues call, Map *made) {
    Operation *operation = NEW(Operation, .lowered = lowered, .call = spread(call),
                               .caller = caller, .result = abstract_of_type(types.any));
    operation->instance = abstract_dispatch(operation->call);
    operation->inputs = NEW_ARRAY(Operation *, operation->call.count);
    PUSH(inspection->operations, operation);
    if (caller) PUSH(caller->inner, operation);
    if (!lowered) return operation;
    if (lowered->origin) operation->span = lowered->origin->span;
    for (size_t i = 0; operation->call.items == call.items && i < call.count; i++) {
        Operation *input = operation->inputs[i] = map_get(made, lowered->operands.items[i]);
        if (input) input->user = operation;
    }
    map_put(made, lowered, operation);
    return operation;
}
