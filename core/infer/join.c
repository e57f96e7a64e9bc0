// Control flow that meets again: turning the variables on each edge into a label's results.
//
// Where only one edge goes on, its code is moved out of the label. That keeps typed IR shallow,
// and keeps visible what is known about the values on that edge.
#include "core/infer/account/foresight.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"

Join *join_open(Inference *inference, IrOp op, Instruction *condition, Activation *activation) {
    Builder *builder = &inference->builder;
    Join *join = NEW(Join, .outside = builder->block, .facts = inference->facts,
                     .activation = activation, .outer = activation ? activation->innermost : NULL);
    join->label = ir_emit_label(builder, op, &condition, condition != NULL);
    if (activation) activation->innermost = join;
    builder->block = join->label->blocks[0];
    return join;
}

Edge edge_new(Inference *inference, IrOp op, const Join *join, Instruction *value) {
    size_t size = state_size(join->activation);
    Instruction **slots = NEW_ARRAY(Instruction *, size + 1);
    slots[0] = value;
    for (size_t i = 0; i < size; i++) slots[i + 1] = join->activation->state[i];
    return (Edge){ir_emit_jump(&inference->builder, op, join->label, NULL, 0), slots,
                  inference->facts};
}

void join_leave(Inference *inference, Join *join, Instruction *value) {
    if (!is_dead(inference)) PUSH(join->edges, edge_new(inference, IR_LEAVE, join, value));
}

static bool is_shared(const Join *join, size_t slot) {
    const Instruction *first = join->edges.items[0].slots[slot];
    EACH (edge, join->edges)
        if (!ir_same_value(edge.slots[slot], first)) return false;
    return !first || first->op == IR_CONSTANT || first->id < join->label->id;
}

static bool has_one_size(const Inference *inference, const Join *join, size_t slot) {
    EACH (edge, join->edges)
        if (!are_foreseen_alike(inference, edge.slots[slot], join->edges.items[0].slots[slot]))
            return false;
    return true;
}

static Instruction *merge_values(Inference *inference, const Join *join, size_t slot) {
    if (is_shared(join, slot)) return join->edges.items[0].slots[slot];
    if (has_one_size(inference, join, slot))
        return foresee_alike(inference, join->edges.items[0].slots[slot]);
    Type *type = types.bottom;
    Name name = NULL;
    EACH (edge, join->edges) {
        Instruction *value = narrowed(edge.facts, edge.slots[slot]);
        if (value) type = join_types(type, value->type);
        if (value && value->name && slot) name = value->name;
        PUSH(edge.jump->operands, value ? value : never());
    }
    Instruction *result = ir_add_result(&inference->builder, join->label, type);
    result->name = name;
    return type == types.bottom ? NULL : settle(inference, result);
}

static Instruction *merge_slot(Inference *inference, const Join *join, size_t slot) {
    const Instruction *culprit = NULL;
    EACH (edge, join->edges)
        if (!culprit) culprit = vague_culprit(inference, edge.slots[slot]);
    Instruction *merged = merge_values(inference, join, slot);
    EACH (edge, join->edges)
        if (inference->foresight && edge.slots[slot] && edge.slots[slot]->type == types.any)
            blame(inference, merged, unknown_culprit(inference, edge.slots[slot]));
    return as_vague(inference, merged, culprit);
}

// The block of the label that ends in `jump`, or NULL.
static Block *block_ending_in(const Instruction *label, const Instruction *jump) {
    for (size_t i = 0; i < 2 && label->blocks[i]; i++)
        if (LAST(label->blocks[i]->instructions) == jump) return label->blocks[i];
    return NULL;
}

// Moves the block's code behind the label, and leaves the label at once instead.
static void move_out(Inference *inference, const Join *join, Block *block) {
    InstructionList moved = block->instructions;
    block->instructions = (InstructionList){0};
    Builder inside = {inference->builder.function, block, join->label->origin};
    ir_emit_jump(&inside, IR_LEAVE, join->label, NULL, 0);
    if (join->label->op == IR_BLOCK) join->outside->instructions.count--;
    EACH (instruction, moved)
        if (instruction->op != IR_LEAVE || instruction->target != join->label)
            PUSH(join->outside->instructions, instruction);
}

// The block whose end is the only way on, when no edge leads to the end of the label.
static Block *surviving_block(const Instruction *label) {
    if (label->op == IR_BLOCK) return label->blocks[0];
    for (size_t i = 0; label->op == IR_IF && i < 2; i++)
        if (LAST(label->blocks[i]->instructions)->op == IR_UNREACHABLE) return label->blocks[1 - i];
    return NULL;
}

static void drop_ruled_out(Inference *inference, Join *join) {
    size_t kept = 0;
    EACH (edge, join->edges)
        if (!is_ruled_out(edge.facts)) join->edges.items[kept++] = edge;
    if (kept) join->edges.count = kept;
    else if (join->edges.count) rule_out(inference);
}

Instruction *join_close(Inference *inference, Join *join) {
    Activation *activation = join->activation;
    if (activation) activation->innermost = join->outer;
    inference->builder.block = join->outside;
    inference->facts = join->facts;
    if (inference->account) drop_ruled_out(inference, join);
    if (!join->edges.count) {
        if (surviving_block(join->label)) move_out(inference, join, surviving_block(join->label));
        return stop(inference);
    }
    Edge first = join->edges.items[0];
    bool is_single =
        join->edges.count == 1 && join->label->op != IR_LOOP && join->label->op != IR_TRY;
    Block *only = is_single ? block_ending_in(join->label, first.jump) : NULL;
    if (only) {
        move_out(inference, join, only);
        inference->facts = first.facts;
    }
    Instruction *value = only ? first.slots[0] : merge_slot(inference, join, 0);
    for (size_t i = 0; i < state_size(activation); i++)
        activation->state[i] = only ? first.slots[i + 1] : merge_slot(inference, join, i + 1);
    return narrowed(inference->facts, value);
}

Instruction *infer_if(Inference *inference, Instruction *condition, Arm *arm, void *context) {
    condition = as_condition(inference, condition);
    if (is_dead(inference)) return never();
    if (condition->op == IR_CONSTANT)
        return arm(inference, unbox_bool(condition->constant), context);
    Join *join = join_open(inference, IR_IF, condition, NULL);
    for (size_t i = 0; i < 2; i++) {
        inference->builder.block = join->label->blocks[i];
        inference->facts = join->facts;
        assume(inference, condition, i == 0);
        if (!is_dead(inference)) join_leave(inference, join, arm(inference, i == 0, context));
    }
    return join_close(inference, join);
}
