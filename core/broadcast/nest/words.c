// Where packing has left a loop that only combines or counts words, this takes a vector of them.
//
//     for i in 0:whole step 64: c[i >> 6] = a[i >> 6] & b[i >> 6]
//  => for w in 0:most step 8:   c[w:w+7] = a[w:w+7] & b[w:w+7]; and the old loop for the rest
#include "core/broadcast/nest/nest.h"
#include "core/ir/leaves.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"

#include <limits.h>

enum { UNROLL = 2 };

static Instruction *counter_of(const Instruction *loop) {
    return loop->blocks[0]->parameters.items[0];
}

// A word is here all the bits of one step, which may be fewer than 64.
static Instruction *word_shift(int64_t bits) { return ir_int(__builtin_ctzll((uint64_t)bits)); }

static bool finds_word(const Instruction *instruction, const Instruction *loop) {
    return instruction->op == IR_PRIMITIVE && instruction->primitive == PRIMITIVE_SHR_INT &&
           instruction->operands.items[0] == counter_of(loop) &&
           ir_same_value(instruction->operands.items[1], word_shift(loop->step));
}

static bool is_access(const Instruction *step) {
    return step->op == IR_LOAD || step->op == IR_STORE;
}

static bool is_accumulator(const Nest *nest, const Instruction *step) {
    return nest->plan->has_accumulators && is_access(step) &&
           step->operands.items[0] == nest->function->body->parameters.items[0];
}

// Packing folds each word into the first accumulator, where any would do.
static bool touches_total(const Nest *nest, const Instruction *step) {
    return is_accumulator(nest, step) && ir_same_value(step->operands.items[1], ir_int(0));
}

static bool only_combines_words(const Nest *nest, const Instruction *loop) {
    if (loop->op != IR_FOR || loop->step < CHAR_BIT ||
        !ir_same_value(loop->operands.items[0], ir_int(0)))
        return false;
    EACH (step, loop->blocks[0]->instructions) {
        if (step->lanes) return false;
        if (step->op == IR_REPEAT || finds_word(step, loop) || touches_total(nest, step)) continue;
        if (is_access(step) ? !finds_word(step->operands.items[1], loop) : step->op != IR_PRIMITIVE)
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
static Instruction *by_words(const Nest *nest, const Instruction *loop) {
    Builder builder = {nest->function, NEW_ARRAY(Block, 1), NULL};
    Instruction *copy = open_loop(&builder, ir_int(0), 1);
    builder.block = copy->blocks[0];
    Instruction *accumulator =
        ir_emit_operation(&builder, PRIMITIVE_AND_INT, counter_of(copy), ir_int(ACCUMULATORS - 1));
    Map copies = {0};
    EACH (step, loop->blocks[0]->instructions) {
        if (finds_word(step, loop)) map_put(&copies, step, counter_of(copy));
        else if (step->op != IR_REPEAT) ir_copy_deep(&builder, step, &copies);
        if (touches_total(nest, step))
            LAST(builder.block->instructions)->operands.items[1] = accumulator;
    }
    ir_emit_jump(&builder, IR_REPEAT, copy, NULL, 0);
    return copy;
}

static bool is_word(const Instruction *value, uint64_t bits) {
    return ir_same_value(value, ir_constant(box_bits(types.uint64, bits)));
}

// Whether a loop over half words means the same for whole ones. A word from outside it has only its
// lower half defined.
static bool can_join_halves(const Block *body) {
    Map inside = {0};
    EACH (step, body->instructions) {
        for (size_t i = is_access(step) ? 2 : 0; i < step->operands.count; i++) {
            const Instruction *operand = step->operands.items[i];
            if (operand->type == types.uint64 && !map_get(&inside, operand) &&
                !is_word(operand, 0) && !is_word(operand, UINT32_MAX))
                return false;
        }
        map_put(&inside, step, step);
    }
    return true;
}

// The ring of accumulators limits a reduction's step to half a word, which is slower to count.
static void join_halves(const Nest *nest, Block *body) {
    EACH (step, body->instructions) {
        if (step->op == IR_LOAD && !is_accumulator(nest, step)) {
            Place whole = place_of_element(NULL, NULL, types.uint64, step->access->region);
            step->type = types.uint64;
            step->access = duplicate(&whole.access, sizeof whole.access);
        }
        EACH (operand, step->operands)
            if (is_word(operand, UINT32_MAX))
                step->operands.items[operand_index] =
                    ir_constant(box_bits(types.uint64, UINT64_MAX));
    }
}

static void take_vectors_first(Builder *builder, const Nest *nest, Instruction *loop,
                               unsigned vector_bits) {
    Instruction *scalar = by_words(nest, loop);
    int64_t bits = loop->step;
    if (nest->plan->has_accumulators && bits == BITS_IN_A_WORD / 2 &&
        can_join_halves(scalar->blocks[0])) {
        join_halves(nest, scalar->blocks[0]);
        bits = BITS_IN_A_WORD;
    }
    unsigned lanes = UNROLL * vector_bits / bits;
    if (lanes > ACCUMULATORS) lanes = ACCUMULATORS;
    Instruction *rest = ir_emit_operation(builder, PRIMITIVE_AND_INT, loop->operands.items[1],
                                          ir_int(-(int64_t)lanes * bits));
    Divergence divergence = find_divergence(builder->function, scalar, ACCUMULATORS);
    if (divergence.obstacle) return;
    Instruction *wide = open_loop(
        builder, ir_emit_operation(builder, PRIMITIVE_SHR_INT, rest, word_shift(bits)), lanes);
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
        if (only_combines_words(nest, instruction))
            take_vectors_first(&builder, nest, instruction, pass_options->vector_bits);
        PUSH(builder.block->instructions, instruction);
    }
    remove_dead_code(nest->function);
    if (builder.block->instructions.count > old.count) nest->word_lanes = pass_options->vector_bits;
    return nest->word_lanes;
}
