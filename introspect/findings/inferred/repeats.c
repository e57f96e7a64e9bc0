// repeated-work: Julia computes every term of a broadcast for every element, unless LLVM can move
// it. That moves arithmetic and the root of a scalar, but no call of `exp` or `^`.
#include "introspect/findings/inferred/inferred.h"

enum { LONG_SEARCH = 30 };

static bool any_term(const Term *term, bool (*test)(const Term *term)) {
    EACH (operand, term->operands)
        if (any_term(operand, test)) return true;
    return test(term);
}

static bool has_effect(const Term *term) { return term->kind == TERM_CALL && side_effect_of(term); }

static bool is_root(const Term *term) {
    return term->rank && is_listed(term_function(term), "sqrt");
}

static bool is_division(const Term *term) {
    return term->rank && is_listed(term_function(term), "/ inv");
}

static bool is_foreign_call(const Term *term) {
    return term->kind == TERM_CALL && !is_listed(term_function(term), PLAIN_ARITHMETIC
                                                 " " COSTLY_MATH " sqrt inv literal_pow");
}

static bool is_folded(const Stage *loop, const Term *term) {
    if (term->kind != TERM_CALL)
        return term_is_implied(loop, term) || expression_is_constant(&loop->expression, term) ||
               is_base_type(term->element, "AbstractIrrational") ||
               is_base_type(term->element, "Val");
    EACH (operand, term->operands)
        if (!is_folded(loop, operand)) return false;
    return true;
}

static bool has_costly_part(const Stage *loop, const Term *term) {
    EACH (operand, term->operands)
        if (has_costly_part(loop, operand)) return true;
    return term_is_costly(term) && !is_folded(loop, term);
}

static void remove_dots(Edits *edits, const Spot *spot) {
    const Ast *node = spot->node;
    if (node->kind != AST_CALL || !(node->flags & AST_DOTTED)) return;
    uint32_t dot = child(node, 0)->span.end;
    if (node->flags & AST_OPERATOR && node->children.count == 3)
        dot = sign_after(child(node, 1)).start;
    else if (node->span.source->text[node->span.start] == '.') dot = node->span.start;
    if (node->span.source->text[dot] == '.')
        PUSH(*edits, ((Edit){{node->span.source, dot, dot + 1}, ""}));
    EACH (part, spot->parts) remove_dots(edits, part);
}

// A call without a dot ends the fusion. Returns whether the text could be edited.
static bool compute_first(Edits *edits, Span span, bool is_scalar) {
    const Spot *spot = editable_spot(span);
    if (!spot_is(spot, AST_CALL) || spot->outer->node->flags & AST_JUXTAPOSED ||
        strchr(span_text(span), '$'))
        return false;
    if (is_scalar && !spot->is_under_dot) {
        remove_dots(edits, spot);
    } else if (is_scalar && spot->node->flags & AST_PARENTHESIZED && span.start > 1 &&
               strncmp(span.source->text + span.start - 2, " (", 2) == 0) {
        add_insertion(edits, span.source, span.start - 1, "$");
    } else {
        const char *opening = spot->is_under_dot ? "$identity(" : "identity(";
        add_insertion(edits, span.source, span.start, is_scalar ? "$(" : opening);
        add_insertion(edits, span.source, span.end, ")");
    }
    return true;
}

static bool has_few_repeats(const Stage *loop, const Term *term) {
    int64_t length = loop_length(loop);
    if (length < 0 || !loop->shapes) return false;
    return term->rank &&
           (length < FEW_ELEMENTS || length < 2 * shape_length(loop->shapes[term->position]));
}

// One finding serves a loop. `found` has it.
static void report_repeat(Explanation *explanation, const Stage *loop, const Term *term,
                          Finding **found) {
    bool is_scalar = !term->rank;
    bool is_slow = has_costly_part(loop, term) || any_term(term, is_root);
    // A division is a note, since memory hides it. Beside a call it is not felt at all.
    if (!is_slow && (!any_term(term, is_division) || any_term(root_term(loop), term_is_costly)))
        return;
    if (any_term(term, has_effect)) return;
    Span span = term_span(loop, term);
    Finding *finding = *found;
    if (finding) {
        relate(finding, span, "so is this");
    } else {
        *found = finding = report(explanation, NOTE, "repeated-work", span,
                                  "this %s, but Julia computes it again for each element",
                                  is_scalar ? "is one number" : "is smaller than the result");
        charge_to_loop(finding, loop);
        finding->is_safe = has_every_call(explanation->inspection);
    }
    if (!is_slow || has_few_repeats(loop, term)) return;
    finding->severity = PROBLEM;
    if (term->parent && compute_first(&finding->edits, span, is_scalar))
        finding->is_safe &= !any_term(term, is_foreign_call) && loop_length(loop) != 0;
    if (!finding->edits.count) return;
    finding->fix =
        rewritten(enclosing_expression(explanation->inspection, loop->operation), finding->edits);
    finding->caveat = "computes it once";
}

static void find_repeats(Explanation *explanation, const Stage *loop, const Term *term,
                         Finding **found) {
    if (term->kind != TERM_CALL) return;
    if (term_is_stretched(loop, term)) report_repeat(explanation, loop, term, found);
    else
        EACH (operand, term->operands) find_repeats(explanation, loop, operand, found);
}

#define SEARCHES "in ∈ ∉"

// The type of `v` if the term's function is `in(v)`, or NULL.
static Type *fixed_collection(const Term *term) {
    bool is_fixed = term->kind == TERM_CALL && term->type->is_concrete &&
                    is_base_type(term->type, "Fix2") &&
                    is_listed(base_function_name(type_fields(term->type)->items[0]), SEARCHES);
    return is_fixed ? type_fields(term->type)->items[1] : NULL;
}

// What has the collection as its last field: `Ref(v)`, `(v,)` or `in(v)`. Or NULL.
static const Term *collection_holder(const Stage *loop, const Term *term) {
    if (fixed_collection(term)) return term;
    if (!is_listed(term_function(term), SEARCHES) || term->operands.count != 2) return NULL;
    const Term *box = term->operands.items[1];
    return box->kind == TERM_CALL || term_dimensions(loop, box) ? NULL : box;
}

static const AbstractValue *searched_vector(const Stage *loop, const Term *holder) {
    Type *type = holder->kind == TERM_CALL ? fixed_collection(holder) : holder->element;
    if (!type || !type_is_array(type)) return NULL;
    Value *value = loop->expression.values[holder->position];
    size_t fields = value && !type_is_array(value->type) ? field_count(value) : 0;
    Value *vector = fields ? field_peek(value, fields - 1) : NULL;
    return vector ? abstract_of_value(vector) : abstract_of_type(type);
}

// Where the holder is written out, its collection. Otherwise NULL.
static const Spot *written_collection(const Stage *loop, const Term *holder) {
    const Spot *spot = editable_spot(term_span(loop, holder));
    if (!spot || spot->is_under_dot || !spot->parts.count) return NULL;
    if (holder->kind == TERM_CALL) spot = spot_part(spot, 0);
    bool is_written = spot_calls(spot, "Ref " SEARCHES) || spot_is(spot, AST_TUPLE);
    return is_written ? LAST(spot->parts) : NULL;
}

static void find_search(Explanation *explanation, const Stage *loop, const Term *term) {
    const Term *holder = collection_holder(loop, term);
    const AbstractValue *vector = holder ? searched_vector(loop, holder) : NULL;
    if (!vector) return;
    int64_t length = known_length(vector), count = loop_length(loop);
    bool is_short = (length >= 0 && length < LONG_SEARCH) || (count >= 0 && count < FEW_ELEMENTS);
    Finding *finding = report(explanation, is_short ? NOTE : PROBLEM, "repeated-work",
                              term_span(loop, term), "each element searches the whole vector");
    charge_to_loop(finding, loop);
    if (count >= 0) finding->elements = length < 0 ? -1 : count * length;
    finding->caveat = "a `Set` finds each at once, and compares as `isequal` does";
    const Spot *collection = written_collection(loop, holder);
    if (is_short || !collection) return;
    Span span = collection->node->span;
    add_insertion(&finding->edits, span.source, span.start, "Set(");
    add_insertion(&finding->edits, span.source, span.end, ")");
    finding->fix = rewritten(finding->span, finding->edits);
    Type *element = operand_element(vector->type);
    finding->is_safe =
        has_every_call(explanation->inspection) && length >= 0 && count >= 0 &&
        element == term->operands.items[0]->element &&
        (is_base_type(element, "Integer") || element == types.string || element == types.symbol);
}

void find_repeated_work(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages) {
        if (!is_written_loop(stage)) continue;
        find_repeats(explanation, stage, root_term(stage), &(Finding *){NULL});
        EACH (term, stage->expression.tree->terms) find_search(explanation, stage, term);
    }
}
