// Marks a `materialize` whose only use is the reduction that follows, as in `sum(x .* y)`.
//
// The IR reads the same. The marked calls go through two functions of the prelude, which skip the
// temporary array when every method on the way is the prelude's own. Before each call that computes
// a keyword, a third makes the array after all, unless that call can have no effect.
#include "core/lower/fusion.h"

bool is_global_named(const Instruction *value, const char *name) {
    return value->op == IR_GLOBAL && strcmp(value->binding->name, name) == 0;
}

bool calls_base(const Instruction *call, const char *name) {
    return call->op == IR_CALL && is_global_named(call->operands.items[0], name) &&
           call->operands.items[0]->binding->module == base_module;
}

static Value *constant_of(Binding *binding) {
    return binding_resolve(binding)->is_constant ? binding_peek(binding) : NULL;
}

// What `sum` or `Base.sum` means now, or NULL. The prelude looks at the callee again as it runs.
static Value *named_value(const Instruction *name) {
    if (name->op == IR_CONSTANT) return name->constant;
    if (name->op == IR_GLOBAL) return constant_of(name->binding);
    if (!calls_base(name, "getproperty") || name->operands.count != 3) return NULL;
    Value *module = named_value(name->operands.items[1]),
          *field = named_value(LAST(name->operands));
    if (!module || module->type != types.module || !field || field->type != types.symbol)
        return NULL;
    return constant_of(module_binding((Module *)module, ((Symbol *)field)->name));
}

static bool names_reduction(const Instruction *callee) {
    Value *function = named_value(callee);
    return function && function->type->family->module == base_module &&
           value_isa(function, (Type *)base_value("Absorbing"));
}

static bool gathers_keywords(const Instruction *call) {
    const Instruction *callee = call->operands.items[0];
    return calls_base(call, "named_tuple") ||
           (callee->op == IR_CONSTANT && callee->constant == base_value("tuple"));
}

static bool is_straight(const Instruction *instruction) {
    IrOp op = instruction->op;
    return op == IR_GET || op == IR_GLOBAL || op == IR_STATIC || op == IR_CALL;
}

static Binding *in_base(const char *name) { return module_binding(base_module, intern(name)); }

// `between` computes the keywords, which come after the dot and might notice or change it.
static void mark(Instruction *materialize, InstructionList between, Instruction *reduction) {
    bool can_notice = false;
    EACH (step, between) {
        can_notice |= step->op == IR_GLOBAL && step->binding->module != base_module;
        if (step->op != IR_CALL || gathers_keywords(step)) continue;
        step->deferred = materialize;
        can_notice = true;
    }
    materialize->through = in_base(can_notice ? "defer_if_pure" : "defer_call");
    reduction->through = in_base("reduce_deferred");
}

static void count_uses(Instruction *instruction, void *uses) {
    EACH (operand, instruction->operands)
        if (!ir_is_literal(operand)) ((uint32_t *)uses)[operand->id]++;
}

static void mark_block(const Block *block, const uint32_t *uses) {
    Instruction *pending = NULL;
    InstructionList between = {0};
    EACH (instruction, block->instructions) {
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            mark_block(instruction->blocks[i], uses);
        if (pending && instruction->op == IR_CALL && LAST(instruction->operands) == pending &&
            names_reduction(instruction->operands.items[calls_base(instruction, "kwcall") ? 2 : 0]))
            mark(pending, between, instruction);
        if (calls_base(instruction, "materialize") && uses[instruction->id] == 1) {
            pending = instruction;
            between.count = 0;
        } else if (is_straight(instruction) && !instruction->through) {
            PUSH(between, instruction);
        } else {
            pending = NULL;
        }
    }
}

void mark_fused_reductions(const IrFunction *code) {
    uint32_t *uses = NEW_ARRAY(uint32_t, code->id_count);
    ir_walk(code->body, count_uses, uses);
    mark_block(code->body, uses);
}
