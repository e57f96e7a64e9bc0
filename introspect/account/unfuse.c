// Under `@schedule fuse=false`, the loops that the driver runs for a broadcast's inner dots.
#include "core/broadcast/plan/schedule.h"
#include "core/object/error.h"
#include "introspect/account/inspection.h"

static const AbstractValue *follow_materialize(Inspection *inspection, Operation *user,
                                               const AbstractValue *lazy) {
    AbstractValues call = base_call("materialize", lazy);
    Operation *step = operation_new(inspection, user->caller, NULL, call, NULL);
    const Site *site = site_of_value(abstract_part(lazy, BROADCASTED_SITE)->value);
    step->span = site && is_users_span(site->span) ? site->span : user->span;
    step->user = user;
    step->result = abstract_predict(call);
    operation_follow(inspection, step);
    if (!step->result->type->is_concrete)
        raise_message("ArgumentError",
                      "the type of `%s` depends on its values, so with fuse=false the loop that "
                      "reads it is not known until it runs",
                      brief(step->span));
    return step->result;
}

const AbstractValue *follow_unfused(Inspection *inspection, Operation *run,
                                    const AbstractValue *lazy) {
    AbstractValue *operands = NEW(AbstractValue, .type = NULL);
    AbstractValues tuple = base_call("tuple", NULL);
    EACH (term, tree_of(lazy->type)->terms.items[0]->operands) {
        const AbstractValue *operand =
            abstract_part(abstract_part(lazy, BROADCASTED_OPERANDS), term_index);
        if (term_is_split_off(term))
            operand = follow_materialize(inspection, operation_of_user(run), operand);
        PUSH(operands->parts, operand);
        PUSH(tuple, operand);
    }
    operands->type = abstract_predict(tuple)->type;
    AbstractValues call = base_call("with_operands", abstract_of_type(lazy->type));
    PUSH(call, abstract_of_type(operands->type));
    AbstractValue *rest = NEW(AbstractValue, .type = abstract_predict(call)->type);
    for (size_t i = 0; i <= BROADCASTED_SITE; i++)
        PUSH(rest->parts, i == BROADCASTED_OPERANDS ? operands : abstract_part(lazy, i));
    return rest;
}
