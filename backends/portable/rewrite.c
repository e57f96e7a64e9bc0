// What the passes over portable code share.
#include "backends/portable/portable.h"
#include "core/ir/leaves.h"

typedef struct {
    IrFunction *function;
    Rule *rule;
    void *context;
    Map replacements;
} Rewriter;

static void rewrite_block(Rewriter *rewriter, Block *block) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        EACH (operand, instruction->operands)
            instruction->operands.items[operand_index] =
                ir_mapped(&rewriter->replacements, operand);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            rewrite_block(rewriter, instruction->blocks[i]);
        Builder builder = {rewriter->function, block, instruction->origin};
        Instruction *better = rewriter->rule(&builder, instruction, rewriter->context);
        if (better == instruction) PUSH(block->instructions, instruction);
        else if (better) map_put(&rewriter->replacements, instruction, better);
    }
}

void rewrite(IrFunction *function, Rule *rule, void *context) {
    rewrite_block(&(Rewriter){.function = function, .rule = rule, .context = context},
                  function->body);
}

Instruction *emit_external(Builder *builder, const char *name, Type *result,
                           InstructionList arguments) {
    return emit_foreign(builder, NEW(Foreign, .name = name), result, arguments.items,
                        arguments.count);
}

Builder emit_when(Builder *builder, Instruction *condition) {
    Instruction *branch = ir_emit_label(builder, IR_IF, &condition, 1);
    Builder otherwise = {builder->function, branch->blocks[1], builder->origin};
    ir_emit_jump(&otherwise, IR_LEAVE, branch, NULL, 0);
    return (Builder){builder->function, branch->blocks[0], builder->origin};
}
