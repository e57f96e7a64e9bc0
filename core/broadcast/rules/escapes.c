#include "core/broadcast/rules/escapes.h"

#include "core/broadcast/plan/tree.h"
#include "core/infer/liveness.h"
#include "core/object/types/layout.h"

// Whether no array can reach a method through the term. The driver reads an array in memory by
// itself, and hands on only the elements.
static bool shows_no_array(const Term *term) {
    return term->kind == TERM_STRIDED || term->kind == TERM_BITS ||
           !layout_of(term->type)->data_has_pointers;
}

static bool is_only_read(const Instruction *argument) {
    if (argument->op == IR_CONSTANT || !layout_has_pointers(layout_of(argument->type))) return true;
    if (!argument->type->is_concrete) return false;
    if (!type_is_broadcasted(argument->type))
        return shows_no_array(destination_term(argument->type));
    EACH (term, tree_of(argument->type)->terms)
        if (!shows_no_array(term)) return false;
    return true;
}

static bool driver_keeps_nothing(const Instruction *call) {
    EACH (argument, call->operands)
        if (!is_only_read(argument)) return false;
    return true;
}

void define_driver_escapes(void) {
    static const char *const builtins[] = {"broadcast_into!", "broadcast_resume!",
                                           "broadcast_reduce!", "broadcast_size",
                                           "broadcast_check"};
    for (size_t i = 0; i < COUNT(builtins); i++)
        define_non_escaping(builtins[i], driver_keeps_nothing);
}
