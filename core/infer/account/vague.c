#include "core/infer/account/vague.h"

#include "core/infer/account/facts.h"

typedef struct {
    Instruction *plain;
    const Instruction *culprit;
} Vague;

static const Vague *vague_of(const Inference *inference, const Instruction *value) {
    return inference->foresight && value ? map_get(&inference->foresight->vague, value) : NULL;
}

// Other code may use the same instruction, so the mark is on a copy. But facts narrow a union by
// its identity.
Instruction *as_vague(Inference *inference, Instruction *value, const Instruction *culprit) {
    if (!culprit || !value || value->type == types.bottom || vague_of(inference, value))
        return value;
    Instruction *marked = type_is_exact(value->type) ? duplicate(value, sizeof *value) : value;
    map_put(&inference->foresight->vague, marked, NEW(Vague, value, culprit));
    return marked;
}

const Instruction *vague_culprit(const Inference *inference, const Instruction *value) {
    const Vague *vague = vague_of(inference, value);
    return vague ? vague->culprit : NULL;
}

Instruction *without_vagueness(const Inference *inference, Instruction *value) {
    const Vague *vague = vague_of(inference, value);
    return vague ? vague->plain : value;
}

const Instruction *unknown_culprit(const Inference *inference, const Instruction *value) {
    if (!inference->foresight || !value || type_is_exact(value->type)) return NULL;
    const Instruction *earlier = map_get(&inference->foresight->culprits, value);
    if (earlier) return earlier;
    EACH (part, value->operands)
        if ((value->op == IR_NEW || value->op == IR_CONVERT) && !type_is_exact(part->type))
            return unknown_culprit(inference, part);
    return value;
}

void blame(Inference *inference, const Instruction *value, const Instruction *culprit) {
    if (culprit && value && !type_is_exact(value->type))
        map_put(&inference->foresight->culprits, value, culprit);
}
