// Where the user wrote each term of a broadcast, and so each line of its code.
#include "introspect/account/stage.h"

// `x += y` is a call of `+` too.
static Span operand_span(const Operation *user, size_t index) {
    const Ast *node = syntax_at(user->span);
    bool is_update = node && node->kind == AST_ASSIGN && node->text &&
                     !(node->flags & AST_DOTTED) && user->call.count == 3 &&
                     operation_calls(user, node->text);
    return is_update ? node->children.items[index - 1]->span : argument_span(user, index);
}

// `x + y` and `broadcast(f, x)` have their dots in the prelude, so an operand is found among the
// arguments that the user wrote.
static Span matching_argument(const Operation *user, Type *type, const Value *value,
                              bool *is_taken) {
    for (size_t i = 1; i < user->call.count; i++) {
        const AbstractValue *abstract = user->call.items[i];
        if (is_taken[i] || abstract->type != type ||
            (value && abstract->value && !values_identical(value, abstract->value)))
            continue;
        is_taken[i] = true;
        return operand_span(user, i);
    }
    return (Span){0};
}

// The one of the two-operand calls in `a + b + c` that runs the loop, or NULL.
static const Operation *chain_step(const Stage *stage) {
    const Operation *user = stage->operation, *step = stage->run;
    while (step && step != user && step->call.items[0]->type != user->call.items[0]->type)
        step = step->caller;
    return step && step != user && user->call.count > 3 && step->call.count == 3 &&
                   step->call.items[0]->type == user->call.items[0]->type
               ? step
               : NULL;
}

// By the loop, or by an earlier one for the same call.
static bool is_read(const Inspection *inspection, const Stage *stage, Span span) {
    for (size_t i = 0; i < stage->expression.tree->terms.count; i++)
        if (spans_are_equal(stage->spans[i], span)) return true;
    const Stage *previous = NULL;
    EACH (other, inspection->stages) {
        if (other == stage) break;
        if (other->operation == stage->operation && other->spans) previous = other;
    }
    return previous && is_read(inspection, previous, span);
}

// Types cannot tell the total so far, which is written nowhere, from the arguments.
static Span step_operand(const Inspection *inspection, const Stage *stage, const Operation *step,
                         const Term *term) {
    const AbstractValue *operand = term->place < 2 ? step->call.items[term->place + 1] : NULL;
    EACH (argument, stage->operation->call) {
        Span span = argument_span(stage->operation, argument_index);
        if (operand && !is_read(inspection, stage, span) &&
            (argument == operand || (argument->value && argument->value == operand->value)))
            return span;
    }
    return (Span){0};
}

static bool is_dot_at(const Operation *dot, const Site *site) {
    return dot->lowered && dot->lowered->site &&
           handle_pointer(dot->lowered->site, "site") == site &&
           dot->call.count == site->operands.count + 2;
}

// An overload may pass on only some of a dot's operands, so one is known by its type.
static Span overloaded_operand(const Inspection *inspection, const Site *site, const Type *type) {
    Span found = {0};
    EACH (dot, inspection->operations) {
        if (!is_dot_at(dot, site)) continue;
        size_t matches = 0;
        EACH (span, site->operands)
            if (dot->call.items[span_index + 2]->type == type) found = matches++ ? (Span){0} : span;
    }
    return found;
}

// The library may run a dot on pieces of its operands, such as the diagonal of a `Diagonal`. Such
// a piece is not what the user wrote in its place.
static bool is_piece(const Inspection *inspection, const Stage *stage, const Site *site,
                     const Term *term) {
    if (!site || term->kind == TERM_CALL || !term->rank ||
        site->operands.count != term->parent->operands.count)
        return false;
    bool differs = false;
    EACH (dot, inspection->operations) {
        if (dot->caller != stage->operation->caller || !is_dot_at(dot, site)) continue;
        Type *written = dot->call.items[term->place + 2]->type;
        if (written == term->type) return false;
        differs |= written->is_concrete && is_array_type(written);
    }
    return differs;
}

void find_spans(const Inspection *inspection, Stage *stage, const AbstractValue *destination) {
    const Expression *expression = &stage->expression;
    size_t count = expression->tree->terms.count;
    const Site *root = expression->sites[0];
    bool *is_taken = NEW_ARRAY(bool, stage->operation->call.count);
    const Operation *step = chain_step(stage);
    stage->spans = NEW_ARRAY(Span, count + 1);
    if (root && is_users_span(root->destination)) stage->spans[count] = root->destination;
    else if (destination && !stage->allocates)
        stage->spans[count] =
            matching_argument(stage->operation, destination->type, destination->value, is_taken);
    EACH (term, expression->tree->terms) {
        Span span = expression_span(expression, term);
        const Site *outer = term->parent ? expression->sites[term->parent->position] : NULL;
        if (!span.source && outer && !outer->has_splat &&
            outer->operands.count != term->parent->operands.count)
            span = overloaded_operand(inspection, outer, term->type);
        if (is_piece(inspection, stage, outer, term)) continue;
        if (step && term->kind != TERM_CALL) span = step_operand(inspection, stage, step, term);
        else if (!is_users_span(span))
            span = term->kind == TERM_CALL
                       ? (Span){0}
                       : matching_argument(stage->operation, term->type,
                                           expression->values[term_index], is_taken);
        stage->spans[term_index] = span;
    }
    if (!stage->spans[0].source) stage->spans[0] = stage->span;
}

Span stage_span(const Stage *stage, const Origin *origin) {
    while (origin && origin->caller) origin = origin->caller;
    if (!origin || !stage->spans) return (Span){0};
    if (!origin->node) return is_users_span(origin->span) ? origin->span : (Span){0};
    size_t position = (size_t)origin->node - 1;
    if (position == stage->expression.tree->terms.count)
        return stage->spans[position].source ? stage->spans[position] : stage->span;
    return term_span(stage, stage->expression.tree->terms.items[position]);
}
