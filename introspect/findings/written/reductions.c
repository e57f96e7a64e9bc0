// repeated-work: a whole array is reduced again for each element, as in `[v / sum(x) for v in x]`.
#include "introspect/findings/written/written.h"

// The loop or the closure that runs it for each element, or NULL.
static const Spot *repeater_of(const Spot *call) {
    for (const Spot *inner = call; inner->outer; inner = inner->outer) {
        const Spot *outer = inner->outer;
        if (spot_is_part(inner, AST_FOR, 0) || spot_is_part(inner, AST_GENERATOR, 0)) return outer;
        if (spot_is(outer, AST_LAMBDA))
            return spot_calls(outer->outer, MAPPERS) || spot_is_dotted(outer->outer) ? outer->outer
                                                                                     : NULL;
        bool is_optional =
            (spot_is(outer, AST_IF) || spot_is(outer, AST_AND) || spot_is(outer, AST_OR)) &&
            inner != spot_part(outer, 0);
        if (is_optional || spot_is(outer, AST_FUNCTION) || spot_is(outer, AST_WHILE)) break;
    }
    return NULL;
}

// Any other function might change the array.
static bool only_computes(const Spot *repeater) {
    EACH (inner, repeater->within)
        if (inner != repeater && spot_callee(inner) &&
            !spot_calls(inner, PLAIN_ARITHMETIC " " COSTLY_MATH " " REDUCTIONS " norm sqrt"))
            return false;
    return true;
}

// An array that is bound, stored to or given another name inside may differ from round to round.
static bool is_constant_in(const Spot *repeater, const Spot *array) {
    SpotList uses = uses_of_name(repeater->outer, array->node->text);
    bool is_outer = false;
    EACH (use, uses) {
        is_outer |= use == array;
        if (spot_holds(repeater, use) && (assignment_to(use) || mutation_of(use))) return false;
    }
    return is_outer && !store_taking(repeater, array->node->text);
}

// Then the work grows with the square of its length.
static bool walks_over(const Spot *repeater, Name name) {
    EACH (inner, repeater->within)
        if (spot_is(inner, AST_NAME) && inner->node->text == name &&
            !spot_calls(inner->outer, REDUCTIONS " norm"))
            return true;
    return false;
}

void find_repeated_reduction(Explanation *explanation, const Spot *spot) {
    if (!spot_calls(spot, REDUCTIONS " norm") || spot_is_dotted(spot) || spot->parts.count != 2)
        return;
    const Spot *array = spot_part(spot, 1), *repeater = repeater_of(spot);
    if (!spot_is(array, AST_NAME) || !repeater || !repeater->outer || !only_computes(repeater) ||
        !is_constant_in(repeater, array))
        return;
    SeenValues values = operand_values(explanation->seen, array);
    bool is_large = false;
    EACH (seen, values)
        is_large |= may_be_long(seen.value) && !is_base_type(seen.value->type, "AbstractRange");
    if (values.count ? !is_large : !walks_over(repeater, array->node->text)) return;
    Finding *finding =
        report(explanation, walks_over(repeater, array->node->text) ? PROBLEM : NOTE,
               "repeated-work", spot->node->span,
               "this reads all of `%s` again on every round, though nothing there changes it",
               array->node->text);
    finding->is_cost = true;
    finding->caveat = "compute it once, before the loop";
}
