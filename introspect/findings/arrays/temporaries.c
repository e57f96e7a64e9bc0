// temporary: an array that the library makes for one loop to read.
#include "introspect/findings/arrays/review.h"

Finding *draft_temporary(const Operation *reader, const Operation *maker, const char *fate) {
    return draft("temporary", reader, maker, maker->span,
                 format("this array%s is made only to be %s", bytes_remark(maker), fate));
}

static bool is_call_or_block(const Ast *node) {
    return (node->kind == AST_CALL && !(node->flags & AST_OPERATOR)) || node->kind == AST_BLOCK ||
           node->kind == AST_SPLAT || node->kind == AST_ASSIGN || node->kind == AST_MACRO;
}

// Whether nothing is lost if the call's arguments are not evaluated.
static bool has_plain_arguments(const Ast *call) {
    EACH (argument, call->children)
        if (holds_node(argument, is_call_or_block)) return false;
    return true;
}

// The indices with which `array` would be written out, and the array's text; or none.
static NameList indices_of(const Review *review, const Operation *difference, const Ast *array) {
    NameList parts = {0};
    size_t rank = operand_rank(LAST(difference->call)->type);
    if (is_variable(array)) {
        PUSH(parts, span_text(array->span));
        for (size_t d = 0; d < rank; d++) PUSH(parts, ":");
        return parts;
    }
    const Operation *slice = input_of(review, difference, difference->call.count - 1);
    if (array->kind != AST_INDEX || array->children.count != rank + 1 || !slice ||
        !is_variable(child(array, 0)) || holds_node(array, is_call_or_block) ||
        !is_strided(slice->call.items[1]->type) || operand_rank(slice->call.items[1]->type) != rank)
        return parts;
    for (size_t i = 2; i < slice->call.count; i++)
        if (!is_a(slice->call.items[i], "AbstractRange") && !is_a(slice->call.items[i], "Colon"))
            return parts;
    EACH (part, array->children) PUSH(parts, span_text(part->span));
    return parts;
}

static const char *shifted_view(NameList parts, size_t dimension, const char *range,
                                bool is_viewed) {
    Text text = {0};
    text_format(&text, "%s%s[", is_viewed ? "" : "@view(", parts.items[0]);
    for (size_t d = 1; d < parts.count; d++)
        text_format(&text, "%s%s", d > 1 ? ", " : "", d == dimension ? range : parts.items[d]);
    text_append(&text, is_viewed ? "]" : "])");
    return text_string(&text);
}

// diff(x) => (@view(x[2:end]) .- @view(x[1:end-1])), or NULL.
static const char *as_two_views(Review *review, const Operation *difference) {
    const Ast *array = without_macros(operand_node(review, difference, difference->call.count - 1));
    const AbstractValue *dims = keyword_of(difference, "dims");
    if (!array || !is_strided(LAST(difference->call)->type) ||
        (dims && (!dims->value || dims->type != types.int64)))
        return NULL;
    // A dimension that a variable holds may be another tomorrow.
    const Ast *keyword = dims ? LAST(node_of(review, difference)->children) : NULL;
    if (keyword && keyword->kind == AST_PARAMETERS) keyword = child(keyword, 0);
    if (keyword && (keyword->kind != AST_KEYWORD || child(keyword, 1)->kind != AST_LITERAL))
        return NULL;
    size_t dimension = dims ? (size_t)unbox_int(dims->value) : 1;
    NameList parts = indices_of(review, difference, array);
    if (!dimension || dimension >= parts.count || strcmp(parts.items[dimension], ":") != 0)
        return NULL;
    bool is_viewed = is_under_macro(review, node_of(review, difference), "views");
    const Ast *outer = parent_of(review, node_of(review, difference));
    // `x -= diff(y)` may become `x = x .- …`.
    bool stands_alone =
        (outer->kind == AST_ASSIGN && (!outer->text || outer->flags & AST_DOTTED)) ||
        (outer->kind == AST_CALL && !(outer->flags & AST_OPERATOR));
    return format(stands_alone ? "%s .- %s" : "(%s .- %s)",
                  shifted_view(parts, dimension, "2:end", is_viewed),
                  shifted_view(parts, dimension, "1:end-1", is_viewed));
}

static bool is_plain_factor(const Ast *node) {
    if (node && node->kind == AST_CALL && ast_is_name(child(node, 0), "'")) node = child(node, 1);
    return node && (is_variable(node) || node->kind == AST_LITERAL);
}

// c * u * v' => (c .* u .* v'), which is how Julia computes it; or NULL.
static const char *as_dotted_factors(Review *review, const Operation *product) {
    enum { MOST_FACTORS = 3 }; // Julia regroups more
    Text text = {0};
    size_t arrays = 0;
    for (size_t i = 1; i < product->call.count; i++) {
        const AbstractValue *factor = product->call.items[i];
        const Ast *node = operand_node(review, product, i);
        bool is_next = is_plain_array(factor->type) &&
                       (arrays++ ? is_a(factor, "RowVector") : operand_rank(factor->type) == 1);
        if (i > MOST_FACTORS || !is_plain_factor(node) ||
            !(is_next || is_plain_number(factor->type)))
            return NULL;
        text_format(&text, "%s%s", i > 1 ? " .* " : "", span_text(node->span));
    }
    bool is_enclosed = node_of(review, product)->flags & AST_PARENTHESIZED;
    return arrays == 2 ? format(is_enclosed ? "%s" : "(%s)", text_string(&text)) : NULL;
}

const char *lazy_form(Review *review, const Operation *maker) {
    const char *name = library_function(maker);
    if (strcmp(name, "*") == 0) return as_dotted_factors(review, maker);
    if (maker->call.count != first_argument(maker) + 1) return NULL;
    if (strcmp(name, "diff") == 0) return as_two_views(review, maker);
    const Ast *operand = operand_node(review, maker, 1);
    if (!operand || !is_variable(operand) || !is_listed(name, "copy collect")) return NULL;
    return type_is_array(LAST(maker->call)->type) ? span_text(operand->span) : NULL;
}

// Whether the loop of `formula`, or of the slice that it is assigned to, writes what `maker` reads.
static bool reads_destination(Review *review, const Formula *formula, const Operation *maker) {
    const Operation *root = formula->root;
    for (size_t i = first_argument(maker); i < maker->call.count; i++)
        if (operation_calls(root, "materialize!") && is_array_type(maker->call.items[i]->type) &&
            may_overlap(review, operand_node(review, maker, i), maker->call.items[i], root))
            return true;
    return false;
}

static bool is_matrix_product(const Operation *operation) {
    return strcmp(library_function(operation), "*") == 0 && operation->call.count == 3 &&
           is_array_type(operation->result->type) &&
           is_plain_array(operation->call.items[1]->type) &&
           is_plain_array(operation->call.items[2]->type) &&
           operand_rank(operation->call.items[1]->type) == 2;
}

const Operation *sole_source(const Review *review, const Operation *store) {
    const Operation *dot =
        operation_calls(store, "materialize!") ? input_of(review, store, 2) : NULL;
    bool is_copy = dot && operation_is_dot(dot) && dot->call.count == 3 &&
                   dot->call.items[1]->value == base_value("identity");
    return is_copy ? input_of(review, dot, 2) : NULL;
}

// Whether `repeat` only does what a dot would: it lengthens dimensions of one element.
static bool only_stretches(const Operation *repeat) {
    const AbstractValue *array = repeat->call.items[1];
    const Shape *size = size_of(array);
    for (size_t d = 0; d < operand_rank(array->type) && d + 2 < repeat->call.count; d++) {
        const AbstractValue *count = repeat->call.items[d + 2];
        bool is_kept = count->value && count->type == types.int64 && unbox_int(count->value) == 1;
        if (!is_kept && !(size ? size->size[d] == 1 : !d && is_a(array, "RowVector"))) return false;
    }
    return is_plain_array(array->type);
}

// `ones(n) * row`
static bool repeats_by_product(const Review *review, const Operation *product) {
    const Operation *left = is_listed(library_function(product), "*") && product->call.count == 3
                                ? input_of(review, product, 1)
                                : NULL;
    return left && is_listed(library_function(left), "ones") &&
           operand_rank(left->result->type) == 1 && is_a(product->call.items[2], "RowVector");
}

// Whether the result has its size without the operand that `maker` gives.
static bool has_size_without(const Review *review, const Formula *formula, const Operation *maker) {
    EACH (leaf, formula->leaves)
        if (input_of(review, leaf.reader, leaf.index) != maker &&
            is_array_type(leaf_value(leaf)->type) && fills_formula(formula, leaf_value(leaf)))
            return true;
    return operation_calls(formula->root, "materialize!");
}

// How a loop gets the call's elements faster with no array, or NULL.
static const char *way_around(Review *review, const Formula *formula, const Operation *maker) {
    const char *name = library_function(maker);
    // An array that the loop stretches is small, and quick to read.
    if (maker->call.count < 2 || keyword_count(maker) || !is_plain_array(maker->result->type) ||
        !fills_formula(formula, maker->result) || reads_destination(review, formula, maker))
        return NULL;
    const AbstractValue *last = LAST(maker->call);
    Name mapped = is_listed(name, "map") ? base_function_name(maker->call.items[1]->type) : NULL;
    if (is_listed(mapped, PLAIN_ARITHMETIC) && !is_listed(mapped, "^") &&
        is_plain_array(last->type))
        return "a dot in place of `map` joins the loop";
    if (!has_size_without(review, formula, maker)) return NULL;
    if (is_listed(name, "zeros ones fill")) return "a dot takes the one number as it is";
    if (is_listed(name, "collect") && is_a(last, "AbstractUnitRange"))
        return "a dot takes the range as it is";
    if ((is_listed(name, "repeat") && only_stretches(maker)) || repeats_by_product(review, maker))
        return "a dot stretches the operand by itself";
    return NULL;
}

// A loop that stores its result needs no array at all, so the one that is left is worth a note. It
// is a problem in any loop that can do without it.
static Finding *remark_on_operand(Review *review, const Formula *formula, const Operation *maker) {
    bool is_product = is_matrix_product(maker);
    bool stores = operation_calls(formula->root, "materialize!");
    const char *way = way_around(review, formula, maker);
    bool is_needed = is_product || is_listed(library_function(maker),
                                             "diff repeat circshift reverse permutedims cumsum "
                                             "cumprod sort map vcat hcat collect rand randn");
    if (sole_source(review, formula->root) || !(way || (stores && is_needed))) return NULL;
    Finding *finding = draft_temporary(formula->root, maker, "read by one loop");
    if (!way) finding->severity = NOTE;
    excuse_if_hidden(review, finding, time_to_make(maker));
    if (!stores) excuse_if_once(review, finding);
    finding->caveat = is_product ? "`mul!` can write the product into an array that exists" : way;
    return finding;
}

Finding *spare_operand(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    // `a[i] -= u * v'` keeps its array until the `-=` has a dot, which `slice_store` gives it.
    if (!formula || !can_dot_root(review, formula) || updates_slice(review, formula)) return NULL;
    Finding *finding = NULL, *remark = NULL;
    EACH (leaf, formula->leaves) {
        const Operation *maker = input_of(review, leaf.reader, leaf.index);
        if (!maker || !is_array_type(maker->result->type) || !node_of(review, maker)) continue;
        const char *lazy = fills_formula(formula, maker->result) ? lazy_form(review, maker) : NULL;
        if (!lazy || reads_destination(review, formula, maker)) {
            Finding *own = remark_on_operand(review, formula, maker);
            if (own && (!remark || own->severity < remark->severity)) remark = own;
            continue;
        }
        if (finding) add_related(finding, maker->span, "makes another");
        else finding = draft_temporary(operation, maker, "read by one loop");
        replace(&finding->edits, maker->span, lazy);
    }
    if (!finding) return remark;
    if (waits_for_division(review, formula, false)) finding->severity = NOTE;
    excuse_if_hidden(review, finding,
                     (double)(finding->related.count + 1) * time_to_make(operation));
    // Under an operator without a dot, the difference would still be an array.
    add_dots(review, formula, can_update_in_place(review, formula), &finding->edits);
    finding->is_safe = can_fuse(review, formula, operation_calls(operation, "materialize!")) &&
                       updates_are_simple(review, formula) &&
                       !is_under_macro(review, node_of(review, operation), ".");
    return finding;
}

// The `v` of `diagm(v)` or `diagm(0 => v)`, or NULL.
static const Ast *sole_diagonal(Review *review, const Operation *maker) {
    if (!maker || !is_listed(library_function(maker), "diagm") || maker->call.count != 2)
        return NULL;
    const Ast *argument = operand_node(review, maker, 1);
    if (!argument || is_array_type(LAST(maker->call)->type)) return argument;
    return ast_is_call_of(argument, "=>", 2) && !strcmp(span_text(child(argument, 1)->span), "0")
               ? child(argument, 2)
               : NULL;
}

// `A * diagm(v)` => `A * Diagonal(v)`. It is not safe, since the zeros spread a NaN or an Inf.
Finding *spare_diagonal(Review *review, const Operation *operation) {
    if (!is_listed(library_function(operation), "* \\ /")) return NULL;
    Finding *finding = NULL;
    size_t others = 0;
    EACH (factor, operation->call) {
        const Operation *maker = input_of(review, operation, factor_index);
        const Ast *diagonal = sole_diagonal(review, maker);
        others += !diagonal && is_array_type(factor->type);
        if (!diagonal) continue;
        if (finding) add_related(finding, maker->span, "so is this");
        else
            finding = draft("temporary", operation, maker, maker->span,
                            format("this matrix%s is dense, so Julia computes with all its zeros",
                                   bytes_remark(maker)));
        replace(&finding->edits, maker->span, format("Diagonal(%s)", span_text(diagonal->span)));
    }
    return others ? finding : NULL;
}

// Julia refuses a `@view` under `@views`.
static const char *destination_text(const Review *review, const Ast *target) {
    bool needs_view = target->kind == AST_INDEX && !is_under_macro(review, target, "views");
    return format(needs_view ? "@view(%s)" : "%s", span_text(target->span));
}

// `out .= A * x` => `mul!(out, A, x)`, and the same for `circshift`.
static Finding *write_directly(Review *review, const Formula *formula, const Operation *maker) {
    const Operation *store = formula->root;
    const Ast *assignment = node_of(review, store);
    const AbstractValue *destination = store->call.items[1];
    bool is_product = is_matrix_product(maker);
    if (!is_product &&
        (strcmp(library_function(maker), "circshift") != 0 || maker->call.count != 3))
        return NULL;
    const char *first = operand_text(review, maker, 1), *second = operand_text(review, maker, 2);
    if (!first || !second || is_under_macro(review, assignment, ".") ||
        !is_strided(destination->type) || !is_plain_array(maker->result->type) ||
        operand_rank(maker->result->type) != operand_rank(destination->type) ||
        reads_destination(review, formula, maker) || !fills_formula(formula, maker->result))
        return NULL;
    Finding *finding = draft_temporary(store, maker, "copied");
    excuse_if_hidden(review, finding, time_to_make(maker));
    const char *name = is_product ? "mul!" : "circshift!";
    replace(&finding->edits, assignment->span,
            format("%s(%s, %s, %s)", name, destination_text(review, child(assignment, 0)), first,
                   second));
    bool has_name =
        is_product ? can_call_linear_algebra(review, store, name) : can_call(review, store, name);
    if (is_product && !has_name) finding->caveat = "with `using LinearAlgebra`";
    finding->is_safe = has_name && is_order_free(review, formula) &&
                       are_same_size(size_of(destination), size_of(maker->result)) &&
                       !strchr(span_text(assignment->span), '#');
    for (size_t i = 1; i <= 1 + (size_t)is_product; i++)
        finding->is_safe &=
            is_strided(maker->call.items[i]->type) &&
            are_proved_apart(review, destination, maker->call.items[i]) &&
            operand_element(destination->type) == operand_element(maker->call.items[i]->type);
    if (!has_name) finding->fix = finding->edits.items[0].text, finding->edits.count = 0;
    return finding;
}

const char *writing_form(Review *review, const Operation *maker, const char *destination) {
    const char *name = library_function(maker);
    const Ast *node = node_of(review, maker);
    if (!makes_new_array(maker) || maker->call.count <= first_argument(maker)) return NULL;
    if (is_listed(name, "zeros ones"))
        return has_plain_arguments(node) ? format("%s .= %d", destination, *name == 'o') : NULL;
    const AbstractValue *array = maker->call.items[first_argument(maker)];
    if (!is_strided(array->type) ||
        operand_element(array->type) != operand_element(maker->result->type))
        return NULL;
    if (is_copying_index(review, maker) && has_range_indices(maker, 2))
        return format("%s .= @view(%s)", destination, span_text(node->span));
    const char *lazy = lazy_form(review, maker);
    if (lazy) return format("%s .= %s", destination, lazy);
    const char *first = operand_text(review, maker, 1), *second = operand_text(review, maker, 2);
    if (maker->call.count != 3 || !first || !second) return NULL;
    if (strcmp(name, "circshift") == 0 && can_call(review, maker, "circshift!"))
        return format("circshift!(%s, %s, %s)", destination, first, second);
    // Beside the work of a product, its array costs too little to measure.
    return NULL;
}

// `out .= zeros(n)` => `out .= 0`
static Finding *fill_directly(Review *review, const Formula *formula, const Operation *maker) {
    const char *name = library_function(maker);
    bool is_fill = strcmp(name, "fill") == 0 && is_a(maker->call.items[1], "Number");
    if (!is_fill && !is_listed(name, "zeros ones")) return NULL;
    const char *element = is_fill ? operand_text(review, maker, 1) : format("%d", *name == 'o');
    if (!element) return NULL;
    Finding *finding = draft_temporary(formula->root, maker, "copied");
    replace(&finding->edits, maker->span, element);
    const Ast *node = node_of(review, maker);
    finding->is_safe = is_order_free(review, formula) &&
                       are_same_size(result_size(formula->root), size_of(maker->result)) &&
                       !is_under_macro(review, node, ".") && has_plain_arguments(node);
    return finding;
}

// `out .= rand(n)`. `randn` takes too long for its array to be felt.
static Finding *draw_directly(Review *review, const Formula *formula, const Operation *maker) {
    if (strcmp(library_function(maker), "rand") != 0 ||
        maker->result->type != formula->root->result->type ||
        !fills_formula(formula, maker->result))
        return NULL;
    Finding *finding = draft_temporary(formula->root, maker, "copied");
    finding->caveat = "`rand!`, of Random, fills an array that exists";
    excuse_if_once(review, finding);
    return finding;
}

// `copyto!(out, x .+ y)` => `out .= x .+ y`
static Finding *store_by_dot(Review *review, const Operation *copy) {
    const Formula *formula =
        copy->call.count == 3 ? formula_at(review, input_of(review, copy, 2)) : NULL;
    if (!formula || !operation_calls(formula->root, "materialize") ||
        formula->root->result->type != copy->call.items[1]->type || !operand_node(review, copy, 1))
        return NULL;
    const Shape *size = size_of(copy->call.items[1]);
    if (size && result_size(formula->root) && !are_same_size(size, result_size(formula->root)))
        return NULL;
    Finding *finding = draft_temporary(copy, formula->root, "copied");
    excuse_if_hidden(review, finding, time_to_make(formula->root));
    const Ast *node = node_of(review, copy), *target = operand_node(review, copy, 1);
    replace(&finding->edits, node->span,
            format("%s .= %s", span_text(target->span), operand_text(review, copy, 2)));
    finding->is_safe = are_same_size(size, result_size(formula->root)) && is_variable(target) &&
                       parent_of(review, node)->kind == AST_BLOCK &&
                       can_fuse(review, formula, true) && !strchr(span_text(node->span), '#');
    return finding;
}

Finding *spare_source(Review *review, const Operation *operation) {
    if (strcmp(library_function(operation), "copyto!") == 0) return store_by_dot(review, operation);
    const Operation *maker = sole_source(review, operation);
    const Formula *formula = maker && node_of(review, maker) ? formula_at(review, operation) : NULL;
    if (!formula || node_of(review, operation)->kind != AST_ASSIGN || maker->call.count < 2)
        return NULL;
    Finding *finding = write_directly(review, formula, maker);
    if (!finding) finding = draw_directly(review, formula, maker);
    return finding ? finding : fill_directly(review, formula, maker);
}
