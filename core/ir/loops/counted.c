#include "core/ir/loops/counted.h"

Instruction *open_counted(Builder *builder, Progress start, Instruction *stop, int64_t step) {
    Instruction *loop = ir_emit_label(builder, IR_FOR, (Instruction *[]){start.round, stop}, 2);
    loop->step = step;
    builder->block = loop->blocks[0];
    ir_add_parameter(builder, builder->block, types.int64, intern("round"));
    EACH (value, start.carried) {
        PUSH(loop->operands, value);
        ir_add_parameter(builder, builder->block, value->type, value->name)->lanes = value->lanes;
        ir_add_result(builder, loop, value->type)->lanes = value->lanes;
    }
    return loop;
}

static Progress progress_of(InstructionList values) {
    return (Progress){values.items[0], {values.items + 1, values.count - 1, values.count - 1}};
}

Progress progress_inside(const Instruction *loop) {
    return progress_of(loop->blocks[0]->parameters);
}

Progress progress_after(const Instruction *label) { return progress_of(label->results); }

Instruction *open_progress(Builder *builder, Progress like) {
    Instruction *label = ir_emit_label(builder, IR_BLOCK, NULL, 0);
    ir_add_result(builder, label, types.int64);
    EACH (value, like.carried) ir_add_result(builder, label, value->type)->lanes = value->lanes;
    builder->block = label->blocks[0];
    return label;
}

void leave_with(Builder *builder, Instruction *label, Progress progress) {
    Instruction *jump = ir_emit_jump(builder, IR_LEAVE, label, &progress.round, 1);
    EACH (value, progress.carried) PUSH(jump->operands, value);
}

void leave_at_checks(IrFunction *function, const Block *block, Instruction *label,
                     Progress progress) {
    EACH (check, block->instructions) {
        for (size_t k = 0; k < 2 && check->blocks[k]; k++)
            leave_at_checks(function, check->blocks[k], label, progress);
        if (check->op != IR_CHECK) continue;
        check->op = IR_IF;
        check->operands.count = 1;
        for (size_t k = 0; k < 2; k++) check->blocks[k] = NEW_ARRAY(Block, 1);
        leave_with(&(Builder){function, check->blocks[0], check->origin}, label, progress);
        ir_emit_jump(&(Builder){function, check->blocks[1], check->origin}, IR_LEAVE, check, NULL,
                     0);
    }
}
