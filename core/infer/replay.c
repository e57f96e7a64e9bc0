// Inlines a callee from its typed code, which is a small part of the work of walking its lowered
// code, and that of all which it calls, again.
//
// That loses nothing where the code is *settled*: every call is resolved and every type is known,
// so a caller's constants can only fold operations and decide branches. Both happen here too.
#include "core/infer/internal.h"
#include "core/object/error.h"

// What stands for an instruction in the caller.
typedef union {
    Instruction *value;
    Join *join; // for a label
} Counterpart;

typedef struct {
    Inference *inference;
    const Origin *call_origin;
    const Origin *original, *moved; // the last origin that was moved into the caller
    Counterpart *counterparts;      // by id
    Join *exit;                     // NULL for code that has no labels
    Instruction *result;            // of such code
} Replay;

static bool can_replay(const Instruction *instruction, bool is_doomed) {
    switch (instruction->op) {
    case IR_IF:
    case IR_BLOCK: return instruction->results.count <= 1;
    case IR_EXTENT:
    case IR_SET_ELEMENT:
    case IR_ELEMENT: return type_is_array(instruction->operands.items[0]->type);
    case IR_CALL: return is_doomed;
    case IR_LEAVE:
    case IR_RETURN:
    case IR_UNREACHABLE:
    case IR_NEW:
    case IR_FIELD:
    case IR_ISA:
    case IR_CONVERT:
    case IR_ADDRESS:
    case IR_PRIMITIVE:
    case IR_SELECT:
    case IR_INVOKE: return true;
    default: return false;
    }
}

static bool has_known_type(const Instruction *instruction) {
    Type *type =
        instruction->results.count ? instruction->results.items[0]->type : instruction->type;
    return !type || type_is_exact(type) || is_split_union(type);
}

static bool is_block_settled(const Block *block, bool is_doomed) {
    size_t doomed_from = is_doomed ? 0 : ir_doomed_from(block);
    EACH (instruction, block->instructions) {
        is_doomed = instruction_index >= doomed_from;
        if (!can_replay(instruction, is_doomed) || !(is_doomed || has_known_type(instruction)))
            return false;
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            if (!is_block_settled(instruction->blocks[i], is_doomed)) return false;
    }
    return true;
}

bool is_settled(const IrFunction *typed) { return is_block_settled(typed->body, false); }

// It shares what it can with the last one, as the originals do.
static const Origin *moved_origin(const Replay *replay, const Origin *origin) {
    if (!origin) return replay->call_origin;
    for (const Origin *last = replay->original, *moved = replay->moved; last;
         last = last->caller, moved = moved->caller)
        if (last == origin) return moved;
    Origin *moved = duplicate(origin, sizeof *origin);
    moved->caller = moved_origin(replay, origin->caller);
    return moved;
}

static void enter_origin(Replay *replay, const Instruction *instruction) {
    Inference *inference = replay->inference;
    if (inference->account) return; // its code is only a by-product
    inference->builder.origin = replay->moved = moved_origin(replay, instruction->origin);
    replay->original = instruction->origin;
}

static Instruction *value_of(const Replay *replay, Instruction *original) {
    if (ir_is_literal(original)) return original;
    return narrowed(replay->inference->facts, replay->counterparts[original->id].value);
}

// The test that led here has mostly narrowed the value already.
static Instruction *converted(Inference *inference, Instruction *value, Type *type) {
    assert(value);
    return is_subtype(value->type, type) ? value : narrow(inference, value, type);
}

static Instruction *replay_operation(Inference *inference, const Instruction *original,
                                     Instruction *const *operands) {
    size_t count = original->operands.count;
    Type *type = original->type;
    switch (original->op) {
    case IR_NEW:
        return type_is_tuple(type) ? infer_tuple(inference, operands, count)
                                   : infer_new(inference, type, operands, count);
    case IR_FIELD: return infer_field(inference, operands[0], original->index);
    case IR_ISA: return infer_isa(inference, operands[0], original->tested);
    case IR_CONVERT: return converted(inference, operands[0], type);
    case IR_EXTENT: return infer_extent(inference, operands[0], original->index);
    case IR_ADDRESS: return infer_address(inference, operands[0], original->index);
    case IR_ELEMENT: return infer_element(inference, operands[0], operands[1]);
    case IR_SET_ELEMENT: return infer_store(inference, operands);
    case IR_PRIMITIVE: return infer_primitive(inference, original->primitive, type, operands);
    case IR_SELECT: return infer_select(inference, operands);
    case IR_INVOKE: return call_of_instance(inference, original->instance, operands, count);
    case IR_CALL: return dynamic_call(inference, type, operands, count);
    default: fatal("settled code has `%s`", ir_op_name(original->op));
    }
}

static void keep(Replay *replay, const Instruction *original, Instruction *value) {
    if (!value->name && !ir_is_literal(value)) value->name = original->name;
    replay->counterparts[original->id].value = value;
}

static void replay_plain(Replay *replay, const Instruction *original) {
    enum { USUAL_COUNT = 4 };
    Instruction *few[USUAL_COUNT] = {0};
    size_t count = original->operands.count;
    Instruction **operands = count <= USUAL_COUNT ? few : NEW_ARRAY(Instruction *, count);
    EACH (operand, original->operands) operands[operand_index] = value_of(replay, operand);
    keep(replay, original, replay_operation(replay->inference, original, operands));
}

static void replay_block(Replay *replay, const Block *block);

static void replay_label(Replay *replay, const Instruction *label) {
    Inference *inference = replay->inference;
    Instruction *condition = label->op == IR_IF ? value_of(replay, label->operands.items[0]) : NULL;
    bool is_open = condition && condition->op != IR_CONSTANT;
    Join *join = is_open ? join_open(inference, IR_IF, condition, NULL)
                         : join_open(inference, IR_BLOCK, NULL, NULL);
    replay->counterparts[label->id].join = join;
    if (!is_open) replay_block(replay, label->blocks[condition && ir_is_bool(condition, false)]);
    for (size_t i = 0; is_open && i < 2; i++) {
        inference->builder.block = join->label->blocks[i];
        inference->facts = join->facts;
        assume(inference, condition, i == 0);
        replay_block(replay, label->blocks[i]);
    }
    Instruction *value = join_close(inference, join);
    if (value && label->results.count) keep(replay, label->results.items[0], value);
}

static void replay_jump(Replay *replay, const Instruction *jump) {
    Instruction *value = jump->operands.count ? value_of(replay, jump->operands.items[0])
                                              : ir_constant(nothing_value);
    Join *join = jump->op == IR_LEAVE ? replay->counterparts[jump->target->id].join : replay->exit;
    if (join) join_leave(replay->inference, join, value);
    else replay->result = value;
}

static void replay_block(Replay *replay, const Block *block) {
    EACH (instruction, block->instructions) {
        if (is_dead(replay->inference)) break;
        enter_origin(replay, instruction);
        if (instruction->op == IR_UNREACHABLE) stop(replay->inference);
        else if (ir_is_terminator(instruction)) replay_jump(replay, instruction);
        else if (instruction->blocks[0]) replay_label(replay, instruction);
        else replay_plain(replay, instruction);
    }
}

Instruction *replay_typed(Inference *inference, const IrFunction *typed,
                          Instruction *const *operands) {
    Replay replay = {.inference = inference,
                     .call_origin = inference->builder.origin,
                     .counterparts = NEW_ARRAY(Counterpart, typed->id_count)};
    EACH (parameter, typed->body->parameters)
        replay.counterparts[parameter->id].value = operands[parameter_index];
    if (!is_straight(typed->body)) replay.exit = join_open(inference, IR_BLOCK, NULL, NULL);
    replay_block(&replay, typed->body);
    inference->builder.origin = replay.call_origin;
    if (replay.exit) return join_close(inference, replay.exit);
    return replay.result ? replay.result : stop(inference);
}
