// temporary: an array that is made only to be reduced, or counted.
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/inferred/inferred.h"

static bool is_real_array(const AbstractValue *array) {
    return type_is_array(array->type) && is_plain_array(array->type) &&
           scalar_kind(operand_element(array->type)) != SCALAR_NONE;
}

// The function that the reduction can take in the dot's place, and the index of the dot's array.
// Only cheap ones gain: `sum(exp, x)` and `any(isnan, x)` are slower in Julia than the dots.
static const char *folded_function(Review *review, const Operation *reduction, const Operation *dot,
                                   size_t *array) {
    const char *reducer = library_function(reduction);
    const Family *family = type_family(dot->call.items[1]->type);
    if (!family || family->module != base_module || !family->is_function) return NULL;
    *array = 2;
    if (strcmp(reducer, "count") == 0) {
        if (strcmp(family->name, "isnan") == 0) return family->name;
        bool compares = is_listed(family->name, "< <= > >= == !=") && dot->call.count == 4 &&
                        is_plain_number(LAST(dot->call)->type) && operand_node(review, dot, 3);
        return compares ? format("%s(%s)", family->name, operand_text(review, dot, 3)) : NULL;
    }
    if (!is_listed(reducer, "sum mean maximum minimum")) return NULL;
    if (is_listed(family->name, "abs abs2")) return family->name;
    *array = 3;
    const Ast *exponent =
        strcmp(family->name, "literal_pow") == 0 ? operand_node(review, dot, 4) : NULL;
    if (!exponent || exponent->kind != AST_LITERAL || exponent->bits != 2) return NULL;
    // What is guessed to be real may be complex, and `abs2` is then no square.
    return rests_on_guess(review->inspection, reduction) ? "v -> v^2" : "abs2";
}

static Finding *as_dot_product(Review *review, const Operation *reduction, const Operation *dot) {
    if (!operation_calls(reduction, "sum") || dot->call.items[1]->value != base_value("*") ||
        dot->call.count != 4 || !is_real_array(dot->call.items[2]) ||
        dot->call.items[2]->type != dot->call.items[3]->type ||
        scalar_kind(operand_element(dot->call.items[2]->type)) != SCALAR_FLOAT ||
        !are_same_size(size_of(dot->call.items[2]), size_of(dot->call.items[3])) ||
        !can_call_linear_algebra(review, reduction, "dot") || !operand_node(review, dot, 3))
        return NULL;
    Finding *finding = draft_temporary(reduction, dot->user, "added up");
    replace(&finding->edits, reduction->span,
            format("dot(%s, %s)", operand_text(review, dot, 2), operand_text(review, dot, 3)));
    // BLAS adds in one pass, which loses digits that a long sum of Float32 keeps.
    finding->is_safe = operand_element(dot->call.items[2]->type) == types.float64;
    return finding;
}

// `sum(abs.(x))` => `sum(abs, x)`
static Finding *as_folded(Review *review, const Operation *reduction, const Operation *dot) {
    size_t array = 0;
    const char *function = folded_function(review, reduction, dot, &array);
    if (!function || !is_real_array(dot->call.items[array]) || !operand_node(review, dot, array))
        return NULL;
    Finding *finding = draft_temporary(reduction, dot->user, "reduced");
    replace(&finding->edits, dot->span,
            format("%s, %s", function, operand_text(review, dot, array)));
    // With a function, Julia reduces some empty arrays in another way.
    const Shape *size = size_of(dot->call.items[array]);
    bool has_unit = is_listed(library_function(reduction), "sum count");
    finding->is_safe = (has_unit || (size && shape_length(*size))) &&
                       operand_element(dot->call.items[array]->type) != types.boolean &&
                       (array == 2 || can_call(review, reduction, "abs2"));
    // In `count(>(limit), x)` the limit is evaluated first.
    if (array == 2 && dot->call.count == 4)
        finding->is_safe &=
            can_swap(review, reduction, operand_node(review, dot, 2), operand_node(review, dot, 3));
    return finding;
}

// `length(findall(mask))` and `length(x[mask])` => `count(mask)`
Finding *spare_counted(Review *review, const Operation *operation) {
    const Operation *maker =
        strcmp(library_function(operation), "length") == 0 ? input_of(review, operation, 1) : NULL;
    if (!maker || !node_of(review, maker)) return NULL;
    bool selects = is_copying_index(review, maker) && maker->call.count == 3;
    if (!selects && (strcmp(library_function(maker), "findall") != 0 || maker->call.count != 2))
        return NULL;
    const AbstractValue *mask = LAST(maker->call);
    const Ast *written = operand_node(review, maker, maker->call.count - 1);
    if (!written || !is_plain_array(mask->type) || operand_element(mask->type) != types.boolean ||
        ast_mentions(written, intern("end")) || !can_call(review, operation, "count"))
        return NULL;
    Finding *finding =
        draft("temporary", operation, maker, maker->span, "this array is made only to be counted");
    finding->elements = known_length(mask);
    replace(&finding->edits, operation->span, format("count(%s)", span_text(written->span)));
    finding->is_safe = !strchr(span_text(operation->span), '#') &&
                       (!selects || (is_variable(operand_node(review, maker, 1)) &&
                                     is_plain_array(maker->call.items[1]->type) &&
                                     are_same_size(size_of(maker->call.items[1]), size_of(mask))));
    excuse_if_once(review, finding);
    return finding;
}

Finding *spare_reduced(Review *review, const Operation *operation) {
    if (operation->call.count != first_argument(operation) + 1 ||
        !is_listed(library_function(operation), "sum mean maximum minimum count") ||
        keyword_count(operation) > (keyword_of(operation, "dims") != NULL))
        return NULL;
    const Formula *formula =
        formula_at(review, input_of(review, operation, operation->call.count - 1));
    if (!formula || formula->parts.count != 2 || !operation_calls(formula->root, "materialize"))
        return NULL;
    const Ast *node = node_of(review, formula->root);
    EACH (leaf, formula->leaves) {
        const Operation *maker = input_of(review, leaf.reader, leaf.index);
        if (maker && (lazy_form(review, maker) || is_copying_index(review, maker))) return NULL;
    }
    if (node->flags & AST_PARENTHESIZED || is_under_macro(review, node, ".")) return NULL;
    Finding *finding = as_dot_product(review, operation, formula->parts.items[1]);
    if (!finding) finding = as_folded(review, operation, formula->parts.items[1]);
    if (!finding) return NULL;
    finding->is_safe &= is_quiet(review, operation, node_of(review, operation)) &&
                        !strchr(span_text(operation->span), '#');
    excuse_if_once(review, finding);
    return finding;
}
