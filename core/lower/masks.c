// Marks each `A[index] .= x`, and whether its value is used. That is a view, which for a mask holds
// a list of positions. The IR reads the same, and the marked calls have shortcuts in masks.jl.
#include "core/lower/masks.h"

#include "core/lower/fusion.h"

typedef struct {
    bool *is_used; // by id
    bool has_grown;
} Uses;

// What leaves a label is used only if the label's result is.
static void note_uses(Instruction *instruction, void *context) {
    Uses *uses = context;
    if (instruction->op == IR_LEAVE && !uses->is_used[instruction->target->results.items[0]->id])
        return;
    EACH (operand, instruction->operands) {
        if (ir_is_literal(operand) || uses->is_used[operand->id]) continue;
        uses->is_used[operand->id] = uses->has_grown = true;
    }
}

static bool is_used(const IrFunction *code, const Instruction *value, Uses *uses) {
    if (!uses->is_used) *uses = (Uses){NEW_ARRAY(bool, code->id_count), true};
    while (uses->has_grown) {
        uses->has_grown = false;
        ir_walk(code->body, note_uses, uses);
    }
    return uses->is_used[value->id];
}

static bool assigns_one_value(const Instruction *call) {
    if (!calls_base(call, "materialize!") || call->operands.count != 3) return false;
    const Instruction *places = call->operands.items[1], *source = call->operands.items[2];
    return calls_base(places, "dotview") && places->operands.count == 3 &&
           calls_base(source, "broadcasted") && source->operands.count == 3 &&
           is_global_named(source->operands.items[1], "identity");
}

// Whether only names are read between the left side and the assignment at `place`.
static bool has_quiet_source(const Block *block, size_t place) {
    Instruction *const *operands = block->instructions.items[place]->operands.items;
    for (size_t i = place; i > 0; i--) {
        const Instruction *step = block->instructions.items[i - 1];
        if (step == operands[1]) break;
        if (step != operands[2] && step->op != IR_GET && step->op != IR_GLOBAL) return false;
    }
    return true;
}

static void mark_block(const IrFunction *code, const Block *block, Uses *uses) {
    EACH (call, block->instructions) {
        for (size_t i = 0; i < 2 && call->blocks[i]; i++) mark_block(code, call->blocks[i], uses);
        if (!assigns_one_value(call)) continue;
        const char *places =
            has_quiet_source(block, call_index) ? "masked_places" : "masked_places_now";
        call->operands.items[1]->shortcut = module_binding(base_module, intern(places));
        const char *assign =
            is_used(code, call, uses) ? "assign_and_list_places!" : "assign_places!";
        call->shortcut = module_binding(base_module, intern(assign));
    }
}

void mark_masked_assignments(const IrFunction *code) { mark_block(code, code->body, &(Uses){0}); }
