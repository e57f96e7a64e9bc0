// Marks a `materialize` whose only use is the reduction that follows, as in `sum(x .* y)`.
//
// The IR reads the same. The marked calls go through two functions of the prelude, which skip the
// temporary array when every method on the way is the prelude's own.
#include "core/lower/fusion.h"

static bool is_global(const Instruction *value, const char *name) {
    return value->op == IR_GLOBAL && strcmp(value->binding->name, name) == 0;
}

static bool is_among(const Instruction *value, const char *const *names) {
    while (*names && !is_global(value, *names)) names++;
    return *names;
}

static bool names_reduction(const Instruction *callee) {
    return is_among(callee, (const char *[]){"sum", "prod", "maximum", "minimum", "count", "any",
                                             "all", "mean", NULL});
}

// As in `dims = 1:ndims(A)` and `init = -Inf`, unless the module has its own function of the name.
static bool computes_keyword(const Instruction *callee) {
    return is_among(callee,
                    (const char *[]){"+", "-", "*", ":", "zero", "one", "typemin", "typemax",
                                     "ndims", "eltype", "Float32", "Float64", NULL}) &&
           (callee->binding->module == base_module || !callee->binding->value);
}

static bool calls_base(const Instruction *call, const char *name) {
    return call->op == IR_CALL && is_global(call->operands.items[0], name) &&
           call->operands.items[0]->binding->module == base_module;
}

// What gathers keywords, between the two calls, changes no array.
static bool is_harmless(const Instruction *instruction) {
    if (instruction->op == IR_GET || instruction->op == IR_GLOBAL || instruction->op == IR_STATIC)
        return true;
    if (instruction->op != IR_CALL) return false;
    const Instruction *callee = instruction->operands.items[0];
    return calls_base(instruction, "named_tuple") || computes_keyword(callee) ||
           (callee->op == IR_CONSTANT && callee->constant == base_value("tuple"));
}

static void count_uses(Instruction *instruction, void *uses) {
    EACH (operand, instruction->operands)
        if (!ir_is_literal(operand)) ((uint32_t *)uses)[operand->id]++;
}

static void mark_block(const Block *block, const uint32_t *uses) {
    Instruction *pending = NULL;
    EACH (instruction, block->instructions) {
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            mark_block(instruction->blocks[i], uses);
        if (pending && instruction->op == IR_CALL && LAST(instruction->operands) == pending &&
            names_reduction(
                instruction->operands.items[calls_base(instruction, "kwcall") ? 2 : 0])) {
            pending->through = module_binding(base_module, intern("defer_call"));
            instruction->through = module_binding(base_module, intern("reduce_deferred"));
        }
        if (calls_base(instruction, "materialize") && uses[instruction->id] == 1)
            pending = instruction;
        else if (pending && !is_harmless(instruction)) pending = NULL;
    }
}

void mark_fused_reductions(const IrFunction *code) {
    uint32_t *uses = NEW_ARRAY(uint32_t, code->id_count);
    ir_walk(code->body, count_uses, uses);
    mark_block(code->body, uses);
}
