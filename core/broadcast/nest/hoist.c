// Moves each value out of the loops that it does not depend on.
//
//     for j, i: y[i, j] = A[i, j] * exp(r[1, j])
//  => for j: t = exp(r[1, j]); for i: y[i, j] = A[i, j] * t
//
// The driver never runs an empty box, so what stands at the top of a loop's body would have run. A
// check may move too: when it fails, the interpreter finds the element that raises first.
#include "core/broadcast/nest/nest.h"
#include "core/ir/passes.h"

typedef struct {
    const Nest *nest;
    bool *is_staying; // by id
    bool is_guarded;  // something that stays may end the loop first
    bool can_move;
} Hoister;

static bool is_movable_load(const Hoister *hoister, const Instruction *load) {
    const Nest *nest = hoister->nest;
    if (!nest_is_parallel(nest)) return false;
    if (load->access->region == REGION_OPERAND) return true;
    bool is_in_argument =
        load->operands.items[0]->op == IR_PARAMETER && load->access->region != REGION_ELEMENT;
    return is_in_argument || !hoister->is_guarded;
}

static bool is_movable(const Hoister *hoister, const Instruction *instruction) {
    if (can_speculate(instruction) || instruction->op == IR_IF || ir_is_terminator(instruction))
        return true;
    if (instruction->op == IR_LOAD) return is_movable_load(hoister, instruction);
    if (hoister->nest->raises || instruction->op == IR_STORE || instruction->op == IR_FOR)
        return false;
    return instruction->op == IR_CHECK || !hoister->is_guarded;
}

static void examine(Instruction *instruction, void *context) {
    Hoister *hoister = context;
    hoister->can_move &= is_movable(hoister, instruction);
    EACH (operand, instruction->operands)
        hoister->can_move &= ir_is_literal(operand) || !hoister->is_staying[operand->id];
}

static void keep(Hoister *hoister, Instruction *instruction, const Block *alone) {
    hoister->is_staying[instruction->id] = true;
    EACH (result, instruction->results) hoister->is_staying[result->id] = true;
    hoister->is_guarded |= ir_block_effects(alone) & EFFECT_THROWS;
}

static bool hoist_from(Nest *nest, Instruction *loop, Block *outside) {
    Block *body = loop->blocks[0];
    Hoister hoister = {.nest = nest, .is_staying = NEW_ARRAY(bool, nest->function->id_count)};
    EACH (parameter, body->parameters) hoister.is_staying[parameter->id] = true;
    InstructionList moved = {0}, staying = {0}, around = {0};
    EACH (instruction, body->instructions) {
        Block alone = {.instructions = {&instruction, 1, 1}};
        hoister.can_move = !ir_is_terminator(instruction);
        ir_walk(&alone, examine, &hoister);
        if (!hoister.can_move) keep(&hoister, instruction, &alone);
        PUSH(*(hoister.can_move ? &moved : &staying), instruction);
    }
    body->instructions = staying;
    EACH (instruction, outside->instructions) {
        if (instruction == loop)
            EACH (invariant, moved) PUSH(around, invariant);
        PUSH(around, instruction);
    }
    outside->instructions = around;
    return moved.count > 0;
}

bool hoist_invariants(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    IrFunction *function = nest_function(nest);
    bool has_moved = false;
    for (size_t k = 0; k < nest->loops.count; k++) {
        Block *outside =
            k + 1 < nest->loops.count ? nest->loops.items[k + 1].label->blocks[0] : function->body;
        has_moved |= hoist_from(nest, nest->loops.items[k].label, outside);
    }
    return has_moved;
}
