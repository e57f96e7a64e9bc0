#include "core/infer/formulas.h"

#include "core/infer/internal.h"
#include "core/ir/passes.h"
#include "core/ir/site.h"
#include "core/object/types/layout.h"

enum { MOST_CALLS = 16 }; // in one loop

static bool calls_one_of(const Instance *instance, const char *functions) {
    return is_subtype(instance->arguments->parameters.items[0], (Type *)base_value(functions));
}

static void find_formula(void *context) {
    const Instance *instance = context;
    instance->inferred->formula =
        calls_one_of(instance, "GivesFormula")
            ? infer_return_type(base_value("has_formula"), instance->arguments->parameters)
            : types.nothing;
}

bool has_formula(Instance *instance) {
    Inferred *inferred = instance->inferred;
    if (inferred->cycle || !type_is_array(inferred->result) || !inferred->result->is_concrete ||
        instance->method->lambda->module != base_module)
        return false;
    if (!inferred->formula) run_relying(&instance->reliance, find_formula, instance);
    return inferred->formula == types.boolean;
}

bool is_formula_call(const Instruction *instruction) {
    return instruction->op == IR_INVOKE && instruction->instance->inferred &&
           instruction->instance->inferred->formula == types.boolean;
}

// Whether it is a part of a `Broadcasted`, through which an array may reach `materialize`.
static bool is_carrier(const Instruction *instruction) {
    const Type *type = instruction->type;
    return instruction->op == IR_NEW && type->is_concrete &&
           (type_is_tuple(type) || type_is_broadcasted(type));
}

typedef struct {
    Inference *inference;
    IrFunction *function;
    Map users;        // the one user of each value, or the value itself if it has several
    Map roots;        // for each member of a group, the call that gives the group's result
    Map replacements; // of the calls that have been joined or inlined
} Joiner;

static void note_user(Instruction *user, void *users) {
    EACH (operand, user->operands)
        if (!ir_is_literal(operand))
            map_put(users, operand, map_get(users, operand) ? operand : user);
}

typedef struct {
    Map labels;
    bool is_noticeable;
} Crossing;

static void note_crossed(Instruction *instruction, void *context) {
    Crossing *crossing = context;
    map_put(&crossing->labels, instruction, instruction);
    bool jumps = instruction->op == IR_LEAVE || instruction->op == IR_REPEAT;
    crossing->is_noticeable |= jumps
                                   ? !map_get(&crossing->labels, instruction->target)
                                   : ir_is_terminator(instruction) ||
                                         ir_effects(instruction) & (EFFECT_WRITES | EFFECT_THROWS);
}

// Whether a call that only reads, or raises, may as well come after it.
static bool can_be_crossed(Instruction *instruction) {
    Crossing crossing = {0};
    ir_walk(&(Block){.instructions = {&instruction, 1, 1}}, note_crossed, &crossing);
    return !crossing.is_noticeable;
}

static bool feeds(const Joiner *joiner, const Instruction *instruction, const Instruction *root) {
    if (!is_formula_call(instruction) && !is_carrier(instruction)) return false;
    const Instruction *user = map_get(&joiner->users, instruction);
    return user && map_get(&joiner->roots, user) == root &&
           (is_carrier(user) || calls_one_of(user->instance, "TakesFormulas"));
}

// Gathers what leads up to the call at `position`, with nothing in between that could tell.
static void find_group(Joiner *joiner, InstructionList code, size_t position) {
    Instruction *root = code.items[position];
    map_put(&joiner->roots, root, root);
    for (size_t calls = 1; position-- > 0 && calls < MOST_CALLS;) {
        Instruction *earlier = code.items[position];
        if (feeds(joiner, earlier, root)) {
            map_put(&joiner->roots, earlier, root);
            calls += is_formula_call(earlier);
        } else if (!can_be_crossed(earlier)) {
            return;
        }
    }
}

typedef struct {
    Joiner *joiner;
    InstructionList members; // in order, and so with the root last
    Instruction *attempt;
} Group;

// What stands for a value among the operands of `formula`.
static Instruction *formula_part(const Group *group, Instruction *value) {
    Joiner *joiner = group->joiner;
    if (map_get(&joiner->roots, value) != LAST(group->members))
        return ir_mapped(&joiner->replacements, value);
    InstructionList call = {0};
    bool is_tuple = type_is_tuple(value->type);
    if (!is_tuple) PUSH(call, base_constant(is_carrier(value) ? "with_parts" : "formula"));
    EACH (operand, value->operands) PUSH(call, formula_part(group, operand));
    return (is_tuple ? infer_tuple : infer_call)(joiner->inference, call.items, call.count);
}

static Type *element_of(const Instruction *array) { return array->type->parameters.items[0]; }

// The element size of each array that the group would not make.
static Value *unmade_sizes(const Group *group) {
    LIST(int64_t) sizes = {0};
    EACH (member, group->members)
        if (is_formula_call(member) && member != LAST(group->members))
            PUSH(sizes, (int64_t)layout_of(element_of(member))->size);
    return int_tuple_new(sizes.items, sizes.count);
}

static Instruction *emit_member(const Group *group, const Instruction *member, bool may_inline) {
    Joiner *joiner = group->joiner;
    Inference *inference = joiner->inference;
    inference->builder.origin = member->origin;
    if (!may_inline || !is_formula_call(member) ||
        !should_inline(inference, member->instance, member->instance->inferred))
        return ir_copy_deep(&inference->builder, member, &joiner->replacements);
    InstructionList operands = {0};
    EACH (operand, member->operands) PUSH(operands, ir_mapped(&joiner->replacements, operand));
    Instruction *value = infer_inline(inference, member->instance, operands.items, operands.count);
    map_put(&joiner->replacements, member, value);
    return value;
}

static Instruction *emit_members(const Group *group, bool may_inline) {
    Instruction *last = NULL;
    EACH (member, group->members) last = emit_member(group, member, may_inline);
    return last;
}

static Instruction *result_of_attempt(Inference *inference, bool has_failed, void *context) {
    const Group *group = context;
    return has_failed ? emit_members(group, false)
                      : INFER_CALL(inference, base_constant("identity"), group->attempt);
}

static Instruction *emit_group(Group *group) {
    Inference *inference = group->joiner->inference;
    Instruction *root = LAST(group->members);
    Value *unmade = unmade_sizes(group);
    if (!field_count(unmade)) return emit_members(group, true);
    inference->builder.origin = root->origin;
    group->attempt =
        INFER_CALL(inference, base_constant("attempt_formula"), formula_part(group, root),
                   ir_constant(&element_of(root)->header), ir_constant(unmade));
    if (group->attempt->type != join_types(root->type, types.nothing))
        return emit_members(group, true);
    return infer_if(inference, infer_isa(inference, group->attempt, types.nothing),
                    result_of_attempt, group);
}

static void join_block(Joiner *joiner, Block *block) {
    Builder *builder = &joiner->inference->builder;
    InstructionList old = block->instructions;
    for (size_t i = old.count; i-- > 0;)
        if (is_formula_call(old.items[i]) && !map_get(&joiner->roots, old.items[i]))
            find_group(joiner, old, i);
    block->instructions = (InstructionList){0};
    Group group = {.joiner = joiner};
    EACH (instruction, old) {
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            join_block(joiner, instruction->blocks[k]);
        builder->block = block;
        const Instruction *root = map_get(&joiner->roots, instruction);
        if (root) PUSH(group.members, instruction);
        if (root == instruction) {
            map_put(&joiner->replacements, root, emit_group(&group));
            group.members = (InstructionList){0};
        }
        if (root) continue;
        EACH (operand, instruction->operands)
            instruction->operands.items[operand_index] = ir_mapped(&joiner->replacements, operand);
        PUSH(block->instructions, instruction);
    }
}

// Inference lends its rules, but the code goes into the joiner's function.
static Instruction *join_function(Inference *inference, void *context) {
    Joiner *joiner = context;
    Inference lent = {.builder.function = joiner->function, .inlines_formulas = true};
    (void)inference;
    joiner->inference = &lent;
    join_block(joiner, joiner->function->body);
    return ir_constant(nothing_value);
}

static void note_formula_call(Instruction *instruction, void *is_found) {
    *(bool *)is_found |= is_formula_call(instruction);
}

const IrFunction *with_formulas_joined(const IrFunction *typed) {
    bool has_any = false;
    ir_walk(typed->body, note_formula_call, &has_any);
    if (!has_any) return typed;
    Joiner joiner = {.function = ir_copy_function(typed)};
    ir_walk(joiner.function->body, note_user, &joiner.users);
    if (!infer_function(typed->name, join_function, &joiner)) return typed;
    tidy_typed(joiner.function);
    return joiner.function;
}
