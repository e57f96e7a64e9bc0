// unstable: Julia boxes a captured variable that is assigned again, and so loses its type. dotlens
// often does not, so only the text can tell.
#include "introspect/account/stability.h"
#include "introspect/findings/timing/timing.h"
#include "introspect/findings/written/written.h"

static bool is_threaded_loop(const Spot *spot) {
    return spot_is(spot, AST_MACRO) && is_listed(spot->node->text, "threads");
}

// The outermost closure inside the scope that holds the use, or NULL.
static const Spot *closure_around(const Spot *use, const Spot *scope) {
    const Spot *closure = NULL;
    for (const Spot *inner = use; inner != scope; inner = inner->outer)
        if (inner->outer == inner->function || spot_is_part(inner, AST_GENERATOR, 0) ||
            (spot_is_part(inner, AST_FOR, 0) && is_threaded_loop(inner->outer->outer)))
            closure = inner->outer;
    return closure;
}

// A variable that is only assigned inside loops and `let`s is a new one in each of them.
static bool is_in_outermost_scope(const Spot *use, const Spot *scope) {
    for (const Spot *outer = use; outer != scope; outer = outer->outer)
        if (spot_is(outer, AST_FOR) || spot_is(outer, AST_WHILE) || spot_is(outer, AST_LET) ||
            spot_is(outer, AST_TRY) || spot_is(outer, AST_GLOBAL))
            return false;
    return !closure_around(use, scope);
}

// Whether the closure, or a name for it, is the function of a dot or of a `map` over many elements.
static bool maps_many(const Explanation *explanation, const Spot *function) {
    const Spot *call = function->outer;
    if (spot_is_dotted(call) ? !spot_is_part(function, AST_CALL, 0) : !spot_calls(call, MAPPERS))
        return false;
    // Singular values take far longer to find than to go through.
    if (!is_felt(USUAL_SIDE * 3 * DISPATCH, time_to_obtain(explanation, LAST(call->parts))))
        return false;
    SeenValues values = operand_values(explanation->seen, LAST(call->parts));
    EACH (seen, values)
        if (may_be_long(seen.value)) return true;
    return !values.count;
}

static bool runs_for_many(const Explanation *explanation, const Spot *closure, const Spot *use) {
    if (spot_is(closure, AST_FOR)) return true;
    SpotList loops = loops_around(use);
    EACH (loop, loops) {
        int64_t rounds = rounds_of(explanation, loop);
        if (spot_holds(closure, loop) && (rounds < 0 || rounds >= FEW_ELEMENTS)) return true;
    }
    Name name = spot_is(closure, AST_FUNCTION) ? spot_callee(function_head(closure)) : NULL;
    if (spot_is_part(closure, AST_ASSIGN, 1)) name = child(closure->outer->node, 0)->text;
    SpotList uses = name ? uses_of_name(closure->function, name) : (SpotList){0};
    EACH (named, uses)
        if (maps_many(explanation, named) || loops_around(named).count) return true;
    return maps_many(explanation, closure);
}

static bool is_typed(const Explanation *explanation, const Spot *function) {
    SeenCalls calls = calls_at(explanation->seen, function);
    EACH (call, calls) {
        bool is_exact = true;
        EACH (argument, call.operation->call) is_exact &= type_is_exact(argument->type);
        if (is_exact) return true;
    }
    return false;
}

// What runs each time: a round of the closure's innermost loop around the use, or all of it.
static const Spot *round_around(const Spot *use) {
    SpotList loops = loops_around(use);
    return loops.count ? round_of(loops.items[0]) : spot_part(use->function, 1);
}

static bool is_asserted(const Spot *use) {
    while (use && !(spot_is(use, AST_MACRO) && is_listed(use->node->text, "assert")))
        use = use->outer;
    return use;
}

// `H[j] = sqrt(P[j])` or `M[j]'`, where nothing shows that it is no matrix.
static bool may_hold_matrices(const Explanation *explanation, const Spot *use) {
    if (!spot_is_part(use, AST_INDEX, 0)) return false;
    const Spot *value = assignment_to(use->outer) ? assigned_value(use->outer) : use->outer->outer;
    if (!spot_calls(value, assignment_to(use->outer) ? MATRIX_FUNCTIONS " inv ' transpose"
                                                     : "' transpose"))
        return false;
    SeenCalls calls = calls_at(explanation->seen, value);
    EACH (call, calls)
        if (is_number_type(call.operation->result->type)) return false;
    return true;
}

// Whether the closure computes with the variable for each element of an array.
static bool is_hot(const Explanation *explanation, const Spot *use, const Spot *closure) {
    bool computes = spot_calls(use->outer, "+ - * / ^ < > <= >= max min") ||
                    spot_is_part(use, AST_INDEX, 0) ||
                    (assignment_to(use) && assignment_to(use)->node->text);
    if (spot_is_part(use, AST_INDEX, 0))
        EACH (index, use->outer->parts) computes &= !spot_is_range(index);
    return computes && !spot_is_dotted(use->outer) && runs_for_many(explanation, closure, use) &&
           is_typed(explanation, closure->function) && !is_asserted(use) &&
           !may_hold_matrices(explanation, use) &&
           is_felt(3 * DISPATCH, time_of_code(explanation, round_around(use)));
}

// Julia needs no box for a parameter with one assignment, if each closure is made after that.
static bool always_precedes(const Spot *target, SpotList captures) {
    const Spot *statement = assignment_to(target), *block = statement->outer;
    while (spot_is(block, AST_BLOCK) &&
           (spot_is(block->outer, AST_BLOCK) || spot_is(block->outer, AST_MACRO)))
        block = spot_is(block->outer, AST_MACRO) ? block->outer->outer : block->outer;
    EACH (use, captures)
        if (!spot_holds(block, use) || use->node->span.start < statement->node->span.end)
            return false;
    return spot_is(block, AST_BLOCK);
}

// Text, or a dictionary, takes about as long with a known type.
static bool is_text_or_table(const Spot *value) {
    const Spot *callee = spot_is(value, AST_CALL) ? spot_part(value, 0) : NULL;
    if (spot_is(callee, AST_CURLY)) callee = spot_part(callee, 0);
    return spot_is(value, AST_STRING) || spot_is(value, AST_INTERPOLATION) ||
           (callee && ast_is_name(callee->node, "Dict"));
}

// Whether the closure may outlive its statement, and an assignment may come before it is called.
static bool may_see_assignment(const Spot *closure, const Spot *target) {
    bool is_kept = spot_is(closure, AST_FUNCTION) || spot_is_part(closure, AST_ASSIGN, 1) ||
                   spot_calls(closure->outer, "push! pushfirst!");
    return is_kept && target->node->span.start > closure->node->span.start;
}

// A `let` would keep the value that the variable has when the closure is made.
static const char *remedy_for(Instability found, const Spot *scope, const Spot *last,
                              SpotList captures) {
    Name name = last->node->text;
    if (closure_around(last, scope)) return format("keep `%s` in a `Ref`, or write a loop", name);
    EACH (use, captures)
        if (may_see_assignment(closure_around(use, scope), last))
            return format("pass `%s` to the closure as an argument, or keep it in a `Ref`", name);
    return found.remedy;
}

// `scope` is the body of the function or of the loop to which the variable belongs.
static void judge_variable(Explanation *explanation, const Spot *scope, Name name) {
    SpotList uses = uses_of_name(scope, name), captures = {0};
    bool is_parameter = function_has_parameter(scope->function, name);
    bool is_costly = false, holds_numbers = true;
    size_t assignments = is_parameter;
    const Spot *last = NULL;
    EACH (use, uses) {
        const Spot *closure = closure_around(use, scope);
        const Spot *statement = assignment_to(use) ? assignment_to(use)->outer : use->outer;
        if (spot_is(statement, AST_GLOBAL) || spot_is(statement, AST_LOCAL) ||
            spot_is_part(use, AST_DECLARATION, 0))
            return;
        if (closure && !use->is_quoted) {
            PUSH(captures, use);
            is_costly |= is_hot(explanation, use, closure);
        }
        if (!assignment_to(use) || use->is_quoted) continue;
        last = use;
        holds_numbers &= !is_text_or_table(assigned_value(use));
        assignments += 1 + (captures.count > 0);
    }
    if (!captures.count || assignments < 2) return;
    if (assignments == 2 && is_parameter && always_precedes(last, captures)) return;
    Instability found = reassigned_capture(name, last->node->span);
    Finding *finding =
        report(explanation, is_costly && holds_numbers ? PROBLEM : NOTE, "unstable", found.span,
               "%s, so Julia boxes it and does not know its type", found.cause);
    EACH (use, captures)
        if (use != last) relate(finding, use->node->span, "it is captured here");
    finding->is_cost = true;
    finding->caveat = remedy_for(found, scope, last, captures);
}

static bool owns_variable(const Spot *scope, Name name) {
    SpotList uses = uses_of_name(scope, name);
    EACH (use, uses)
        if (spot_is(use->outer, AST_GLOBAL) || spot_is(use->outer, AST_LOCAL) ||
            (assignment_to(use) && !use->is_quoted && is_in_outermost_scope(use, scope)))
            return true;
    return function_has_parameter(scope->function, name);
}

static void judge_in_scopes(Explanation *explanation, const Spot *body, Name name) {
    const Spot *owner = NULL;
    EACH (scope, body->within) {
        bool is_scope =
            scope == body || spot_is_part(scope, AST_FOR, 0) || spot_is_part(scope, AST_WHILE, 1);
        if (!is_scope || scope->function != body->function || (owner && spot_holds(owner, scope)) ||
            !owns_variable(scope, name))
            continue;
        judge_variable(explanation, scope, name);
        owner = scope;
    }
}

void find_boxed_captures(Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_FUNCTION) || spot->function) return;
    NameList assigned = {0};
    bool has_closure = false;
    EACH (inner, spot_part(spot, 1)->within) {
        has_closure |=
            inner->function != spot || spot_is(inner, AST_GENERATOR) || is_threaded_loop(inner);
        if (spot_is(inner, AST_NAME) && assignment_to(inner) &&
            !names_contain(assigned, inner->node->text))
            PUSH(assigned, inner->node->text);
    }
    if (has_closure)
        EACH (name, assigned) judge_in_scopes(explanation, spot_part(spot, 1), name);
}
