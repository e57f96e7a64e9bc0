// memory-order: loops that stride across a column-major array.
//
// Much of the gain is that Julia can then use vectors. So a loop that only adds up, or that waits
// for `exp` or for its last round, gains nothing until the array is far larger than the cache.
#include "introspect/findings/timing/timing.h"
#include "introspect/findings/written/written.h"

#include <math.h>

enum { FEWEST_ROWS = 32, FEWEST_COLUMNS = 8, SMALLEST = 2000 };

typedef struct {
    const Spot *whole, *array;
    SpotList indices;
} Subscript;
typedef LIST(Subscript) Subscripts;

static Name loop_variable(const Spot *loop) {
    return spot_is(loop, AST_ITERATION) && spot_is(spot_part(loop, 0), AST_NAME)
               ? child(loop->node, 0)->text
               : NULL;
}

static bool is_column_major(Type *type) {
    if (is_base_type(type, "SubArray")) return is_column_major(type->parameters.items[2]);
    return type_is_array(type) || is_base_type(type, "BitArray");
}

static bool may_be_column_major(const Explanation *explanation, const Spot *array) {
    SeenValues values = operand_values(explanation->seen, array);
    EACH (seen, values)
        if (is_column_major(seen.value->type)) return true;
    return !values.count && !spot_calls(array, "' transpose");
}

// Those with several indices, of which this is the innermost loop.
static Subscripts subscripts_in(const Explanation *explanation, const Spot *loop) {
    Subscripts found = {0};
    EACH (spot, round_of(loop)->within) {
        size_t first = spot_calls(spot, "view") ? 1 : 0;
        if ((!first && !spot_is(spot, AST_INDEX)) || spot->parts.count < first + 3 ||
            spot->is_foreign || spot->function != loop->function ||
            loops_around(spot).items[0] != loop ||
            !may_be_column_major(explanation, spot_part(spot, first)))
            continue;
        SpotList indices = {spot->parts.items + first + 1, spot->parts.count - first - 1, 0};
        PUSH(found, ((Subscript){spot, spot_part(spot, first), indices}));
    }
    return found;
}

static bool moves_later_index(Subscript subscript, Name variable) {
    EACH (index, subscript.indices)
        if (index_index && ast_mentions(index->node, variable)) return true;
    return false;
}

static bool has_range(Subscript subscript) {
    EACH (index, subscript.indices)
        if (spot_is_range(index)) return true;
    return false;
}

static bool moves_down(Subscript subscript, Name variable) {
    return !has_range(subscript) && ast_mentions(subscript.indices.items[0]->node, variable);
}

static bool strides(Subscript subscript, Name variable) {
    return !has_range(subscript) && !moves_down(subscript, variable) &&
           moves_later_index(subscript, variable);
}

// A comprehension also stores its result, down its first variable.
static size_t stride_count(Subscripts subscripts, const Spot *loop) {
    const Spot *clause = loop->outer;
    size_t count = spot_is(clause, AST_CLAUSE) &&
                   spot_is(clause->outer->outer, AST_COMPREHENSION) && loop != spot_part(clause, 1);
    EACH (subscript, subscripts) count += strides(subscript, loop_variable(loop));
    return count;
}

// The loop that should be innermost, or NULL.
static const Spot *better_loop(Subscripts subscripts, const Spot *inner) {
    SpotList loops = loops_around(round_of(inner));
    EACH (outer, loops) {
        Name variable = loop_variable(outer);
        if (!variable || 2 * stride_count(subscripts, outer) >= stride_count(subscripts, inner))
            continue;
        EACH (subscript, subscripts)
            if (strides(subscript, loop_variable(inner)) && moves_down(subscript, variable))
                return outer;
    }
    return NULL;
}

// Of the largest array that was seen there. What is unknown is -1.
typedef struct {
    int64_t rows, length;
    const Operation *operation;
    bool is_guessed;
} Extent;

static Extent extent_of(const Explanation *explanation, const Spot *array) {
    Extent extent = {-1, -1, NULL, true};
    SeenValues values = operand_values(explanation->seen, array);
    EACH (seen, values) {
        const Shape *shape = known_shape(seen.value);
        bool is_guessed = seen.call.inspection->calls == CALLS_ARE_GUESSED;
        if (!shape) return (Extent){-1, -1, seen.call.operation, is_guessed};
        if (shape_length(*shape) > extent.length)
            extent =
                (Extent){shape_extent(*shape, 0), shape_length(*shape), seen.call.operation, false};
    }
    return extent;
}

static bool is_below(int64_t known, int64_t limit) { return known >= 0 && known < limit; }

// `k += 1` numbers the rounds, so their order is part of the result.
static bool counts_rounds(const Spot *spot) {
    return spot_is(spot, AST_ASSIGN) && spot->node->text && spot_is(spot_part(spot, 0), AST_NAME) &&
           spot_is(spot_part(spot, 1), AST_LITERAL);
}

static bool stores_in_any_order(const Spot *body, Name variable) {
    bool stores = false;
    EACH (spot, body->within) {
        if (counts_rounds(spot)) return false;
        stores |=
            spot_is(spot, AST_INDEX) && assignment_to(spot) && ast_mentions(spot->node, variable);
    }
    return stores;
}

static bool still_strides(Subscripts subscripts, Name variable) {
    EACH (subscript, subscripts)
        if (moves_later_index(subscript, variable)) return true;
    return false;
}

// What a round saves: a little if it can then use vectors, and more as the array outgrows the
// caches.
static double time_of_stride(int64_t length, bool can_use_vectors) {
    if (length >= 4000000) return 4;
    if (length >= 1000000) return 1.2;
    if (!can_use_vectors) return 0;
    return length >= 250000 ? 1 : 0.7;
}

// `A[(k - 1) * n + p, …]`: a loop further out picks a block, and `n` may well be 2 or 3.
static bool walks_unknown_block(const Explanation *explanation, Subscripts subscripts,
                                const Spot *outer) {
    if (rounds_of(explanation, outer) >= 0) return false;
    SpotList loops = loops_around(round_of(outer));
    EACH (subscript, subscripts)
        EACH (loop, loops)
            if (loop->node->span.start < outer->node->span.start && loop_variable(loop) &&
                moves_down(subscript, loop_variable(loop)) &&
                moves_down(subscript, loop_variable(outer)))
                return true;
    return false;
}

// Methods are then chosen for each element, which hides the strides until the field has a type.
static bool reads_abstract_field(const Explanation *explanation, const Spot *round) {
    EACH (inner, round->within) {
        SeenCalls calls = calls_at(explanation->seen, inner);
        EACH (call, calls)
            if (call.operation->culprit && call.operation->culprit->op == IR_FIELD) return true;
    }
    return false;
}

static bool is_worth_reordering(const Explanation *explanation, Subscripts subscripts,
                                const Spot *inner, const Spot *outer, Extent extent) {
    if (is_below(extent.rows, FEWEST_ROWS) || is_below(extent.length, SMALLEST) ||
        is_below(rounds_of(explanation, outer), FEWEST_ROWS) ||
        is_below(rounds_of(explanation, inner), FEWEST_COLUMNS) ||
        walks_unknown_block(explanation, subscripts, outer) ||
        reads_abstract_field(explanation, round_of(inner)))
        return false;
    const Spot *round = round_of(inner);
    bool can_use_vectors = !still_strides(subscripts, loop_variable(outer)) &&
                           stores_in_any_order(round, loop_variable(outer)) &&
                           !(has_recurrence(round, outer) && has_recurrence(round, inner));
    return is_felt(time_of_stride(extent.length, can_use_vectors),
                   time_of_code(explanation, round));
}

static void describe_cost(Finding *finding, Extent extent) {
    finding->is_cost = true;
    finding->operation = extent.operation;
    finding->elements = extent.length;
}

// With a loose global in a range or in the round, choosing methods takes far longer than strides.
static void name_globals(const Explanation *explanation, Finding *finding, const Spot *nest) {
    NameList globals = loose_globals_in(explanation, nest);
    if (!globals.count) globals = doubtful_globals_in(nest);
    if (globals.count)
        finding->caveat = format("%s; it gains only with %s const, typed or passed in",
                                 finding->caveat, quoted_names(globals));
}

static void report_strides(Explanation *explanation, Subscripts subscripts, const Spot *inner,
                           const Spot *outer) {
    Subscripts strided = {0};
    EACH (subscript, subscripts)
        if (strides(subscript, loop_variable(inner))) PUSH(strided, subscript);
    assert(strided.count);
    Extent extent = extent_of(explanation, strided.items[0].array);
    bool is_problem = is_worth_reordering(explanation, subscripts, inner, outer, extent);
    Finding *finding =
        report(explanation, is_problem ? PROBLEM : NOTE, "memory-order", inner->node->span,
               "the inner loop, over `%s`, strides across `%s`, which Julia stores by columns",
               loop_variable(inner), brief(strided.items[0].array->node->span));
    relate(finding, outer->node->span, "this loop runs down the columns");
    EACH (subscript, strided) relate(finding, subscript.whole->node->span, "this strides");
    describe_cost(finding, extent);
    // Waiting for the round before would cost more than the strides do.
    bool would_wait =
        has_recurrence(round_of(inner), outer) && !has_recurrence(round_of(inner), inner);
    if (is_problem && !would_wait) add_loop_swap(explanation->seen, finding, inner, outer);
    // A library's algorithm that is no plain nest may have no other order, nor a choice of layout.
    // And the matrices in its structs are mostly a model's, with a few rows.
    if (extent.is_guessed && (!finding->edits.count || spot_is(strided.items[0].array, AST_FIELD)))
        finding->severity = NOTE;
    finding->caveat = would_wait
                          ? "exchange the array's dimensions"
                          : format("make the loop over `%s` the inner one%s", loop_variable(outer),
                                   finding->is_safe ? "" : ", or exchange the array's dimensions");
    name_globals(explanation, finding, outer->outer);
}

// What a round saves if the row is a column. A copy takes nearly as long either way, unless the
// array is large. Rows of an unknown length are mostly a few coordinates or features.
static double time_of_row(Extent extent, bool is_copied) {
    enum { LARGE = 40000 };
    if (extent.rows <= 0) return is_copied ? 0 : 0.15 * USUAL_LENGTH;
    double columns = (double)extent.length / (double)extent.rows;
    if (!is_copied) return 0.6 * columns;
    return (extent.length >= LARGE ? 0.4 : 0.1) * columns;
}

static Finding *report_rows(Explanation *explanation, Span span, const Spot *array,
                            bool is_slower) {
    Extent extent = extent_of(explanation, array);
    bool is_small = is_below(extent.rows, FEWEST_ROWS) || is_below(extent.length, SMALLEST) ||
                    is_below(extent.length, extent.rows * FEWEST_COLUMNS);
    Finding *finding = report(
        explanation, extent.operation && is_slower && !is_small ? PROBLEM : NOTE, "memory-order",
        span, "this takes `%s` row by row, and each row strides across all of it",
        brief(array->node->span));
    describe_cost(finding, extent);
    finding->caveat = "work on columns or on the whole array, or exchange its dimensions";
    return finding;
}

// A library's algorithm that takes parts of rows has no choice of layout.
static bool is_part_of_row(Subscript row) { return !ast_is_name(LAST(row.indices)->node, ":"); }

static bool is_viewed(const Spot *row) {
    return row->is_under_views ||
           (spot_is_part(row, AST_ASSIGN, 0) && spot_is_dotted(row->outer) &&
            !row->outer->node->text) ||
           !spot_is(row, AST_INDEX) ||
           (spot_is(row->outer, AST_MACRO) && is_listed(row->outer->node->text, "view"));
}

static void find_loop_over_rows(Explanation *explanation, Subscripts subscripts, const Spot *loop) {
    Subscripts rows = {0};
    size_t columns = 0;
    EACH (subscript, subscripts) {
        const Spot *first = subscript.indices.items[0];
        if (spot_is_range(first)) columns += moves_later_index(subscript, loop_variable(loop));
        else if (has_range(subscript) && ast_mentions(first->node, loop_variable(loop)))
            PUSH(rows, subscript);
    }
    if (rows.count <= columns) return;
    double saved = 0;
    EACH (row, rows) {
        Extent extent = extent_of(explanation, row.array);
        if (!extent.is_guessed || !is_part_of_row(row))
            saved += time_of_row(extent, !is_viewed(row.whole));
    }
    // A function that works for a long row takes long too, and its sizes are seldom known.
    if (calls_own_function(round_of(loop)))
        saved = fmin(saved, (double)rows.count * 0.6 * USUAL_LENGTH);
    Finding *finding = report_rows(explanation, loop->node->span, rows.items[0].array,
                                   !is_below(rounds_of(explanation, loop), FEWEST_ROWS) &&
                                       is_felt(saved, time_of_code(explanation, round_of(loop))));
    EACH (row, rows) relate(finding, row.whole->node->span, "this is a row");
}

void find_strided_loop(Explanation *explanation, const Spot *spot) {
    if (!loop_variable(spot)) return;
    Subscripts subscripts = subscripts_in(explanation, spot);
    const Spot *outer = better_loop(subscripts, spot);
    if (outer) report_strides(explanation, subscripts, spot, outer);
    else find_loop_over_rows(explanation, subscripts, spot);
}

// Of what a loop, a dot or a `map` does with each row.
static double time_for_row(const Explanation *explanation, const Spot *taker) {
    if (spot_is(taker, AST_ITERATION)) return time_of_code(explanation, round_of(taker));
    const Spot *function = spot_part(taker, !spot_is_dotted(taker));
    if (spot_is(function, AST_LAMBDA)) return time_of_code(explanation, spot_part(function, 1));
    if (!spot_is(taker, AST_CALL) || spot_calls(function, "eachrow")) return 0;
    double work =
        spot_is(function, AST_NAME) ? time_on_array(function->node->text, USUAL_SIDE) : -1;
    return work < 0 ? LONG_CALL : work;
}

void find_row_walk(Explanation *explanation, const Spot *spot) {
    if (!spot_calls(spot, "eachrow") || spot->parts.count != 2 ||
        !may_be_column_major(explanation, spot_part(spot, 1)))
        return;
    const Spot *rows = spot_calls(spot->outer, "enumerate zip") ? spot->outer : spot;
    if (!spot_is_part(rows, AST_ITERATION, 1) && !spot_is_dotted(rows->outer) &&
        !spot_calls(rows->outer, "map foreach sum"))
        return;
    // What is mapped over rows of an unknown length are mostly points, or samples.
    Extent extent = extent_of(explanation, spot_part(spot, 1));
    bool is_slower = (extent.rows >= 0 || spot_is(rows->outer->outer, AST_FOR)) &&
                     is_felt(time_of_row(extent, false), time_for_row(explanation, rows->outer));
    Finding *finding = report_rows(explanation, spot->node->span, spot_part(spot, 1), is_slower);
    if (!spot_is(rows->outer, AST_ITERATION)) return;
    NameList names = {0};
    ast_collect_targets(child(rows->outer->node, 0), &names);
    SpotList uses = names.count ? uses_of_name(round_of(rows->outer), LAST(names)) : (SpotList){0};
    EACH (use, uses) relate(finding, use->node->span, "this is a row");
}
