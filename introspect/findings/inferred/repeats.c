// repeated-work: Julia computes every term of a broadcast for every element, unless LLVM can move
// it. That moves arithmetic and the root of a scalar, but no call of `exp` or `^`.
#include "introspect/findings/arrays/review.h"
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

// Anything but Base's own arithmetic on Base's own numbers.
static bool is_foreign(const Term *term) {
    if (term->kind != TERM_CALL) return !term->element || type_mentions_user(term->type);
    InstanceList instances = term_instances(term);
    EACH (instance, instances)
        if (is_users_method(instance->method)) return true;
    return !is_listed(term_function(term),
                      PLAIN_ARITHMETIC " " COSTLY_MATH " sqrt inv literal_pow");
}

// A `Ref` or an array of no dimensions is opened by the dot, so that must stay.
static bool holds_container(const Stage *loop, const Term *term) {
    EACH (operand, term->operands)
        if (holds_container(loop, operand)) return true;
    return term->kind != TERM_CALL && !term_is_implied(loop, term) && !is_number_type(term->type) &&
           !is_base_type(term->element, "Val");
}

// `.&&` and `.||` may never compute it.
static bool is_optional(const Spot *spot) {
    for (; spot; spot = spot->outer)
        if ((spot_is_part(spot, AST_AND, 1) || spot_is_part(spot, AST_OR, 1)) &&
            (spot->is_under_dot || spot->outer->node->flags & AST_DOTTED))
            return true;
    return false;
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

static bool can_compute_first(Review *review, const Stage *loop, const Term *term, bool is_number) {
    const Operation *operation = loop->operation;
    const Ast *node = node_of(review, operation);
    if (!node || any_term(term, is_foreign) || is_optional(spot_at(term_span(loop, term))) ||
        !loop_length(loop) || (!is_number && !can_call(review, operation, "identity")))
        return false;
    // An array is then read earlier, and an element that raises does so before any store.
    return is_number ||
           (is_quiet(review, operation, node->kind == AST_ASSIGN ? child(node, 1) : node) &&
            (node->kind != AST_ASSIGN || review->inspection->calls != CALLS_ARE_ALL ||
             !may_catch(review)));
}

static Finding *draft_for_loop(const Stage *loop, Severity severity, Span span,
                               const char *message) {
    Finding *finding = NEW(Finding, .kind = "repeated-work", .severity = severity, .span = span,
                           .message = message, .is_safe = true);
    charge_to_loop(finding, loop);
    return finding;
}

// One finding serves a loop. `found` has it.
static void add_repeat(Review *review, const Stage *loop, const Term *term, Finding **found) {
    bool is_slow = has_costly_part(loop, term) || any_term(term, is_root);
    // A division is a note, since memory hides it. Beside a call it is not felt at all.
    if (!is_slow && (!any_term(term, is_division) || any_term(root_term(loop), term_is_costly)))
        return;
    if (any_term(term, has_effect)) return;
    Span span = term_span(loop, term);
    if (*found) relate(*found, span, "so is this");
    else
        *found =
            draft_for_loop(loop, NOTE, span,
                           format("this %s, but Julia computes it again for each element",
                                  term->rank ? "is smaller than the result" : "is one number"));
    Finding *finding = *found;
    if (!is_slow || has_few_repeats(loop, term)) return;
    finding->severity = PROBLEM;
    bool is_number = !term->rank && !holds_container(loop, term);
    if (term->parent && compute_first(&finding->edits, span, is_number))
        finding->is_safe &= can_compute_first(review, loop, term, is_number);
    if (!finding->edits.count) return;
    finding->fix =
        rewritten(enclosing_expression(review->inspection, loop->operation), finding->edits);
    finding->caveat = "computes it once";
}

static void add_repeats(Review *review, const Stage *loop, const Term *term, Finding **found) {
    if (term->kind != TERM_CALL) return;
    if (term_is_stretched(loop, term)) add_repeat(review, loop, term, found);
    else
        EACH (operand, term->operands) add_repeats(review, loop, operand, found);
}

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

static void add_search(Review *review, const Stage *loop, const Term *term, Finding **found) {
    const Term *holder = collection_holder(loop, term);
    const AbstractValue *vector = holder ? searched_vector(loop, holder) : NULL;
    if (!vector) return;
    int64_t length = known_length(vector), count = loop_length(loop);
    bool is_short = (length >= 0 && length < LONG_SEARCH) || (count >= 0 && count < FEW_ELEMENTS);
    Span span = term_span(loop, term);
    if (*found && (is_short || (*found)->severity == PROBLEM)) relate(*found, span, "so does this");
    else
        *found = draft_for_loop(loop, is_short ? NOTE : PROBLEM, span,
                                "each element searches the whole vector");
    Finding *finding = *found;
    if (count >= 0 && spans_are_equal(finding->span, span))
        finding->elements = length < 0 ? -1 : count * length;
    finding->caveat = "a `Set` finds each at once, and compares as `isequal` does";
    const Spot *collection = written_collection(loop, holder);
    if (is_short || !collection) return;
    add_insertion(&finding->edits, span.source, collection->node->span.start, "Set(");
    add_insertion(&finding->edits, span.source, collection->node->span.end, ")");
    finding->fix = finding->related.count ? NULL : rewritten(finding->span, finding->edits);
    Type *element = operand_element(vector->type);
    const Ast *node = node_of(review, loop->operation);
    finding->is_safe &=
        length >= 0 && count >= 0 && element == term->operands.items[0]->element &&
        (is_base_type(element, "Integer") || element == types.string || element == types.symbol) &&
        !type_mentions_user(element) && can_call(review, loop->operation, "Set") &&
        is_quiet(review, loop->operation, node->kind == AST_ASSIGN ? child(node, 1) : node);
}

static void add_searches(Review *review, const Stage *loop, const Term *term, Finding **found) {
    add_search(review, loop, term, found);
    EACH (operand, term->operands) add_searches(review, loop, operand, found);
}

typedef void TermRule(Review *review, const Stage *loop, const Term *term, Finding **found);

// A union among the operands makes several loops, and an edit would have to suit them all.
static Finding *apply_to_loops(Review *review, const Operation *operation, TermRule *rule) {
    StageList loops = loops_of(review, operation);
    Finding *finding = NULL;
    EACH (loop, loops)
        if (!finding && is_written_loop(loop)) rule(review, loop, root_term(loop), &finding);
    if (finding) finding->is_safe &= loops.count == 1;
    return finding;
}

static Finding *repeated_terms(Review *review, const Operation *operation) {
    return apply_to_loops(review, operation, add_repeats);
}

static Finding *repeated_searches(Review *review, const Operation *operation) {
    return apply_to_loops(review, operation, add_searches);
}

void find_repeated_work(Explanation *explanation) {
    Review review = review_of(explanation);
    run_rule(&review, repeated_terms);
    run_rule(&review, repeated_searches);
}
