// Copying instructions, and whole blocks, into another place.
#include "core/ir/ir.h"

Instruction *ir_emit_copy(Builder *builder, const Instruction *original, InstructionList operands) {
    Instruction *copy =
        ir_emit(builder, original->op, original->type, operands.items, operands.count);
    Instruction fresh = *copy;
    *copy = *original;
    copy->id = fresh.id;
    copy->operands = fresh.operands;
    copy->results = (InstructionList){0};
    EACH (result, original->results) {
        Instruction *own = ir_add_result(builder, copy, result->type);
        own->lanes = result->lanes;
        own->name = result->name;
    }
    for (size_t i = 0; i < 2 && original->blocks[i]; i++) copy->blocks[i] = NEW_ARRAY(Block, 1);
    return copy;
}

Instruction *ir_mapped(const Map *copies, Instruction *value) {
    Instruction *copy = map_get(copies, value);
    return copy ? copy : value;
}

static void copy_block(Builder *builder, const Block *from, Block *to, Map *copies) {
    Builder inside = {builder->function, to, builder->origin};
    EACH (parameter, from->parameters) {
        Instruction *copy = ir_add_parameter(&inside, to, parameter->type, parameter->name);
        copy->lanes = parameter->lanes;
        map_put(copies, parameter, copy);
    }
    EACH (instruction, from->instructions) ir_copy_deep(&inside, instruction, copies);
}

Instruction *ir_copy_deep(Builder *builder, const Instruction *original, Map *copies) {
    InstructionList operands = {0};
    EACH (operand, original->operands) PUSH(operands, ir_mapped(copies, operand));
    Instruction *copy = ir_emit_copy(builder, original, operands);
    map_put(copies, original, copy);
    if (copy->op == IR_LEAVE || copy->op == IR_REPEAT)
        copy->target = ir_mapped(copies, copy->target);
    for (size_t i = 0; i < 2 && original->blocks[i]; i++)
        copy_block(builder, original->blocks[i], copy->blocks[i], copies);
    EACH (result, original->results) map_put(copies, result, copy->results.items[result_index]);
    return copy;
}

InstructionList ir_copy_body(Builder *builder, const Block *block, Map *copies) {
    for (size_t i = 0; i + 1 < block->instructions.count; i++)
        ir_copy_deep(builder, block->instructions.items[i], copies);
    InstructionList carried = {0};
    EACH (operand, LAST(block->instructions)->operands) PUSH(carried, ir_mapped(copies, operand));
    return carried;
}

IrFunction *ir_copy_function(const IrFunction *function) {
    IrFunction *copy = duplicate(function, sizeof *function);
    copy->body = NEW_ARRAY(Block, 1);
    copy->id_count = 0;
    copy_block(&(Builder){.function = copy}, function->body, copy->body, &(Map){0});
    return copy;
}
