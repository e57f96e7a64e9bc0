// outer-product: a row meets a column, or a vector is divided by another.
//
// A grid is made that way on purpose. The fault is a difference of a row and a column of one
// length, which nobody has transposed there, and of which only the sum or the mean is kept.
#include "introspect/findings/inferred/inferred.h"

static bool is_flat_row(const Stage *loop, const Term *term) {
    return term->rank == 2 && term_dimensions(loop, term) == 2;
}

#define TURNS "' transpose adjoint permutedims"

// There, or where its variable is set. A `reshape` that far away may have been meant for a model.
static bool is_turned(const Spot *operand) {
    if (!spot_is(operand, AST_NAME)) return spot_calls(operand, TURNS " reshape");
    const Spot *scope =
        operand->function ? operand->function : spot_of_source(operand->node->span.source);
    SpotList uses = scope ? uses_of_name(scope, operand->node->text) : (SpotList){0};
    EACH (use, uses)
        if (spot_calls(assigned_value(use), TURNS)) return true;
    return false;
}

static bool is_turned_on_purpose(const Stage *loop, const Term *term) {
    EACH (operand, term->operands)
        if (is_turned_on_purpose(loop, operand)) return true;
    return term->kind != TERM_CALL && is_turned(spot_at(loop->spans[term->position]));
}

// The call at which a row meets a column, or NULL. `row` gets that operand.
static const Term *meeting_of(const Stage *loop, const Term **row) {
    EACH (term, loop->expression.tree->terms) {
        bool has_column = false;
        *row = NULL;
        EACH (operand, term->operands) {
            has_column |= term_dimensions(loop, operand) == 1;
            if (is_flat_row(loop, operand)) *row = operand;
        }
        if (*row && has_column) return term;
    }
    return NULL;
}

static bool is_whole_reduction(const Operation *operation) {
    return is_listed(written_function(operation), "sum mean norm count maximum all any std var");
}

static bool is_same_array(const AbstractValue *left, const AbstractValue *right) {
    return left == right || (left->value && left->value == right->value);
}

// The reduction that takes the operation's result, there or a few variables later. Or NULL.
static const Operation *reduction_of(const Inspection *inspection, const Operation *maker,
                                     int steps_left) {
    const Operation *outermost = maker;
    for (; outermost->user; outermost = outermost->user)
        if (is_whole_reduction(outermost->user)) return outermost->user;
    if (!steps_left || operand_rank(outermost->result->type) != 2) return NULL;
    EACH (later, inspection->operations) {
        bool takes_it = false;
        EACH (operand, later->call) takes_it |= is_same_array(operand, outermost->result);
        if (!takes_it || later == maker || !written_function(later)) continue;
        const Operation *found = later;
        if (!is_whole_reduction(later))
            found =
                operation_is_dot(later) ? reduction_of(inspection, later, steps_left - 1) : NULL;
        if (found) return found;
    }
    return NULL;
}

static void find_meeting(Explanation *explanation, const Stage *loop) {
    const Term *row = NULL, *meeting = meeting_of(loop, &row);
    const Shape *shape = loop->shapes ? &loop->shapes[meeting ? meeting->position : 0] : NULL;
    if (!meeting || (!loop->allocates && !loop->plan->reduction)) return;
    const Operation *reduction = NULL;
    if ((!shape || shape->size[0] == shape->size[1]) && !is_turned_on_purpose(loop, meeting))
        reduction = is_whole_reduction(loop->operation)
                        ? loop->operation
                        : reduction_of(explanation->inspection, loop->operation,
                                       is_listed(term_function(meeting), "- == !=") ? 2 : 0);
    const char *size = shape ? format(", of size %s", shape_text(*shape)) : "";
    if (!reduction) {
        report(explanation, NOTE, "outer-product", term_span(loop, meeting),
               "a row meets a column, so this has an element for every pair%s", size);
        return;
    }
    Finding *finding = report(explanation, PROBLEM, "outer-product", term_span(loop, meeting),
                              "a row meets a column, so `%s` is taken over every pair%s",
                              written_function(reduction), size);
    relate(finding, reduction->span, "it is reduced here");
    Span span = term_span(loop, row);
    const Spot *spot = editable_spot(span);
    if (!spot) return;
    add_insertion(&finding->edits, span.source, span.start, spot->is_under_dot ? "$vec(" : "vec(");
    add_insertion(&finding->edits, span.source, span.end, ")");
    finding->fix = rewritten(finding->span, finding->edits);
    finding->caveat = "pairs each element with its own";
}

static void find_vector_division(Explanation *explanation, const Operation *operation) {
    if (!operation_calls(operation, "/") || !is_users_span(operation->span) ||
        operation->call.count != 3 || rests_on_guess(explanation->inspection, operation))
        return;
    for (size_t i = 1; i < 3; i++)
        if (!is_base_type(operation->call.items[i]->type, "AbstractVector")) return;
    Finding *finding =
        report(explanation, PROBLEM, "outer-product", operation->span,
               "`/` of two vectors solves a least-squares problem, and gives a matrix");
    const Spot *spot = editable_spot(operation->span);
    if (!spot_is(spot, AST_CALL) || !(spot->node->flags & AST_OPERATOR)) return;
    PUSH(finding->edits, dotted_sign(child(spot->node, 1)));
    finding->fix = rewritten(operation->span, finding->edits);
    finding->caveat = "divides the elements";
}

void find_outer_products(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages)
        if (is_written_loop(stage)) find_meeting(explanation, stage);
    EACH (operation, explanation->inspection->operations)
        find_vector_division(explanation, operation);
}
