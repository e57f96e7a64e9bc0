// rebinds-argument: `du = …` where `du .= …` was meant.
//
// Giving a parameter a new value is ordinary. It is a fault only if the new value is lost, if the
// argument is never looked at, or if a `!` promises a change that is then made to a new array.
#include "introspect/findings/written/written.h"

typedef struct {
    const Spot *function;
    WrittenParameter parameter;
    bool is_first;
    SpotList uses;
    const Spot *target, *assignment;
    const Spot *value; // NULL if it is one of several that a call gives
} Rebinding;

static bool plainly_makes_array(const Spot *value) {
    if (!value) return false;
    if (spot_is(value, AST_MACRO) && value->parts.count == 1 &&
        is_listed(value->node->text, ". __dot__"))
        return true;
    if (spot_calls(value, "+ - * /"))
        EACH (part, value->parts)
            if (plainly_makes_array(part)) return true;
    return spot_is_dotted(value) || spot_is(value, AST_VECTOR) ||
           spot_is(value, AST_CONCATENATION) || spot_is(value, AST_COMPREHENSION) ||
           spot_calls(value, "zeros ones fill similar");
}

// Given that the parameter is an array. A `copy` or a conversion is made on purpose.
static bool makes_array(const Rebinding *rebinding) {
    const Spot *value = rebinding->value;
    if (rebinding->assignment->node->text || plainly_makes_array(value)) return true;
    if (spot_is(value, AST_INDEX) && !value->is_under_views)
        EACH (index, value->parts)
            if (index_index && (spot_is_range(index) || spot_is_dotted(index))) return true;
    return spot_calls(value, "+ - * / \\ zero sort reverse circshift cumsum map filter normalize "
                             "rand randn vcat hcat");
}

static bool may_be_array(const Explanation *explanation, const Rebinding *rebinding) {
    WrittenParameter parameter = rebinding->parameter;
    SeenValues values = parameter_values(explanation->seen, rebinding->function, parameter.name);
    EACH (seen, values)
        if (is_array_type(seen.value->type) && !is_base_type(seen.value->type, "AbstractRange"))
            return true;
    if (values.count) return false;
    if (parameter.type) {
        const char *type = ast_unparse(parameter.type->node);
        return strstr(type, "Vec") || strstr(type, "Matrix") || strstr(type, "Array");
    }
    EACH (use, rebinding->uses)
        if (spot_is_part(use, AST_INDEX, 0) && mutation_of(use)) return true;
    return plainly_makes_array(rebinding->value ? rebinding->value
                                                : spot_part(rebinding->assignment, 1));
}

static bool comes_after(const Spot *use, const Spot *assignment) {
    return use->node->span.start >= assignment->node->span.end;
}

static bool shares_loop(const Spot *use, const Spot *assignment) {
    for (const Spot *outer = assignment; outer != assignment->function; outer = outer->outer)
        if ((spot_is(outer, AST_FOR) || spot_is(outer, AST_WHILE)) && spot_holds(outer, use))
            return true;
    return false;
}

static bool is_lost(const Rebinding *rebinding) {
    const Spot *assignment = rebinding->assignment;
    if (spot_has_taker(assignment)) return false;
    EACH (use, rebinding->uses) {
        if (use->function != rebinding->function) return false;
        // `A = sort!(A)` has written to the argument.
        if (spot_holds(assignment, use) && mutation_of(use)) return false;
        if (spot_holds(assignment, use) || (assignment_to(use) && !spot_has_taker(use->outer)))
            continue;
        const Spot *store = mutation_of(use);
        bool only_fills = spot_is(store, AST_ASSIGN) && makes_array(rebinding) &&
                          !(spot_is_dotted(store) && spot_has_taker(store));
        if (!only_fills && (comes_after(use, assignment) || shares_loop(use, assignment)))
            return false;
    }
    return true;
}

static bool is_conditional(const Spot *spot) {
    for (const Spot *outer = spot->outer; outer != spot->function; outer = outer->outer)
        if (spot_is(outer, AST_IF) || spot_is(outer, AST_AND) || spot_is(outer, AST_OR) ||
            spot_is(outer, AST_TRY))
            return true;
    return false;
}

static bool has_bang(const Spot *function) {
    Name name = spot_callee(function_head(function));
    return name && name[strlen(name) - 1] == '!';
}

static bool gives_only_size(const Spot *use) {
    return spot_calls(use->outer, "size length axes eachindex eltype similar zero");
}

static bool is_never_read(const Rebinding *rebinding) {
    if (rebinding->assignment->node->text || is_conditional(rebinding->assignment)) return false;
    EACH (use, rebinding->uses) {
        bool gives_size = has_bang(rebinding->function) && gives_only_size(use);
        if (use != rebinding->target && !comes_after(use, rebinding->assignment) && !gives_size)
            return false;
    }
    return true;
}

// An input that is overridden, and then read as before, was never meant to be written.
static bool is_overridden_input(const Rebinding *rebinding) {
    if (rebinding->is_first || has_bang(rebinding->function)) return false;
    EACH (use, rebinding->uses)
        if (comes_after(use, rebinding->assignment) && !mutation_of(use) &&
            (spot_is(use->outer, AST_CALL) || spot_is(use->outer, AST_INDEX)))
            return true;
    return false;
}

static bool changes_anything(const Spot *body) {
    EACH (spot, body->within)
        if (spot_is(spot, AST_NAME) && mutation_of(spot)) return true;
    return false;
}

// Whether a parameter is filled and never read. One that is updated, or is a buffer, does not show
// the others to be mere inputs.
static bool is_output(const Spot *function, Name name) {
    bool is_filled = false;
    SpotList uses = uses_of_name(spot_part(function, 1), name);
    EACH (use, uses) {
        const Spot *store = mutation_of(use);
        bool fills = spot_is(store, AST_CALL) ? spot_holds(spot_part(store, 1), use)
                                              : store && !store->node->text;
        is_filled |= fills;
        if (!fills && !gives_only_size(use) && !spot_is(use->outer, AST_RETURN) &&
            !spot_is(use->outer, AST_BLOCK))
            return false;
    }
    return is_filled;
}

static bool follows_output(const Rebinding *rebinding) {
    WrittenParameters parameters = function_parameters(rebinding->function);
    EACH (parameter, parameters) {
        if (parameter.name == rebinding->parameter.name) break;
        if (parameter.name && is_output(rebinding->function, parameter.name)) return true;
    }
    return false;
}

// By convention a `!` function changes its first argument, and often returns it.
static bool breaks_promise(const Rebinding *rebinding) {
    if (!has_bang(rebinding->function) || follows_output(rebinding)) return false;
    bool is_update = is_listed(rebinding->assignment->node->text, "+ -");
    bool is_result = spot_has_taker(rebinding->assignment), is_changed = false;
    EACH (use, rebinding->uses) {
        if (mutation_of(use) && !comes_after(use, rebinding->assignment) && !is_update)
            return false;
        is_changed |= mutation_of(use) != NULL;
        is_result |= spot_is(use->outer, AST_RETURN) ||
                     (spot_is(use->outer, AST_BLOCK) && spot_has_taker(use));
    }
    if (!changes_anything(spot_part(rebinding->function, 1)))
        return rebinding->is_first || is_result || is_update;
    if (is_conditional(rebinding->assignment) && !is_update) return false;
    return is_update || (rebinding->is_first && (is_changed || is_result));
}

// `owner` has the array that the name stood for.
static void report_rebinding(Explanation *explanation, const Spot *target, const char *owner) {
    const Spot *assignment = assignment_to(target);
    Finding *finding =
        report(explanation, PROBLEM, "rebinds-argument", target->node->span,
               "`%s=` gives the name `%s` a new array, so the %s's array is not written",
               assignment->node->text ? assignment->node->text : "", target->node->text, owner);
    finding->caveat = format("writes to the %s's array", owner);
    if (spot_part(assignment, 0) != target) return;
    Span sign = sign_after(child(assignment->node, 0));
    add_insertion(&finding->edits, sign.source, sign.start, ".");
    finding->fix = rewritten(assignment->node->span, finding->edits);
}

static void judge_parameter(Explanation *explanation, Rebinding rebinding) {
    rebinding.uses = uses_of_name(spot_part(rebinding.function, 1), rebinding.parameter.name);
    EACH (use, rebinding.uses) {
        rebinding.target = use;
        rebinding.assignment = assignment_to(use);
        if (!rebinding.assignment) continue;
        rebinding.value = assigned_value(use);
        if (use->function != rebinding.function || use->is_foreign || use->is_quoted) return;
        bool is_fault =
            (is_lost(&rebinding) && (makes_array(&rebinding) || has_bang(rebinding.function))) ||
            (makes_array(&rebinding) && breaks_promise(&rebinding)) ||
            (is_never_read(&rebinding) && !is_overridden_input(&rebinding) &&
             (makes_array(&rebinding) || has_bang(use->function)));
        if (is_fault && may_be_array(explanation, &rebinding))
            report_rebinding(explanation, use, "caller");
        // From here on the name no longer stands for the argument.
        if (is_fault || !is_conditional(rebinding.assignment)) return;
    }
}

void find_rebound_arguments(Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_FUNCTION) && !spot_is(spot, AST_LAMBDA)) return;
    WrittenParameters parameters = function_parameters(spot);
    EACH (parameter, parameters)
        if (parameter.name && !parameter.is_keyword && !parameter.is_variadic)
            judge_parameter(explanation,
                            (Rebinding){spot, parameter, .is_first = !parameter_index});
}

// The body of the innermost loop around the name, if that loop's variable it is. Otherwise NULL.
static const Spot *body_binding(const Spot *name) {
    SpotList loops = loops_around(name);
    EACH (loop, loops) {
        if (!spot_is(loop->outer, AST_FOR) || loop->outer != loops.items[0]->outer) break;
        if (spot_is(loop, AST_ITERATION) && ast_mentions(child(loop->node, 0), name->node->text))
            return spot_part(loop->outer, 0);
    }
    return NULL;
}

static bool assigns_array(const Explanation *explanation, const Spot *assignment) {
    const Spot *value = spot_part(assignment, 1);
    SeenCalls calls = calls_at(explanation->seen, assignment->node->text ? assignment : value);
    EACH (call, calls)
        if (is_array_type(call.operation->result->type)) return true;
    return plainly_makes_array(value);
}

// `for p in layers; p -= step; end`, where nothing reads the new `p`.
void find_rebound_element(Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_NAME) || !spot_is_part(spot, AST_ASSIGN, 0) || !assignment_to(spot))
        return;
    const Spot *assignment = spot->outer, *body = body_binding(spot);
    if (!body || spot_has_taker(assignment)) return;
    SpotList uses = uses_of_name(body, spot->node->text);
    EACH (use, uses)
        if (comes_after(use, assignment) || use->function != spot->function ||
            (spot_holds(assignment, use) && mutation_of(use)))
            return;
    if (assigns_array(explanation, assignment)) report_rebinding(explanation, spot, "collection");
}

// "object" for `u = s.u` and `(; u) = s`, "parent" for a view, and otherwise NULL.
static const char *owner_behind(const Spot *name) {
    if (spot_is(name->outer, AST_PARAMETERS)) return assignment_to(name->outer) ? "object" : NULL;
    const Spot *value = assigned_value(name);
    if (spot_is(value, AST_FIELD)) return "object";
    bool is_view = spot_calls(value, "view") ||
                   (spot_is(value, AST_INDEX) && value->is_under_views) ||
                   (spot_is(value, AST_MACRO) && is_listed(value->node->text, "view views"));
    return is_view ? "parent" : NULL;
}

// `u = s.u; u += step`, where nothing reads the new `u`.
void find_rebound_alias(Explanation *explanation, const Spot *spot) {
    const Spot *function = spot_is(spot, AST_NAME) ? spot->function : NULL;
    const char *owner = function && !function->function ? owner_behind(spot) : NULL;
    if (!owner || function_has_parameter(function, spot->node->text)) return;
    Rebinding rebinding = {function, .uses = uses_of_name(function, spot->node->text)};
    if (!rebinding.uses.count || rebinding.uses.items[0] != spot) return;
    EACH (use, rebinding.uses) {
        if (use->is_foreign || use->is_quoted) return;
        if (!use_index || !spot_is_part(use, AST_ASSIGN, 0) || !assignment_to(use)) continue;
        rebinding.assignment = use->outer;
        rebinding.value = assigned_value(use);
        if (makes_array(&rebinding) && is_lost(&rebinding) &&
            assigns_array(explanation, use->outer))
            report_rebinding(explanation, use, owner);
        return;
    }
}
