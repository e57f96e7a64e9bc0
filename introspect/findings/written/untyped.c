// fusion-break and slice-copy where no types are known. Their edits are guesses.
#include "introspect/findings/timing/timing.h"
#include "introspect/findings/written/written.h"

#include <math.h>

static bool has_types(const Explanation *explanation, const Spot *spot) {
    SeenCalls calls = calls_at(explanation->seen, spot);
    EACH (call, calls) {
        bool is_typed = true;
        EACH (operand, call.operation->call) is_typed &= type_is_exact(operand->type);
        if (is_typed && call.operation->call.count > 2) return true;
    }
    return false;
}

static bool is_undotted_sum(const Spot *spot) {
    return spot_calls(spot, "+ -") && spot->node->flags & AST_OPERATOR && !spot_is_dotted(spot) &&
           spot->parts.count > 2;
}

static const Spot *whole_expression(const Spot *spot) {
    while (spot_is_dotted(spot->outer) || is_undotted_sum(spot->outer)) spot = spot->outer;
    return spot;
}

// Tuples and numbers take dots too, but not `.=`, and no index with a `:` among others.
static bool shows_arrays(const Spot *whole) {
    if (spot_is(whole, AST_ASSIGN)) return true;
    size_t slices = 0;
    EACH (inner, whole->within)
        if (spot_is(inner->outer, AST_INDEX) && spot_is_range(inner) &&
            whole_expression(inner->outer) == whole)
            slices += inner->outer->parts.count - 1;
    return slices > 1;
}

// Whether its function gives it the result of operators without a dot.
static bool is_computed_plainly(const Spot *name) {
    SpotList uses = name->function ? uses_of_name(name->function, name->node->text) : (SpotList){0};
    EACH (use, uses) {
        const Spot *value = assigned_value(use);
        if (!spot_calls(value, "+ - * / ^")) continue;
        bool shows_array = false;
        EACH (inner, value->within)
            shows_array |= spot_is_dotted(inner) || spot_is_range(inner) || spot_calls(inner, "'");
        if (!shows_array) return true;
    }
    return false;
}

// People dot numbers too, but an array is then seldom what a call or an index gives. A divisor or
// an exponent is mostly a number.
static bool dots_variable(const Spot *spot) {
    size_t end = spot_calls(spot, "/ ^") ? 2 : spot->parts.count;
    for (size_t i = 1; spot_is_dotted(spot) && i < end; i++) {
        const Spot *operand = spot_part(spot, i);
        if ((spot_is(operand, AST_NAME) && !is_computed_plainly(operand)) ||
            spot_is(operand, AST_FIELD) || dots_variable(operand))
            return true;
    }
    return false;
}

// Of the calls that stay, with arrays of a usual length.
static double time_of_calls(const Spot *whole) {
    double time = 0;
    EACH (inner, whole->within) {
        if (spot_is_dotted(inner)) time += time_of_dotted(inner);
        else if (inner->parts.count > 1)
            time += fmax(time_on_array(spot_callee(inner), USUAL_LENGTH), 0);
    }
    return time;
}

static void excuse_if_hidden(Finding *finding, const Spot *whole, size_t arrays, double obtaining) {
    double array = time_of_array(USUAL_LENGTH);
    if (!is_felt((double)arrays * array, array + fmax(time_of_calls(whole), obtaining)))
        finding->severity = NOTE;
}

// With no size to go by, what runs once is a note.
static Severity severity_of(const Spot *whole, bool has_arrays) {
    return has_arrays && (whole->function || loops_around(whole).count) ? PROBLEM : NOTE;
}

// `*` may be a product of matrices, but the operands of `+` have one shape. If one of them is
// dotted, all are arrays.
static bool is_break(const Explanation *explanation, const Spot *spot) {
    if (!is_undotted_sum(spot) || has_types(explanation, spot)) return false;
    EACH (operand, spot->parts)
        if (spot_is_dotted(operand) || is_break(explanation, operand)) return true;
    return false;
}

static Span add_dots(Edits *edits, const Spot *sum) {
    for (size_t i = 1; i + 1 < sum->parts.count; i++)
        PUSH(*edits, dotted_sign(child(sum->node, i)));
    return sign_after(child(sum->node, 1));
}

static bool is_whole_expression(const Spot *spot) {
    return (spot_is_dotted(spot) || is_undotted_sum(spot)) && whole_expression(spot) == spot;
}

void find_untyped_break(Explanation *explanation, const Spot *spot) {
    if (!is_whole_expression(spot)) return;
    Finding *finding = NULL;
    size_t arrays = 0;
    EACH (sum, spot->within) {
        if (!is_break(explanation, sum) || whole_expression(sum) != spot) continue;
        Edits edits = finding ? finding->edits : (Edits){0};
        Span sign = add_dots(&edits, sum);
        size_t dotted = 0;
        EACH (operand, sum->parts) dotted += dots_variable(operand);
        EACH (operand, sum->parts) arrays += spot_is_dotted(operand) || is_undotted_sum(operand);
        if (finding) relate(finding, sign, "nor has this");
        else
            finding = report(explanation, severity_of(spot, shows_arrays(spot) || dotted > 1),
                             "fusion-break", sign,
                             "`%s` has no dot, so Julia makes a temporary array for each dotted "
                             "operand",
                             spot_callee(sum));
        finding->edits = edits;
    }
    if (!finding) return;
    excuse_if_hidden(finding, spot, arrays, 0);
    finding->is_cost = true;
    finding->fix = rewritten(spot->node->span, finding->edits);
}

static const char *array_under(const Spot *spot) {
    while (spot_is(spot, AST_INDEX)) spot = spot_part(spot, 0);
    return ast_unparse(spot->node);
}

// A view of the destination would be copied all the same.
static bool is_needless_copy(const Explanation *explanation, const Spot *slice, const Spot *whole) {
    if (!spot_is(slice, AST_INDEX) || slice->is_under_views || !spot_is_dotted(slice->outer) ||
        slices_packed_array(slice) || whole_expression(slice) != whole ||
        spot_is_part(slice, AST_ASSIGN, 0) ||
        operand_values(explanation->seen, spot_part(slice, 0)).count)
        return false;
    if (spot_is(whole, AST_ASSIGN) &&
        strcmp(array_under(spot_part(whole, 0)), array_under(slice)) == 0)
        return false;
    return slice->parts.count > 1 && spot_is_range(spot_part(slice, 1));
}

void find_untyped_slices(Explanation *explanation, const Spot *spot) {
    if (!is_whole_expression(spot)) return;
    Finding *finding = NULL;
    size_t copies = 0;
    double obtaining = 0;
    EACH (slice, spot->within) {
        if (!is_needless_copy(explanation, slice, spot)) continue;
        Span span = slice->node->span;
        if (finding) relate(finding, span, "so is this");
        else
            finding = report(explanation, severity_of(spot, shows_arrays(spot)), "slice-copy", span,
                             "this slice is a copy, where a view would do");
        add_insertion(&finding->edits, span.source, span.start, "@view(");
        add_insertion(&finding->edits, span.source, span.end, ")");
        copies++;
        obtaining += time_to_obtain(explanation, slice);
    }
    if (!finding) return;
    excuse_if_hidden(finding, spot, copies, obtaining);
    finding->is_cost = true;
    finding->fix = rewritten(spot->node->span, finding->edits);
}
