// Exchanging two loops of a nest, and the proof that this changes no result.
//
// Any two arrays of one rank may be the same array. So a store must keep its order with every other
// access of that rank: their indices differ by constants, which do not point in opposite
// directions. `u[i, j] = u[i-1, j] + u[i, j+1]` passes, and `u[i, j] = u[i-1, j+1]` does not.
// An array of another rank may be a `reshape` of it, unless their lengths differ.
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/written/written.h"

typedef struct {
    const CallsByPlace *seen;
    const Spot *whole, *body; // the outermost FOR, and the innermost's block
    NameList variables;
} LoopNest;

static bool is_hint(const Spot *spot) {
    return spot_is(spot, AST_MACRO) && is_listed(spot->node->text, "inbounds simd fastmath");
}

// The FOR whose body is nothing but this one, or NULL.
static const Spot *tight_outer_loop(const Spot *loop) {
    while (is_hint(loop->outer) ||
           (spot_is(loop->outer, AST_BLOCK) && loop->outer->parts.count == 1))
        loop = loop->outer;
    return spot_is_part(loop, AST_FOR, 0) ? loop->outer : NULL;
}

static bool mentions_any(const Spot *spot, NameList names) {
    EACH (name, names)
        if (ast_mentions(spot->node, name)) return true;
    return false;
}

// Numbers in, numbers out, by Base's own methods.
static bool is_arithmetic(const LoopNest *nest, const Spot *call) {
    if (spot_is_dotted(call) || !spot_calls(call, PLAIN_ARITHMETIC)) return false;
    SeenCalls calls = calls_at(nest->seen, call);
    EACH (call, calls)
        if (call.operation->instance && is_users_method(call.operation->instance->method))
            return false;
    return true;
}

static bool is_dense_in_every_call(const LoopNest *nest, const Spot *index) {
    SeenCalls calls = calls_at(nest->seen, index);
    EACH (call, calls) {
        if (!has_every_call(call.inspection)) return false;
        Type *array = call.operation->call.items[call.operation->call.count > 1]->type;
        if (!type_is_array(array) || !is_number_type(operand_element(array))) return false;
    }
    return calls.count;
}

// The constant by which the index exceeds `*base`.
static int64_t split_offset(const Ast *index, const Ast **base) {
    bool is_sum = ast_is_call_of(index, "+", 2), is_difference = ast_is_call_of(index, "-", 2);
    const Ast *last = is_sum || is_difference ? child(index, 2) : NULL;
    bool has_offset = last && last->kind == AST_LITERAL && last->literal == LITERAL_INT64;
    *base = has_offset ? child(index, 1) : index;
    if (!has_offset) return 0;
    return (int64_t)(is_sum ? last->bits : -last->bits);
}

static bool differ_in_length(const LoopNest *nest, const Spot *first, const Spot *second) {
    SeenValues firsts = operand_values(nest->seen, first),
               seconds = operand_values(nest->seen, second);
    EACH (left, firsts)
        EACH (right, seconds)
            if (left.call.operation->caller == right.call.operation->caller &&
                (known_length(left.value) < 0 || known_length(right.value) < 0 ||
                 known_length(left.value) == known_length(right.value)))
                return false;
    return firsts.count && seconds.count;
}

static bool keeps_order(const LoopNest *nest, const Spot *store, const Spot *access) {
    if (store->parts.count != access->parts.count)
        return differ_in_length(nest, spot_part(store, 0), spot_part(access, 0));
    bool is_ahead = false, is_behind = false;
    NameList moved = {0};
    for (size_t i = 1; i < store->parts.count; i++) {
        const Ast *stored = NULL, *accessed = NULL;
        int64_t first = split_offset(child(store->node, i), &stored),
                second = split_offset(child(access->node, i), &accessed);
        if (stored->kind != AST_NAME || !ast_is_name(accessed, stored->text) ||
            !names_contain(nest->variables, stored->text) || names_contain(moved, stored->text))
            return false;
        PUSH(moved, stored->text);
        is_ahead |= first > second;
        is_behind |= first < second;
    }
    // With one loop left out of the indices, the stores to each element still come in its order.
    size_t left_out = nest->variables.count - moved.count;
    return is_ahead || is_behind ? !(is_ahead && is_behind) && !left_out : left_out <= 1;
}

// A sum that nothing reads meanwhile, or a name that lives for one round.
static bool is_harmless_variable(const LoopNest *nest, const Spot *target) {
    const Spot *assignment = assignment_to(target);
    Name name = target->node->text;
    SpotList inside = uses_of_name(nest->whole, name);
    if (names_contain(nest->variables, name)) return false;
    if (is_listed(assignment->node->text, "+ -") && inside.count == 1)
        return !spot_has_taker(assignment);
    const Spot *first = assignment_to(inside.items[0]);
    return first && !first->node->text && first->outer == nest->body &&
           !ast_mentions(child(first->node, 1), name) && target->function &&
           uses_of_name(target->function, name).count == inside.count;
}

static bool is_harmless(const LoopNest *nest, const Spot *spot) {
    switch (spot->node->kind) {
    case AST_NAME: return !assignment_to(spot) || is_harmless_variable(nest, spot);
    case AST_CALL: return is_arithmetic(nest, spot) && !spot_is_range(spot);
    case AST_ASSIGN: return !spot_is_dotted(spot) && !spot_is(spot_part(spot, 0), AST_FIELD);
    case AST_MACRO: return is_hint(spot);
    case AST_INDEX:
        if (assignment_to(spot))
            EACH (access, nest->body->within)
                if (spot_is(access, AST_INDEX) && !keeps_order(nest, spot, access)) return false;
        return is_dense_in_every_call(nest, spot);
    case AST_EMPTY:
    case AST_LITERAL:
    case AST_FIELD:
    case AST_BLOCK:
    case AST_IF:
    case AST_COMPARISON:
    case AST_AND:
    case AST_OR: return true;
    default: return false;
    }
}

// A range that rises, and that the body cannot change.
static bool is_plain_range(const LoopNest *nest, const Spot *range) {
    if (!ast_is_call_of(range->node, ":", 2) && !spot_calls(range, "axes eachindex")) return false;
    EACH (spot, range->within) {
        if (spot_is(spot, AST_INDEX) || (spot_is(spot, AST_CALL) && !is_arithmetic(nest, spot)))
            return false;
        SpotList uses =
            spot_is(spot, AST_NAME) ? uses_of_name(nest->body, spot->node->text) : (SpotList){0};
        EACH (use, uses)
            if (assignment_to(use)) return false;
    }
    return true;
}

// Whether the calls that were seen are all, and no handler can see the arrays half written.
static bool are_calls_complete(const LoopNest *nest, const Spot *header) {
    SeenCalls calls = calls_at(nest->seen, header);
    Review review = {0};
    EACH (call, calls) {
        if (review.inspection != call.inspection)
            review = review_of(NEW(Explanation, .inspection = call.inspection));
        if (!is_fully_known(&review, call.operation) ||
            (call.inspection->calls == CALLS_ARE_ALL && may_catch(&review)))
            return false;
    }
    return calls.count;
}

// `@simd ivdep` promises something of the loop that is inside now.
static bool promises_independence(const Spot *spot) {
    return is_hint(spot) && spot->parts.count > 1;
}

static bool is_safe(const LoopNest *nest, SpotList headers) {
    EACH (spot, nest->whole->within)
        if (promises_independence(spot)) return false;
    for (const Spot *outer = nest->whole->outer; outer; outer = outer->outer)
        if (spot_is(outer, AST_TRY) ||
            (spot_is(outer, AST_MACRO) && is_listed(outer->node->text, "threads")))
            return false;
    EACH (header, headers)
        if (!is_plain_range(nest, spot_part(header, 1))) return false;
    EACH (spot, nest->body->within)
        if (!is_harmless(nest, spot)) return false;
    return are_calls_complete(nest, headers.items[0]);
}

// Whether the access reads what the store has written in an earlier round of that loop alone.
static bool is_carried_by(const Spot *store, const Spot *access, const Spot *loop) {
    if (store->parts.count != access->parts.count) return false;
    bool may_fall = ast_is_call_of(child(loop->node, 1), ":", 3), is_behind = false;
    EACH (part, store->parts) {
        const Ast *stored = NULL, *accessed = NULL;
        int64_t first = split_offset(part->node, &stored),
                second = split_offset(child(access->node, part_index), &accessed);
        if (strcmp(ast_unparse(stored), ast_unparse(accessed)) != 0 ||
            (first != second && !ast_is_name(stored, child(loop->node, 0)->text)))
            return false;
        is_behind |= first > second || (may_fall && first < second);
    }
    return is_behind;
}

bool has_recurrence(const Spot *body, const Spot *loop) {
    EACH (store, body->within) {
        if (!spot_is(store, AST_INDEX) || !assignment_to(store)) continue;
        EACH (access, body->within)
            if (spot_is(access, AST_INDEX) && !assignment_to(access) &&
                is_carried_by(store, access, loop))
                return true;
    }
    return false;
}

// They are listed from the innermost out, and only the two at the ends change places.
static const char *swapped_headers(SpotList headers) {
    Text text = {0};
    text_format(&text, "for %s", span_text(headers.items[0]->node->span));
    for (size_t i = headers.count - 2; i > 0; i--)
        text_format(&text, ", %s", span_text(headers.items[i]->node->span));
    text_format(&text, ", %s", span_text(LAST(headers)->node->span));
    return text_string(&text);
}

void add_loop_swap(const CallsByPlace *seen, Finding *finding, const Spot *inner,
                   const Spot *outer) {
    if (!spot_is(inner->outer, AST_FOR)) return;
    LoopNest nest = {seen, inner->outer, spot_part(inner->outer, 0), {0}};
    while (nest.whole && nest.whole != outer->outer) nest.whole = tight_outer_loop(nest.whole);
    if (!nest.whole) return;
    SpotList headers = loops_around(nest.body);
    while (LAST(headers) != outer) headers.count--;
    EACH (header, headers) ast_collect_targets(child(header->node, 0), &nest.variables);
    EACH (header, headers)
        if (mentions_any(spot_part(header, 1), nest.variables) || header->node->flags & AST_OUTER)
            return;
    PUSH(finding->edits, ((Edit){outer->node->span, span_text(inner->node->span)}));
    PUSH(finding->edits, ((Edit){inner->node->span, span_text(outer->node->span)}));
    finding->fix = swapped_headers(headers);
    finding->is_safe = is_safe(&nest, headers);
}
