#include "core/infer/inlined_math.h"

#include "core/infer/internal.h"
#include "core/ir/passes.h"
#include "core/object/error.h"

typedef struct {
    Primitive primitive;
    Type *type;
    IrFunction *code;
    uint64_t epoch;
    Reliance reliance;
} Expansion;

static Instruction *call_inlined(Inference *inference, void *context) {
    const Expansion *expansion = context;
    inference->is_for_kernel = true;
    Instruction *callee = ir_constant(inlined_function(expansion->primitive));
    return INFER_CALL(inference, callee, infer_parameter(inference, expansion->type, NULL));
}

static const IrFunction *code_for(Primitive primitive, Type *type) {
    static Expansion known[PRIMITIVE_COUNT][2];
    Expansion *expansion = &known[primitive][type == types.float64];
    bool is_valid = expansion->epoch == world_caches.epoch && !expansion->reliance.is_broken;
    expansion->reliance.is_broken = false;
    rely_on(&expansion->reliance);
    if (is_valid) return expansion->code;
    *expansion = (Expansion){primitive, type, NULL, 0, expansion->reliance};
    const IrFunction *typed = infer_relying(
        &expansion->reliance, intern(primitives[primitive].name), call_inlined, expansion);
    if (!typed)
        raise_message("ErrorException", "there is too little memory or stack to compile `%s`",
                      primitives[primitive].meaning);
    IrFunction *code = typed->result_types.items[0] == type ? flatten(typed) : NULL;
    if (code) simplify(code);
    bool is_straight = code != NULL;
    if (code)
        EACH (step, code->body->instructions)
            is_straight &= can_speculate(step) || step->op == IR_RETURN;
    if (!is_straight)
        raise_message("ErrorException", "a redefined operator has broken `%s`",
                      primitives[primitive].meaning);
    expansion->epoch = world_caches.epoch;
    return expansion->code = code;
}

static Instruction *widened(const Map *copies, Instruction *value, unsigned lanes) {
    if (!ir_is_literal(value)) return ir_mapped(copies, value);
    Instruction *literal = duplicate(value, sizeof *value);
    literal->lanes = lanes;
    return literal;
}

static Instruction *emit_inlined(Builder *builder, const Instruction *original) {
    const Block *body = code_for(original->primitive, original->type)->body;
    Map copies = {0};
    map_put(&copies, body->parameters.items[0], original->operands.items[0]);
    for (size_t i = 0; i + 1 < body->instructions.count; i++) {
        const Instruction *step = body->instructions.items[i];
        InstructionList operands = {0};
        EACH (operand, step->operands) PUSH(operands, widened(&copies, operand, original->lanes));
        Instruction *copy = ir_emit_copy(builder, step, operands);
        copy->lanes = original->lanes;
        copy->origin = original->origin;
        map_put(&copies, step, copy);
    }
    return ir_mapped(&copies, LAST(body->instructions)->operands.items[0]);
}

// Lanes for which the code gives NaN take SLEEF's result.
static Instruction *emit_fallback(Builder *builder, Instruction *original, Instruction *value) {
    Instruction *is_done = ir_emit_operation(builder, PRIMITIVE_EQ_FLOAT, value, value);
    Instruction *is_left = ir_emit_operation(builder, PRIMITIVE_NOT_INT, is_done, NULL);
    if (value->lanes) is_left = EMIT(builder, IR_ANY, types.boolean, is_left);
    Instruction *branch = ir_emit_label(builder, IR_IF, &is_left, 1);
    Builder arm = {builder->function, branch->blocks[0], builder->origin};
    Instruction *whole =
        ir_emit_select(&arm, is_done, value, ir_emit_copy(&arm, original, original->operands));
    ir_emit_jump(&arm, IR_LEAVE, branch, &whole, 1);
    arm.block = branch->blocks[1];
    ir_emit_jump(&arm, IR_LEAVE, branch, &value, 1);
    Instruction *result = ir_add_result(builder, branch, value->type);
    result->lanes = value->lanes;
    return result;
}

static void expand_block(IrFunction *function, Block *block, Map *expanded) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        EACH (operand, instruction->operands)
            instruction->operands.items[operand_index] = ir_mapped(expanded, operand);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            expand_block(function, instruction->blocks[i], expanded);
        Inlining inlining = instruction->op == IR_PRIMITIVE
                                ? primitives[instruction->primitive].inlining
                                : INLINED_NEVER;
        if (inlining == INLINED_NEVER) {
            PUSH(block->instructions, instruction);
            continue;
        }
        Builder builder = {function, block, instruction->origin};
        Instruction *value = emit_inlined(&builder, instruction);
        if (inlining == INLINED_MOSTLY) value = emit_fallback(&builder, instruction, value);
        value->name = instruction->name ? instruction->name
                                        : intern(primitives[instruction->primitive].meaning);
        map_put(expanded, instruction, value);
    }
}

static void note_inlined(Instruction *instruction, void *found) {
    *(bool *)found |=
        instruction->op == IR_PRIMITIVE && primitives[instruction->primitive].inlining;
}

const IrFunction *expand_inlined_math(const IrFunction *function) {
    bool found = false;
    ir_walk(function->body, note_inlined, &found);
    if (!found) return function;
    IrFunction *copy = duplicate(function, sizeof *function);
    copy->body = NEW(Block, .parameters = function->body->parameters);
    Map copies = {0};
    EACH (instruction, function->body->instructions)
        ir_copy_deep(&(Builder){copy, copy->body, NULL}, instruction, &copies);
    expand_block(copy, copy->body, &(Map){0});
    return copy;
}
