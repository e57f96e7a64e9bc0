// Checks the invariants of ir.h: terminators, visibility, and the types that jumps carry.
#include "core/ir/passes.h"
#include "core/ir/print.h"
#include "core/object/error.h"

typedef struct {
    const IrFunction *function;
    const Instruction **visible; // by id; a label is visible while its blocks are checked too
    bool *is_open;
    const char *fault;
} Verifier;

static void report(Verifier *verifier, const Instruction *instruction, const char *fault) {
    if (!verifier->fault)
        verifier->fault = format("in %s, %%%u (%s) %s", verifier->function->name, instruction->id,
                                 ir_op_name(instruction->op), fault);
}

static void set_visible(Verifier *verifier, const InstructionList *values, bool is_visible) {
    EACH (value, *values) verifier->visible[value->id] = is_visible ? value : NULL;
}

static void check_values(Verifier *verifier, const Instruction *instruction, size_t first_operand,
                         const InstructionList *receivers, size_t first_receiver) {
    if (verifier->function->level == IR_LOWERED) return;
    const InstructionList *operands = &instruction->operands;
    if (operands->count - first_operand != receivers->count - first_receiver) {
        report(verifier, instruction, "carries the wrong number of values");
        return;
    }
    for (size_t i = first_operand; i < operands->count; i++) {
        const Instruction *receiver = receivers->items[i - first_operand + first_receiver];
        const Instruction *operand = operands->items[i];
        bool fits = verifier->function->level == IR_TYPED
                        ? is_subtype(operand->type, receiver->type)
                        : operand->type == receiver->type;
        if (!fits || operand->lanes != receiver->lanes)
            report(verifier, instruction, "carries a value of the wrong type");
    }
}

static void check_jump(Verifier *verifier, const Instruction *jump) {
    const Instruction *target = jump->target;
    if (!verifier->is_open[target->id]) report(verifier, jump, "is outside its target");
    else if (jump->op == IR_LEAVE) check_values(verifier, jump, 0, &target->results, 0);
    else check_values(verifier, jump, 0, &target->blocks[0]->parameters, target->op == IR_FOR);
}

static void check_primitive(Verifier *verifier, const Instruction *instruction) {
    Type *operands[3] = {0};
    EACH (operand, instruction->operands) {
        operands[operand_index] = operand->type;
        if (operand->lanes != instruction->lanes) report(verifier, instruction, "mixes widths");
    }
    if (instruction->operands.count != primitives[instruction->primitive].operands ||
        primitive_result_type(instruction->primitive, instruction->type, operands) !=
            instruction->type)
        report(verifier, instruction, "has operands of the wrong types");
}

static void check_instruction(Verifier *verifier, const Instruction *instruction) {
    EACH (operand, instruction->operands) {
        if (ir_is_literal(operand)) continue;
        if (operand->id >= verifier->function->id_count ||
            verifier->visible[operand->id] != operand)
            report(verifier, instruction, format("cannot see its operand %zu", operand_index));
    }
    switch (instruction->op) {
    case IR_LEAVE:
    case IR_REPEAT: check_jump(verifier, instruction); break;
    case IR_LOOP:
        check_values(verifier, instruction, 0, &instruction->blocks[0]->parameters, 0);
        break;
    case IR_FOR:
        check_values(verifier, instruction, 2, &instruction->blocks[0]->parameters, 1);
        break;
    case IR_PRIMITIVE: check_primitive(verifier, instruction); break;
    default: break;
    }
}

static void check_block(Verifier *verifier, const Block *block) {
    if (!ir_is_terminated(block) && !verifier->fault)
        verifier->fault = format("in %s, a block has no terminator", verifier->function->name);
    set_visible(verifier, &block->parameters, true);
    EACH (instruction, block->instructions) {
        if (ir_is_terminator(instruction) && instruction != LAST(block->instructions))
            report(verifier, instruction, "ends its block early");
        check_instruction(verifier, instruction);
        verifier->is_open[instruction->id] = true;
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            check_block(verifier, instruction->blocks[i]);
        verifier->is_open[instruction->id] = false;
        verifier->visible[instruction->id] = instruction;
        set_visible(verifier, &instruction->results, true);
    }
    set_visible(verifier, &block->parameters, false);
    set_visible(verifier, &block->instructions, false);
    EACH (instruction, block->instructions) set_visible(verifier, &instruction->results, false);
}

// Returns what is wrong with the function, or NULL.
static const char *ir_verify(const IrFunction *function) {
    Verifier verifier = {function, NEW_ARRAY(const Instruction *, function->id_count),
                         NEW_ARRAY(bool, function->id_count), NULL};
    check_block(&verifier, function->body);
    return verifier.fault;
}

void verify_after(const IrFunction *function, const char *pass) {
    const char *fault = ir_verify(function);
    if (fault) fatal("after %s: %s\n%s", pass, fault, ir_text(function));
}
