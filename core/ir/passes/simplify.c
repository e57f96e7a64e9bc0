// Folds constants, reuses repeated work, drops branches whose condition is known, and turns small
// ones into selections.
//
//     if c { leave x * 2 } else { leave x }   =>   select(c, x * 2, x)
#include "core/ir/passes.h"

enum { SPECULATION_BUDGET = 6, USUAL_ITERATIONS = 8, MOST_ROUNDS = 4 };

static bool is_positive(const Instruction *value) {
    if (value->op != IR_CONSTANT || !unbox_bits(value->constant)) return false;
    return !(unbox_bits(value->constant) >> (scalar_width(value->type) - 1));
}

static bool divides(const Instruction *operation) {
    return operation->primitive == PRIMITIVE_DIV_INT || operation->primitive == PRIMITIVE_REM_INT;
}

bool can_speculate(const Instruction *instruction) {
    if (instruction->op != IR_PRIMITIVE)
        return instruction->op == IR_SELECT || instruction->op == IR_SAME ||
               (instruction->op == IR_ADDRESS && !ir_effects(instruction)) ||
               instruction->op >= IR_SPLAT;
    return !divides(instruction) || is_positive(instruction->operands.items[1]);
}

static size_t primitive_cost(const Instruction *operation) {
    enum { SHIFT_WITH_SIGN = 3 };
    const Instruction *divisor = LAST(operation->operands);
    bool shifts = divides(operation) && is_positive(divisor) &&
                  __builtin_popcountll(unbox_bits(divisor->constant)) == 1;
    return shifts ? SHIFT_WITH_SIGN : primitives[operation->primitive].cost;
}

size_t block_cost(const Block *block) {
    enum { CALL_COST = 50, HIGHEST_COST = 1 << 24 }; // nested loops would overflow
    size_t cost = 0;
    EACH (instruction, block->instructions) {
        if (instruction->op == IR_PRIMITIVE) cost += primitive_cost(instruction);
        else if (instruction->op == IR_FOREIGN || instruction->op == IR_INVOKE) cost += CALL_COST;
        else cost += !ir_is_terminator(instruction);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            cost += block_cost(instruction->blocks[i]) *
                    (instruction->op == IR_LOOP ? USUAL_ITERATIONS : 1);
    }
    return cost < HIGHEST_COST ? cost : HIGHEST_COST;
}

// A value that can be reused while the block that holds it is open.
typedef struct {
    Instruction *value;
    const bool *is_open;
    uint64_t generation; // of memory, for a load
} Available;

typedef struct {
    Builder builder;
    Map replacements, known, leave_counts;
    Table available;
    bool *is_open;
    uint64_t generation;
    bool has_changed;
} Simplifier;

static void replace(Simplifier *simplifier, const Instruction *old, Instruction *value) {
    if (!value->name && !ir_is_literal(value)) value->name = old->name;
    map_put(&simplifier->replacements, old, value);
    simplifier->has_changed = true;
}

static Instruction *current(const Simplifier *simplifier, Instruction *value) {
    for (Instruction *next;
         !ir_is_literal(value) && (next = map_get(&simplifier->replacements, value));)
        value = next;
    const Available *known =
        value->type == types.boolean ? map_get(&simplifier->known, value) : NULL;
    return known && *known->is_open ? known->value : value;
}

static void learn(Simplifier *simplifier, Instruction *condition, bool truth) {
    if (ir_is_literal(condition)) return;
    map_put(&simplifier->known, condition, NEW(Available, ir_bool(truth), simplifier->is_open, 0));
    if (condition->op != IR_PRIMITIVE) return;
    if (condition->primitive == PRIMITIVE_NOT_INT)
        learn(simplifier, condition->operands.items[0], !truth);
    if (condition->primitive == (truth ? PRIMITIVE_AND_INT : PRIMITIVE_OR_INT))
        EACH (operand, condition->operands) learn(simplifier, operand, truth);
}

static uint64_t detail_of(const Instruction *instruction) {
    if (instruction->op == IR_PRIMITIVE) return instruction->primitive;
    if (instruction->op == IR_GATHER) return instruction->index;
    return instruction->op == IR_LOAD
               ? hash_mix(instruction->access->offset, instruction->access->stride)
               : 0;
}

static bool is_same_work(const void *item, const void *key) {
    const Available *old = item, *new = key;
    const Instruction *a = old->value, *b = new->value;
    if (!*old->is_open || old->generation != new->generation || a->op != b->op ||
        a->type != b->type || a->lanes != b->lanes || detail_of(a) != detail_of(b) ||
        a->operands.count != b->operands.count)
        return false;
    EACH (operand, a->operands)
        if (!ir_same_value(operand, b->operands.items[operand_index])) return false;
    return true;
}

static Instruction *find_or_offer(Simplifier *simplifier, Instruction *instruction) {
    if (instruction->op != IR_PRIMITIVE && instruction->op != IR_LOAD &&
        !can_speculate(instruction))
        return NULL;
    Available key = {instruction, simplifier->is_open,
                     ir_effects(instruction) ? simplifier->generation : 0};
    uint64_t hash = hash_mix(hash_mix(instruction->op, detail_of(instruction)), key.generation);
    EACH (operand, instruction->operands) {
        bool is_number = operand->op == IR_CONSTANT && operand->type != types.any;
        hash = hash_mix(hash, is_number ? unbox_bits(operand->constant) : operand->id);
    }
    const Available *found = table_find(&simplifier->available, hash, is_same_work, &key);
    if (!found) table_insert(&simplifier->available, hash, duplicate(&key, sizeof key));
    return found ? found->value : NULL;
}

static Instruction *fold(Builder *builder, const Instruction *instruction) {
    Instruction **operands = instruction->operands.items;
    switch (instruction->op) {
    case IR_PRIMITIVE:
        return fold_primitive(builder, instruction->primitive, instruction->type, operands);
    case IR_SELECT: return fold_select(builder, operands[0], operands[1], operands[2]);
    case IR_SAME:
        if (operands[0]->op != IR_CONSTANT || operands[1]->op != IR_CONSTANT) return NULL;
        return ir_bool(operands[0]->constant == operands[1]->constant);
    case IR_ANY: return operands[0]->op == IR_CONSTANT ? ir_constant(operands[0]->constant) : NULL;
    default: return NULL;
    }
}

static void simplify_list(Simplifier *simplifier, InstructionList instructions);

static void simplify_block(Simplifier *simplifier, Block *block, Instruction *condition,
                           bool truth) {
    Block *outside = simplifier->builder.block;
    bool *outer = simplifier->is_open;
    simplifier->is_open = NEW(bool, true);
    if (condition) learn(simplifier, condition, truth);
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    simplifier->builder.block = block;
    simplify_list(simplifier, old);
    *simplifier->is_open = false;
    simplifier->is_open = outer;
    simplifier->builder.block = outside;
}

static bool leaves_to(const Block *block, const Instruction *label) {
    return LAST(block->instructions)->op == IR_LEAVE && LAST(block->instructions)->target == label;
}

static size_t leave_count(const Simplifier *simplifier, const Instruction *label) {
    return (uintptr_t)map_get(&simplifier->leave_counts, label);
}

static void append_body(Simplifier *simplifier, const Block *block, const Instruction *label) {
    for (size_t i = 0; i < block->instructions.count - leaves_to(block, label); i++)
        PUSH(simplifier->builder.block->instructions, block->instructions.items[i]);
    simplifier->has_changed = true;
}

// A BLOCK that is left only at its end is no label at all.
static bool dissolve(Simplifier *simplifier, const Instruction *label) {
    const Block *block = label->blocks[0];
    if (label->op != IR_BLOCK || leave_count(simplifier, label) != leaves_to(block, label))
        return false;
    append_body(simplifier, block, label);
    if (leaves_to(block, label))
        EACH (result, label->results)
            replace(simplifier, result, LAST(block->instructions)->operands.items[result_index]);
    return true;
}

static bool is_small_and_safe(const Block *block, const Instruction *label) {
    if (!leaves_to(block, label) || block->instructions.count > SPECULATION_BUDGET + 1)
        return false;
    EACH (instruction, block->instructions)
        if (!ir_is_terminator(instruction) && !can_speculate(instruction)) return false;
    return block_cost(block) <= SPECULATION_BUDGET;
}

static bool turn_into_selections(Simplifier *simplifier, const Instruction *label) {
    if (label->op != IR_IF || !is_small_and_safe(label->blocks[0], label) ||
        !is_small_and_safe(label->blocks[1], label))
        return false;
    append_body(simplifier, label->blocks[0], label);
    append_body(simplifier, label->blocks[1], label);
    simplifier->builder.origin = label->origin;
    EACH (result, label->results)
        replace(simplifier, result,
                ir_emit_select(&simplifier->builder, label->operands.items[0],
                               LAST(label->blocks[0]->instructions)->operands.items[result_index],
                               LAST(label->blocks[1]->instructions)->operands.items[result_index]));
    return true;
}

// A result that both arms of an IF agree on, or that is just the condition.
static void fold_results(Simplifier *simplifier, const Instruction *label) {
    if (label->op != IR_IF || leave_count(simplifier, label) != 2 ||
        !leaves_to(label->blocks[0], label) || !leaves_to(label->blocks[1], label))
        return;
    simplifier->builder.origin = label->origin;
    EACH (result, label->results) {
        Instruction *then = LAST(label->blocks[0]->instructions)->operands.items[result_index];
        Instruction *otherwise = LAST(label->blocks[1]->instructions)->operands.items[result_index];
        if ((ir_is_literal(then) && ir_is_literal(otherwise)) || then == otherwise)
            replace(
                simplifier, result,
                ir_emit_select(&simplifier->builder, label->operands.items[0], then, otherwise));
    }
}

static void simplify_label(Simplifier *simplifier, Instruction *label) {
    Instruction *condition = label->op == IR_IF ? label->operands.items[0] : NULL;
    if (condition && ir_is_literal(condition)) {
        label->op = IR_BLOCK;
        label->blocks[0] = label->blocks[!ir_is_bool(condition, true)];
        label->blocks[1] = NULL;
        label->operands.count = 0;
        condition = NULL;
    }
    bool is_loop = label->op == IR_LOOP || label->op == IR_FOR;
    if (is_loop && (ir_block_effects(label->blocks[0]) & EFFECT_WRITES)) simplifier->generation++;
    for (size_t i = 0; i < 2 && label->blocks[i]; i++)
        simplify_block(simplifier, label->blocks[i], condition, i == 0);
    if (dissolve(simplifier, label) || turn_into_selections(simplifier, label)) return;
    PUSH(simplifier->builder.block->instructions, label);
    fold_results(simplifier, label);
    if (label->op != IR_FOR && !leave_count(simplifier, label))
        ir_emit(&simplifier->builder, IR_UNREACHABLE, NULL, NULL, 0);
}

static void simplify_plain(Simplifier *simplifier, Instruction *instruction) {
    simplifier->builder.origin = instruction->origin;
    Instruction *better = fold(&simplifier->builder, instruction);
    if (!better) better = find_or_offer(simplifier, instruction);
    if (better) {
        replace(simplifier, instruction, better);
    } else if (instruction->op == IR_CHECK && ir_is_bool(instruction->operands.items[0], false)) {
        simplifier->has_changed = true;
    } else {
        PUSH(simplifier->builder.block->instructions, instruction);
        if (instruction->op == IR_CHECK) learn(simplifier, instruction->operands.items[0], false);
        if (ir_effects(instruction) & EFFECT_WRITES) simplifier->generation++;
        if (instruction->op == IR_LEAVE)
            map_put(&simplifier->leave_counts, instruction->target,
                    (void *)(leave_count(simplifier, instruction->target) + 1));
    }
}

static void simplify_list(Simplifier *simplifier, InstructionList instructions) {
    EACH (instruction, instructions) {
        if (ir_is_terminated(simplifier->builder.block)) return;
        EACH (operand, instruction->operands)
            instruction->operands.items[operand_index] = current(simplifier, operand);
        if (instruction->blocks[0]) simplify_label(simplifier, instruction);
        else simplify_plain(simplifier, instruction);
    }
}

bool simplify(IrFunction *function) {
    for (size_t round = 0;; round++) {
        Simplifier simplifier = {.builder = {.function = function}, .generation = 1};
        simplify_block(&simplifier, function->body, NULL, false);
        simplifier.has_changed |= remove_dead_code(function);
        if (!simplifier.has_changed || round == MOST_ROUNDS) return round > 0;
    }
}
