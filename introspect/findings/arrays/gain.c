// Whether the arrays that a rewrite spares are felt beside the rest of their expression's work.
//
// That rest is the costly work, and one pass over the largest array. Other arrays do not count,
// since they may be spared too, and nor does what the user's functions do.
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/timing/timing.h"

#include <math.h>

typedef struct {
    double work, longest;
} Rest;

// Only the text tells of a comprehension, and of a dot whose function is missing.
static double work_of(const Review *review, const Operation *operation) {
    const Ast *node = node_of(review, operation);
    bool is_unknown = operation_is_dot(operation) && !operation->result->type->is_concrete;
    const Spot *spot =
        node && (is_unknown || node->kind == AST_COMPREHENSION) ? spot_at(node->span) : NULL;
    if (!spot) return time_of_work(operation);
    return is_unknown ? time_of_dotted(spot) : time_of_code(review->explanation, spot);
}

// The methods of arrays and dots take long to choose, since their types have many parameters.
static double time_to_choose(const Operation *operation) {
    const Instruction *culprit = operation->culprit;
    return culprit && (culprit->op == IR_FIELD || culprit->op == IR_GLOBAL) ? 6 * DISPATCH : 0;
}

static void add_rest(const Review *review, const Operation *operation, Rest *rest) {
    rest->work += work_of(review, operation) + time_to_choose(operation);
    // A vector of unknown length is taken to be like those that are spared.
    const AbstractValue *array =
        operand_rank(operation->result->type) ? operation->result : LAST(operation->call);
    if (size_of(array) || operand_rank(array->type) != 1)
        rest->longest = fmax(rest->longest, length_passed(operation));
    for (size_t i = 1; i < operation->call.count; i++)
        if (input_of(review, operation, i)) add_rest(review, input_of(review, operation, i), rest);
}

// `A[i:i, :]`
static bool keeps_one_line(const Operation *slice) {
    const Spot *index = operation_calls(slice, "getindex") ? spot_at(slice->span) : NULL;
    for (size_t i = 1; spot_is(index, AST_INDEX) && i < index->parts.count; i++) {
        const Ast *range = child(index->node, i);
        if (ast_is_call_of(range, ":", 2) &&
            !strcmp(span_text(child(range, 1)->span), span_text(child(range, 2)->span)))
            return true;
    }
    return false;
}

// 3 for `1:3`, and 1 for `4`. Otherwise -1.
static double literal_extent(const Ast *index) {
    if (index->kind == AST_LITERAL) return 1;
    if (!ast_is_call_of(index, ":", 2)) return -1;
    const Ast *first = child(index, 1), *last = child(index, 2);
    bool is_literal = first->kind == AST_LITERAL && last->kind == AST_LITERAL;
    return is_literal ? (double)last->bits - (double)first->bits + 1 : -1;
}

// Of the `A[1:3, 4]` into which dots store the operation's array, or -1.
static double length_stored(const Operation *made) {
    const Spot *spot = spot_at(made->span);
    while (spot && !spot_is(spot, AST_ASSIGN) && spot_is_dotted(spot->outer)) spot = spot->outer;
    if (!spot_is(spot, AST_ASSIGN) || !spot_is(spot_part(spot, 0), AST_INDEX)) return -1;
    const Ast *target = child(spot->node, 0);
    double length = 1;
    for (size_t i = 1; i < target->children.count; i++) {
        if (literal_extent(child(target, i)) < 0) return -1;
        length *= literal_extent(child(target, i));
    }
    return length;
}

// Whether its size is that of a reduction along a dimension, which leaves a small part of an array.
static bool is_reduced(const Operation *made) {
    if (keyword_of(made, "dims") &&
        is_listed(library_function(made), "sum prod mean maximum minimum std var median count"))
        return true;
    if (!is_listed(library_function(made), "broadcasted materialize getindex + - * / adjoint vec"))
        return false;
    bool has_reduced = false;
    for (size_t i = 1; i < made->call.count; i++) {
        if (!operand_rank(made->call.items[i]->type)) continue;
        if (!made->inputs[i] || !is_reduced(made->inputs[i])) return false;
        has_reduced = true;
    }
    return has_reduced;
}

double time_to_make(const Operation *made) {
    const Shape *size = result_size(made);
    if (!size && length_stored(made) > 1) return time_of_array(length_stored(made));
    if (!size && (keeps_one_line(made) || is_reduced(made))) return time_of_array(USUAL_SIDE);
    return time_of_array(size ? (double)shape_length(*size) : estimated_length(made->result));
}

double time_to_make_all(Operations made) {
    double time = 0;
    EACH (operation, made) time += time_to_make(operation);
    return time;
}

// Of a splat, which boxes each element, or of a table, which hashes each.
static double time_to_take_apart(const Operation *made) {
    const Spot *spot = spot_at(made->span);
    if (!spot) return 0;
    const Spot *taker = spot->outer;
    if (spot_is(taker, AST_SPLAT)) return DISPATCH * estimated_length(made->result);
    if (spot_calls(taker, "Dict Set") && !spot_is_dotted(taker))
        return LOOKUP * estimated_length(made->result);
    return 0;
}

bool is_saving_hidden(const Review *review, const Operation *reader, double saved) {
    Rest rest = {.work = time_to_take_apart(reader)};
    while (reader_of(review, reader) && *library_function(reader_of(review, reader))) {
        reader = reader_of(review, reader);
        rest.work = fmax(rest.work, time_to_take_apart(reader));
    }
    add_rest(review, reader, &rest);
    return !is_felt(saved, rest.work + time_of_array(rest.longest));
}

void excuse_if_hidden(const Review *review, Finding *finding, double saved) {
    if (is_saving_hidden(review, finding->operation, saved)) finding->severity = NOTE;
}

// With fewer dimensions, one loop still gains a little.
void excuse_if_too_long(const Formula *formula, Finding *finding) {
    size_t arrays = 0;
    EACH (leaf, formula->leaves) arrays += operand_rank(leaf_value(leaf)->type) >= 3;
    if (arrays >= TOO_MANY_ARRAYS) finding->severity = NOTE;
}

bool has_costly_dot(const Formula *formula) {
    EACH (part, formula->parts)
        if (operation_is_dot(part) && time_of_work(part) > 0) return true;
    return false;
}
