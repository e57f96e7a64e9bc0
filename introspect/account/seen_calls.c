#include "introspect/account/seen_calls.h"

typedef struct {
    Span span;
    SeenCalls calls;
} Place;

static uint64_t hash_span(Span span) {
    return hash_mix(hash_mix((uintptr_t)span.source, span.start), span.end);
}

static bool is_place_of(const void *place, const void *span) {
    return spans_are_equal(((const Place *)place)->span, *(const Span *)span);
}

static void add_seen_call(CallsByPlace *seen, Span span, SeenCall call) {
    if (!is_users_span(span)) return;
    Place *place = table_find(&seen->places, hash_span(span), is_place_of, &span);
    if (!place) table_insert(&seen->places, hash_span(span), place = NEW(Place, .span = span));
    PUSH(place->calls, call);
}

void add_seen_calls(CallsByPlace *seen, const Inspection *inspection) {
    EACH (operation, inspection->operations) {
        SeenCall call = {operation, inspection};
        add_seen_call(seen, operation->span, call);
        if (operation->instance)
            add_seen_call(seen, operation->instance->method->lambda->span, call);
    }
}

static bool is_seen(const Operation *operation) {
    return !operation->caller || operation->inner.count || is_users_span(operation->span) ||
           (operation->instance && is_users_method(operation->instance->method));
}

static void keep_seen(OperationList *operations) {
    OperationList kept = {0};
    EACH (operation, *operations)
        if (is_seen(operation)) PUSH(kept, operation);
    *operations = kept;
}

void keep_only_seen_calls(Inspection *inspection) {
    for (size_t i = inspection->operations.count; i-- > 0;) {
        Operation *operation = inspection->operations.items[i];
        keep_seen(&operation->inner);
        if (!operation->record || !operation->record->inner.count) continue;
        CallRecord *record = duplicate(operation->record, sizeof *record);
        memset(&record->inner, 0, sizeof record->inner);
        operation->record = record;
    }
    keep_seen(&inspection->operations);
    inspection->stages = inspection->library_loops = (StageList){0};
}

SeenCalls calls_at(const CallsByPlace *seen, const Spot *spot) {
    Span span = spot->node->span;
    const Place *place = table_find(&seen->places, hash_span(span), is_place_of, &span);
    return place ? place->calls : (SeenCalls){0};
}

// The place of the operand in the operation's call, or 0.
static size_t operand_position(const Operation *operation, const Spot *operand) {
    const Spot *outer = operand->outer;
    Name callee = base_function_name(operation->call.items[0]->type);
    if (spot_is(outer, AST_INDEX))
        return operand == spot_part(outer, 0) &&
               is_listed(callee, "getindex setindex! view maybeview dotview");
    if (operation->lowered && site_of_value(operation->lowered->site)) {
        for (size_t i = 1; i < operation->call.count; i++)
            if (spans_are_equal(dot_operand_span(operation, i), operand->node->span)) return i;
        return 0;
    }
    if (spot_is_dotted(outer) || !spot_is(outer, AST_CALL)) return 0;
    SpotList arguments = spot_arguments(outer);
    size_t first = operation->call.items[0]->type == keyword_call->type ? 3 : 1;
    EACH (argument, arguments)
        if (argument == operand && first + arguments.count == operation->call.count)
            return first + argument_index;
    return 0;
}

static void add_value(SeenValues *values, SeenCall call, size_t position) {
    const AbstractValue *value = call.operation->call.items[position];
    if (type_is_exact(value->type)) PUSH(*values, ((SeenValue){value, call}));
}

SeenValues operand_values(const CallsByPlace *seen, const Spot *operand) {
    SeenValues values = {0};
    SeenCalls calls = calls_at(seen, operand->outer);
    EACH (call, calls) {
        size_t position = operand_position(call.operation, operand);
        if (position && position < call.operation->call.count) add_value(&values, call, position);
    }
    return values;
}

SeenValues parameter_values(const CallsByPlace *seen, const Spot *function, Name name) {
    SeenValues values = {0};
    SeenCalls calls = calls_at(seen, function);
    EACH (call, calls) {
        const Instance *instance = call.operation->instance;
        Lambda *lambda = instance ? instance->method->lambda : NULL;
        if (!lambda || lambda->generate || !lambda->code ||
            !spans_are_equal(lambda->span, function->node->span))
            continue;
        EACH (parameter, lambda->code->body->parameters)
            if (parameter->name == name && parameter_index < call.operation->call.count)
                add_value(&values, call, parameter_index);
    }
    return values;
}

int64_t known_rounds(const CallsByPlace *seen, const Spot *loop) {
    if (!spot_is(loop, AST_ITERATION)) return -1;
    const Ast *range = child(loop->node, 1);
    if (range->kind == AST_TUPLE || range->kind == AST_VECTOR)
        return (int64_t)range->children.count;
    if (ast_is_call_of(range, ":", 2) && child(range, 1)->kind == AST_LITERAL &&
        child(range, 2)->kind == AST_LITERAL && child(range, 1)->literal == LITERAL_INT64 &&
        child(range, 2)->literal == LITERAL_INT64)
        return (int64_t)(child(range, 2)->bits - child(range, 1)->bits + 1);
    int64_t most = -1;
    SeenCalls calls = calls_at(seen, loop);
    EACH (call, calls) {
        if (!operation_calls(call.operation, "iterate")) continue;
        int64_t rounds = known_length(call.operation->call.items[1]);
        if (rounds < 0) return -1;
        if (rounds > most) most = rounds;
    }
    return most;
}
