// Under `@schedule fuse=false`, the loops that the driver runs for a broadcast's inner dots.
#include "core/broadcast/plan/schedule.h"
#include "core/object/error.h"
#include "introspect/account/inspection.h"

static const Datum *follow_materialize(Inspection *inspection, Operation *user, const Datum *lazy) {
    DatumList call = base_call("materialize", lazy);
    Operation *step = operation_new(inspection, user->caller, NULL, call, NULL);
    const Site *site = site_of_value(datum_part(lazy, BROADCASTED_SITE)->value);
    step->span = site && is_users_span(site->span) ? site->span : user->span;
    step->user = user;
    step->result = datum_predict(call);
    operation_follow(inspection, step);
    if (!step->result->type->is_concrete)
        raise_message("ArgumentError",
                      "the type of `%s` depends on its values, so with fuse=false the loop that "
                      "reads it is not known until it runs",
                      brief(step->span));
    return step->result;
}

const Datum *follow_unfused(Inspection *inspection, Operation *run, const Datum *lazy) {
    Datum *operands = NEW(Datum, .type = NULL);
    DatumList tuple = base_call("tuple", NULL);
    EACH (term, tree_of(lazy->type)->terms.items[0]->operands) {
        const Datum *operand = datum_part(datum_part(lazy, BROADCASTED_OPERANDS), term_index);
        if (term_is_split_off(term))
            operand = follow_materialize(inspection, operation_of_user(run), operand);
        PUSH(operands->parts, operand);
        PUSH(tuple, operand);
    }
    operands->type = datum_predict(tuple)->type;
    DatumList call = base_call("with_operands", datum_of_type(lazy->type));
    PUSH(call, datum_of_type(operands->type));
    Datum *rest = NEW(Datum, .type = datum_predict(call)->type);
    for (size_t i = 0; i <= BROADCASTED_SITE; i++)
        PUSH(rest->parts, i == BROADCASTED_OPERANDS ? operands : datum_part(lazy, i));
    return rest;
}
