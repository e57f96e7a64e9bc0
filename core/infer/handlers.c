// `try`. A handler can start at any point of the body, so a variable there holds anything that the
// body has given it. Compiled code keeps a copy in a variable of typed IR, which lies in memory.
#include "core/infer/internal.h"

typedef struct Attempt {
    const uint8_t *uses; // by the body
    Type **assigned;     // for each variable, all that it has been given, or NULL
    size_t first_copy;   // the typed variable for slot 0 of the state
    struct Attempt *outer;
} Attempt;

static bool is_changed(const Attempt *attempt, size_t variable) {
    return (attempt->uses[variable] & (VARIABLE_SET | VARIABLE_LOCAL)) == VARIABLE_SET;
}

static void keep_copy(Inference *inference, const Attempt *attempt, size_t variable) {
    for (size_t slot = 2 * variable; !inference->account && slot < 2 * variable + 2; slot++) {
        Instruction *value = narrowed(inference->facts, inference->activation->state[slot]);
        EMIT(&inference->builder, IR_SET, NULL, value ? value : never())->index =
            attempt->first_copy + slot;
    }
}

void handlers_note_set(Inference *inference, size_t variable, const Instruction *value) {
    for (Attempt *attempt = inference->activation->attempt; attempt; attempt = attempt->outer) {
        if (!is_changed(attempt, variable)) continue;
        Type **assigned = &attempt->assigned[variable];
        *assigned = *assigned ? join_types(*assigned, value->type) : value->type;
        keep_copy(inference, attempt, variable);
    }
}

static Attempt *open_attempt(Inference *inference, const Block *body) {
    Activation *activation = inference->activation;
    const NameList *names = &activation->code->variables;
    NameList *copies = &inference->builder.function->variables;
    Attempt *attempt = NEW(Attempt, variable_uses(activation->code, body),
                           NEW_ARRAY(Type *, names->count + 1), copies->count, activation->attempt);
    EACH (name, *names) {
        PUSH(*copies, name ? intern(format("%s_kept", name)) : NULL);
        PUSH(*copies, NULL);
        if (is_changed(attempt, name_index)) keep_copy(inference, attempt, name_index);
    }
    return activation->attempt = attempt;
}

static Instruction *read_copy(Inference *inference, const Attempt *attempt, size_t slot,
                              Type *type) {
    if (inference->account) return infer_unknown(inference, type);
    Instruction *value = ir_emit(&inference->builder, IR_GET, type, NULL, 0);
    value->index = attempt->first_copy + slot;
    return settle(inference, value);
}

static void enter_handler(Inference *inference, const Attempt *attempt) {
    Instruction **state = inference->activation->state;
    for (size_t i = 0; i < inference->activation->code->variables.count; i++) {
        Type *type = attempt->assigned[i];
        if (!type) continue;
        if (state[2 * i]) type = join_types(narrowed(inference->facts, state[2 * i])->type, type);
        state[2 * i] = read_copy(inference, attempt, 2 * i, type);
        if (!ir_is_bool(state[2 * i + 1], true))
            state[2 * i + 1] = read_copy(inference, attempt, 2 * i + 1, types.boolean);
    }
}

// An account takes it for a branch that can go either way.
Instruction *walk_try(Inference *inference, const Instruction *label) {
    Activation *activation = inference->activation;
    Instruction **entry = activation->state;
    Attempt *attempt = open_attempt(inference, label->blocks[0]);
    Join *join = inference->account
                     ? open_label(inference, label, IR_IF, infer_unknown(inference, types.boolean))
                     : open_label(inference, label, IR_TRY, NULL);
    activation->state = copy_state(activation, entry);
    walk_block(inference, label->blocks[0]);
    activation->attempt = attempt->outer;
    Block *handler = inference->builder.block = join->label->blocks[1];
    inference->facts = join->facts;
    activation->state = entry;
    enter_handler(inference, attempt);
    activation->values[label->blocks[1]->parameters.items[0]->id] =
        inference->account ? infer_unknown(inference, types.any)
                           : ir_add_parameter(&inference->builder, handler, types.any, NULL);
    walk_block(inference, label->blocks[1]);
    return join_close(inference, join);
}
