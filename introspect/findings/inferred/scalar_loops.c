// not-vectorized: what keeps Julia's loop to one element at a time. It is a problem only where a
// rewrite is faster.
#include "introspect/findings/inferred/inferred.h"
#include "introspect/findings/timing/timing.h"

enum { MANY_ARRAYS = 8, SHORT_COLUMN = 4, LONG_LOOP = 10000 };

// A format for the base, in which `x .^ exponent` needs no call of `^`. NULL if there is none.
static const char *faster_power(double exponent) {
    static const struct {
        double exponent;
        const char *text;
    } powers[] = {
        {0.5, "sqrt.(X)"},
        {-0.5, "inv.(sqrt.(X))"},
        {1.5, "sqrt.(X) .^ 3"},
        {-1.5, "sqrt.(X) .^ 3 .\\ 1"},
        {2, "X .^ 2"},
        {3, "X .^ 3"},
        {-1, "inv.(X)"},
        {-2, "X .^ -2"},
        {-3, "inv.(X) .^ 3"},
        {4, "(X .^ 2) .^ 2"},
        {-4, "(X .^ 2) .^ -2"},
        {5, "(X .^ 2) .^ 2 .* X"},
        {6, "(X .^ 2) .^ 3"},
        {-6, "(X .^ 3) .^ -2"},
        {7, "(X .^ 2) .^ 3 .* X"},
        {8, "((X .^ 2) .^ 2) .^ 2"},
        {9, "(X .^ 3) .^ 3"},
        {12, "((X .^ 2) .^ 2) .^ 3"},
        {-12, "((X .^ 2) .^ 3) .^ -2"},
    };
    for (size_t i = 0; i < COUNT(powers); i++)
        if (powers[i].exponent == exponent) return powers[i].text;
    return NULL;
}

static bool written_exponent(const Stage *loop, const Term *term, double *exponent) {
    int64_t whole = 0;
    if (term_has_literal_power(term, &whole)) {
        *exponent = (double)whole;
        return term_is_costly(term);
    }
    if (!is_listed(term_function(term), "^") || term->operands.count != 2) return false;
    const Spot *written = spot_at(loop->spans[LAST(term->operands)->position]);
    Value *value = loop->expression.values[LAST(term->operands)->position];
    if (!spot_is(written, AST_LITERAL) || !value) return false;
    if (value->type == types.float32) *exponent = *(float *)value_data(value);
    if (value->type == types.float64) *exponent = *(double *)value_data(value);
    return value->type == types.float32 || value->type == types.float64;
}

static const char *power_text(const char *pattern, const Spot *power) {
    const Spot *base = spot_part(power, 1);
    bool needs_parentheses = base->node->flags & AST_OPERATOR;
    Text text = {0};
    for (const char *next = pattern; *next; next++) {
        bool is_enclosed = next > pattern && next[-1] == '(' && next[1] == ')';
        if (*next == 'X')
            text_format(&text, needs_parentheses && !is_enclosed ? "(%s)" : "%s",
                        span_text(base->node->span));
        else if (*next != '.' || !power->is_under_dot) text_append_bytes(&text, next, 1);
    }
    bool is_product = strpbrk(pattern, "*\\") || pattern[0] == '(';
    return is_product && power->outer->node->flags & AST_OPERATOR &&
                   !spot_calls(power->outer, "+ -") && spot_is(power->outer, AST_CALL)
               ? format("(%s)", text_string(&text))
               : text_string(&text);
}

static void find_slow_power(Explanation *explanation, const Stage *loop, const Term *term) {
    double exponent = 0;
    if (!written_exponent(loop, term, &exponent) || term_is_stretched(loop, term) ||
        !term->element || !is_base_type(term->element, "Real") || !type_family(term->element) ||
        !type_family(term->element)->scalar)
        return;
    const char *pattern = faster_power(exponent);
    if (!pattern) return;
    Finding *finding = report(explanation, PROBLEM, "not-vectorized", term_span(loop, term),
                              "Julia calls `^` for one element at a time, unless the exponent is "
                              "written as a whole number from -2 to 3");
    charge_to_loop(finding, loop);
    const Spot *power = editable_spot(finding->span);
    if (!spot_calls(power, "^") || power->parts.count != 3) return;
    finding->fix = power_text(pattern, power);
    finding->caveat = "may round otherwise";
    PUSH(finding->edits, ((Edit){finding->span, finding->fix}));
}

static size_t array_count(const Stage *loop) {
    size_t count = 0;
    EACH (term, loop->expression.tree->terms) count += term->kind == TERM_STRIDED;
    return count;
}

static void find_many_operands(Explanation *explanation, const Stage *loop) {
    size_t count = array_count(loop);
    if (count < MANY_ARRAYS) return;
    // Memory bounds a long loop, however it is written.
    int64_t length = loop_length(loop);
    bool is_problem = count >= TOO_MANY_ARRAYS && length >= FEW_ELEMENTS && length <= LONG_LOOP;
    Finding *finding = report(
        explanation, is_problem ? PROBLEM : NOTE, "not-vectorized", loop->span,
        "with %zu array operands, Julia's broadcast is slower than a loop written by hand", count);
    charge_to_loop(finding, loop);
    finding->caveat = "write a loop under `@inbounds @simd ivdep`";
}

static bool is_one_run_of_memory(const Stage *loop, Shape shape) {
    EACH (term, loop->expression.tree->terms)
        if (term->kind != TERM_CALL && term->rank &&
            (!type_is_array(term->type) ||
             shape_length(loop->shapes[term_index]) != shape_length(shape)))
            return false;
    return type_is_array(loop->type);
}

static void find_short_columns(Explanation *explanation, const Stage *loop) {
    const Shape *shape = stage_shape(loop);
    if (!shape || !loop->shapes || shape->rank < 2 || shape->size[0] > SHORT_COLUMN ||
        shape_length(*shape) < LONG_LOOP / 10 || loop->plan->reduction)
        return;
    bool can_flatten = is_one_run_of_memory(loop, *shape);
    bool is_problem =
        can_flatten && shape_length(*shape) >= LONG_LOOP && operation_is_repeated(loop->operation);
    Finding *finding = report(
        explanation, is_problem ? PROBLEM : NOTE, "not-vectorized", loop->span,
        "Julia's inner loop runs down a column of %d, too short for vectors", (int)shape->size[0]);
    charge_to_loop(finding, loop);
    finding->caveat =
        can_flatten ? "broadcast over `vec` of each array" : "store the long dimension first";
}

static void note_checked_root(Explanation *explanation, const Stage *loop, const Term *term) {
    if (!is_listed(term_function(term), "sqrt") || !is_base_type(term->element, "AbstractFloat") ||
        term_is_stretched(loop, term))
        return;
    Finding *finding =
        report(explanation, NOTE, "not-vectorized", term_span(loop, term),
               "`sqrt` checks its operand's sign, so Julia takes one root at a time");
    charge_to_loop(finding, loop);
    finding->caveat = "under `@fastmath` a negative operand gives NaN, and the loop uses vectors";
}

// Why dotlens's own loop is scalar. Julia's is too, but for a store through the user's `setindex!`.
static void note_obstacle(Explanation *explanation, const Stage *loop) {
    const Nest *nest = explanation->costs[loop->number].nest;
    // Reducing a few elements at a time is the driver's choice, and no fault of the code.
    if (!nest || nest->lanes > 1 || !nest->loops.count ||
        (nest->plan->reduction && nest->plan->is_in_order))
        return;
    const Origin *outermost = nest->obstacle_origin, *inner = nest->obstacle_origin;
    while (outermost && outermost->caller) outermost = outermost->caller;
    if (outermost && (size_t)outermost->node > loop->expression.tree->terms.count) return;
    while (inner && !is_users_span(inner->span)) inner = inner->caller;
    const char *reason = nest->obstacle ? nest->obstacle : "may raise an error";
    EACH (term, loop->expression.tree->terms)
        if (is_base_type(term->element, "AbstractString")) reason = "works on strings";
    Span span = stage_span(loop, nest->obstacle_origin);
    report(explanation, NOTE, "not-vectorized", span.source ? span : loop->span,
           "this %s%s, so the loop runs one element at a time", reason,
           inner ? format(", at `%s` (%s:%d)", brief(inner->span), span_file(inner->span),
                          span_line(inner->span))
                 : "");
}

void find_scalar_loops(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind == STAGE_LOOP && is_command(explanation)) note_obstacle(explanation, stage);
        if (!is_written_loop(stage)) continue;
        bool calls_anyway = false;
        EACH (term, stage->expression.tree->terms) {
            find_slow_power(explanation, stage, term);
            calls_anyway |= term_is_costly(term);
        }
        if (calls_anyway) continue;
        find_many_operands(explanation, stage);
        find_short_columns(explanation, stage);
        EACH (term, stage->expression.tree->terms) note_checked_root(explanation, stage, term);
    }
}
