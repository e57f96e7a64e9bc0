// Turns code that can only raise into checks, for a kernel that reports a status instead.
//
//     if x < 0 { throw(DomainError(x)) } else { rest }   =>   check x < 0; block { rest }
//
// The interpreter computes the failing element again, and so raises the real exception.
#include "core/ir/passes.h"

static void extract(IrFunction *function, Block *block);

static void extract_from_label(Builder *builder, Instruction *label) {
    for (size_t i = 0; i < 2 && label->op == IR_IF; i++) {
        if (ir_doomed_from(label->blocks[i]) != 0) continue;
        Instruction *condition = label->operands.items[0];
        builder->origin = LAST(label->blocks[i]->instructions)->origin;
        EMIT(builder, IR_CHECK, NULL,
             i ? ir_emit_operation(builder, PRIMITIVE_NOT_INT, condition, NULL) : condition);
        label->op = IR_BLOCK;
        label->operands.count = 0;
        label->blocks[0] = label->blocks[1 - i];
        label->blocks[1] = NULL;
    }
    for (size_t i = 0; i < 2 && label->blocks[i]; i++) extract(builder->function, label->blocks[i]);
}

static void extract(IrFunction *function, Block *block) {
    size_t doomed = ir_doomed_from(block);
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    Builder builder = {function, block, NULL};
    for (size_t i = 0; i < doomed; i++) {
        if (old.items[i]->blocks[0]) extract_from_label(&builder, old.items[i]);
        PUSH(block->instructions, old.items[i]);
    }
    if (doomed == old.count) return;
    builder.origin = LAST(old)->origin;
    // A lone UNREACHABLE follows a label that is always left for an outer one.
    if (doomed + 1 < old.count) EMIT(&builder, IR_CHECK, NULL, ir_bool(true));
    PUSH(block->instructions, LAST(old));
}

void extract_checks(IrFunction *function) { extract(function, function->body); }
