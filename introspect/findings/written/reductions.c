// repeated-work: a whole array is reduced again for each element, as in `[v / sum(x) for v in x]`,
// or is searched again.
#include "introspect/findings/timing/timing.h"
#include "introspect/findings/written/written.h"

enum { WORTH_A_SET = 300 }; // elements, and searches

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

// An inner loop over the same array may take far longer than the reduction.
static bool is_felt_in_round(const Explanation *explanation, const Spot *reduction) {
    SpotList loops = loops_around(reduction);
    if (!loops.count) return true;
    double saved = time_of_code(explanation, reduction), inner_loops = 0;
    EACH (statement, round_of(loops.items[0])->parts)
        if (spot_is(statement, AST_FOR) && walks_over(statement, child(reduction->node, 1)->text))
            inner_loops += time_of_code(explanation, statement);
    return is_felt(saved, inner_loops);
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
    bool is_problem =
        walks_over(repeater, array->node->text) && is_felt_in_round(explanation, spot);
    Finding *finding =
        report(explanation, is_problem ? PROBLEM : NOTE, "repeated-work", spot->node->span,
               "this reads all of `%s` again on every round, though nothing there changes it",
               array->node->text);
    finding->is_cost = true;
    finding->caveat = "compute it once, before the loop";
}

// Of the dot or the `map` that calls a closure, or of a loop's longest range. -1 if it is unknown.
static int64_t repeats_of(const Explanation *explanation, const Spot *repeater, const Spot *call) {
    int64_t most = -1;
    if (spot_is(repeater, AST_CALL)) {
        SeenValues values = operand_values(explanation->seen, LAST(repeater->parts));
        EACH (seen, values)
            if (known_length(seen.value) > most) most = known_length(seen.value);
        return most;
    }
    SpotList loops = loops_around(call);
    EACH (loop, loops)
        if (spot_holds(repeater, loop) && rounds_of(explanation, loop) > most)
            most = rounds_of(explanation, loop);
    return most;
}

static bool is_long_array(const AbstractValue *value) {
    return type_is_array(value->type) && known_length(value) >= WORTH_A_SET;
}

// A comprehension's body is seen on types alone, so this also asks where the name gets its value.
static bool holds_long_array(const Explanation *explanation, const Spot *use) {
    Name name = use->node->text;
    SeenValues values = operand_values(explanation->seen, use);
    EACH (seen, values)
        if (is_long_array(seen.value)) return true;
    if (!use->function) return false;
    values = parameter_values(explanation->seen, use->function, name);
    EACH (seen, values)
        if (is_long_array(seen.value)) return true;
    SpotList uses = uses_of_name(use->function, name);
    EACH (other, uses) {
        SeenCalls calls = assigned_value(other) ? calls_at(explanation->seen, assigned_value(other))
                                                : (SeenCalls){0};
        EACH (call, calls)
            if (is_long_array(call.operation->result)) return true;
    }
    return false;
}

// A vector of unknown length is mostly a short list, so only one that is seen to be long counts.
void find_repeated_search(Explanation *explanation, const Spot *spot) {
    if (!spot_calls(spot, SEARCHES) || spot_is_dotted(spot) || spot->parts.count != 3) return;
    const Spot *vector = spot_part(spot, 2), *repeater = repeater_of(spot);
    if (!spot_is(vector, AST_NAME) || !repeater || !repeater->outer ||
        !is_constant_in(repeater, vector))
        return;
    if (!holds_long_array(explanation, vector)) return;
    bool is_often = repeats_of(explanation, repeater, spot) >= WORTH_A_SET;
    Finding *finding =
        report(explanation, is_often ? PROBLEM : NOTE, "repeated-work", spot->node->span,
               "each round searches all of `%s`", vector->node->text);
    finding->is_cost = true;
    finding->caveat = format("make `Set(%s)` before the loop, which compares as `isequal` does",
                             vector->node->text);
}
