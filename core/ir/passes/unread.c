// Drops each SET of a variable that no handler reads.
#include "core/ir/passes.h"

static void note_read(Instruction *instruction, void *is_read) {
    if (instruction->op == IR_GET) ((bool *)is_read)[instruction->index] = true;
}

static bool drop_in(Block *block, const bool *is_read) {
    size_t kept = 0;
    bool has_dropped = false;
    EACH (instruction, block->instructions) {
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            has_dropped |= drop_in(instruction->blocks[k], is_read);
        if (instruction->op == IR_SET && !is_read[instruction->index]) has_dropped = true;
        else block->instructions.items[kept++] = instruction;
    }
    block->instructions.count = kept;
    return has_dropped;
}

bool drop_unread_variables(IrFunction *function) {
    if (!function->variables.count) return false;
    bool *is_read = NEW_ARRAY(bool, function->variables.count);
    ir_walk(function->body, note_read, is_read);
    return drop_in(function->body, is_read);
}
