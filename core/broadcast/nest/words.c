// Where packing has left a loop that only combines words, this takes a vector of them at a step.
//
//     for i in 0:whole step 64: c[i >> 6] = a[i >> 6] & b[i >> 6]
//  => for w in 0:most step 8:   c[w:w+7] = a[w:w+7] & b[w:w+7]; and the old loop for the rest
#include "core/broadcast/nest/nest.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"

enum { BITS_OF_A_POSITION = 6, UNROLL = 2 };

static const Instruction *counter_of(const Instruction *loop) {
    return loop->blocks[0]->parameters.items[0];
}

static bool finds_word(const Instruction *instruction, const Instruction *loop) {
    return instruction->op == IR_PRIMITIVE && instruction->primitive == PRIMITIVE_SHR_INT &&
           instruction->operands.items[0] == counter_of(loop) &&
           ir_same_value(instruction->operands.items[1], ir_int(BITS_OF_A_POSITION));
}

static bool only_combines_words(const Instruction *loop) {
    if (loop->op != IR_FOR || loop->step != BITS_IN_A_WORD ||
        !ir_same_value(loop->operands.items[0], ir_int(0)))
        return false;
    EACH (step, loop->blocks[0]->instructions) {
        if (step->op == IR_REPEAT || finds_word(step, loop)) continue;
        bool is_access = step->op == IR_LOAD || step->op == IR_STORE;
        if (step->lanes || !(is_access ? finds_word(step->operands.items[1], loop)
                                       : step->op == IR_PRIMITIVE && step->type == types.uint64))
            return false;
        EACH (operand, step->operands)
            if (operand == counter_of(loop)) return false;
    }
    return true;
}

static Instruction *open_loop(Builder *builder, Instruction *stop, unsigned step) {
    Instruction *loop = ir_emit_label(builder, IR_FOR, (Instruction *[]){ir_int(0), stop}, 2);
    loop->step = step;
    ir_add_parameter(builder, loop->blocks[0], types.int64, intern("w"));
    return loop;
}

// The same loop, but counting words. It stands in no block.
static Instruction *by_words(IrFunction *function, const Instruction *loop) {
    Builder builder = {function, NEW_ARRAY(Block, 1), NULL};
    Instruction *copy = open_loop(&builder, ir_int(0), 1);
    builder.block = copy->blocks[0];
    Map copies = {0};
    EACH (step, loop->blocks[0]->instructions) {
        if (finds_word(step, loop)) map_put(&copies, step, counter_of(copy));
        else if (step->op != IR_REPEAT) ir_copy_deep(&builder, step, &copies);
    }
    ir_emit_jump(&builder, IR_REPEAT, copy, NULL, 0);
    return copy;
}

static void take_vectors_first(Builder *builder, Instruction *loop, unsigned lanes) {
    Instruction *rest = ir_emit_operation(builder, PRIMITIVE_AND_INT, loop->operands.items[1],
                                          ir_int(-(int64_t)lanes * BITS_IN_A_WORD));
    Instruction *scalar = by_words(builder->function, loop);
    Divergence divergence = find_divergence(builder->function, scalar, 0);
    Instruction *wide = open_loop(
        builder, ir_emit_operation(builder, PRIMITIVE_SHR_INT, rest, ir_int(BITS_OF_A_POSITION)),
        lanes);
    Builder inside = {builder->function, wide->blocks[0], NULL};
    widen_body(&inside, &divergence, scalar->blocks[0], lanes, inside.block->parameters.items[0],
               NULL, NULL);
    ir_emit_jump(&inside, IR_REPEAT, wide, NULL, 0);
    loop->operands.items[0] = rest;
}

bool vectorize_words(Nest *nest, const PassOptions *pass_options) {
    if (!nest->takes_words || nest->plan->schedule) return false;
    Builder builder = {nest->function, nest->function->body, NULL};
    InstructionList old = builder.block->instructions;
    builder.block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        if (only_combines_words(instruction))
            take_vectors_first(&builder, instruction,
                               UNROLL * pass_options->vector_bits / BITS_IN_A_WORD);
        PUSH(builder.block->instructions, instruction);
    }
    return builder.block->instructions.count > old.count;
}
