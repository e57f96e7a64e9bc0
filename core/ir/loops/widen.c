// Branches and inner loops become masks. An inactive lane never loads, divides or fails, and code
// that could do any of those runs only while some lane is active, so uniform work needs no mask.
#include "core/ir/loops/widen.h"

#include "core/ir/passes.h"

enum { WORTH_SKIPPING = 20 }; // the cost from which an arm is behind a test for an active lane

// A uniform or varying value, or an affine one's first lane and step.
typedef struct {
    Instruction *value, *step;
} Wide;

typedef struct {
    Builder *builder;
    const Divergence *divergence;
    unsigned lanes;
    Map wides;
} Widener;

Instruction *emit_splat(Builder *builder, Instruction *value, unsigned lanes) {
    if (value->lanes) return value;
    Instruction *vector = ir_is_literal(value) ? duplicate(value, sizeof *value)
                                               : EMIT(builder, IR_SPLAT, value->type, value);
    vector->lanes = lanes;
    vector->name = value->name;
    return vector;
}

static Wide wide_of(const Widener *widener, Instruction *old) {
    const Wide *wide = map_get(&widener->wides, old);
    return wide ? *wide : (Wide){old, NULL};
}

static void define(Widener *widener, const Instruction *old, Instruction *value,
                   Instruction *step) {
    if (!value->name && !ir_is_literal(value)) value->name = old->name;
    map_put(&widener->wides, old, NEW(Wide, value, step));
}

static bool is_uniform(const Widener *widener, const Instruction *old) {
    return spread_of(widener->divergence, old) == SPREAD_UNIFORM;
}

static Instruction *scalar(const Widener *widener, Instruction *old) {
    return wide_of(widener, old).value;
}

static Instruction *vector(Widener *widener, Instruction *old) {
    Wide wide = wide_of(widener, old);
    if (!wide.step) return emit_splat(widener->builder, wide.value, widener->lanes);
    Instruction *ramp = EMIT(widener->builder, IR_RAMP, types.int64, wide.value, wide.step);
    ramp->lanes = widener->lanes;
    return ramp;
}

// `old` in the form that `receiver` has.
static Instruction *shaped_like(Widener *widener, Instruction *old, const Instruction *receiver) {
    return is_uniform(widener, receiver) ? scalar(widener, old) : vector(widener, old);
}

static unsigned lanes_of(const Widener *widener, const Instruction *old) {
    return is_uniform(widener, old) ? 0 : widener->lanes;
}

static Instruction *undefined(Type *type, unsigned lanes) {
    Instruction *value = ir_undefined(type);
    value->lanes = lanes;
    return value;
}

static Instruction *both(Widener *widener, Instruction *mask, Instruction *condition) {
    return mask ? ir_emit_operation(widener->builder, PRIMITIVE_AND_INT, mask, condition)
                : condition;
}

static Instruction *any(Widener *widener, Instruction *mask) {
    return EMIT(widener->builder, IR_ANY, types.boolean, mask);
}

static Instruction *add_result(Widener *widener, Instruction *label, Type *type, unsigned lanes) {
    Instruction *result = ir_add_result(widener->builder, label, type);
    result->lanes = lanes;
    return result;
}

static Instruction *step_or(Wide wide, Instruction *otherwise) {
    return wide.step ? wide.step : otherwise;
}

static void widen_affine(Widener *widener, const Instruction *old) {
    Builder *builder = widener->builder;
    Wide left = wide_of(widener, old->operands.items[0]),
         right = wide_of(widener, old->operands.items[1]);
    bool is_product = old->primitive == PRIMITIVE_MUL_INT;
    Instruction *left_step = step_or(left, is_product ? left.value : ir_int(0));
    Instruction *right_step = step_or(right, is_product ? right.value : ir_int(0));
    Instruction *step = old->primitive == PRIMITIVE_AND_INT
                            ? left_step
                            : ir_emit_operation(builder, old->primitive, left_step, right_step);
    define(widener, old, ir_emit_operation(builder, old->primitive, left.value, right.value), step);
}

static void widen_access(Widener *widener, const Instruction *old, Instruction *mask) {
    Instruction *pointer = old->operands.items[0], *index = old->operands.items[1];
    Wide wide = wide_of(widener, index);
    bool is_consecutive =
        is_uniform(widener, pointer) && wide.step && ir_same_value(wide.step, ir_int(1));
    InstructionList operands = {0};
    PUSH(operands, scalar(widener, pointer));
    PUSH(operands, is_consecutive ? wide.value : vector(widener, index));
    if (old->op == IR_STORE) PUSH(operands, vector(widener, old->operands.items[2]));
    if (mask) PUSH(operands, mask);
    Instruction *access = ir_emit_copy(widener->builder, old, operands);
    access->lanes = widener->lanes;
    define(widener, old, access, NULL);
}

// The status is that of the first lane, since a vector with a failing lane stores nothing.
static void widen_check(Widener *widener, const Instruction *old, Instruction *mask) {
    InstructionList operands = {0};
    Instruction *failed = old->operands.items[0];
    if (old->op == IR_CHECK)
        PUSH(operands, is_uniform(widener, failed)
                           ? scalar(widener, failed)
                           : any(widener, both(widener, mask, vector(widener, failed))));
    PUSH(operands, scalar(widener, LAST(old->operands)));
    ir_emit_copy(widener->builder, old, operands);
}

static void widen_plain(Widener *widener, const Instruction *old, Instruction *mask) {
    InstructionList operands = {0};
    EACH (operand, old->operands) PUSH(operands, shaped_like(widener, operand, old));
    if (mask && !is_uniform(widener, old) && !can_speculate(old)) {
        assert(operands.count == 2); // a division
        Instruction *one =
            emit_splat(widener->builder, ir_constant(box_bits(old->type, 1)), widener->lanes);
        operands.items[1] = ir_emit_select(widener->builder, mask, operands.items[1], one);
    }
    Instruction *copy = ir_emit_copy(widener->builder, old, operands);
    copy->lanes = lanes_of(widener, old);
    define(widener, old, copy, NULL);
}

static void widen_instructions(Widener *widener, const Block *block, size_t length,
                               Instruction *mask);

// Emits an arm of an IF, and returns what it carries.
static InstructionList widen_arm(Widener *widener, const Instruction *old, size_t arm,
                                 Instruction *mask) {
    const Block *block = old->blocks[arm];
    widen_instructions(widener, block, block->instructions.count - 1, mask);
    widener->builder->origin = old->origin;
    InstructionList carried = {0};
    EACH (result, old->results)
        PUSH(carried,
             shaped_like(widener, LAST(block->instructions)->operands.items[result_index], result));
    return carried;
}

static void widen_uniform_if(Widener *widener, const Instruction *old, Instruction *mask) {
    Builder *builder = widener->builder;
    Block *outside = builder->block;
    Instruction *branch =
        ir_emit_label(builder, IR_IF, &(Instruction *){scalar(widener, old->operands.items[0])}, 1);
    for (size_t arm = 0; arm < 2; arm++) {
        builder->block = branch->blocks[arm];
        InstructionList carried = widen_arm(widener, old, arm, mask);
        ir_emit_jump(builder, IR_LEAVE, branch, carried.items, carried.count);
    }
    builder->block = outside;
    EACH (result, old->results)
        define(widener, result,
               add_result(widener, branch, result->type, lanes_of(widener, result)), NULL);
}

static void note_unsafe(Instruction *instruction, void *is_unsafe) {
    *(bool *)is_unsafe |=
        !can_speculate(instruction) && instruction->op != IR_IF && !ir_is_terminator(instruction);
}

static InstructionList widen_masked_arm(Widener *widener, const Instruction *old, size_t arm,
                                        Instruction *mask) {
    bool is_unsafe = false;
    ir_walk(old->blocks[arm], note_unsafe, &is_unsafe);
    if (!is_unsafe && block_cost(old->blocks[arm]) < WORTH_SKIPPING)
        return widen_arm(widener, old, arm, mask);
    Builder *builder = widener->builder;
    Block *outside = builder->block;
    Instruction *guard = ir_emit_label(builder, IR_IF, &(Instruction *){any(widener, mask)}, 1);
    builder->block = guard->blocks[0];
    InstructionList carried = widen_arm(widener, old, arm, mask);
    Instruction *taken = ir_emit_jump(builder, IR_LEAVE, guard, NULL, 0);
    builder->block = guard->blocks[1];
    Instruction *skipped = ir_emit_jump(builder, IR_LEAVE, guard, NULL, 0);
    builder->block = outside;
    EACH (value, carried) {
        if (ir_is_literal(value)) continue;
        PUSH(taken->operands, value);
        PUSH(skipped->operands, undefined(value->type, value->lanes));
        carried.items[value_index] = add_result(widener, guard, value->type, value->lanes);
    }
    return carried;
}

static void widen_if(Widener *widener, const Instruction *old, Instruction *mask) {
    if (is_uniform(widener, old->operands.items[0])) {
        widen_uniform_if(widener, old, mask);
        return;
    }
    Builder *builder = widener->builder;
    Instruction *condition = vector(widener, old->operands.items[0]);
    InstructionList then = widen_masked_arm(widener, old, 0, both(widener, mask, condition));
    Instruction *negated = ir_emit_operation(builder, PRIMITIVE_NOT_INT, condition, NULL);
    InstructionList otherwise = widen_masked_arm(widener, old, 1, both(widener, mask, negated));
    EACH (result, old->results)
        define(widener, result,
               ir_emit_select(builder, condition, then.items[result_index],
                              otherwise.items[result_index]),
               NULL);
}

static Instruction *add_carried(Widener *widener, Instruction *loop, Instruction *first,
                                Name name) {
    PUSH(loop->operands, first);
    Instruction *parameter = ir_add_parameter(widener->builder, loop->blocks[0], first->type, name);
    parameter->lanes = first->lanes;
    return parameter;
}

static void end_loop(Widener *widener, Instruction *loop, Instruction *again, InstructionList next,
                     InstructionList results) {
    Builder *builder = widener->builder;
    Instruction *branch = ir_emit_label(builder, IR_IF, &again, 1);
    ir_emit(builder, IR_UNREACHABLE, NULL, NULL, 0);
    builder->block = branch->blocks[0];
    ir_emit_jump(builder, IR_REPEAT, loop, next.items, next.count);
    builder->block = branch->blocks[1];
    ir_emit_jump(builder, IR_LEAVE, loop, results.items, results.count);
}

// Where lanes leave at different times, the loop also carries those that are still active, and the
// results of those that are not.
static void widen_loop(Widener *widener, const Instruction *old, Instruction *mask) {
    Builder *builder = widener->builder;
    Block *outside = builder->block;
    LoopEnd end = loop_end(old);
    const InstructionList *parameters = &old->blocks[0]->parameters;
    InstructionList first = {0}, kept = {0}, next = {0}, results = {0};
    EACH (parameter, *parameters)
        PUSH(first, shaped_like(widener, old->operands.items[parameter_index], parameter));
    Instruction *loop = ir_emit_label(builder, IR_LOOP, NULL, 0);
    EACH (parameter, *parameters)
        define(widener, parameter,
               add_carried(widener, loop, first.items[parameter_index], parameter->name), NULL);
    bool diverges = !is_uniform(widener, end.again);
    if (diverges) {
        EACH (result, old->results)
            PUSH(kept,
                 add_carried(widener, loop, undefined(result->type, widener->lanes), result->name));
        mask = add_carried(widener, loop,
                           mask ? mask : emit_splat(builder, ir_bool(true), widener->lanes),
                           intern("active"));
    }
    builder->block = loop->blocks[0];
    widen_instructions(widener, old->blocks[0], end.length, mask);
    builder->origin = old->origin;
    EACH (parameter, *parameters)
        PUSH(next, shaped_like(widener, end.repeat->operands.items[parameter_index], parameter));
    EACH (result, old->results) {
        Instruction *value = shaped_like(widener, end.leave->operands.items[result_index], result);
        PUSH(results,
             diverges ? ir_emit_select(builder, mask, value, kept.items[result_index]) : value);
        if (diverges) PUSH(next, LAST(results));
    }
    if (diverges) PUSH(next, both(widener, mask, vector(widener, end.again)));
    end_loop(widener, loop, diverges ? any(widener, LAST(next)) : scalar(widener, end.again), next,
             results);
    builder->block = outside;
    EACH (result, old->results)
        define(widener, result, add_result(widener, loop, result->type, lanes_of(widener, result)),
               NULL);
}

static void widen_instructions(Widener *widener, const Block *block, size_t length,
                               Instruction *mask) {
    for (size_t i = 0; i < length; i++) {
        const Instruction *old = block->instructions.items[i];
        Spread spread = spread_of(widener->divergence, old);
        widener->builder->origin = old->origin;
        if (old->op == IR_IF) widen_if(widener, old, mask);
        else if (old->op == IR_LOOP) widen_loop(widener, old, mask);
        else if (old->op == IR_CHECK || old->op == IR_POLL) widen_check(widener, old, mask);
        else if (spread == SPREAD_AFFINE) widen_affine(widener, old);
        else if (spread == SPREAD_VARYING && (old->op == IR_LOAD || old->op == IR_STORE))
            widen_access(widener, old, mask);
        else widen_plain(widener, old, mask);
    }
}

InstructionList widen_body(Builder *builder, const Divergence *divergence, const Block *body,
                           unsigned lanes, Instruction *first, Instruction *const *carried,
                           Instruction *mask) {
    Widener widener = {builder, divergence, lanes, {{0}}};
    EACH (parameter, body->parameters)
        define(&widener, parameter, parameter_index ? carried[parameter_index - 1] : first,
               parameter_index ? NULL : ir_int(1));
    widen_instructions(&widener, body, body->instructions.count - 1, mask);
    InstructionList next = {0};
    EACH (value, LAST(body->instructions)->operands) PUSH(next, vector(&widener, value));
    builder->origin = NULL;
    return next;
}
