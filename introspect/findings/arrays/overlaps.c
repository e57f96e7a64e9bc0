// alias-copy: an operand that Julia copies, since the loop might overwrite it before it is read.
#include "core/object/call.h"
#include "introspect/findings/arrays/review.h"

static bool are_disjoint(Value *left, Value *right) {
    if (left->type == types.int64 && right->type == types.int64)
        return unbox_int(left) != unbox_int(right);
    return is_a(abstract_of_value(left), "AbstractRange") &&
           is_a(abstract_of_value(right), "AbstractRange") &&
           unbox_bool(CALL_BASE("isempty", CALL_BASE("intersect", left, right)));
}

// Two rows of a matrix interleave in memory, but Julia compares the views' indices.
static bool are_told_apart(Value *left, Value *right) {
    const AbstractValue *views[] = {abstract_of_value(left), abstract_of_value(right)};
    if (!is_a(views[0], "SubArray") || !is_a(views[1], "SubArray") ||
        abstract_part(views[0], 0)->value != abstract_part(views[1], 0)->value)
        return false;
    const AbstractValue *first = abstract_part(views[0], 1), *second = abstract_part(views[1], 1);
    size_t count = first->type->parameters.count;
    for (size_t d = 0; d < count && count == second->type->parameters.count; d++)
        if (are_disjoint(abstract_part(first, d)->value, abstract_part(second, d)->value))
            return true;
    return false;
}

int64_t overlap_bytes(const Stage *loop, size_t position) {
    const Operand *operand = &loop->job->operands[position];
    return operand->overlaps && !are_told_apart(operand->value, job_destination(loop->job)->value)
               ? array_bytes(operand->term, shape_length(operand->shape))
               : 0;
}

void find_overlaps(Explanation *explanation, const Stage *loop) {
    // A second array spares the copy only if it serves many times.
    bool may_repeat =
        explanation->inspection->calls != CALLS_ARE_ALL || operation_is_repeated(loop->operation);
    Finding *finding = NULL;
    for (size_t i = 0; loop->job && i < loop->job->count; i++) {
        int64_t bytes = overlap_bytes(loop, i);
        Span span = loop->spans[i].source ? loop->spans[i] : loop->span;
        if (bytes && finding) add_related(finding, span, "is copied too");
        if (!bytes || finding) continue;
        finding = report(explanation, may_repeat ? PROBLEM : NOTE, "alias-copy", span,
                         "this overlaps the destination, so Julia copies it first (%s)",
                         bytes_text(bytes));
        finding->caveat = "write into a second array, and swap the two";
        finding->is_cost = true;
        finding->operation = loop->operation;
        finding->elements = shape_length(loop->job->operands[i].shape);
    }
}
