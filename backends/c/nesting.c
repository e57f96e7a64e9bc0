// An inlined `return` is a jump out of a block. These two rewrites put most such jumps where
// control would go anyway, so that they need no `goto`.
//
//     if c { leave outer } else { leave }; rest   =>   if c { leave outer } else { rest }
//     r = if c { leave a } else { leave b }; return r   =>   if c { return a } else { return b }
#include "backends/c/writer.h"
#include "core/ir/passes.h"

typedef struct {
    IrFunction *function;
    Map replacements;
} Nester;

typedef struct {
    const Instruction *label;
    InstructionList found;
} Leaves;

static void note_leave(Instruction *instruction, void *context) {
    Leaves *leaves = context;
    if (instruction->op == IR_LEAVE && instruction->target == leaves->label)
        PUSH(leaves->found, instruction);
}

static InstructionList leaves_of(Instruction *label) {
    Leaves leaves = {.label = label};
    ir_walk(&(Block){.instructions = {&label, 1, 1}}, note_leave, &leaves);
    return leaves.found;
}

static void end_after(Nester *nester, Block *block, size_t position) {
    block->instructions.items[position]->results.count = 0;
    block->instructions.count = position + 1;
    ir_emit(&(Builder){nester->function, block, NULL}, IR_UNREACHABLE, NULL, NULL, 0);
}

static bool sink_rest(Nester *nester, Block *block, size_t position, InstructionList leaves) {
    const Instruction *branch = block->instructions.items[position];
    if (branch->op != IR_IF || leaves.count != 1) return false;
    for (size_t i = 0; i < 2; i++) {
        InstructionList *arm = &branch->blocks[i]->instructions;
        // A guard that returns or repeats reads best as it stands.
        const Instruction *other = LAST(branch->blocks[1 - i]->instructions);
        if (LAST(*arm) != leaves.items[0] || (arm->count == 1 && other->op == IR_RETURN)) continue;
        const Instruction *last = LAST(block->instructions);
        if (last->op == IR_REPEAT && last->target->op == IR_FOR) continue;
        EACH (result, branch->results)
            map_put(&nester->replacements, result, leaves.items[0]->operands.items[result_index]);
        arm->count--;
        for (size_t k = position + 1; k < block->instructions.count; k++)
            PUSH(*arm, block->instructions.items[k]);
        end_after(nester, block, position);
        return true;
    }
    return false;
}

static void forward_jump(Nester *nester, Block *block, size_t position, InstructionList leaves) {
    const Instruction *label = block->instructions.items[position],
                      *jump = block->instructions.items[position + 1];
    if (label->op == IR_FOR || !ir_is_terminator(jump) || jump->op == IR_UNREACHABLE ||
        (jump->op == IR_REPEAT && jump->target->op == IR_FOR))
        return;
    EACH (leave, leaves) {
        InstructionList operands = {0};
        EACH (operand, jump->operands) {
            PUSH(operands, operand);
            EACH (result, label->results)
                if (result == operand) LAST(operands) = leave->operands.items[result_index];
        }
        leave->op = jump->op;
        leave->target = jump->target;
        leave->operands = operands;
    }
    end_after(nester, block, position);
}

static void replace_operands(const Nester *nester, Instruction *instruction) {
    EACH (operand, instruction->operands)
        for (Instruction *next; (next = map_get(&nester->replacements, operand));)
            operand = instruction->operands.items[operand_index] = next;
}

static void nest_block(Nester *nester, Block *block) {
    EACH (instruction, block->instructions) {
        replace_operands(nester, instruction);
        if (!instruction->blocks[0]) continue;
        InstructionList leaves = leaves_of(instruction);
        if (!sink_rest(nester, block, instruction_index, leaves))
            forward_jump(nester, block, instruction_index, leaves);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            nest_block(nester, instruction->blocks[i]);
    }
}

void nest_jumps(IrFunction *function) {
    nest_block(&(Nester){.function = function}, function->body);
    remove_dead_code(function);
    verify_after(function, "nesting");
}
