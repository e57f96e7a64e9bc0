// What the rules ask of a loop's terms, and of the user's calls.
#include "introspect/findings/inferred/inferred.h"
#include "introspect/findings/timing/timing.h"

Name term_function(const Term *term) {
    return term->kind == TERM_CALL ? base_function_name(term->type) : NULL;
}

bool term_has_literal_power(const Term *term, int64_t *exponent) {
    if (!is_listed(term_function(term), "literal_pow") || term->operands.count != 3) return false;
    const Type *wrapper = LAST(term->operands)->element;
    const Type *power = wrapper && wrapper->parameters.count ? LAST(wrapper->parameters) : NULL;
    if (!power || power->kind != TYPE_VALUE || power->value->type != types.int64) return false;
    *exponent = unbox_int(power->value);
    return true;
}

// The expression, or all that a local variable is ever given. Otherwise NULL.
static const Spot *sole_value(const Spot *operand) {
    if (!spot_is(operand, AST_NAME)) return operand;
    if (!operand->function || function_has_parameter(operand->function, operand->node->text))
        return NULL;
    const Spot *value = NULL;
    SpotList uses = uses_of_name(operand->function, operand->node->text);
    EACH (use, uses) {
        if (!assignment_to(use)) continue;
        if (value || !assigned_value(use)) return NULL;
        value = assigned_value(use);
    }
    return value;
}

// `sum(X; dims = 1)` is a row, whatever the size of `X`.
static bool is_reduced_along(const Spot *operand, size_t dimension) {
    const Spot *call = sole_value(operand);
    bool reduces = spot_calls(call, "sum prod maximum minimum mean median std var count any all");
    const Spot *dims = reduces && !spot_is_dotted(call) ? spot_keyword(call, "dims") : NULL;
    return dims && dims->node->kind == AST_LITERAL && dims->node->bits == dimension + 1;
}

// The plan knows the sizes of all operands or of none.
static uint32_t operand_dimensions(const Stage *loop, const Term *term) {
    Value *value = loop->expression.values[term->position];
    const Shape *shape = value && term->rank ? known_shape(abstract_of_value(value)) : NULL;
    uint32_t dimensions = 0;
    for (size_t d = 0; d < term->rank && d < loop->plan->rank; d++) {
        bool varies = shape ? shape_extent(*shape, d) != 1
                            : loop->plan->operands[term->position].steps[d] != STEP_NONE &&
                                  !is_reduced_along(spot_at(loop->spans[term->position]), d);
        dimensions |= (uint32_t)varies << d;
    }
    bool is_row =
        is_base_type(term->type, "Flipped") && operand_rank(LAST(term->type->parameters)) == 1;
    return is_row ? dimensions & 2 : dimensions;
}

uint32_t term_dimensions(const Stage *loop, const Term *term) {
    uint32_t dimensions = term->kind == TERM_CALL ? 0 : operand_dimensions(loop, term);
    EACH (operand, term->operands) dimensions |= term_dimensions(loop, operand);
    return dimensions;
}

bool term_is_stretched(const Stage *loop, const Term *term) {
    bool takes_destination = !loop->allocates && !loop->plan->reduction;
    uint32_t all =
        takes_destination ? loop->plan->dimensions : term_dimensions(loop, root_term(loop));
    return all & ~term_dimensions(loop, term);
}

static bool is_costly_method(Instance *instance, Map *seen) {
    if (!instance || !is_users_method(instance->method) || map_get(seen, instance->method))
        return false;
    map_put(seen, instance->method, instance);
    EACH (annotation, survey_method(instance, call_of_types(instance))->annotations) {
        if (annotation->lowered->op != IR_CALL) continue;
        Name callee = base_function_name(annotation->operands.items[0]->type);
        if (is_listed(callee, COSTLY_MATH " ^ iterate") ||
            is_costly_method(annotation_callee(annotation), seen))
            return true;
    }
    return false;
}

bool term_is_costly(const Term *term) {
    int64_t exponent = 0;
    if (term->kind != TERM_CALL) return false;
    if (term_has_literal_power(term, &exponent)) return exponent > 3 || exponent < -2;
    if (term_function(term)) return is_listed(term_function(term), COSTLY_MATH " ^");
    InstanceList instances = term_instances(term);
    EACH (instance, instances)
        if (is_costly_method(instance_with_body(instance), &(Map){0})) return true;
    return false;
}

int64_t loop_length(const Stage *loop) {
    const Shape *shape = stage_shape(loop);
    return shape ? shape_length(*shape) : -1;
}

bool is_written_loop(const Stage *stage) {
    for (size_t i = 0; stage->kind == STAGE_LOOP && i < stage->expression.tree->terms.count; i++)
        if (stage->expression.sites[i] && is_users_span(stage->expression.sites[i]->span))
            return true;
    return false;
}

void charge_to_loop(Finding *finding, const Stage *loop) {
    finding->is_cost = true;
    finding->operation = loop->operation;
    finding->elements = loop_length(loop);
}

const Spot *editable_spot(Span span) {
    const Spot *spot = is_made_up(span) ? NULL : spot_at(span);
    return spot && !spot->is_quoted && !spot->is_foreign ? spot : NULL;
}

static bool is_plain_dot(const Operation *operation) {
    return operation_calls(operation, "broadcasted") && operation->call.count > 1;
}

Name written_function(const Operation *operation) {
    if (!is_users_span(operation->span)) return NULL;
    return base_function_name(operation->call.items[is_plain_dot(operation)]->type);
}

bool rests_on_guess(const Inspection *inspection, const Operation *operation) {
    while (operation->caller) operation = operation->caller;
    return inspection->calls == CALLS_ARE_GUESSED && operation->instance &&
           (operation->call.count > 1 || operation->instance->method->lambda->is_variadic);
}

static bool is_array_arithmetic(const Explanation *explanation, const Spot *spot) {
    SeenCalls calls =
        spot_calls(spot, "+ - * / \\") ? calls_at(explanation->seen, spot) : (SeenCalls){0};
    EACH (call, calls)
        EACH (operand, call.operation->call)
            if (is_array_type(operand->type)) return true;
    return spot_calls(spot, "' transpose");
}

// A loop whose body has dots, or calls that change arrays, takes steps, and not elements.
static bool is_over_elements(const Explanation *explanation, const Spot *spot) {
    SpotList loops = spot ? loops_around(spot) : (SpotList){0};
    if (!loops.count) return false;
    const Spot *whole = loops.items[0];
    while (spot_is(whole, AST_ITERATION) || spot_is(whole, AST_CLAUSE)) whole = whole->outer;
    bool is_numeric = !spot_is(whole, AST_WHILE);
    EACH (inner, whole->within) {
        Name callee = spot_callee(inner);
        is_numeric |= is_listed(callee, "* / ^");
        if (spot_is_dotted(inner) || (spot_is(inner, AST_FOR) && inner != whole) ||
            (spot_is(whole, AST_WHILE) && is_array_arithmetic(explanation, inner)) ||
            is_listed(callee, "print println display write string") ||
            (spot_is(inner, AST_MACRO) && is_listed(inner->node->text, "printf show info")) ||
            (callee && callee[1] && strchr(callee + 1, '!') && !is_listed(callee, "push!")))
            return false;
    }
    // Only a function may be called many times.
    double rounds = 1, many = spot->function ? FEW_ELEMENTS : 10 * FEW_ELEMENTS;
    EACH (loop, loops) {
        int64_t known = rounds_of(explanation, loop);
        rounds *= known < 0 ? many : (double)known;
    }
    return is_numeric && rounds >= many;
}

static bool maps_many(const Operation *operation) {
    if (operation->stage && operation->stage->run == operation) return true;
    return is_listed(written_function(operation), MAPPERS) && may_be_long(LAST(operation->call));
}

bool runs_for_each_element(const Explanation *explanation, const Operation *operation) {
    for (const Operation *call = operation; call; call = call->caller) {
        if (call != operation && maps_many(call)) return true;
        if (is_over_elements(explanation, spot_at(call->span))) return true;
    }
    return false;
}
