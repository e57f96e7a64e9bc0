// surplus-dot: a function of whole arrays, or one that makes an array, is given a dot.
//
// `@. norm(points)` is right for a vector of vectors. So without types, a reduction is reported
// only where its operand is also used as an array of numbers, as in `@. x / maximum(x)`.
#include "introspect/findings/written/written.h"

static const char of_arrays[] =
    REDUCTIONS " norm dot length size axes eachindex first last any all count cumsum cumprod diff "
               "sort reverse circshift transpose vec reshape view repeat normalize quantile";
static const char constructors[] = "zeros ones trues falses fill range LinRange rand randn";

static bool is_used_by_elements(const Spot *call, const Spot *operand) {
    const Spot *whole = call;
    while (spot_is_dotted(whole->outer)) whole = whole->outer;
    const char *text = ast_unparse(operand->node);
    EACH (other, whole->within)
        if (other->node->kind == operand->node->kind &&
            spot_calls(other->outer, "+ - * / < > ==") && !spot_holds(call, other) &&
            strcmp(ast_unparse(other->node), text) == 0)
            return true;
    return false;
}

// `sum(abs2, x)` has its array last, and `size(x, 1)` first.
static const Spot *array_argument(const Spot *call, SpotList arguments) {
    return spot_calls(call, REDUCTIONS " any all count") ? LAST(arguments) : arguments.items[0];
}

// broadcasted(f, …), or kwcall(keywords, broadcasted_kwsyntax, f, …)
static Type *dotted_function(const Operation *dot) {
    return dot->call.items[dot->call.items[0]->type == keyword_call->type ? 3 : 1]->type;
}

static bool reduces_numbers(const Explanation *explanation, const Spot *call, SpotList arguments) {
    const Spot *operand = array_argument(call, arguments);
    // People write `norm.(z)` for magnitudes.
    if (spot_calls(call, "norm") && !call->is_under_dot && !is_used_by_elements(call, operand))
        return false;
    SeenValues values = operand_values(explanation->seen, operand);
    EACH (seen, values) {
        Type *type = seen.value->type;
        // Who writes the dot may know of elements that are arrays, where we have only guessed.
        if (seen.call.inspection->calls == CALLS_ARE_GUESSED && !call->is_under_dot) continue;
        if (base_function_name(dotted_function(seen.call.operation)) && operand_rank(type) &&
            is_number_type(operand_element(type)))
            return true;
    }
    return !values.count && call->is_under_dot && spot_calls(call, REDUCTIONS) &&
           is_used_by_elements(call, operand);
}

static bool is_size(const Explanation *explanation, const Spot *argument) {
    SeenValues values = operand_values(explanation->seen, argument);
    EACH (seen, values)
        if (!operand_rank(seen.value->type) &&
            is_base_type(operand_element(seen.value->type), "Integer"))
            return true;
    return spot_is(argument, AST_LITERAL) || spot_calls(argument, "length size");
}

// The array that it makes is then one element, and meets the others' numbers.
static bool makes_one_element(const Explanation *explanation, const Spot *call,
                              SpotList arguments) {
    bool is_operand = spot_is_dotted(call->outer) && !spot_calls(call->outer, constructors);
    const Spot *whole = call;
    while (spot_is_dotted(whole->outer)) whole = whole->outer;
    // Among the parts of a literal, such as `[2rand(1); x]`, an array may be just what is meant.
    if (!call->is_under_dot || !is_operand || spot_is(whole->outer, AST_VECTOR) ||
        spot_is(whole->outer, AST_CONCATENATION))
        return false;
    EACH (argument, arguments) {
        SeenValues values = operand_values(explanation->seen, argument);
        EACH (seen, values)
            if (operand_rank(seen.value->type) && !spot_calls(argument, "length size"))
                return false;
    }
    return !spot_calls(call, "rand randn") || is_size(explanation, LAST(arguments));
}

static void add_undotting(Finding *finding, const Spot *call) {
    const Ast *callee = child(call->node, 0);
    Span span = callee->span;
    if (call->node->flags & AST_OPERATOR || callee->kind != AST_NAME) return;
    if (call->node->flags & AST_DOTTED)
        PUSH(finding->edits, ((Edit){{span.source, span.end, span.end + 1}, ""}));
    if (call->is_under_dot) {
        bool is_juxtaposed = call->outer->node->flags & AST_JUXTAPOSED;
        add_insertion(&finding->edits, span.source, span.start, is_juxtaposed ? " * $" : "$");
    }
}

// The finding on an earlier call of the same dotted expression, or NULL.
static Finding *earlier_finding(const Explanation *explanation, const Spot *whole) {
    EACH (finding, explanation->findings)
        if (strcmp(finding->kind, "surplus-dot") == 0 &&
            span_contains(whole->node->span, finding->span))
            return finding;
    return NULL;
}

static void report_dot(Explanation *explanation, const Spot *call, const char *outcome) {
    const Spot *whole = call;
    while (spot_is_dotted(whole->outer)) whole = whole->outer;
    Finding *finding = earlier_finding(explanation, whole);
    if (finding) PUSH(finding->related, ((RelatedPlace){call->node->span, "this is dotted too"}));
    else
        finding = report(explanation, PROBLEM, "surplus-dot", call->node->span, "%s dots `%s`, %s",
                         call->is_under_dot ? "`@.`" : "this", spot_callee(call), outcome);
    add_undotting(finding, call);
    if (finding->edits.count)
        finding->fix =
            rewritten((finding->related.count ? whole : call)->node->span, finding->edits);
}

void find_surplus_dot(Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_CALL) || !spot_is_dotted(spot)) return;
    SpotList arguments = spot_arguments(spot);
    if (!arguments.count) return;
    if (spot_calls(spot, of_arrays) && reduces_numbers(explanation, spot, arguments))
        report_dot(explanation, spot, "which then sees one number at a time, and never the array");
    else if (spot_calls(spot, constructors) && makes_one_element(explanation, spot, arguments))
        report_dot(explanation, spot, "so the whole array that it makes counts as one element");
}
