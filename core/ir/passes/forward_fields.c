// Reads a field of a new mutable object from the value that made it, if the object is only ever
// read. Nothing then needs the object, such as the `Ref` around a scalar in a dot over tuples.
//
//     %1 = new(x); %2 = %1.x; f(%2)  =>  %1 = new(x); f(x)
#include "core/ir/passes.h"

static void note_escapes(Instruction *instruction, void *context) {
    bool *escapes = context;
    EACH (operand, instruction->operands)
        if (operand->op == IR_NEW && instruction->op != IR_FIELD) escapes[operand->id] = true;
}

// What a read of a field is known to give, or else the value itself.
static Instruction *forwarded(Instruction *value, const bool *escapes) {
    if (value->op != IR_FIELD) return value;
    const Instruction *object = value->operands.items[0];
    if (object->op != IR_NEW || escapes[object->id] || value->index >= object->operands.count)
        return value;
    Instruction *stored = object->operands.items[value->index];
    return stored->type == value->type ? stored : value;
}

static bool forward_in(Block *block, const bool *escapes) {
    size_t kept = 0;
    bool has_forwarded = false;
    EACH (instruction, block->instructions) {
        if (forwarded(instruction, escapes) != instruction) continue;
        block->instructions.items[kept++] = instruction;
        EACH (operand, instruction->operands)
            instruction->operands.items[operand_index] = forwarded(operand, escapes);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            has_forwarded |= forward_in(instruction->blocks[i], escapes);
    }
    has_forwarded |= kept < block->instructions.count;
    block->instructions.count = kept;
    return has_forwarded;
}

bool forward_fields(IrFunction *function) {
    bool *escapes = NEW_ARRAY(bool, function->id_count);
    ir_walk(function->body, note_escapes, escapes);
    return forward_in(function->body, escapes);
}
