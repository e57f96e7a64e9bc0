// Drops the poll from a loop that sweeps an array, since the array's length bounds its time. That
// leaves LLVM free to remove the loop's bounds checks and vectorise it.
//
// A sweep calls nothing and holds no loop, and every iteration checks the bound of an
// index that moves by a fixed step. The poll stays for a step of zero and for a bound so large that
// Ctrl-C would wait. LLVM makes a second copy of the loop for those.
#include "core/ir/passes.h"

enum { COSTLIEST_SWEEP = 200, DEEPEST_INDEX = 12, MOST_UNPOLLED_COST = 1 << 29 };

typedef struct {
    const Instruction *loop, *repeat;
    Map inside;
    size_t cost;
    Instruction *step, *check;
} Sweep;

static void survey(Sweep *sweep, const Block *block) {
    EACH (parameter, block->parameters) map_put(&sweep->inside, parameter, parameter);
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        map_put(&sweep->inside, instruction, instruction);
        EACH (result, instruction->results) map_put(&sweep->inside, result, result);
        bool is_unbounded =
            op == IR_LOOP || op == IR_INVOKE || op == IR_FOREIGN ||
            (op == IR_REPEAT && instruction != sweep->repeat && instruction->target == sweep->loop);
        sweep->cost += op == IR_PRIMITIVE ? primitives[instruction->primitive].cost : 1;
        if (is_unbounded) sweep->cost += COSTLIEST_SWEEP;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            survey(sweep, instruction->blocks[k]);
    }
}

static bool is_invariant(const Sweep *sweep, const Instruction *value, int depth) {
    if (!map_get(&sweep->inside, value)) return true;
    if (!depth || !(can_speculate(value) || (value->op == IR_LOAD && !ir_effects(value))))
        return false;
    EACH (operand, value->operands)
        if (!is_invariant(sweep, operand, depth - 1)) return false;
    return true;
}

static bool is_primitive(const Instruction *value, Primitive primitive) {
    return value->op == IR_PRIMITIVE && value->primitive == primitive;
}

static bool is_sum(const Instruction *value) { return is_primitive(value, PRIMITIVE_ADD_INT); }

// What a parameter of the loop is in the next iteration, or NULL for any other value.
static const Instruction *next_of(const Sweep *sweep, const Instruction *value) {
    EACH (parameter, sweep->loop->blocks[0]->parameters)
        if (parameter == value) return sweep->repeat->operands.items[parameter_index];
    return NULL;
}

// The next value may come from another parameter that gets the same, as an iterator's state does.
static bool is_counter(Sweep *sweep, const Instruction *value) {
    const Instruction *next = next_of(sweep, value);
    if (!next || !is_sum(next) || next_of(sweep, next->operands.items[0]) != next) return false;
    sweep->step = next->operands.items[1];
    return !map_get(&sweep->inside, sweep->step);
}

static bool moves(Sweep *sweep, const Instruction *index, int depth) {
    if (!is_sum(index) || !depth) return is_counter(sweep, index);
    for (size_t i = 0; i < 2; i++)
        if (is_invariant(sweep, index->operands.items[i], DEEPEST_INDEX))
            return moves(sweep, index->operands.items[1 - i], depth - 1);
    return false;
}

// UInt64(index) < bound
static bool is_bounds_check(Sweep *sweep, const Instruction *check) {
    if (!is_primitive(check, PRIMITIVE_LT_INT)) return false;
    const Instruction *index = check->operands.items[0];
    return index->type == types.uint64 && is_primitive(index, PRIMITIVE_CAST_NUMBER) &&
           moves(sweep, index->operands.items[0], DEEPEST_INDEX);
}

static bool is_sweep(Sweep *sweep) {
    const Block *body = sweep->loop->blocks[0];
    if (sweep->repeat->op != IR_REPEAT || sweep->repeat->target != sweep->loop) return false;
    survey(sweep, body);
    if (sweep->cost >= COSTLIEST_SWEEP) return false;
    Instruction *check = NULL;
    EACH (instruction, body->instructions) {
        if (!check && is_bounds_check(sweep, instruction)) check = instruction;
        if (check && (instruction->op == IR_LOAD || instruction->op == IR_STORE) &&
            instruction->access->region == REGION_ELEMENT &&
            moves(sweep, instruction->operands.items[1], DEEPEST_INDEX))
            sweep->check = check;
    }
    return sweep->check;
}

static void poll_if_long(Builder *builder, Instruction *poll, const Sweep *sweep) {
    Instruction *longest = ir_constant(box_bits(types.uint64, MOST_UNPOLLED_COST / sweep->cost));
    Instruction *is_long = ir_emit_operation(
        builder, PRIMITIVE_OR_INT,
        ir_emit_operation(builder, PRIMITIVE_LT_INT, longest, sweep->check->operands.items[1]),
        ir_emit_operation(builder, PRIMITIVE_EQ_INT, sweep->step, ir_int(0)));
    if (ir_is_bool(is_long, false)) return;
    Instruction *branch = ir_emit_label(builder, IR_IF, &is_long, 1);
    PUSH(branch->blocks[0]->instructions, poll);
    for (size_t i = 0; i < 2; i++)
        ir_emit_jump(&(Builder){builder->function, branch->blocks[i], poll->origin}, IR_LEAVE,
                     branch, NULL, 0);
}

static void visit(Instruction *loop, void *context) {
    if (loop->op != IR_LOOP) return;
    IrFunction *function = context;
    Block *body = loop->blocks[0];
    Sweep sweep = {.loop = loop, .repeat = LAST(body->instructions)};
    if (!is_sweep(&sweep)) return;
    InstructionList old = body->instructions;
    body->instructions = (InstructionList){0};
    Instruction *poll = NULL;
    EACH (instruction, old) {
        if (instruction->op == IR_POLL && !poll) poll = instruction;
        else PUSH(body->instructions, instruction);
        if (instruction == sweep.check && poll)
            poll_if_long(&(Builder){function, body, poll->origin}, poll, &sweep);
    }
    function->has_sweep = true;
}

void unpoll_sweeps(IrFunction *function) { ir_walk(function->body, visit, function); }
