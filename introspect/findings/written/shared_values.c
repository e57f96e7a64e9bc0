// shared-value: what is computed once stands for every element.
#include "introspect/findings/written/written.h"

static bool is_one_draw(const Spot *spot) {
    if (!spot_calls(spot, "rand randn randexp") || spot_is_dotted(spot)) return false;
    SpotList arguments = spot_arguments(spot);
    EACH (argument, arguments)
        if (!spot_is_range(argument) &&
            !(spot_is(argument, AST_NAME) &&
              is_listed(argument->node->text, "rng Bool Float32 Float64 ComplexF32 ComplexF64")))
            return false;
    return true;
}

static bool gives(const Explanation *explanation, const Spot *call, bool (*is_sought)(Type *)) {
    SeenCalls calls = calls_at(explanation->seen, call);
    EACH (call, calls)
        if (is_sought(call.operation->result->type)) return true;
    return false;
}

static bool is_filler(const Spot *spot) {
    return (spot_calls(spot->outer, "fill") && spot_is_part(spot, AST_CALL, 1)) ||
           (spot_calls(spot->outer, "fill!") && spot_is_part(spot, AST_CALL, 2));
}

static void find_shared_draw(Explanation *explanation, const Spot *draw) {
    const Spot *scalar = draw;
    while (spot_calls(scalar->outer, "+ - * / < > <= >= sqrt abs") &&
           !spot_is_dotted(scalar->outer))
        scalar = scalar->outer;
    if (!spot_is_dotted(scalar->outer) && !is_filler(scalar)) return;
    Finding *finding = report(explanation, NOTE, "shared-value", draw->node->span,
                              "this draws one number, which every element shares");
    if (scalar != draw || is_filler(draw) || draw->parts.count > 1 || draw->is_under_dot) return;
    Span callee = child(draw->node, 0)->span;
    add_insertion(&finding->edits, callee.source, callee.end, ".");
    finding->fix = rewritten(draw->node->span, finding->edits);
    finding->caveat = "draws one for each element";
}

static bool is_mutable_object(Type *type) {
    return type_is_array(type) ||
           (type->is_concrete && type->family->is_mutable && !type->family->is_opaque);
}

static bool is_object(const Explanation *explanation, const Spot *spot) {
    SeenValues values = operand_values(explanation->seen, spot);
    EACH (seen, values)
        if (is_mutable_object(seen.value->type)) return true;
    return spot_is(spot, AST_VECTOR) || spot_is(spot, AST_CONCATENATION) ||
           spot_is(spot, AST_COMPREHENSION) ||
           (spot_is(spot, AST_INDEX) && spot->parts.count == 1 && !values.count) ||
           spot_calls(spot, "zeros ones similar falses trues Dict Set");
}

// The `x` of `fill(x, n)`, `repeat([x], n)` and `a .= Ref(x)`.
static bool stands_for_all(const Spot *spot) {
    const Spot *box = spot->outer;
    if (!box || is_filler(spot)) return box;
    bool is_vector = spot_is(box, AST_VECTOR) && box->parts.count == 1;
    if (is_vector && spot_calls(box->outer, "repeat")) return true;
    return (is_vector || (spot_calls(box, "Ref") && spot_is_part(spot, AST_CALL, 1))) &&
           spot_is_part(box, AST_ASSIGN, 1) && spot_is_dotted(box->outer) &&
           !box->outer->node->text;
}

void find_shared_value(Explanation *explanation, const Spot *spot) {
    if (!spot->outer) return;
    if (is_one_draw(spot) || (spot_calls(spot, "rand randn randexp") && !spot_is_dotted(spot) &&
                              gives(explanation, spot, is_number_type)))
        find_shared_draw(explanation, spot);
    else if (stands_for_all(spot) && is_object(explanation, spot))
        report(explanation, NOTE, "shared-value", spot->node->span,
               "every element is this one object, so a change to one shows in all")
            ->caveat = "a comprehension makes one for each element";
}
