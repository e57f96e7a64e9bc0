// Goes into a call by inference, to find what it would run.
//
// Values are carried along for as long as nothing can have changed their sizes, so that a loop
// inside a function gets the plan that it will run with. After that, only types are.
#include "core/runtime/builtin.h"
#include "core/runtime/error.h"
#include "core/runtime/layout.h"
#include "introspect/inspection.h"

enum { DEEPEST = 40, MOST_OPERATIONS = 20000 };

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

bool operation_is_within(const Operation *operation, const Operation *outer) {
    while (operation && operation != outer) operation = operation->caller;
    return operation;
}

Operation *operation_of_user(Operation *operation) {
    while (operation->caller && !is_users_span(operation->span)) operation = operation->caller;
    return operation;
}

static bool is_defined_in(const Method *method, const char *file) {
    const Source *source = method->lambda->span.source;
    return source && source->is_prelude && strcmp(source->name, file) == 0;
}

// The second call that a dot makes: broadcasted(style, f, broadcastable(x), ...).
static DatumList styled_call(const Operation *dot) {
    DatumList operands = base_call("combine_styles", NULL);
    for (size_t i = 2; i < dot->call.count; i++)
        PUSH(operands, datum_predict(base_call("broadcastable", dot->call.items[i])));
    DatumList call = base_call("broadcasted", datum_predict(operands));
    EACH (operand, operands) PUSH(call, operand_index ? operand : dot->call.items[1]);
    return call;
}

static bool is_overload(const Instance *instance) {
    return instance && !is_defined_in(instance->method, "prelude/broadcast.jl");
}

// The call that reaches the overload, or an empty one.
static DatumList overloaded_call(const Operation *dot) {
    if (!operation_calls(dot, "broadcasted") || !dot->instance) return (DatumList){0};
    if (is_overload(dot->instance)) return dot->call;
    if (is_subtype(dot->call.items[1]->type, (Type *)base_value("BroadcastStyle")))
        return (DatumList){0};
    DatumList call = styled_call(dot);
    return is_overload(datum_dispatch(call)) ? call : (DatumList){0};
}

Instance *operation_overload(const Operation *dot) {
    DatumList call = overloaded_call(dot);
    return call.count ? datum_dispatch(call) : NULL;
}

// apply(f, (a, b), (c,)) => f(a, b, c), and invokelatest(f, a) => f(a)
static DatumList spread(DatumList call) {
    if (call.count < 2) return call;
    if (call.items[0]->value == base_value("invokelatest") ||
        call.items[0]->value == base_value("call_opaquely"))
        return (DatumList){call.items + 1, call.count - 1, call.count - 1};
    if (call.items[0]->value != base_value("apply")) return call;
    DatumList flat = {0};
    PUSH(flat, call.items[1]);
    for (size_t i = 2; i < call.count; i++) {
        const Datum *items = call.items[i];
        if (items->value && type_is_array(items->type) && ((Array *)items->value)->capacity) {
            const Array *array = (Array *)items->value;
            for (int64_t k = 0; k < array->length; k++)
                PUSH(flat, datum_of_value(array_get(array, k)));
            continue;
        }
        if (!type_is_tuple(items->type) || !items->type->is_concrete) return call;
        for (size_t k = 0; k < items->type->parameters.count; k++) PUSH(flat, datum_part(items, k));
    }
    return flat;
}

Operation *operation_new(Inspection *inspection, Operation *caller, const Instruction *lowered,
                         DatumList call, Map *made) {
    Operation *operation = NEW(Operation, .lowered = lowered, .call = spread(call),
                               .caller = caller, .result = datum_of_type(types.any));
    operation->instance = datum_dispatch(operation->call);
    operation->inputs = NEW_ARRAY(Operation *, operation->call.count);
    PUSH(inspection->operations, operation);
    if (!lowered) return operation;
    if (lowered->origin) operation->span = lowered->origin->span;
    for (size_t i = 0; operation->call.items == call.items && i < call.count; i++) {
        Operation *input = operation->inputs[i] = map_get(made, lowered->operands.items[i]);
        if (input) input->user = operation;
    }
    map_put(made, lowered, operation);
    return operation;
}

static const Datum *without_arrays(const Datum *datum) {
    if (datum->value && !type_is_broadcasted(datum->type) && !type_is_tuple(datum->type))
        return layout_of(datum->value->type)->is_bits || value_is_type(datum->value)
                   ? datum
                   : datum_of_type(datum->type);
    Datum *bare = NEW(Datum, .type = datum->type);
    size_t count = datum->value ? field_count(datum->value) : datum->parts.count;
    for (size_t i = 0; i < count; i++) {
        const Datum *part = datum_part(datum, i);
        PUSH(bare->parts, part->type == types.handle ? part : without_arrays(part));
    }
    return bare;
}

// Whether the sizes of arrays are the same after it. The prelude changes them only in a function
// whose name ends in `!`, or by calling one of the user's.
static bool keeps_sizes(const Operation *operation) {
    if (operation_is_dot(operation) || operation_calls(operation, "materialize") ||
        operation_calls(operation, "materialize!") || operation_calls(operation, "setindex!"))
        return true;
    const Family *callee = type_family(operation->call.items[0]->type);
    if (!callee) return false;
    if (operation->instance && is_users_method(operation->instance->method))
        return infer_instance(operation->instance)->is_pure;
    for (size_t i = 1; i < operation->call.count; i++)
        if (is_subtype(operation->call.items[i]->type, types.function) &&
            type_family(operation->call.items[i]->type) &&
            type_family(operation->call.items[i]->type)->module != base_module)
            return false;
    return !strchr(callee->name, '!');
}

static void follow_method(Inspection *inspection, Operation *operation, const Instance *instance,
                          DatumList call) {
    Survey *survey = survey_method(instance, call);
    operation->survey = survey;
    Map made = {0};
    bool knows_sizes = true;
    EACH (sighting, survey->sightings) {
        if (sighting->lowered->op != IR_CALL) continue;
        DatumList given = {0};
        EACH (operand, sighting->operands) {
            const Datum *datum = survey_datum(survey, operand);
            PUSH(given, knows_sizes ? datum : without_arrays(datum));
        }
        Operation *inner = operation_new(inspection, operation, sighting->lowered, given, &made);
        inner->result =
            datum_at_site(survey_datum(survey, sighting->value), sighting->lowered->site);
        operation_enter(inspection, inner);
        if (!ir_is_literal(sighting->value) && !operation_is_deferred(inner))
            map_put(&survey->data, sighting->value, inner->result);
        knows_sizes = knows_sizes && (!is_users_method(instance->method) || keeps_sizes(inner));
    }
}

// Those of the prelude's methods that lie between the user's code and the driver.
static bool leads_to_a_loop(const Operation *operation) {
    static const char *const dead_ends[] = {"axes",
                                            "size",
                                            "ndims",
                                            "combine_styles",
                                            "with_axes",
                                            "rebuilt",
                                            "instantiate",
                                            "convert",
                                            "getproperty",
                                            "tuple_length",
                                            "element_at",
                                            "evaluated",
                                            "isempty",
                                            "length",
                                            "mapped",
                                            "mapped_eltype",
                                            "reduce_elements",
                                            "reduce_elements_along",
                                            "reduced_size",
                                            "line_length",
                                            "reduced_count",
                                            "eltype",
                                            "is_worth_a_kernel"};
    const Method *method = operation->instance->method;
    if (method->lambda->is_forwarder || is_defined_in(method, "prelude/array_arithmetic.jl") ||
        operation_calls(operation, "broadcast") || operation_calls(operation, "broadcast!"))
        return true;
    for (size_t i = 0; i < COUNT(dead_ends); i++)
        if (operation_calls(operation, dead_ends[i])) return false;
    EACH (datum, operation->call) {
        const Family *family = type_family(datum->type);
        if (type_is_broadcasted(datum->type) ||
            (family && family->module == base_module &&
             family->name == intern(datum_index ? "Unevaluated" : "BroadcastFunction")))
            return true;
    }
    return false;
}

// A call of the user's is followed once, however often it is reached.
static bool is_worth_following(Inspection *inspection, const Operation *operation) {
    size_t depth = 0;
    for (const Operation *outer = operation->caller; outer; outer = outer->caller)
        if (outer->instance == operation->instance || ++depth > DEEPEST) return false;
    if (inspection->operations.count > MOST_OPERATIONS)
        raise_message("ArgumentError",
                      "the expression reaches more than %d calls; inspect a part of it",
                      MOST_OPERATIONS);
    if (!is_users_method(operation->instance->method)) return leads_to_a_loop(operation);
    if (!is_users_span(operation->span)) return true;
    if (map_get(&inspection->followed, operation->lowered) == operation->instance) return false;
    map_put(&inspection->followed, operation->lowered, operation->instance);
    return true;
}

static void follow_dot(Inspection *inspection, Operation *dot) {
    DatumList call = overloaded_call(dot);
    if (!call.count) return;
    Instance *overload = datum_dispatch(call);
    for (const Operation *outer = dot->caller; outer; outer = outer->caller)
        if (outer->instance == dot->instance) return;
    add_method_stage(inspection, STAGE_OVERLOAD, dot, overload);
    if (is_users_method(overload->method)) follow_method(inspection, dot, overload, call);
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

static bool is_unaccounted(const Inspection *inspection, const Operation *operation,
                           size_t first_stage) {
    if (!operation_calls(operation, "materialize") && !operation_calls(operation, "materialize!"))
        return false;
    Type *lazy = LAST(operation->call)->type;
    if (!type_is_broadcasted(lazy) || !lazy->is_concrete) return false;
    for (size_t i = first_stage; i < inspection->stages.count; i++) {
        const Stage *stage = inspection->stages.items[i];
        if (stage->expression.tree == tree_of(lazy)) return false;
        if (fusion_is_off() && operation_is_within(stage->run, operation)) return false;
    }
    return true;
}

// The destination is the result of each call that the prelude makes on the way to a new array.
static void follow_driver(Inspection *inspection, Operation *run) {
    const Datum *destination = add_loop(inspection, run);
    for (Operation *outer = run->caller; destination && outer; outer = outer->caller) {
        if (outer->result->type == destination->type) outer->result = destination;
        if (is_users_span(outer->span)) return;
    }
}

static bool is_chain_of_arrays(const Operation *operation) {
    if (operation->call.count < 4 || !operation->instance ||
        !is_defined_in(operation->instance->method, "prelude/operators.jl"))
        return false;
    bool has_array = false;
    EACH (datum, operation->call) has_array |= is_array_type(datum->type);
    return has_array && (operation_calls(operation, "+") || operation_calls(operation, "*"));
}

// a + b + c => (a + b) + c, which the prelude does with a builtin that cannot be followed
static void follow_chain(Inspection *inspection, Operation *chain) {
    const Datum *total = chain->call.items[1];
    for (size_t i = 2; i < chain->call.count; i++) {
        DatumList call = {0};
        PUSH(call, chain->call.items[0]);
        PUSH(call, total);
        PUSH(call, chain->call.items[i]);
        Operation *step = operation_new(inspection, chain, NULL, call, NULL);
        step->result = datum_predict(call);
        operation_follow(inspection, step);
        total = step->result;
    }
    if (total->type == chain->result->type) chain->result = total;
}

void operation_follow(Inspection *inspection, Operation *operation) {
    check_stack();
    size_t first_stage = inspection->stages.count;
    Value *callee = operation->call.items[0]->value;
    // Saying nothing would leave its loops out of the listing.
    if (callee == base_value("run_scheduled") || callee == base_value("run_traced") ||
        callee == base_value("run_finding_nan"))
        raise_message("UnsupportedError", "a command cannot look into @schedule, @trace or "
                                          "@find_nan inside an operand or a function; "
                                          "write @schedule straight after the command");
    if (callee == base_value("broadcast_into!") || callee == base_value("broadcast_reduce!"))
        follow_driver(inspection, operation);
    else if (operation_is_dot(operation)) follow_dot(inspection, operation);
    else if (is_chain_of_arrays(operation)) follow_chain(inspection, operation);
    else if (operation->instance && is_worth_following(inspection, operation)) {
        follow_method(inspection, operation, operation->instance, operation->call);
        if (is_unaccounted(inspection, operation, first_stage))
            add_loopless(inspection, operation, loopless_method(inspection, operation));
    }
}

void operation_enter(Inspection *inspection, Operation *operation) {
    if (!operation->lowered || !operation->lowered->through)
        operation_follow(inspection, operation);
    else if (!operation_is_deferred(operation)) follow_reduction(inspection, operation);
}
