// Replaces jumps across blocks (`break`, `continue`, an early `return`) with flags, so that control
// flow is only two-armed IFs and loops with one exit. Masks and MLIR need that form.
//
// Translating a block gives its exits: for each target, a flag that says whether this run jumps
// there, and the values that it carries. What follows a label runs under the flag of that label.
#include "core/ir/passes.h"
#include "core/object/error.h"

typedef struct {
    IrOp op;
    const Instruction *target; // NULL for RETURN
    Instruction *taken;
    InstructionList values;
} Exit;

typedef LIST(Exit) Exits; // exactly one is taken, unless a check has failed

typedef struct {
    Builder builder;
    Instruction **values; // by old id
} Structurer;

// The instructions of a block from `position` on.
typedef struct {
    const Block *block;
    size_t position;
} Rest;

static Exits translate(Structurer *structurer, Rest rest);

static Instruction *value_of(const Structurer *structurer, Instruction *old) {
    return ir_is_literal(old) ? old : structurer->values[old->id];
}

static InstructionList operands_of(const Structurer *structurer, const Instruction *old) {
    InstructionList operands = {0};
    EACH (operand, old->operands) PUSH(operands, value_of(structurer, operand));
    return operands;
}

static const Exit *find_exit(const Exits *exits, IrOp op, const Instruction *target) {
    for (size_t i = 0; i < exits->count; i++)
        if (exits->items[i].op == op && exits->items[i].target == target) return &exits->items[i];
    return NULL;
}

static Exits without(const Exits *exits, const Exit *removed) {
    Exits others = {0};
    for (size_t i = 0; i < exits->count; i++)
        if (&exits->items[i] != removed) PUSH(others, exits->items[i]);
    if (others.count == 1) others.items[0].taken = ir_bool(true);
    return others;
}

static Instruction *end_with_leave(Structurer *structurer, Block *block, Instruction *label) {
    Builder inside = {structurer->builder.function, block, label->origin};
    return ir_emit_jump(&inside, IR_LEAVE, label, NULL, 0);
}

// Makes a result of the label from one value for each of `count` jumps to it.
static Instruction *carry(Structurer *structurer, Instruction *const *jumps,
                          Instruction *const *values, size_t count) {
    for (size_t i = 0; i < count; i++) PUSH(jumps[i]->operands, values[i]);
    Instruction *result = ir_add_result(&structurer->builder, jumps[0]->target, values[0]->type);
    result->name = values[0]->name ? values[0]->name : values[count - 1]->name;
    return result;
}

// Ends `count` ways through a label with `jumps`, and gives their exits as seen from outside it.
static Exits merge(Structurer *structurer, Instruction *const *jumps, const Exits *ways,
                   size_t count) {
    Exits merged = {0};
    for (size_t i = 0; i < count; i++)
        EACH (exit, ways[i])
            if (!find_exit(&merged, exit.op, exit.target)) PUSH(merged, exit);
    for (size_t k = 0; k < merged.count; k++) {
        Exit *exit = &merged.items[k];
        const Exit *sides[2] = {NULL};
        Instruction *parts[2] = {NULL};
        for (size_t i = 0; i < count; i++) sides[i] = find_exit(&ways[i], exit->op, exit->target);
        for (size_t i = 0; i < count; i++) parts[i] = sides[i] ? sides[i]->taken : ir_bool(false);
        exit->taken = merged.count == 1 ? ir_bool(true) : carry(structurer, jumps, parts, count);
        InstructionList carried = {0};
        EACH (value, exit->values) {
            for (size_t i = 0; i < count; i++)
                parts[i] =
                    sides[i] ? sides[i]->values.items[value_index] : ir_undefined(value->type);
            PUSH(carried, carry(structurer, jumps, parts, count));
        }
        exit->values = carried;
    }
    return merged;
}

static Exits close_if(Structurer *structurer, Instruction *branch, const Exits *arms,
                      Block *outside) {
    Instruction *jumps[] = {end_with_leave(structurer, branch->blocks[0], branch),
                            end_with_leave(structurer, branch->blocks[1], branch)};
    structurer->builder.block = outside;
    return merge(structurer, jumps, arms, 2);
}

// Goes on after `label`, whose body has these exits.
static Exits resume(Structurer *structurer, const Instruction *label, Exits exits, Rest rest) {
    const Exit *own = find_exit(&exits, IR_LEAVE, label);
    if (!own) return exits;
    EACH (result, label->results) structurer->values[result->id] = own->values.items[result_index];
    if (exits.count == 1) return translate(structurer, rest);
    Block *outside = structurer->builder.block;
    structurer->builder.origin = label->origin;
    Instruction *branch = ir_emit_label(&structurer->builder, IR_IF, &own->taken, 1);
    structurer->builder.block = branch->blocks[0];
    Exits arms[] = {translate(structurer, rest), without(&exits, own)};
    return close_if(structurer, branch, arms, outside);
}

static Exits translate_if(Structurer *structurer, const Instruction *old, Rest rest) {
    Block *outside = structurer->builder.block;
    Instruction *branch =
        ir_emit_label(&structurer->builder, IR_IF, operands_of(structurer, old).items, 1);
    Exits arms[2];
    for (size_t i = 0; i < 2; i++) {
        structurer->builder.block = branch->blocks[i];
        arms[i] = translate(structurer, (Rest){old->blocks[i], 0});
    }
    bool goes_on[] = {find_exit(&arms[0], IR_LEAVE, old), find_exit(&arms[1], IR_LEAVE, old)};
    if (goes_on[0] == goes_on[1])
        return resume(structurer, old, close_if(structurer, branch, arms, outside), rest);
    // What follows belongs to one arm alone, and needs no flag there.
    structurer->builder.block = branch->blocks[goes_on[1]];
    arms[goes_on[1]] = resume(structurer, old, arms[goes_on[1]], rest);
    return close_if(structurer, branch, arms, outside);
}

static Exits translate_loop(Structurer *structurer, const Instruction *old) {
    Builder *builder = &structurer->builder;
    Block *outside = builder->block;
    InstructionList first = operands_of(structurer, old);
    Instruction *loop = ir_emit_label(builder, IR_LOOP, first.items, first.count);
    builder->block = loop->blocks[0];
    EACH (parameter, old->blocks[0]->parameters)
        structurer->values[parameter->id] =
            ir_add_parameter(builder, builder->block, parameter->type, parameter->name);
    Exits exits = translate(structurer, (Rest){old->blocks[0], 0});
    const Exit *again = find_exit(&exits, IR_REPEAT, old);
    InstructionList next = again ? again->values : loop->blocks[0]->parameters;
    builder->origin = old->origin;
    Instruction *branch =
        ir_emit_label(builder, IR_IF, &(Instruction *){again ? again->taken : ir_bool(false)}, 1);
    ir_emit(builder, IR_UNREACHABLE, NULL, NULL, 0);
    builder->block = branch->blocks[0];
    ir_emit_jump(builder, IR_REPEAT, loop, next.items, next.count);
    Instruction *leave = end_with_leave(structurer, branch->blocks[1], loop);
    builder->block = outside;
    Exits others = without(&exits, again);
    return merge(structurer, &leave, &others, 1);
}

// Nothing jumps out of a counted loop, so its body has one exit, unless a check always fails.
static void translate_counted(Structurer *structurer, const Instruction *old, Instruction *loop) {
    Builder *builder = &structurer->builder;
    Block *outside = builder->block;
    builder->block = loop->blocks[0];
    EACH (parameter, old->blocks[0]->parameters)
        structurer->values[parameter->id] =
            ir_add_parameter(builder, builder->block, parameter->type, parameter->name);
    Exits exits = translate(structurer, (Rest){old->blocks[0], 0});
    Instruction **next =
        exits.count ? exits.items[0].values.items : loop->blocks[0]->parameters.items + 1;
    ir_emit_jump(builder, IR_REPEAT, loop, next, loop->results.count);
    builder->block = outside;
}

static Exits translate(Structurer *structurer, Rest rest) {
    check_stack();
    for (;;) {
        const Instruction *old = rest.block->instructions.items[rest.position++];
        structurer->builder.origin = old->origin;
        if (old->op == IR_IF) return translate_if(structurer, old, rest);
        if (old->op == IR_LOOP)
            return resume(structurer, old, translate_loop(structurer, old), rest);
        if (old->op == IR_BLOCK)
            return resume(structurer, old, translate(structurer, (Rest){old->blocks[0], 0}), rest);
        InstructionList operands = operands_of(structurer, old);
        if (ir_is_terminator(old)) {
            Exits exits = {0};
            const Instruction *target = old->op == IR_RETURN ? NULL : old->target;
            if (old->op != IR_UNREACHABLE)
                PUSH(exits, ((Exit){old->op, target, ir_bool(true), operands}));
            return exits;
        }
        Instruction *copy = structurer->values[old->id] =
            ir_emit_copy(&structurer->builder, old, operands);
        EACH (result, old->results)
            structurer->values[result->id] = copy->results.items[result_index];
        if (old->op == IR_FOR) translate_counted(structurer, old, copy);
    }
}

IrFunction *structure_exits(const IrFunction *function) {
    IrFunction *structured = ir_function_new(function->name, function->level);
    structured->result_types = function->result_types;
    structured->instance = function->instance;
    Structurer structurer = {{structured, structured->body, NULL},
                             NEW_ARRAY(Instruction *, function->id_count)};
    EACH (parameter, function->body->parameters)
        structurer.values[parameter->id] = ir_add_parameter(&structurer.builder, structured->body,
                                                            parameter->type, parameter->name);
    Exits exits = translate(&structurer, (Rest){function->body, 0});
    InstructionList results = exits.count ? exits.items[0].values : (InstructionList){0};
    if (!exits.count)
        EACH (type, function->result_types) PUSH(results, ir_undefined(type));
    ir_emit(&structurer.builder, IR_RETURN, NULL, results.items, results.count);
    return structured;
}
