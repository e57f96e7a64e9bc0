// Splits each vector that is wider than the target's into several, side by side.
//
//     c = add a×8, b×8   =>   c0 = add a0×4, b0×4; c1 = add a1×4, b1×4
//
// This is how a loop is unrolled. The copies of an instruction stand together, inner loops
// included, so the processor works on one while another waits for its operands.
#include "core/ir/passes.h"

typedef struct {
    Builder builder;
    unsigned lanes;
    InstructionList *parts; // by old id
} Splitter;

static unsigned part_count(const Splitter *splitter, const Instruction *old) {
    return old->lanes > splitter->lanes ? old->lanes / splitter->lanes : 1;
}

static unsigned part_lanes(const Splitter *splitter, const Instruction *old) {
    return old->lanes / part_count(splitter, old);
}

// A value that was not split is each of its parts.
static Instruction *part_of(const Splitter *splitter, const Instruction *old, unsigned part) {
    if (ir_is_literal(old)) {
        Instruction *literal = duplicate(old, sizeof *old);
        literal->lanes = part_lanes(splitter, old);
        return literal;
    }
    const InstructionList *parts = &splitter->parts[old->id];
    return parts->items[part % parts->count];
}

static InstructionList all_parts(const Splitter *splitter, const InstructionList *values) {
    InstructionList parts = {0};
    EACH (value, *values)
        for (unsigned k = 0; k < part_count(splitter, value); k++)
            PUSH(parts, part_of(splitter, value, k));
    return parts;
}

// A later part of a ramp, or of consecutive elements, starts further on.
static void skip_lanes(Builder *builder, IrOp op, Instruction **operands, int64_t skipped) {
    if (op == IR_RAMP)
        operands[0] = ir_emit_operation(
            builder, PRIMITIVE_ADD_INT, operands[0],
            ir_emit_operation(builder, PRIMITIVE_MUL_INT, operands[1], ir_int(skipped)));
    if ((op == IR_LOAD || op == IR_STORE) && !operands[1]->lanes)
        operands[1] = ir_emit_operation(builder, PRIMITIVE_ADD_INT, operands[1], ir_int(skipped));
}

static void split_lanewise(Splitter *splitter, const Instruction *old) {
    Builder *builder = &splitter->builder;
    for (unsigned k = 0; k < (old->op == IR_SPLAT ? 1 : part_count(splitter, old)); k++) {
        InstructionList operands = {0};
        EACH (operand, old->operands) PUSH(operands, part_of(splitter, operand, k));
        if (operands.count >= 2)
            skip_lanes(builder, old->op, operands.items, (int64_t)k * splitter->lanes);
        Instruction *copy = ir_emit_copy(builder, old, operands);
        copy->lanes = part_lanes(splitter, old);
        PUSH(splitter->parts[old->id], copy);
        EACH (result, old->results)
            PUSH(splitter->parts[result->id], copy->results.items[result_index]);
    }
}

static void split_any(Splitter *splitter, const Instruction *old) {
    InstructionList masks = all_parts(splitter, &old->operands);
    assert(masks.count);
    Instruction *joined = masks.items[0];
    EACH (mask, masks)
        joined = ir_emit_operation(&splitter->builder, PRIMITIVE_OR_INT, joined, mask);
    PUSH(splitter->parts[old->id], EMIT(&splitter->builder, IR_ANY, types.boolean, joined));
}

static Instruction *skip_parts(Splitter *splitter, Instruction *word, size_t parts) {
    return ir_emit_operation(&splitter->builder, PRIMITIVE_SHR_INT, word,
                             ir_constant(box_bits(types.uint64, parts * splitter->lanes)));
}

static void split_pack(Splitter *splitter, const Instruction *old) {
    PUSH(splitter->parts[old->id],
         ir_emit_copy(&splitter->builder, old, all_parts(splitter, &old->operands)));
}

static void define_part(Splitter *splitter, const Instruction *old, Instruction *part) {
    part->lanes = part_lanes(splitter, old);
    part->name = old->name;
    PUSH(splitter->parts[old->id], part);
}

static void split_unpack(Splitter *splitter, const Instruction *old) {
    Instruction *word = part_of(splitter, old->operands.items[0], 0);
    for (unsigned k = 0; k < part_count(splitter, old); k++)
        define_part(
            splitter, old,
            EMIT(&splitter->builder, IR_UNPACK, types.boolean, skip_parts(splitter, word, k)));
}

static void split_block(Splitter *splitter, const Block *from, Block *to);

static void split_label(Splitter *splitter, const Instruction *old) {
    Instruction bare = *old;
    bare.results.count = 0;
    Instruction *label =
        ir_emit_copy(&splitter->builder, &bare, all_parts(splitter, &old->operands));
    PUSH(splitter->parts[old->id], label);
    for (size_t i = 0; i < 2 && old->blocks[i]; i++)
        split_block(splitter, old->blocks[i], label->blocks[i]);
    EACH (result, old->results)
        for (unsigned k = 0; k < part_count(splitter, result); k++)
            define_part(splitter, result, ir_add_result(&splitter->builder, label, result->type));
}

static void split_block(Splitter *splitter, const Block *from, Block *to) {
    Builder *builder = &splitter->builder;
    Block *outside = builder->block;
    builder->block = to;
    EACH (parameter, from->parameters)
        for (unsigned k = 0; k < part_count(splitter, parameter); k++)
            define_part(splitter, parameter, ir_add_parameter(builder, to, parameter->type, NULL));
    EACH (old, from->instructions) {
        builder->origin = old->origin;
        if (old->blocks[0]) split_label(splitter, old);
        else if (old->op == IR_LEAVE || old->op == IR_REPEAT)
            ir_emit_copy(builder, old, all_parts(splitter, &old->operands))->target =
                part_of(splitter, old->target, 0);
        else if (old->op == IR_ANY) split_any(splitter, old);
        else if (old->op == IR_PACK) split_pack(splitter, old);
        else if (old->op == IR_UNPACK) split_unpack(splitter, old);
        else split_lanewise(splitter, old);
    }
    builder->block = outside;
}

const IrFunction *split_vectors(const IrFunction *function) {
    if (!function->register_lanes) return function;
    IrFunction *split = duplicate(function, sizeof *function);
    split->body = NEW_ARRAY(Block, 1);
    split->id_count = 0;
    Splitter splitter = {{split, NULL, NULL},
                         function->register_lanes,
                         NEW_ARRAY(InstructionList, function->id_count)};
    split_block(&splitter, function->body, split->body);
    return split;
}
