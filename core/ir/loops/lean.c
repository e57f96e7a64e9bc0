#include "core/ir/loops/lean.h"

#include "core/ir/passes.h"

typedef struct {
    Motions *motions;
    Map *usual;
    Lean lean;
    Map residues;            // for each CHECK, the list of tests that remain
    const Instruction *lane; // the index into the lanes of sums
    bool is_reached, has_stored, has_failed;
    Builder builder;
    Map copies, inputs;
} Thinner;

// A condition, and what it must be for the round to go on.
typedef struct {
    Instruction *condition;
    bool truth;
} Test;
typedef LIST(Test) Tests;

static bool is_comparison(const Instruction *value) {
    return value->op == IR_PRIMITIVE && primitives[value->primitive].group == GROUP_INTEGER &&
           primitives[value->primitive].result == RESULT_BOOL;
}

// Leaves to the guards what they can test, and adds the rest to `residue`.
static void guard_test(Thinner *thinner, Test test, bool is_guess, Tests *residue) {
    Motions *motions = thinner->motions;
    Instruction *condition = test.condition, **operands = condition->operands.items;
    Motion motion = motion_of(motions, condition);
    bool is_primitive = condition->op == IR_PRIMITIVE;
    // Only a value that moves makes a guess wrong in no more than a round.
    if (is_fixed(motion) && !is_guess) {
        guard_condition(motions->guards, motion.first, test.truth);
    } else if (is_primitive && condition->primitive == PRIMITIVE_NOT_INT) {
        guard_test(thinner, (Test){operands[0], !test.truth}, is_guess, residue);
    } else if (is_primitive &&
               condition->primitive == (test.truth ? PRIMITIVE_AND_INT : PRIMITIVE_OR_INT)) {
        EACH (part, condition->operands)
            guard_test(thinner, (Test){part, test.truth}, is_guess, residue);
    } else if (is_comparison(condition) &&
               guard_comparison(
                   motions->guards, condition->primitive, operands[0]->type,
                   (Motion[]){motion_of(motions, operands[0]), motion_of(motions, operands[1])},
                   test.truth)) {
        thinner->lean.checks_spared++;
    } else {
        PUSH(*residue, test);
    }
}

static void guard_check(Thinner *thinner, const Instruction *check) {
    const Reason *reason = map_get(&thinner->motions->round->reasons, check);
    Tests *residue = NEW_ARRAY(Tests, 1);
    guard_test(thinner, (Test){check->operands.items[0], false}, reason->kind == CHECK_GUESSES,
               residue);
    map_put(&thinner->residues, check, residue);
    if (!residue->count) return;
    thinner->is_reached = false;
    thinner->lean.leaves_by_data |= reason->kind == CHECK_LEAVES;
    if (reason->kind < CHECK_GUESSES && !thinner->has_stored) return;
    map_put(thinner->usual, reason->source, reason->source);
    thinner->has_failed = true;
}

static bool is_lane(Thinner *thinner, const Instruction *access) {
    const Instruction *index = access->operands.items[1];
    if (access->access->region != REGION_PRIVATE) return false;
    if (thinner->lane) return index == thinner->lane;
    if (index->op != IR_PRIMITIVE || index->primitive != PRIMITIVE_AND_INT) return false;
    Motion counter = motion_of(thinner->motions, index->operands.items[0]),
           mask = motion_of(thinner->motions, index->operands.items[1]);
    if (!moves_by_one(counter) || !is_fixed(mask)) return false;
    thinner->lane = index;
    thinner->lean.lane_counter = counter.first;
    thinner->lean.lane_mask = mask.first;
    return true;
}

static Touch touch_of(const Motions *motions, const Instruction *access, bool is_conditional) {
    Motion pointer = motion_of(motions, access->operands.items[0]);
    return (Touch){access, pointer.first, motion_of(motions, access->operands.items[1]),
                   is_conditional, false};
}

static void guard_block(Thinner *thinner, const Block *block, bool is_conditional) {
    size_t end = ir_doomed_from(block);
    for (size_t i = 0; i < end; i++) {
        Instruction *instruction = block->instructions.items[i];
        if (follow_instruction(thinner->motions, instruction,
                               thinner->is_reached && !is_conditional))
            continue;
        if (instruction->op == IR_CHECK) guard_check(thinner, instruction);
        if (instruction->op == IR_LOAD || instruction->op == IR_STORE) {
            PUSH(thinner->lean.touches, touch_of(thinner->motions, instruction, is_conditional));
            thinner->has_stored |= instruction->op == IR_STORE;
            LAST(thinner->lean.touches).is_lane = is_lane(thinner, instruction);
        }
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            guard_block(thinner, instruction->blocks[k], true);
    }
    // A lone UNREACHABLE follows a label that is always left for an outer one.
    if (end + 1 >= block->instructions.count) return;
    thinner->is_reached = false;
    thinner->lean.holds_throw = true;
}

static Instruction *input(Thinner *thinner, Instruction *value) {
    Instruction *parameter = ir_is_literal(value) ? value : map_get(&thinner->inputs, value);
    if (parameter) return parameter;
    parameter = ir_add_parameter(&thinner->builder, thinner->lean.code->body, value->type, NULL);
    map_put(&thinner->inputs, value, parameter);
    PUSH(thinner->lean.inputs, value);
    return parameter;
}

static Instruction *in_this_round(Thinner *thinner, Motion motion) {
    Motion own = {input(thinner, motion.first), motion.step ? input(thinner, motion.step) : NULL};
    return motion_at(&thinner->builder, own, thinner->lean.code->body->parameters.items[0]);
}

static Instruction *copy_of(Thinner *thinner, Instruction *value) {
    Motion motion = motion_of(thinner->motions, value);
    if (!motion.first) return map_get(&thinner->copies, value);
    Instruction *own = in_this_round(thinner, motion);
    return motion.step ? emit_conversion(&thinner->builder, value->type, own) : own;
}

static void copy_check(Thinner *thinner, const Tests *residue) {
    Builder *builder = &thinner->builder;
    EACH (test, *residue) {
        Instruction *condition = copy_of(thinner, test.condition);
        EMIT(builder, IR_CHECK, NULL,
             test.truth ? ir_emit_operation(builder, PRIMITIVE_NOT_INT, condition, NULL)
                        : condition);
    }
}

static void copy_block(Thinner *thinner, const Block *from, Block *to);

static void copy_instruction(Thinner *thinner, const Instruction *old) {
    InstructionList operands = {0};
    EACH (operand, old->operands)
        if (old->op != IR_RETURN || !thinner->motions->courses[operand_index].kind)
            PUSH(operands, copy_of(thinner, operand));
    Instruction *copy = ir_emit_copy(&thinner->builder, old, operands);
    map_put(&thinner->copies, old, copy);
    if (old->op == IR_LEAVE) copy->target = map_get(&thinner->copies, old->target);
    for (size_t k = 0; k < 2 && old->blocks[k]; k++)
        copy_block(thinner, old->blocks[k], copy->blocks[k]);
    EACH (result, old->results)
        map_put(&thinner->copies, result, copy->results.items[result_index]);
}

static void copy_block(Thinner *thinner, const Block *from, Block *to) {
    Block *outside = thinner->builder.block;
    thinner->builder.block = to;
    EACH (old, from->instructions) {
        thinner->builder.origin = old->origin;
        const Tests *residue = old->op == IR_CHECK ? map_get(&thinner->residues, old) : NULL;
        if (residue) copy_check(thinner, residue);
        else if (!motion_of(thinner->motions, old).first) copy_instruction(thinner, old);
    }
    thinner->builder.block = outside;
}

// The round loads its own item, and no longer the next one's.
static Instruction *load_item(Thinner *thinner, const Course *course) {
    Touch touch = touch_of(thinner->motions, course->load, false);
    touch.index = course->driver;
    Lean *lean = &thinner->lean;
    size_t place = 0;
    while (lean->touches.items[place].access != course->load) place++;
    memmove(lean->touches.items + 1, lean->touches.items, place * sizeof touch);
    lean->touches.items[0] = touch;
    Instruction *operands[] = {input(thinner, touch.pointer), in_this_round(thinner, touch.index)};
    return ir_emit_copy(&thinner->builder, course->load, (InstructionList){operands, 2, 2});
}

static void add_parameters(Thinner *thinner) {
    const IrFunction *round = thinner->motions->round->code;
    IrFunction *code = thinner->lean.code;
    ir_add_parameter(&thinner->builder, code->body, types.int64, NULL);
    EACH (type, round->result_types) {
        if (thinner->motions->courses[type_index].kind) continue;
        const Instruction *old = round->body->parameters.items[type_index];
        map_put(&thinner->copies, old,
                ir_add_parameter(&thinner->builder, code->body, type, old->name));
        PUSH(code->result_types, type);
    }
    for (size_t i = 0; i < round->result_types.count; i++)
        if (thinner->motions->courses[i].kind == COURSE_LOADED)
            map_put(&thinner->copies, round->body->parameters.items[i],
                    load_item(thinner, &thinner->motions->courses[i]));
}

Lean make_lean(Motions *motions, Map *usual) {
    const IrFunction *round = motions->round->code;
    IrFunction *code = ir_function_new(round->name, IR_FLAT);
    Thinner thinner = {
        motions, usual, {.code = code}, .is_reached = true, .builder = {code, code->body, NULL}};
    guard_block(&thinner, round->body, false);
    if (thinner.has_failed) return (Lean){0};
    for (size_t i = 0; i < round->result_types.count; i++) {
        if (thinner.is_reached) follow_loaded(motions, i);
        thinner.lean.checks_spared += motions->courses[i].kind == COURSE_ENDS;
    }
    add_parameters(&thinner);
    copy_block(&thinner, round->body, code->body);
    simplify(code);
    return thinner.lean;
}

InstructionList emit_lean(Builder *builder, const IrFunction *code, const Lean *lean,
                          Instruction *round, Instruction *const *carried) {
    Map copies = {0};
    InstructionList arguments = {0};
    PUSH(arguments, round);
    for (size_t i = 0; i < code->result_types.count; i++) PUSH(arguments, carried[i]);
    EACH (value, lean->inputs) PUSH(arguments, value);
    EACH (argument, arguments)
        map_put(&copies, code->body->parameters.items[argument_index], argument);
    return ir_copy_body(builder, code->body, &copies);
}
