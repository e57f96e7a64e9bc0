// Compiled functions call each other directly, so one that calls must watch the stack. It does so
// only on the paths that call, which lets the last step of a recursion return without a frame.
#include "core/ir/passes.h"

static void note_call(Instruction *instruction, void *has_call) {
    *(bool *)has_call |= instruction->op == IR_INVOKE;
}

static bool holds_call(Instruction *instruction) {
    bool has_call = false;
    ir_walk(&(Block){.instructions = {&instruction, 1, 1}}, note_call, &has_call);
    return has_call;
}

static void poll_in_block(IrFunction *function, Block *block) {
    InstructionList old = block->instructions, calling = {0};
    EACH (instruction, old)
        if (holds_call(instruction)) PUSH(calling, instruction);
    if (!calling.count) return;
    Instruction *first = calling.items[0];
    if (calling.count == 1 && (first->op == IR_IF || first->op == IR_BLOCK)) {
        for (size_t k = 0; k < 2 && first->blocks[k]; k++)
            poll_in_block(function, first->blocks[k]);
        return;
    }
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        if (instruction == first)
            ir_emit(&(Builder){function, block, NULL}, IR_POLL, NULL, NULL, 0)->checks_stack = true;
        PUSH(block->instructions, instruction);
    }
}

void poll_before_calls(IrFunction *function) { poll_in_block(function, function->body); }
