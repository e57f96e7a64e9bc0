// order-dependent: an element's value depends on which elements were computed before it.
//
// Julia copies an operand that overlaps the destination, but looks for that only in the operands
// themselves, and not in what they hold.
#include "core/object/call.h"
#include "introspect/findings/inferred/inferred.h"

static const void *identity_of(const AbstractValue *array) {
    if (array->type->is_concrete && is_base_type(array->type, "SubArray"))
        return identity_of(abstract_part(array, 0));
    return array->value ? (const void *)array->value : array;
}

// A struct of the user's may hold the destination and never read it, so those are left out.
static bool holds_array(const AbstractValue *holder, const void *array) {
    Type *type = holder->type;
    if (!type->is_concrete) return false;
    if (type_is_array(type)) {
        const Array *known = (const Array *)holder->value;
        if (identity_of(holder) == array) return true;
        Value *first = known && known->length && !is_hollow(known) &&
                               is_base_type(operand_element(type), "SubArray")
                           ? array_get(known, 0)
                           : NULL;
        return first && holds_array(abstract_of_value(first), array);
    }
    bool is_open = type->family->is_closure || type_is_tuple(type) || is_base_type(type, "Ref") ||
                   is_base_type(type, "Slices") || is_base_type(type, "SubArray");
    for (size_t i = 0; is_open && i < type_fields(type)->count; i++)
        if (holds_array(abstract_part(holder, i), array)) return true;
    return false;
}

static bool reads_as_global(const Term *term, const void *array) {
    InstanceList instances = term_instances(term);
    EACH (instance, instances) {
        if (!is_users_method(instance->method)) continue;
        EACH (annotation, survey_method(instance, call_of_types(instance))->annotations) {
            if (annotation->lowered->op != IR_CALL) continue;
            EACH (operand, annotation->lowered->operands)
                if (operand->op == IR_GLOBAL && binding_peek(operand->binding) == array)
                    return true;
        }
    }
    return false;
}

void report_hidden_read(Explanation *explanation, Span read, Span store) {
    Finding *finding =
        report(explanation, PROBLEM, "order-dependent", read.source ? read : store,
               "this reads the destination, which Julia does not notice, so later elements are "
               "computed from those that are already overwritten");
    relate(finding, store, "it is overwritten here");
    finding->caveat = "compute into a new array first";
}

// With one destination element for each slice, each is read before it is written.
static bool reads_own_slice_only(const Stage *loop, const Term *term) {
    return is_base_type(term->type, "Slices") && !type_is_array(loop->type) &&
           operand_rank(loop->type) == 1;
}

static void find_hidden_reads(Explanation *explanation, const Stage *loop, const Term *term,
                              const AbstractValue *abstract) {
    const void *destination = identity_of(loop->run->call.items[1]);
    if (term->kind != TERM_CALL) {
        bool is_checked = is_array_type(term->type) && !is_array_type(operand_element(term->type));
        if (!is_checked && identity_of(abstract) != destination &&
            !reads_own_slice_only(loop, term) && holds_array(abstract, destination))
            report_hidden_read(explanation, term_span(loop, term), loop->span);
        return;
    }
    if (holds_array(abstract_part(abstract, BROADCASTED_FUNCTION), destination) ||
        reads_as_global(term, destination))
        report_hidden_read(explanation, term_span(loop, term), loop->span);
    const AbstractValue *operands = abstract_part(abstract, BROADCASTED_OPERANDS);
    EACH (operand, term->operands)
        find_hidden_reads(explanation, loop, operand, abstract_part(operands, operand_index));
}

typedef enum { REPEATS_NEVER, REPEATS_MAYBE, REPEATS_SURELY } Repeats;

// More indices than elements must repeat.
static Repeats repeats_of(const AbstractValue *view) {
    if (!view->type->is_concrete || !is_base_type(view->type, "SubArray")) return REPEATS_NEVER;
    const AbstractValue *indices = abstract_part(view, 1);
    if (view->value && !holds_hollow(indices->value))
        return unbox_bool(CALL_BASE("repeats_elements", view->value)) ? REPEATS_SURELY
                                                                      : REPEATS_NEVER;
    Repeats repeats = REPEATS_NEVER;
    const Shape *parent = known_shape(abstract_part(view, 0));
    EACH (index, indices->type->parameters) {
        if (!type_is_array(index) || !is_number_type(operand_element(index))) continue;
        bool is_too_long =
            parent && parent->rank == indices->type->parameters.count &&
            known_length(abstract_part(indices, index_index)) > parent->size[index_index];
        if (is_too_long) return REPEATS_SURELY;
        repeats = REPEATS_MAYBE;
    }
    return repeats;
}

static bool is_mask(const Explanation *explanation, const Spot *target) {
    SeenCalls calls = calls_at(explanation->seen, target);
    EACH (call, calls)
        if (operand_element(LAST(call.operation->call)->type) == types.boolean) return true;
    return false;
}

static void find_repeated_index(Explanation *explanation, const Stage *loop) {
    const AbstractValue *destination = loop->run->call.items[1];
    Repeats repeats = repeats_of(destination);
    Span span = loop->spans[loop->expression.tree->terms.count];
    const Spot *target = spot_at(span);
    bool is_update = target && spot_is_part(target, AST_ASSIGN, 0) && target->outer->node->text;
    if (repeats == REPEATS_NEVER ||
        (repeats == REPEATS_MAYBE && (!is_update || is_mask(explanation, target))))
        return;
    bool is_in_place = is_update && root_term(loop)->operands.items[0]->type == destination->type;
    const char *outcome = "the last store to it wins";
    if (is_update)
        outcome = is_in_place ? "each repeat updates it again, which without a view only one would"
                              : "only one repeat updates it, since the old values are copied first";
    bool loses_updates = repeats == REPEATS_SURELY && is_update && !is_in_place;
    Finding *finding =
        report(explanation, loses_updates ? PROBLEM : NOTE, "order-dependent",
               span.source ? span : loop->span,
               repeats == REPEATS_SURELY ? "this names an element more than once, and %s"
                                         : "if this names an element more than once, %s",
               outcome);
    if (loses_updates) finding->caveat = "a loop over the indices applies every update";
}

void find_order_dependence(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind != STAGE_LOOP) continue;
        if (!stage->allocates && !stage->plan->reduction && is_written_loop(stage)) {
            find_repeated_index(explanation, stage);
            const AbstractValue *lazy = stage->run->call.items[2];
            if (tree_of(lazy->type) == stage->expression.tree)
                find_hidden_reads(explanation, stage, root_term(stage), lazy);
        }
        EACH (term, stage->expression.tree->terms) {
            const char *effect = term->kind == TERM_CALL ? side_effect_of(term) : NULL;
            if (effect)
                report(explanation, NOTE, "order-dependent", term_span(stage, term),
                       "this %s, so the order of the elements matters; they run in column-major "
                       "order",
                       effect);
        }
    }
}
