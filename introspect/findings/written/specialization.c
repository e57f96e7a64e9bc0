// unspecialized: Julia compiles one method for all functions, types or varargs that the method
// does not call, and then chooses what takes them as the code runs.
#include "introspect/findings/timing/timing.h"
#include "introspect/findings/written/written.h"

typedef enum { PASSED_OTHER, PASSED_FUNCTION, PASSED_TYPE, PASSED_VARARGS } Passed;

static bool is_callee(const Spot *use) { return spot_is_part(use, AST_CALL, 0); }

static Passed what_is_passed(const Explanation *explanation, const Spot *function,
                             WrittenParameter parameter, SpotList uses) {
    if (parameter.is_variadic) return parameter.type ? PASSED_OTHER : PASSED_VARARGS;
    if (parameter.type) {
        const char *type = ast_unparse(parameter.type->node);
        if (is_listed(type, "Type")) return PASSED_TYPE;
        return is_listed(type, "Function") ? PASSED_FUNCTION : PASSED_OTHER;
    }
    SeenValues values = parameter_values(explanation->seen, function, parameter.name);
    EACH (seen, values) {
        if (type_singleton_parameter(seen.value->type)) return PASSED_TYPE;
        if (is_subtype(seen.value->type, types.function)) return PASSED_FUNCTION;
    }
    EACH (use, uses)
        if (is_callee(use) && !values.count) return PASSED_FUNCTION;
    return PASSED_OTHER;
}

static Name name_of_method(const Spot *use) {
    while (use->function) use = use->function;
    return spot_callee(function_head(use));
}

// Whether array code takes it: a dot, or a call in a loop.
static bool is_costly_use(const Spot *use) {
    const Spot *call = spot_is(use->outer, AST_SPLAT) ? use->outer->outer : use->outer;
    // A comparison has one method for all functions, and a recursive call is as generic as this
    // one.
    if (spot_calls(call, "== != === !== isequal") ||
        (spot_callee(call) && spot_callee(call) == name_of_method(use)))
        return false;
    // An operator takes no function.
    return spot_is(call, AST_CALL) && !(call->node->flags & AST_OPERATOR) &&
           (spot_is_dotted(call) || loops_around(call).count ||
            spot_calls(call, "broadcast broadcast! map map! mapreduce zeros ones similar"));
}

static bool is_in_generator(const Spot *use) {
    for (const Spot *inner = use; inner != use->function; inner = inner->outer)
        if (spot_is_part(inner, AST_GENERATOR, 0)) return true;
    return false;
}

static const char *specialized(Passed passed, Name name) {
    if (passed == PASSED_VARARGS) return format("%s::Vararg{Any,N} … where {N}", name);
    return passed == PASSED_TYPE ? format("::Type{%s} … where {%s}", name, name)
                                 : format("%s::F … where {F}", name);
}

// f(g) => f(g::F) where {F}
static void add_static_parameter(Finding *finding, const Spot *function,
                                 WrittenParameter parameter) {
    const Spot *head = function_head(function);
    if (spot_part(function, 0) != head || ast_mentions(function->node, intern("F"))) return;
    PUSH(finding->edits, ((Edit){parameter.whole->node->span, format("%s::F", parameter.name)}));
    add_insertion(&finding->edits, head->node->span.source, head->node->span.end,
                  parameter.type ? " where {F<:Function}" : " where {F}");
    finding->fix = rewritten(head->node->span, finding->edits);
    finding->is_safe = true;
}

// Whether a loop calls the function on an array so short that choosing a method takes longer.
static bool is_called_often_for_little(SeenValues values) {
    enum { SHORT = 1000 };
    EACH (seen, values) {
        int64_t longest = -1;
        EACH (argument, seen.call.operation->call) {
            if (!is_array_type(argument->type)) continue;
            int64_t length = known_length(argument) < 0 ? INT64_MAX : known_length(argument);
            if (length > longest) longest = length;
        }
        if (longest >= 0 && longest <= SHORT && operation_is_repeated(seen.call.operation))
            return true;
    }
    return false;
}

// Julia takes far longer to choose the loop of a dot than the method of a plain call.
static bool slows_round(const Explanation *explanation, const Spot *use) {
    SpotList loops = loops_around(use);
    double saved = DISPATCH * (spot_is_dotted(use->outer) ? 20 : 2);
    return loops.count && is_felt(saved, time_of_code(explanation, round_of(loops.items[0])));
}

static void judge_parameter(Explanation *explanation, const Spot *function,
                            WrittenParameter parameter) {
    SpotList uses = uses_of_name(spot_part(function, 1), parameter.name), costly = {0};
    Passed passed = what_is_passed(explanation, function, parameter, uses);
    if (passed == PASSED_OTHER) return;
    SeenValues values = parameter_values(explanation->seen, function, parameter.name);
    bool is_repeated = false;
    EACH (use, uses) {
        bool is_called = is_callee(use) && !spot_is_dotted(use->outer);
        if ((is_called && use->function == function) || assignment_to(use) ||
            (passed == PASSED_FUNCTION && spot_is_part(use, AST_INDEX, 0)))
            return;
        // A closure has the type of what it captures in its own.
        if (use->function != function || is_in_generator(use)) continue;
        if (!is_costly_use(use) || (passed == PASSED_VARARGS && !spot_is(use->outer, AST_SPLAT)))
            continue;
        PUSH(costly, use);
        bool is_numeric = passed == PASSED_FUNCTION || spot_is_dotted(use->outer) ||
                          spot_calls(use->outer, "convert zero one zeros ones similar rand round");
        is_repeated |= is_numeric && slows_round(explanation, use);
        is_repeated |= spot_is_dotted(use->outer) && is_called_often_for_little(values);
    }
    if (!costly.count) return;
    bool is_problem = is_repeated && values.count && passed != PASSED_VARARGS;
    Finding *finding = report(
        explanation, is_problem ? PROBLEM : NOTE, "unspecialized", parameter.whole->node->span,
        "Julia does not specialise on `%s`, which is passed on and never called, so what takes it "
        "is chosen as the code runs",
        parameter.name);
    EACH (use, costly) relate(finding, use->node->span, "it is passed on here");
    finding->is_cost = true;
    finding->fix = specialized(passed, parameter.name);
    if (passed == PASSED_FUNCTION && is_problem) add_static_parameter(finding, function, parameter);
}

void find_unspecialized(Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_FUNCTION)) return;
    // Inlined, it is compiled with its caller's types.
    if (spot_is(spot->outer, AST_MACRO) &&
        is_listed(spot->outer->node->text, "inline propagate_inbounds"))
        return;
    WrittenParameters parameters = function_parameters(spot);
    EACH (parameter, parameters)
        if (parameter.name && !(parameter.is_keyword && parameter.is_variadic))
            judge_parameter(explanation, spot, parameter);
}
