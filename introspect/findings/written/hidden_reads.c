// order-dependent, by its spelling: the destination is named again where Julia does not look for
// overlap. This needs no types, and inferred/order.c finds the cases that other names hide.
#include "introspect/findings/written/written.h"

const Spot *store_taking(const Spot *operand, Name destination) {
    const Spot *outer = operand->outer;
    if (!outer) return NULL;
    if (spot_calls(outer, "map!") && spot_is_part(operand, AST_CALL, 1))
        return outer->parts.count > 2 && ast_is_name(child(outer->node, 2), destination) ? outer
                                                                                         : NULL;
    if (!spot_is_dotted(outer)) return NULL;
    if (!spot_is(outer, AST_ASSIGN)) return store_taking(outer, destination);
    return operand != spot_part(outer, 0) && ast_is_name(child(outer->node, 0), destination) ? outer
                                                                                             : NULL;
}

// `x[i]` for the closure's own `i` may be the very element that is about to be written.
static bool reads_other_elements(const Spot *use) {
    if (spot_calls(use->outer, "size length axes eachindex eltype")) return false;
    if (!spot_is_part(use, AST_INDEX, 0)) return true;
    EACH (index, use->outer->parts)
        if (index_index && !spot_is(index, AST_NAME)) return true;
    return false;
}

// The operand or the closure that holds the array whole, or NULL.
static const Spot *holder_of(const Spot *use) {
    const Spot *outer = use->outer;
    bool is_wrapped =
        (spot_calls(outer, "Ref eachrow eachcol eachslice") && !spot_is_dotted(outer)) ||
        (spot_is(outer, AST_TUPLE) && outer->parts.count == 1);
    if (is_wrapped && store_taking(outer, use->node->text)) return outer;
    if (!spot_is(use->function, AST_LAMBDA) || !reads_other_elements(use)) return NULL;
    SpotList uses = uses_of_name(use->function->outer, use->node->text);
    EACH (other, uses)
        if (other == use) return use->function;
    return NULL;
}

void find_hidden_read(Explanation *explanation, const Spot *spot) {
    const Spot *holder = spot_is(spot, AST_NAME) && spot->outer ? holder_of(spot) : NULL;
    const Spot *store = holder ? store_taking(holder, spot->node->text) : NULL;
    if (!store) return;
    const Spot *reader = spot_is(holder, AST_LAMBDA) ? holder->outer : holder;
    report_hidden_read(explanation, reader->node->span, store->node->span);
}
