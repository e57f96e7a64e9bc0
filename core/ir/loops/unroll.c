// Writes out each round of a short loop whose count is a constant, so that the loop around it
// becomes an innermost one.
//
//     for d in 1:2 { s += x[d] }   =>   s += x[1]; s += x[2]
#include "core/ir/passes.h"

enum { MOST_ROUNDS = 10, LARGEST_UNROLLED = 700 };

typedef struct {
    const Instruction *loop;
    Map known; // the constants of the first round
    size_t size, repeats;
    bool holds_loop_or_call;
} Survey;

static bool will_fold(const Map *known, const Instruction *instruction) {
    bool chooses = instruction->op == IR_SELECT || instruction->op == IR_IF;
    return map_get(known, chooses ? instruction->operands.items[0] : instruction);
}

static void survey_block(Survey *survey, const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        bool is_math = op == IR_PRIMITIVE && primitives[instruction->primitive].group == GROUP_MATH;
        survey->size +=
            is_math ? primitives[instruction->primitive].cost
                    : !ir_is_terminator(instruction) && !will_fold(&survey->known, instruction);
        survey->repeats += op == IR_REPEAT && instruction->target == survey->loop;
        survey->holds_loop_or_call |=
            op == IR_LOOP || op == IR_INVOKE || op == IR_FOREIGN || op == IR_TRY;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            survey_block(survey, instruction->blocks[k]);
    }
}

static Map bound(const Instruction *loop, InstructionList values) {
    Map copies = {0};
    EACH (parameter, loop->blocks[0]->parameters)
        map_put(&copies, parameter, values.items[parameter_index]);
    return copies;
}

static InstructionList mapped_operands(const Map *copies, const Instruction *instruction) {
    InstructionList operands = {0};
    EACH (operand, instruction->operands) PUSH(operands, ir_mapped(copies, operand));
    return operands;
}

// The constant that the instruction gives, or NULL.
static Instruction *constant_value(const Map *known, const Instruction *instruction) {
    if (instruction->op != IR_PRIMITIVE && instruction->op != IR_SELECT) return NULL;
    InstructionList operands = mapped_operands(known, instruction);
    EACH (operand, operands)
        if (operand->op != IR_CONSTANT) return NULL;
    if (instruction->op == IR_SELECT)
        return operands.items[ir_is_bool(operands.items[0], true) ? 1 : 2];
    if (!can_speculate(instruction)) return NULL;
    return fold_primitive(NULL, instruction->primitive, instruction->type, operands.items);
}

static bool is_sure_to_leave(const Map *known, const Instruction *branch, const Instruction *loop) {
    const Instruction *condition =
        branch->op == IR_IF ? ir_mapped(known, branch->operands.items[0]) : NULL;
    if (!condition || condition->op != IR_CONSTANT) return false;
    const InstructionList *arm = &branch->blocks[!ir_is_bool(condition, true)]->instructions;
    return arm->count == 1 && LAST(*arm)->op == IR_LEAVE && LAST(*arm)->target == loop;
}

typedef struct {
    size_t rounds;
    const Instruction *exit; // the IF that leaves after so many, or NULL
} Count;

static Map constants_of_round(const Instruction *loop, InstructionList values) {
    Map known = {0};
    EACH (value, values)
        if (value->op == IR_CONSTANT)
            map_put(&known, loop->blocks[0]->parameters.items[value_index], value);
    EACH (instruction, loop->blocks[0]->instructions) {
        Instruction *value = constant_value(&known, instruction);
        if (value) map_put(&known, instruction, value);
    }
    return known;
}

static Count count_rounds(const Instruction *loop, size_t most) {
    InstructionList values = loop->operands;
    for (size_t rounds = 0; rounds <= most; rounds++) {
        Map known = constants_of_round(loop, values);
        if (!known.pairs.count) break;
        EACH (instruction, loop->blocks[0]->instructions)
            if (is_sure_to_leave(&known, instruction, loop)) return (Count){rounds, instruction};
        values = mapped_operands(&known, LAST(loop->blocks[0]->instructions));
    }
    return (Count){0};
}

// The loop itself becomes the BLOCK around the copies, so their ways out stay as they are.
static void write_out(IrFunction *function, Instruction *loop, Count count) {
    const Block *body = loop->blocks[0];
    Builder builder = {function, NEW_ARRAY(Block, 1), loop->origin};
    InstructionList values = loop->operands;
    for (size_t round = 0; round <= count.rounds; round++) {
        Map copies = bound(loop, values);
        EACH (instruction, body->instructions) {
            if (instruction->op == IR_REPEAT) values = mapped_operands(&copies, instruction);
            else if (instruction->op != IR_POLL) ir_copy_deep(&builder, instruction, &copies);
            if (round == count.rounds && instruction == count.exit) break;
        }
    }
    ir_emit(&builder, IR_UNREACHABLE, NULL, NULL, 0);
    loop->op = IR_BLOCK;
    loop->operands = (InstructionList){0};
    loop->blocks[0] = builder.block;
}

static bool unroll(IrFunction *function, Instruction *loop) {
    const Instruction *end = LAST(loop->blocks[0]->instructions);
    if (end->op != IR_REPEAT || end->target != loop) return false;
    Survey survey = {.loop = loop, .known = constants_of_round(loop, loop->operands)};
    survey_block(&survey, loop->blocks[0]);
    if (survey.holds_loop_or_call || survey.repeats != 1) return false;
    size_t most = LARGEST_UNROLLED / (survey.size + 1);
    Count count = count_rounds(loop, most < MOST_ROUNDS ? most : MOST_ROUNDS);
    if (count.exit) write_out(function, loop, count);
    return count.exit;
}

static bool unroll_in(IrFunction *function, const Block *block) {
    bool has_changed = false;
    EACH (label, block->instructions) {
        if (!label->blocks[0]) continue;
        for (size_t k = 0; k < 2 && label->blocks[k]; k++)
            has_changed |= unroll_in(function, label->blocks[k]);
        if (label->op == IR_LOOP) has_changed |= unroll(function, label);
    }
    return has_changed;
}

bool unroll_short_loops(IrFunction *function) { return unroll_in(function, function->body); }
