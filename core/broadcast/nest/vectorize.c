// Splits the innermost loop into whole vectors of the target's full width, and a tail.
//
//     for i in 0:n   =>   for i in 0:whole step lanes * unroll { body }
//                         for i in whole:n step lanes { body under the mask i + lane < n }
#include "core/broadcast/nest/nest.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"
#include "core/platform/vector_units.h"

#include <limits.h>

enum {
    // In the cost of an element. Unrolling hides latency, but long code takes longer to compile.
    CHEAP = 24,
    UNROLLED_BELOW = 600,
    UNROLL = 2,
};

static void find_effect(Instruction *instruction, void *context) {
    Nest *nest = context;
    if (nest->obstacle ||
        !(ir_effects(instruction) & (EFFECT_WRITES | EFFECT_ALLOCATES | EFFECT_THROWS)))
        return;
    if (instruction->op == IR_CHECK || instruction->op == IR_POLL) return;
    if (instruction->op == IR_STORE && instruction->access->region == REGION_PRIVATE) return;
    nest->obstacle_origin = instruction->origin;
    if (instruction->op == IR_INVOKE)
        nest->obstacle = instruction->instance->inferred->is_recursive
                             ? "is recursive"
                             : "calls a method that has side effects or is too large to inline";
    else if (instruction->op == IR_STORE) nest->obstacle = "writes to memory";
    else if (ir_effects(instruction) == EFFECT_ALLOCATES) nest->obstacle = "allocates";
    else nest->obstacle = "calls the runtime";
}

// Code that can only raise is no obstacle, so the search leaves it out.
static void explain_effects(Nest *nest) {
    IrFunction *flat = flatten(nest->typed);
    extract_checks(flat);
    simplify(flat);
    ir_walk(flat->body, find_effect, nest);
}

static Instruction *open_loop(Builder *builder, const Instruction *scalar, Instruction *start,
                              Instruction *stop, unsigned step) {
    Instruction *loop = ir_emit_label(builder, IR_FOR, (Instruction *[]){start, stop}, 2);
    loop->step = step;
    ir_add_parameter(builder, loop->blocks[0], types.int64,
                     scalar->blocks[0]->parameters.items[0]->name);
    return loop;
}

static void emit_whole_vectors(Builder *builder, const Nest *nest, const Divergence *divergence,
                               Instruction *whole) {
    const Instruction *scalar = nest->loops.items[0].label;
    Instruction *loop = open_loop(builder, scalar, ir_int(0), whole, nest->lanes * nest->unroll);
    Builder inside = {builder->function, loop->blocks[0], NULL};
    widen_body(&inside, divergence, scalar->blocks[0], nest->lanes * nest->unroll,
               inside.block->parameters.items[0], NULL, NULL);
    ir_emit_jump(&inside, IR_REPEAT, loop, NULL, 0);
}

static void emit_masked_tail(Builder *builder, const Nest *nest, const Divergence *divergence,
                             Instruction *whole) {
    const Loop *inner = &nest->loops.items[0];
    Instruction *loop = open_loop(builder, inner->label, whole, inner->count, nest->lanes);
    Builder inside = {builder->function, loop->blocks[0], NULL};
    Instruction *counter = inside.block->parameters.items[0];
    Instruction *lanes = EMIT(&inside, IR_RAMP, types.int64, ir_int(0), ir_int(1));
    lanes->lanes = nest->lanes;
    Instruction *left = ir_emit_operation(&inside, PRIMITIVE_SUB_INT, inner->count, counter);
    left->name = intern("left");
    Instruction *mask =
        ir_emit_operation(&inside, PRIMITIVE_LT_INT, lanes, emit_splat(&inside, left, nest->lanes));
    mask->name = intern("mask");
    widen_body(&inside, divergence, inner->label->blocks[0], nest->lanes, counter, NULL, mask);
    ir_emit_jump(&inside, IR_REPEAT, loop, NULL, 0);
}

static Instruction *round_down(Builder *builder, Instruction *count, int64_t width) {
    if (!(width & (width - 1)))
        return ir_emit_operation(builder, PRIMITIVE_AND_INT, count, ir_int(-width));
    return ir_emit_operation(builder, PRIMITIVE_SUB_INT, count,
                             ir_emit_operation(builder, PRIMITIVE_REM_INT, count, ir_int(width)));
}

static void split_loop(Builder *builder, const Nest *nest, const Divergence *divergence,
                       bool can_mask) {
    const Loop *inner = &nest->loops.items[0];
    Instruction *whole = round_down(builder, inner->count, (int64_t)nest->lanes * nest->unroll);
    if (!ir_is_literal(whole)) whole->name = intern("whole");
    if (!ir_same_value(whole, ir_int(0))) emit_whole_vectors(builder, nest, divergence, whole);
    if (ir_same_value(whole, inner->count)) return;
    if (can_mask && nest->lanes > 1) {
        emit_masked_tail(builder, nest, divergence, whole);
    } else {
        inner->label->operands.items[0] = whole;
        PUSH(builder->block->instructions, inner->label);
    }
}

static unsigned choose_unroll(const Nest *nest, unsigned ring) {
    if (nest->cost >= UNROLLED_BELOW || nest->lanes == 1 || (ring && nest->lanes >= ring)) return 1;
    // One pass over the ring gives each accumulator a fixed place, and so a register.
    if (ring) return nest->cost < CHEAP ? ring / nest->lanes : UNROLL;
    if (!plan_has_bits(nest->plan) || nest->loops.count > 1) return UNROLL;
    // A step takes at most one word of a BitArray, and a cheap one at least half.
    if (nest->lanes == BITS_IN_A_WORD) return 1;
    return nest->cost < CHEAP && nest->lanes < BITS_IN_A_WORD / 2 ? BITS_IN_A_WORD / 2 / nest->lanes
                                                                  : UNROLL;
}

// Bytes fill a vector, though their totals would not fit in one.
static unsigned natural_lanes(const Nest *nest, unsigned vector_bits,
                              const Divergence *divergence) {
    bool is_by_bytes = nest_reduces_bytes(nest) && nest->cost < CHEAP;
    return vector_bits / (is_by_bytes ? CHAR_BIT : divergence->widest);
}

typedef struct {
    const Nest *nest;
    unsigned vector_bits;
    bool is_found;
} NarrowSearch;

static bool is_packed_later(const Nest *nest, const Instruction *pointer) {
    EACH (argument, nest->arguments)
        if (nest->function->body->parameters.items[argument_index] == pointer)
            return argument.kind == ARGUMENT_POINTER && nest_can_pack(nest) &&
                   nest->plan->operands[argument.position].kind == TERM_BITS;
    return false;
}

static void find_narrow_access(Instruction *access, void *context) {
    NarrowSearch *search = context;
    if (access->op != IR_LOAD && access->op != IR_STORE) return;
    const Type *leaf = access->op == IR_LOAD ? access->type : access->operands.items[2]->type;
    search->is_found |= !can_mask_access(search->vector_bits, scalar_width(leaf)) &&
                        !is_packed_later(search->nest, access->operands.items[0]);
}

static bool can_mask_tail(const Nest *nest, unsigned vector_bits, const Divergence *divergence) {
    if (can_mask_access(vector_bits, divergence->narrowest_access)) return true;
    NarrowSearch search = {nest, vector_bits, false};
    ir_walk(nest->loops.items[0].label->blocks[0], find_narrow_access, &search);
    return !search.is_found;
}

// Returns whether the loop takes more than one element at a time.
static bool choose_width(Nest *nest, unsigned lanes, unsigned ring) {
    const Schedule *schedule = nest->plan->schedule;
    unsigned unroll = schedule ? schedule->unroll : 0;
    nest->lanes = lanes;
    while (ring && nest->lanes * (unroll ? unroll : 1) > ring) nest->lanes /= 2;
    if (schedule && schedule->lanes) nest->lanes = schedule->lanes;
    nest->unroll = unroll ? unroll : choose_unroll(nest, ring);
    if (ring % (nest->lanes * nest->unroll)) {
        nest->obstacle = format("folds into %u accumulators, which is no multiple of %u × %u", ring,
                                nest->lanes, nest->unroll);
        nest->lanes = nest->unroll = 1;
    }
    return nest->lanes * nest->unroll > 1;
}

bool vectorize_inner(Nest *nest, const PassOptions *pass_options) {
    if (!pass_options->vector_bits) return false;
    IrFunction *function = nest_function(nest);
    if (nest->raises) explain_effects(nest);
    else if (!nest_is_parallel(nest)) nest->obstacle = "may read what an earlier element stored";
    if (!nest->loops.count || !nest_is_parallel(nest)) return false;
    Instruction *scalar = nest->loops.items[0].label;
    unsigned ring = nest->plan->has_accumulators ? ACCUMULATORS : 0;
    Divergence divergence = find_divergence(function, scalar, ring);
    nest->obstacle = divergence.obstacle;
    nest->obstacle_origin = divergence.obstacle_origin;
    if (nest->obstacle) return false;
    nest->cost = block_cost(scalar->blocks[0]);
    if (!choose_width(nest, natural_lanes(nest, pass_options->vector_bits, &divergence), ring))
        return false;
    function->register_lanes = nest->lanes;
    Block *outside = nest->loops.count > 1 ? nest->loops.items[1].label->blocks[0] : function->body;
    InstructionList old = outside->instructions;
    outside->instructions = (InstructionList){0};
    bool can_mask = can_mask_tail(nest, pass_options->vector_bits, &divergence);
    EACH (instruction, old) {
        if (instruction == scalar)
            split_loop(&(Builder){function, outside, NULL}, nest, &divergence, can_mask);
        else PUSH(outside->instructions, instruction);
    }
    remove_dead_code(function);
    return true;
}
