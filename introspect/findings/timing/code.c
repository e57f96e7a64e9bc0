// The time of code as it is written. What was seen at a call says how long it takes, and otherwise
// its name does.
#include "core/object/error.h"
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/timing/timing.h"

#include <math.h>

static const double SPARSE_ACCESS = 200;

// Of `enumerate(x)` or `zip(x, y)`, or -1.
static int64_t paired_length(const Explanation *explanation, const Spot *pairs) {
    int64_t most = -1;
    SeenValues values = operand_values(explanation->seen, spot_part(pairs, 1));
    EACH (seen, values) {
        if (known_length(seen.value) < 0) return -1;
        if (known_length(seen.value) > most) most = known_length(seen.value);
    }
    return most;
}

int64_t rounds_of(const Explanation *explanation, const Spot *loop) {
    int64_t most = known_rounds(explanation->seen, loop);
    if (most >= 0 || !spot_is(loop, AST_ITERATION)) return most;
    const Spot *range = spot_part(loop, 1);
    if (spot_calls(range, "enumerate zip") && range->parts.count > 1)
        return paired_length(explanation, range);
    if (!spot_is(loop->outer, AST_CLAUSE)) return -1;
    bool is_named = spot_is(range, AST_NAME);
    if (is_named && loop->outer->parts.count + loop->outer->outer->parts.count > 4) return -1;
    // A name is seen where the generator takes it.
    SeenCalls calls = calls_at(explanation->seen, is_named ? loop->outer->outer : range);
    EACH (call, calls) {
        const AbstractValue *items = is_named ? LAST(call.operation->call) : call.operation->result;
        if (!is_array_type(items->type) || (is_named && !is_a(call.operation->result, "Generator")))
            continue;
        if (known_length(items) < 0) return -1;
        if (known_length(items) > most) most = known_length(items);
    }
    return most;
}

const Spot *round_of(const Spot *loop) {
    if (spot_is(loop, AST_WHILE)) return spot_part(loop, 1);
    return spot_part(spot_is(loop->outer, AST_CLAUSE) ? loop->outer->outer : loop->outer, 0);
}

// Of a FOR, a GENERATOR or a part of its header.
static double all_rounds(const Explanation *explanation, const Spot *loops) {
    if (spot_is(loops, AST_ITERATION)) {
        int64_t known = rounds_of(explanation, loops);
        return known < 0 ? USUAL_LENGTH : (double)known;
    }
    double rounds = 1;
    for (size_t i = 1; i < loops->parts.count; i++)
        rounds *= all_rounds(explanation, spot_part(loops, i));
    return rounds;
}

static bool is_library_name(Name name) {
    Binding *binding = name ? module_binding(base_module, name) : NULL;
    return binding && (binding_peek(binding) || binding_is_unsupported(binding));
}

bool calls_own_function(const Spot *code) {
    EACH (inner, code->within)
        if (spot_callee(inner) && !is_library_name(spot_callee(inner)) && !spot_calls(inner, "'"))
            return true;
    return false;
}

// A whole power up to 3 is written out as products.
static bool is_plain_arithmetic(const Spot *call) {
    if (!ast_is_call_of(call->node, "^", 2)) return time_on_number(spot_callee(call)) == 0;
    const Ast *exponent = child(call->node, 2);
    return exponent->kind == AST_LITERAL && exponent->literal == LITERAL_INT64 &&
           exponent->bits <= 3;
}

static double time_on_numbers(const Spot *call) {
    Name name = spot_callee(call);
    if (is_plain_arithmetic(call)) return 0;
    if (!is_library_name(name)) return LONG_CALL;
    // A loop that is written by hand checks its indices between the calls.
    return 1.4 * time_on_number(name);
}

double time_of_dotted(const Spot *call) {
    if (is_plain_arithmetic(call) || !spot_is(call, AST_CALL)) return 0;
    return USUAL_LENGTH * time_on_number(spot_callee(call));
}

// Numbers are seldom transposed.
static bool is_product_of_arrays(const Spot *call) {
    EACH (factor, call->parts)
        if (spot_calls(call, "*") && spot_calls(factor, "' transpose")) return true;
    return false;
}

// The outermost dot makes the pass for all of them.
static double time_by_name(const Spot *call) {
    if (spot_is_dotted(call))
        return time_of_dotted(call) +
               (spot_is_dotted(call->outer) ? 0 : time_of_array(USUAL_LENGTH));
    if (is_product_of_arrays(call)) return USUAL_SIDE * USUAL_SIDE * 2 * MULTIPLY_ADD;
    double work = call->parts.count > 1 ? time_on_array(spot_callee(call), USUAL_LENGTH) : -1;
    return work < 0 ? time_on_numbers(call) : work + time_of_array(USUAL_LENGTH);
}

double time_of_method(const Explanation *explanation, const Method *method) {
    const Spot *function = spot_at(method->lambda->span);
    if (!function) return LONG_CALL;
    bool has_body = spot_is(function, AST_FUNCTION) || spot_is(function, AST_LAMBDA);
    return has_body ? time_of_code(explanation, spot_part(function, 1)) : SCALAR_STEP;
}

static double time_of_access(const AbstractValue *collection) {
    if (is_a(collection, "AbstractDict")) return LOOKUP;
    return is_array_type(collection->type) && involves_matrix_kinds(collection->type)
               ? SPARSE_ACCESS
               : 0;
}

// -1 if its types say nothing.
static double time_as_seen(const Explanation *explanation, const Spot *spot,
                           const Operation *call) {
    if (call->instance && is_users_method(call->instance->method) && !operation_is_dot(call))
        return time_of_method(explanation, call->instance->method);
    double length = length_passed(call);
    if (length > 0)
        return time_of_work(call) +
               (operation_is_dot(call) && spot_is_dotted(spot->outer) ? 0 : time_of_array(length));
    EACH (operand, call->call)
        if (!type_is_exact(operand->type)) return -1;
    if (spot_is(spot, AST_INDEX))
        return call->call.count > 1 ? time_of_access(call->call.items[1]) : 0;
    if (call->result->type == types.string) return NEW_STRING;
    if (call->result->type->is_concrete && call->result->type->family->is_mutable &&
        !spot_callee(spot))
        return ALLOCATION;
    return is_library_name(spot_callee(spot)) ? time_on_numbers(spot) : SCALAR_STEP;
}

static double time_of_unseen_index(const Spot *index) {
    EACH (part, index->parts)
        if (spot_is_range(part) && !index->is_under_views) return time_of_array(USUAL_LENGTH);
    return 0;
}

// Of a CALL or an INDEX, without its operands.
static double own_time(const Explanation *explanation, const Spot *spot) {
    enum { MOST_CALLS = 8 }; // a sample, of what may be thousands
    double longest = -1;
    SeenCalls calls = calls_at(explanation->seen, spot);
    for (size_t i = 0; i < calls.count && i < MOST_CALLS; i++)
        longest = fmax(longest, time_as_seen(explanation, spot, calls.items[i].operation));
    if (longest >= 0) return longest;
    return spot_is(spot, AST_INDEX) ? time_of_unseen_index(spot) : time_by_name(spot);
}

static double time_of_spot(const Explanation *explanation, const Spot *spot);

static double time_of_parts(const Explanation *explanation, const Spot *spot, size_t first) {
    double time = 0;
    for (size_t i = first; i < spot->parts.count; i++)
        time += time_of_spot(explanation, spot_part(spot, i));
    return time;
}

static double time_of_loop(const Explanation *explanation, double rounds, const Spot *round) {
    return rounds * (1 + time_of_spot(explanation, round));
}

// `c ? a : b` needs no branch if neither side reads an array or makes a call.
static bool is_selection(const Spot *choice) {
    for (size_t i = 1; i < choice->parts.count; i++)
        EACH (inner, spot_part(choice, i)->within)
            if (spot_is(inner, AST_CALL) ? !is_plain_arithmetic(inner) : inner->parts.count > 0)
                return false;
    return spot_is(choice, AST_IF);
}

static double time_of_spot(const Explanation *explanation, const Spot *spot) {
    check_stack();
    switch (spot->node->kind) {
    case AST_FUNCTION:
    case AST_QUOTE: return 0;
    case AST_LAMBDA:
        return spot_is(spot->outer, AST_CALL)
                   ? time_of_loop(explanation, USUAL_LENGTH, spot_part(spot, 1))
                   : 0;
    case AST_FOR:
    case AST_GENERATOR:
        return time_of_loop(explanation, all_rounds(explanation, spot), spot_part(spot, 0));
    case AST_WHILE: return time_of_loop(explanation, USUAL_LENGTH, spot_part(spot, 1));
    case AST_IF:
    case AST_AND:
    case AST_OR:
        return (is_selection(spot) ? 0 : SCALAR_STEP) +
               time_of_spot(explanation, spot_part(spot, 0)) +
               time_of_parts(explanation, spot, 1) / 2;
    case AST_INTERPOLATION: return NEW_STRING;
    case AST_VECTOR:
    case AST_CONCATENATION:
    case AST_COMPREHENSION: return ALLOCATION + time_of_parts(explanation, spot, 0);
    case AST_MACRO:
        if (is_listed(spot->node->text, "assert")) return SCALAR_STEP;
        return is_listed(spot->node->text, "printf sprintf show info warn")
                   ? LONG_CALL
                   : time_of_parts(explanation, spot, 0);
    case AST_INDEX:
        // `v[i][j]` and `A[at[i], j]` wait for one read before the next.
        return own_time(explanation, spot) + time_of_parts(explanation, spot, 0) +
               (spot_is(spot->outer, AST_INDEX) ? SCALAR_STEP : 0);
    case AST_CALL:
        return spot_calls(spot, "error throw")
                   ? 0
                   : own_time(explanation, spot) + time_of_parts(explanation, spot, 1);
    default: return time_of_parts(explanation, spot, 0);
    }
}

double time_of_code(const Explanation *explanation, const Spot *code) {
    double *time = map_get(explanation->times, code);
    if (time) return *time;
    map_put(explanation->times, code, time = NEW_ARRAY(double, 1));
    *time = LONG_CALL; // for a recursive call
    return *time = time_of_spot(explanation, code);
}

static const Spot *innermost_round(const Spot *spot) {
    SpotList loops = loops_around(spot);
    if (loops.count) return round_of(loops.items[0]);
    return spot->function ? spot_part(spot->function, 1) : NULL;
}

// The `x` of `x[i]`, `x.field` and `x'`.
static const Spot *whole_of(const Spot *part) {
    if (spot_is(part, AST_INDEX) || spot_is(part, AST_FIELD)) return whole_of(spot_part(part, 0));
    return spot_calls(part, "'") ? whole_of(spot_part(part, 1)) : part;
}

double time_to_obtain(const Explanation *explanation, const Spot *array) {
    array = whole_of(array);
    if (spot_is(array, AST_CALL)) return time_of_code(explanation, array);
    const Spot *round = spot_is(array, AST_NAME) ? innermost_round(array) : NULL;
    SpotList uses = round ? uses_of_name(round, array->node->text) : (SpotList){0};
    EACH (use, uses) {
        const Spot *assignment = assignment_to(use);
        if (!assignment || assignment->node->span.end > array->node->span.start) continue;
        const Spot *value = whole_of(spot_part(assignment, 1));
        if (innermost_round(use) == round && !spot_is_dotted(value) &&
            spot_calls(value, "svd svd! svdvals qr qr! lu lu! cholesky cholesky! eigen eigen! "
                              "eigvals eigvecs schur pinv nullspace"))
            return time_of_code(explanation, value);
    }
    return 0;
}

// A method's result has no known type either, so the next one is chosen too.
double time_of_dispatches(const Spot *code) {
    double count = 1;
    EACH (inner, code->within)
        count += spot_is(inner, AST_CALL) || spot_is(inner, AST_INDEX) ||
                 (spot_is(inner, AST_ASSIGN) && inner->node->text);
    return count * DISPATCH;
}
