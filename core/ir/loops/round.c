#include "core/ir/loops/round.h"

#include "core/ir/passes.h"

typedef struct {
    const Instruction *loop;
    const Map *usual;
    Round round;
    Builder builder;
    Instruction *end; // the BLOCK that a REPEAT leaves
    Map copies;
    bool has_failed;
} Extractor;

static Instruction *copy_of(Extractor *extractor, Instruction *value) {
    Instruction *copy = ir_is_literal(value) ? value : map_get(&extractor->copies, value);
    if (copy) return copy;
    Builder *builder = &extractor->builder;
    copy = ir_add_parameter(builder, builder->function->body, value->type, value->name);
    map_put(&extractor->copies, value, copy);
    PUSH(extractor->round.arguments, value);
    return copy;
}

static bool jumps_within(const Extractor *extractor, const Instruction *jump) {
    if (jump->op != IR_LEAVE && jump->op != IR_REPEAT) return false;
    if (jump->target == extractor->loop) return jump->op == IR_REPEAT;
    return map_get(&extractor->copies, jump->target);
}

// Whether the loop can go on from this arm of a branch that has yet to be copied.
static bool goes_on(const Extractor *extractor, const Block *arm, const Instruction *branch) {
    EACH (instruction, arm->instructions) {
        if (instruction->op == IR_LEAVE && instruction->target == branch) return true;
        if (jumps_within(extractor, instruction)) return true;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            if (goes_on(extractor, instruction->blocks[k], branch)) return true;
    }
    return false;
}

// As the arm in which `iterate` gives nothing.
static bool gives_up(const Block *arm) {
    if (arm->instructions.count != 1) return false;
    EACH (operand, LAST(arm->instructions)->operands)
        if (!ir_is_literal(operand)) return false;
    EACH (operand, LAST(arm->instructions)->operands)
        if (operand->op == IR_UNDEFINED) return true;
    return false;
}

// The parameter of the loop of which the value is only an offset, or NULL.
static const Instruction *offset_parameter(const Instruction *loop, const Instruction *value) {
    if (value->op == IR_PRIMITIVE && value->primitive == PRIMITIVE_ADD_INT &&
        ir_is_literal(value->operands.items[1]))
        value = value->operands.items[0];
    EACH (parameter, loop->blocks[0]->parameters)
        if (parameter == value && value->type == types.int64) return value;
    return NULL;
}

// Whether the choice is an offset of a parameter that the test holds against a bound. As in
// `i < n ? i + 1 : 1` or `max(i - 1, 1)`, the other choice is then for the edge.
static bool is_inner_choice(const Instruction *loop, const Instruction *test,
                            const Instruction *choice) {
    if (test->op != IR_PRIMITIVE ||
        (test->primitive != PRIMITIVE_LT_INT && test->primitive != PRIMITIVE_LE_INT))
        return false;
    const Instruction *parameter = offset_parameter(loop, choice);
    EACH (side, test->operands)
        if (parameter && offset_parameter(loop, side) == parameter) return true;
    return false;
}

static bool is_inner_arm(const Instruction *loop, const Instruction *branch, size_t arm) {
    const Instruction *jump = LAST(branch->blocks[arm]->instructions);
    if (jump->op != IR_LEAVE || jump->target == loop) return false;
    EACH (value, jump->operands)
        if (is_inner_choice(loop, branch->operands.items[0], value)) return true;
    return false;
}

typedef struct {
    const Instruction *value, *user;
    size_t count;
} Uses;

static void count_uses(Instruction *instruction, void *context) {
    Uses *uses = context;
    EACH (operand, instruction->operands) {
        if (operand != uses->value) continue;
        uses->user = instruction;
        uses->count++;
    }
}

// A range's test for its last item only tells the next round to leave, so it is nothing unusual.
static bool only_ends_loop(const Instruction *loop, const Instruction *test) {
    Uses uses = {.value = test};
    ir_walk(loop->blocks[0], count_uses, &uses);
    const Instruction *choice = uses.user;
    if (uses.count != 1 || choice->op != IR_SELECT ||
        choice->operands.items[1]->op != IR_CONSTANT ||
        choice->operands.items[2]->op != IR_CONSTANT)
        return false;
    uses = (Uses){.value = choice};
    ir_walk(loop->blocks[0], count_uses, &uses);
    return uses.count == 1 && uses.user->op == IR_REPEAT;
}

static bool is_guessed_false(const Extractor *extractor, const Instruction *test) {
    return test->op == IR_PRIMITIVE && test->primitive == PRIMITIVE_EQ_INT &&
           test->operands.items[0]->type == types.int64 && !only_ends_loop(extractor->loop, test);
}

static bool seems_rare(const Extractor *extractor, const Instruction *branch, size_t arm) {
    const Instruction *loop = extractor->loop, *test = branch->operands.items[0];
    if (!arm && is_guessed_false(extractor, test) && !map_get(extractor->usual, test)) return true;
    return gives_up(branch->blocks[arm]) ||
           (is_inner_arm(loop, branch, 1 - arm) && !is_inner_arm(loop, branch, arm));
}

static void emit_check(Extractor *extractor, Instruction *failed, Reason reason) {
    map_put(&extractor->round.reasons, EMIT(&extractor->builder, IR_CHECK, NULL, failed),
            duplicate(&reason, sizeof reason));
}

static void copy_block(Extractor *extractor, const Block *from, Block *to, bool is_doomed);

static void copy_instruction(Extractor *extractor, const Instruction *old, bool is_doomed) {
    InstructionList operands = {0};
    EACH (operand, old->operands) PUSH(operands, copy_of(extractor, operand));
    Instruction *copy = ir_emit_copy(&extractor->builder, old, operands);
    map_put(&extractor->copies, old, copy);
    if (old->op == IR_LEAVE || old->op == IR_REPEAT) {
        bool ends_round = old->target == extractor->loop;
        copy->op = ends_round ? IR_LEAVE : old->op;
        copy->target = ends_round ? extractor->end : map_get(&extractor->copies, old->target);
    }
    for (size_t k = 0; k < 2 && old->blocks[k]; k++)
        copy_block(extractor, old->blocks[k], copy->blocks[k], is_doomed);
    EACH (result, old->results)
        map_put(&extractor->copies, result, copy->results.items[result_index]);
}

// Copies the usual arm alone, if the other is unusual.
static bool copy_as_check(Extractor *extractor, const Instruction *branch) {
    for (size_t k = 0; k < 2; k++) {
        const Block *arm = branch->blocks[k];
        bool stays = goes_on(extractor, arm, branch);
        bool is_last_way = !goes_on(extractor, branch->blocks[1 - k], branch);
        if (stays && (is_last_way || !seems_rare(extractor, branch, k))) continue;
        CheckKind kind = ir_doomed_from(arm) ? CHECK_LEAVES : CHECK_RAISES;
        Builder *builder = &extractor->builder;
        Instruction *condition = copy_of(extractor, branch->operands.items[0]);
        emit_check(extractor,
                   k ? ir_emit_operation(builder, PRIMITIVE_NOT_INT, condition, NULL) : condition,
                   (Reason){stays ? CHECK_GUESSES : kind, branch});
        Instruction *label = ir_emit_label(builder, IR_BLOCK, NULL, 0);
        map_put(&extractor->copies, branch, label);
        copy_block(extractor, branch->blocks[1 - k], label->blocks[0], false);
        EACH (result, branch->results)
            map_put(&extractor->copies, result, ir_add_result(builder, label, result->type));
        return true;
    }
    return false;
}

static void guess_choice(Extractor *extractor, const Instruction *select) {
    Instruction *test = select->operands.items[0];
    bool is_true = is_inner_choice(extractor->loop, test, select->operands.items[1]);
    if (is_true == is_inner_choice(extractor->loop, test, select->operands.items[2])) return;
    test = copy_of(extractor, test);
    emit_check(extractor,
               is_true ? ir_emit_operation(&extractor->builder, PRIMITIVE_NOT_INT, test, NULL)
                       : test,
               (Reason){CHECK_GUESSES, select});
}

// So that `mod` has no signs to mend, and may move with the index.
static void guess_no_negatives(Extractor *extractor, Instruction *remainder) {
    if (remainder->op != IR_PRIMITIVE || remainder->primitive != PRIMITIVE_REM_INT ||
        remainder->type != types.int64 ||
        !offset_parameter(extractor->loop, remainder->operands.items[0]))
        return;
    Instruction *divisor = remainder->operands.items[1];
    if (divisor->op == IR_SELECT) divisor = LAST(divisor->operands); // `rem` steers clear of -1
    Instruction *values[] = {remainder, divisor};
    for (size_t i = 0; i < COUNT(values); i++)
        emit_check(extractor,
                   ir_emit_operation(&extractor->builder, PRIMITIVE_LT_INT,
                                     copy_of(extractor, values[i]), ir_int(0)),
                   (Reason){CHECK_EXPECTS, remainder});
}

static bool is_out_of_reach(const Extractor *extractor, const Instruction *old) {
    if (old->op == IR_LEAVE || old->op == IR_REPEAT) return !jumps_within(extractor, old);
    return old->op == IR_LOOP || old->op == IR_FOR || old->op == IR_TRY || old->op == IR_RETURN;
}

static void copy_block(Extractor *extractor, const Block *from, Block *to, bool is_doomed) {
    Builder *builder = &extractor->builder;
    Block *outside = builder->block;
    builder->block = to;
    size_t doomed_from = is_doomed ? 0 : ir_doomed_from(from);
    EACH (old, from->instructions) {
        is_doomed = old_index >= doomed_from;
        extractor->has_failed |= is_out_of_reach(extractor, old);
        if (extractor->has_failed) break;
        builder->origin = old->origin;
        bool may_check = !is_doomed && !map_get(extractor->usual, old);
        if (old->op == IR_POLL && !old->checks_stack) continue;
        if (may_check && old->op == IR_IF && copy_as_check(extractor, old)) continue;
        if (may_check && old->op == IR_SELECT) guess_choice(extractor, old);
        copy_instruction(extractor, old, is_doomed);
        if (may_check) guess_no_negatives(extractor, old);
        if (may_check && is_guessed_false(extractor, old))
            emit_check(extractor, copy_of(extractor, old), (Reason){CHECK_GUESSES, old});
    }
    builder->block = outside;
}

static bool calls(const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        if (op == IR_FOREIGN || op == IR_INVOKE || op == IR_STACK) return true;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            if (calls(instruction->blocks[k])) return true;
    }
    return false;
}

Round extract_round(const Instruction *loop, const Map *usual) {
    IrFunction *code = ir_function_new(intern("round"), IR_FLAT);
    Extractor extractor = {loop, usual, {.code = code}, .builder = {code, code->body, NULL}};
    Builder *builder = &extractor.builder;
    extractor.end = ir_emit_label(builder, IR_BLOCK, NULL, 0);
    EACH (parameter, loop->blocks[0]->parameters) {
        copy_of(&extractor, parameter);
        ir_add_result(builder, extractor.end, parameter->type);
        PUSH(code->result_types, parameter->type);
    }
    copy_block(&extractor, loop->blocks[0], extractor.end->blocks[0], false);
    if (extractor.has_failed) return (Round){0};
    ir_emit(builder, IR_RETURN, NULL, extractor.end->results.items, extractor.end->results.count);
    simplify(code);
    bool returns = LAST(code->body->instructions)->op == IR_RETURN;
    return returns && !calls(code->body) ? extractor.round : (Round){0};
}
