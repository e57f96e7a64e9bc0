#include "core/ir/loops/vectors.h"

#include "core/ir/loops/overlap.h"
#include "core/ir/loops/totals.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"
#include "core/platform/vector_units.h"

enum {
    CHEAP = 16, // a round that costs less is unrolled
    UNROLL = 4,
    SHORTEST_MASKED = 3,
    COSTLY = 100,      // beside so much work a mask costs little, and a second copy much
    WIDEST_FIELDS = 4, // of a struct that is loaded as whole vectors
};

struct Vectors {
    const Lean *lean;
    const Block *body; // of a FOR over the lean round, with structured exits, that stands nowhere
    Divergence divergence;
    Gathering *gatherings; // for each carried value
    unsigned bits, lanes, unroll;
    bool masks_tail, masks_all;
};

static const Instruction *accessed(const Instruction *access) {
    return access->op == IR_STORE ? access->operands.items[2] : access;
}

static bool varies(const Vectors *vectors, const Instruction *value) {
    return spread_of(&vectors->divergence, value) == SPREAD_VARYING;
}

typedef struct {
    const Vectors *vectors;
    unsigned widest;
    size_t scalar_cost, vector_cost;
} Weighing;

// Narrow integers pass through Int on their way, which LLVM often undoes, so Int counts for less.
static void weigh_width(Instruction *instruction, void *context) {
    enum { NARROWING = 4 };
    Weighing *weighing = context;
    const Type *type = accessed(instruction)->type;
    if (!type || !varies(weighing->vectors, instruction)) return;
    bool is_passing = scalar_kind(type) != SCALAR_FLOAT && instruction->op != IR_LOAD &&
                      instruction->op != IR_STORE;
    unsigned width = scalar_width(type) / (is_passing ? NARROWING : 1);
    if (width > weighing->widest) weighing->widest = width;
}

// Whether the target has no instruction for all the lanes at once.
static bool goes_lane_by_lane(const Vectors *vectors, const Instruction *instruction) {
    const Type *operand = instruction->operands.items[0]->type;
    switch (instruction->primitive) {
    case PRIMITIVE_DIV_INT:
    case PRIMITIVE_REM_INT:
        return scalar_width(operand) == 64 || !ir_is_literal(instruction->operands.items[1]);
    case PRIMITIVE_REM_FLOAT: return true;
    case PRIMITIVE_CAST_NUMBER: {
        bool from_float = scalar_kind(operand) == SCALAR_FLOAT;
        if (!from_float && instruction->type == types.float64) return false; // by its two halves
        return !can_convert_words(vectors->bits) &&
               from_float != (scalar_kind(instruction->type) == SCALAR_FLOAT) &&
               scalar_width(from_float ? instruction->type : operand) == 64;
    }
    default: return false;
    }
}

static void weigh_cost(Instruction *instruction, void *context) {
    Weighing *weighing = context;
    const Vectors *vectors = weighing->vectors;
    if (!instruction->type || instruction->op == IR_LOAD || !varies(vectors, instruction)) return;
    bool is_primitive = instruction->op == IR_PRIMITIVE;
    size_t cost = is_primitive ? primitives[instruction->primitive].cost : 1;
    size_t registers = (scalar_width(instruction->type) * vectors->lanes - 1) / vectors->bits + 1;
    weighing->scalar_cost += cost * vectors->lanes;
    weighing->vector_cost += is_primitive && goes_lane_by_lane(vectors, instruction)
                                 ? (cost + 1) * vectors->lanes
                                 : cost * registers;
}

static size_t fields_of(Touch touch) {
    return touch.access->access->stride / ((scalar_width(accessed(touch.access)->type) + 7) / 8);
}

static bool is_consecutive(Touch touch) {
    bool goes_back = ir_same_value(touch.index.step, ir_int(-1)) && fields_of(touch) == 1;
    return moves_by_one(touch.index) || goes_back || touch.is_lane;
}

static bool is_cheap_to_mask(const Vectors *vectors, Touch touch) {
    return is_consecutive(touch) && fields_of(touch) == 1 &&
           can_mask_access(vectors->bits, scalar_width(accessed(touch.access)->type));
}

static size_t cost_of_touch(const Vectors *vectors, Touch touch) {
    if (is_fixed(touch.index)) return 1;
    if (touch.is_conditional) return is_cheap_to_mask(vectors, touch) ? 3 : 4 * vectors->lanes;
    size_t fields = fields_of(touch);
    bool is_whole = fields == 1 || (fields <= WIDEST_FIELDS && touch.access->op == IR_LOAD);
    return is_consecutive(touch) && is_whole ? fields : 2 * vectors->lanes;
}

// Returns whether vectors pay.
static bool choose_width(Vectors *vectors, const IrFunction *lean) {
    Weighing weighing = {.vectors = vectors, .widest = 8};
    ir_walk(vectors->body, weigh_width, &weighing);
    EACH (type, lean->result_types)
        if (scalar_width(type) > weighing.widest) weighing.widest = scalar_width(type);
    vectors->lanes = vectors->bits / weighing.widest;
    ir_walk(vectors->body, weigh_cost, &weighing);
    vectors->masks_tail = true;
    EACH (touch, vectors->lean->touches) {
        vectors->masks_tail &= is_fixed(touch.index) || is_cheap_to_mask(vectors, touch);
        weighing.scalar_cost += vectors->lanes;
        weighing.vector_cost += cost_of_touch(vectors, touch);
    }
    vectors->masks_all = vectors->masks_tail && weighing.vector_cost >= COSTLY;
    vectors->unroll = weighing.vector_cost < CHEAP ? UNROLL : 1;
    // A float's maximum is slow to come, so each register keeps its own.
    EACH (type, lean->result_types)
        for (;
             scalar_kind(type) == SCALAR_FLOAT && vectors->unroll > 1 && vectors->lanes < SUM_LANES;
             vectors->unroll /= 2)
            vectors->lanes *= 2;
    if (vectors->lean->lane_mask && vectors->lanes > SUM_LANES) vectors->lanes = SUM_LANES;
    // One pass over the lanes of a sum gives each a fixed place, and so a register.
    if (vectors->lean->lane_mask && vectors->unroll > 1)
        vectors->unroll = SUM_LANES / vectors->lanes;
    return 4 * weighing.vector_cost < 3 * weighing.scalar_cost;
}

static void use_lane(Instruction *access, void *lane) {
    if ((access->op == IR_LOAD || access->op == IR_STORE) &&
        access->access->region == REGION_PRIVATE)
        access->operands.items[1] = lane;
}

static Instruction *counted_copy(IrFunction *function, const IrFunction *code, const Lean *lean) {
    Builder builder = {function, NEW_ARRAY(Block, 1), NULL};
    Progress start = {.round = ir_int(0)};
    EACH (type, code->result_types) PUSH(start.carried, ir_undefined(type));
    Instruction *loop = open_counted(&builder, start, ir_int(0), 1);
    Progress now = progress_inside(loop);
    // Vectors start only at the first lane of a sum.
    Instruction *lane =
        ir_emit_operation(&builder, PRIMITIVE_AND_INT, now.round, ir_int(SUM_LANES - 1));
    InstructionList next = emit_lean(&builder, code, lean, now.round, now.carried.items);
    ir_emit_jump(&builder, IR_REPEAT, loop, next.items, next.count);
    if (lean->lane_mask) ir_walk(builder.block, use_lane, lane);
    return loop;
}

const Vectors *plan_vectors(IrFunction *function, const Lean *lean, unsigned vector_bits) {
    if (lean->holds_throw || lean->leaves_by_data || !can_test_overlap(lean)) return NULL;
    IrFunction *code = structure_exits(lean->code);
    simplify(code);
    Vectors *vectors = NEW(Vectors, .lean = lean, .bits = vector_bits,
                           .gatherings = NEW_ARRAY(Gathering, code->result_types.count + 1));
    for (size_t i = 0; i < code->result_types.count; i++)
        if (!find_total(code, i, &vectors->gatherings[i])) return NULL;
    const Instruction *loop = counted_copy(function, code, lean);
    vectors->body = loop->blocks[0];
    vectors->divergence = find_divergence(function, loop, SUM_LANES);
    return !vectors->divergence.obstacle && choose_width(vectors, code) ? vectors : NULL;
}

static Instruction *lane_at_start(Builder *builder, const Lean *lean) {
    return ir_emit_operation(builder, PRIMITIVE_AND_INT, lean->lane_counter, lean->lane_mask);
}

// A stretch that starts among the lanes of a sum ends where the loop's own body will take the last.
void guard_vectors(Guards *guards, const Vectors *vectors) {
    if (!vectors->lean->lane_mask) return;
    Builder *builder = &guards->builder;
    Instruction *lane = lane_at_start(builder, vectors->lean);
    guard_condition(
        guards, ir_emit_operation(builder, PRIMITIVE_EQ_INT, lane, ir_int(SUM_LANES - 1)), false);
    guard_last_round(
        guards,
        ir_emit_select(builder, ir_emit_operation(builder, PRIMITIVE_EQ_INT, lane, ir_int(0)),
                       ir_int(-1),
                       ir_emit_operation(builder, PRIMITIVE_SUB_INT, ir_int(SUM_LANES - 2), lane)));
}

static Instruction *emit_may_run(Builder *builder, const Vectors *vectors, Instruction *count) {
    const Lean *lean = vectors->lean;
    Instruction *may_run = emit_are_apart(builder, lean, vectors->lanes, count);
    if (!lean->lane_mask) return may_run;
    Instruction *is_split =
        ir_emit_operation(builder, PRIMITIVE_EQ_INT, lean->lane_mask, ir_int(SUM_LANES - 1));
    Instruction *is_aligned =
        ir_emit_operation(builder, PRIMITIVE_EQ_INT, lane_at_start(builder, lean), ir_int(0));
    return ir_emit_operation(builder, PRIMITIVE_AND_INT, may_run,
                             ir_emit_operation(builder, PRIMITIVE_AND_INT, is_split, is_aligned));
}

// A vector with a failing lane has stored nothing, and leaves `label`.
static Progress emit_vector(Builder *builder, const Vectors *vectors, Progress now,
                            Instruction *mask, Instruction *label) {
    InstructionList next = widen_body(builder, &vectors->divergence, vectors->body, vectors->lanes,
                                      now.round, now.carried.items, mask);
    leave_at_checks(builder->function, builder->block, label, now);
    for (size_t i = 0; mask && i < next.count; i++)
        next.items[i] = ir_emit_select(builder, mask, next.items[i], now.carried.items[i]);
    return (Progress){
        ir_emit_operation(builder, PRIMITIVE_ADD_INT, now.round, ir_int(vectors->lanes)), next};
}

static Progress emit_loop(Builder *builder, const Vectors *vectors, Progress start,
                          Instruction *count, unsigned unroll, Instruction *label) {
    int64_t step = (int64_t)vectors->lanes * unroll;
    Instruction *stop = ir_emit_operation(builder, PRIMITIVE_AND_INT, count, ir_int(-step));
    Builder body = *builder;
    Instruction *loop = open_counted(&body, start, stop, step);
    Progress now = progress_inside(loop);
    for (unsigned k = 0; k < unroll; k++) now = emit_vector(&body, vectors, now, NULL, label);
    ir_emit_jump(&body, IR_REPEAT, loop, now.carried.items, now.carried.count);
    return (Progress){stop, loop->results};
}

static Instruction *emit_first_lanes(Builder *builder, Instruction *count, unsigned lanes) {
    Instruction *others = ir_emit_operation(builder, PRIMITIVE_SHL_INT, ir_int(-1), count);
    Instruction *bits =
        ir_emit_select(builder, ir_emit_operation(builder, PRIMITIVE_LT_INT, count, ir_int(lanes)),
                       ir_emit_operation(builder, PRIMITIVE_NOT_INT, others, NULL), ir_int(-1));
    Instruction *mask =
        EMIT(builder, IR_UNPACK, types.boolean, emit_conversion(builder, types.uint64, bits));
    mask->lanes = lanes;
    return mask;
}

static Progress emit_masked_loop(Builder *builder, const Vectors *vectors, Progress start,
                                 Instruction *count, Instruction *label) {
    Builder body = *builder;
    Instruction *loop = open_counted(&body, start, count, vectors->lanes);
    Progress now = progress_inside(loop);
    Instruction *left = ir_emit_operation(&body, PRIMITIVE_SUB_INT, count, now.round);
    now = emit_vector(&body, vectors, now, emit_first_lanes(&body, left, vectors->lanes), label);
    ir_emit_jump(&body, IR_REPEAT, loop, now.carried.items, now.carried.count);
    return (Progress){count, loop->results};
}

static Progress emit_loops(Builder *builder, const Vectors *vectors, Progress start,
                           Instruction *count) {
    Progress wide = {.round = start.round};
    EACH (before, start.carried)
        PUSH(wide.carried,
             emit_splat(builder, start_of_total(vectors->gatherings[before_index], before),
                        vectors->lanes));
    Builder inside = *builder;
    Instruction *label = open_progress(&inside, wide);
    if (!vectors->masks_all)
        wide = emit_loop(&inside, vectors, wide, count, vectors->unroll, label);
    if (vectors->masks_tail) wide = emit_masked_loop(&inside, vectors, wide, count, label);
    else if (vectors->unroll > 1) wide = emit_loop(&inside, vectors, wide, count, 1, label);
    leave_with(&inside, label, wide);
    wide = progress_after(label);
    Progress end = {.round = wide.round};
    EACH (before, start.carried)
        PUSH(end.carried, emit_total(builder, vectors->gatherings[before_index], before,
                                     wide.carried.items[before_index]));
    return end;
}

Progress emit_vectors(Builder *builder, const Vectors *vectors, Progress start,
                      Instruction *count) {
    Builder inside = *builder;
    Instruction *label = open_progress(&inside, start);
    Guards guards = {inside, ir_emit_label(&inside, IR_BLOCK, NULL, 0), NULL};
    leave_with(&inside, label, start);
    guards.builder.block = guards.refusal->blocks[0];
    Builder *vector = &guards.builder;
    Instruction *shortest = ir_int(vectors->masks_tail ? SHORTEST_MASKED : vectors->lanes);
    guard_condition(&guards, ir_emit_operation(vector, PRIMITIVE_LT_INT, count, shortest), false);
    guard_condition(&guards, emit_may_run(vector, vectors, count), true);
    leave_with(vector, label, emit_loops(vector, vectors, start, count));
    return progress_after(label);
}
