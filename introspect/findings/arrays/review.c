// Runs the rules on each operation, and holds each fix against all the calls that reach its text.
#include "introspect/findings/arrays/review.h"

Finding *draft(const char *kind, const Operation *operation, const Operation *made, Span span,
               const char *message) {
    const Shape *size = result_size(made);
    return NEW(Finding, .kind = kind, .severity = PROBLEM, .span = span, .message = message,
               .is_cost = true, .operation = operation,
               .elements = size ? shape_length(*size) : -1);
}

void excuse_if_once(const Review *review, Finding *finding) {
    if (review->inspection->calls == CALLS_ARE_ALL && !operation_is_repeated(finding->operation))
        finding->severity = NOTE;
}

void add_related(Finding *finding, Span span, const char *message) {
    PUSH(finding->related, ((RelatedPlace){span, message}));
}

void replace(Edits *edits, Span span, const char *text) { PUSH(*edits, ((Edit){span, text})); }

static bool have_same_edits(const Finding *left, const Finding *right) {
    if (left->edits.count != right->edits.count) return false;
    EACH (edit, left->edits) {
        Edit other = right->edits.items[edit_index];
        if (edit.span.start != other.span.start || strcmp(edit.text, other.text) != 0) return false;
    }
    return true;
}

// A finding of many calls is as costly as the worst of them.
static void merge_twin(Finding *finding, const Finding *twin) {
    finding->is_safe &= twin && twin->is_safe && have_same_edits(finding, twin);
    if (!twin) return;
    finding->is_repeated = true;
    if (twin->severity == PROBLEM) finding->severity = PROBLEM;
    if (operation_is_repeated(twin->operation)) finding->operation = twin->operation;
    if (finding->elements >= 0 && (twin->elements < 0 || twin->elements > finding->elements))
        finding->elements = twin->elements;
}

// The statement, as far as it is about the finding.
static Span shown_part(const Review *review, const Finding *finding, const Operation *operation) {
    Source *source = finding->span.source;
    if (is_made_up(finding->span)) return (Span){source, 0, (uint32_t)source->length};
    Span whole = enclosing_expression(review->inspection, operation);
    if (whole.source != source) whole = span_written(operation->span);
    for (const Ast *outer = node_of(review, operation);
         outer && outer->kind != AST_BLOCK && outer->kind != AST_TOPLEVEL && !is_function(outer);
         outer = parent_of(review, outer))
        if (outer->kind == AST_ASSIGN && span_contains(outer->span, whole)) return outer->span;
    return whole;
}

// Arrays that move to one place are one finding, since edits that touch are not made together.
static bool joins_earlier(const Review *review, const Finding *finding) {
    if (!finding->needs_proof || !finding->caveat || !finding->edits.count) return false;
    Span place = finding->edits.items[0].span;
    EACH (earlier, review->explanation->findings) {
        if (!earlier->needs_proof || !earlier->caveat || !earlier->edits.count ||
            !span_contains(earlier->edits.items[0].span, place) ||
            earlier->is_safe != finding->is_safe || earlier->severity != finding->severity)
            continue;
        add_related(earlier, finding->span, format("likewise, %s", finding->caveat));
        EACH (edit, finding->edits) PUSH(earlier->edits, edit);
        return true;
    }
    return false;
}

static void publish(Review *review, Finding *finding, const Operation *operation) {
    if (finding->edits.count && !finding->fix)
        finding->fix = rewritten(shown_part(review, finding, operation), finding->edits);
    EACH (edit, finding->edits)
        if (is_made_up(edit.span)) finding->edits.count = 0;
    finding->is_safe &= finding->edits.count > 0;
    if (joins_earlier(review, finding)) return;
    *report(review->explanation, finding->severity, finding->kind, finding->span, "%s",
            finding->message) = *finding;
}

void run_rule(Review *review, Rule *rule) {
    Map is_done = {0};
    EACH (operation, review->written) {
        Finding *finding = map_get(&is_done, operation->lowered) ? NULL : rule(review, operation);
        if (!finding) continue;
        map_put(&is_done, operation->lowered, finding);
        const Operations *twins = map_get(&review->twins, operation->lowered);
        EACH (twin, *twins)
            if (twin != operation) merge_twin(finding, rule(review, twin));
        if (finding->needs_proof && !finding->is_safe) continue;
        EACH (twin, *twins) finding->is_safe = finding->is_safe && is_fully_known(review, twin);
        publish(review, finding, operation);
    }
}

void find_spare_arrays(Explanation *explanation) {
    static Rule *const rules[] = {
        fusion_break,   sliced_operands, sliced_argument, slice_store,     spare_operand,
        spare_source,   spare_reduced,   spare_counted,   update_in_place, hoisted_allocation,
        named_operands, spare_mapped,    spare_diagonal,  shifted_slice,
    };
    Review review = review_of(explanation);
    for (size_t i = 0; i < COUNT(rules); i++) run_rule(&review, rules[i]);
    EACH (stage, explanation->inspection->stages) find_overlaps(explanation, stage);
}
