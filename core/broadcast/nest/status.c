// Gives each check the status that it returns: 1 plus the number of elements before the first that
// its loop is about to compute. A kernel that raises stores that number for the driver instead.
#include "core/broadcast/nest/nest.h"
#include "core/ir/leaves.h"
#include "core/ir/passes.h"

typedef struct {
    Instruction *status;
    bool is_used;
} Numbering;

static void give_status(Instruction *instruction, void *context) {
    Numbering *numbering = context;
    if (instruction->op != IR_CHECK && instruction->op != IR_POLL) return;
    PUSH(instruction->operands, numbering->status);
    numbering->is_used = true;
}

static Instruction *advance(Builder *builder, const Nest *nest, size_t loop, Instruction *status) {
    Instruction *passed = nest->loops.items[loop].label->blocks[0]->parameters.items[0];
    for (size_t k = 0; k < loop; k++)
        passed = ir_emit_operation(builder, PRIMITIVE_MUL_INT, passed, nest->loops.items[k].count);
    return ir_emit_operation(builder, PRIMITIVE_ADD_INT, status, passed);
}

// `inner` is the number of loops inside the block.
static void number_block(Nest *nest, Block *block, size_t inner, Numbering *numbering) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    Builder builder = {nest->function, block, NULL};
    if (inner < nest->loops.count)
        numbering->status = advance(&builder, nest, inner, numbering->status);
    Instruction *status = numbering->status;
    if (nest->raises && !inner) {
        Held progress = {types.int64, {&status, 1, 1}};
        held_store(&builder, progress,
                   place_of_element(LAST(nest->function->body->parameters), ir_int(0), types.int64,
                                    REGION_PRIVATE));
    }
    EACH (instruction, old) {
        PUSH(block->instructions, instruction);
        numbering->status = status;
        if (inner && instruction == nest->loops.items[inner - 1].label)
            number_block(nest, instruction->blocks[0], inner - 1, numbering);
        else if (!nest->raises)
            ir_walk(&(Block){.instructions = {&instruction, 1, 1}}, give_status, numbering);
    }
}

bool number_checks(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    IrFunction *function = nest_function(nest);
    Numbering numbering = {ir_int(1), false};
    number_block(nest, function->body, nest->loops.count, &numbering);
    if (numbering.is_used) {
        PUSH(function->result_types, types.int64);
        Instruction *last = LAST(function->body->instructions);
        if (last->op == IR_RETURN) PUSH(last->operands, ir_int(0));
    }
    remove_dead_code(function);
    return false; // the loops read the same
}
