#include "core/broadcast/plan/schedule.h"

#include "core/object/call.h"
#include "core/object/error.h"

const Schedule *current_schedule;

const Schedule *schedule_intern(const Schedule *schedule) {
    static LIST(const Schedule *) known;
    EACH (earlier, known)
        if (memcmp(earlier, schedule, sizeof *schedule) == 0) return earlier;
    PUSH(known, duplicate(schedule, sizeof *schedule));
    return LAST(known);
}

// A dot over scalars makes no array, and the right side of `.&&` must not run for every element.
bool term_is_split_off(const Term *operand) {
    bool decisive;
    return operand->kind == TERM_CALL && operand->rank &&
           !(operand->place && term_short_circuits(operand->parent, &decisive));
}

Value *unfused(Value *broadcasted) {
    ValueList operands = {0};
    bool has_changed = false;
    EACH (term, tree_of(broadcasted->type)->terms.items[0]->operands) {
        Value *operand = field_get(field_get(broadcasted, BROADCASTED_OPERANDS), term_index);
        PUSH(operands, term_is_split_off(term) ? CALL_BASE("materialize", operand) : operand);
        has_changed |= term_is_split_off(term);
    }
    if (!has_changed) return broadcasted;
    return CALL_BASE("with_operands", broadcasted, tuple_new(operands.items, operands.count));
}

bool loops_stay_apart(void) {
    const Schedule *own = current_schedule;
    return own && (own->is_apart || own->is_unfused || own->lanes || own->unroll ||
                   own->order_count || own->tile_count);
}
