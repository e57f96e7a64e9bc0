// Drops the poll from a loop that sweeps an array, since the array's length bounds its time. That
// leaves LLVM free to remove the loop's bounds checks and vectorise it.
//
// A sweep calls nothing and holds no loop, and every iteration touches the element at an index
// that moves by a fixed step. Where that step may be zero, the poll stays for that case alone.
#include "core/ir/passes.h"

enum { COSTLIEST_SWEEP = 200, DEEPEST_INDEX = 12 };

typedef struct {
    const Instruction *loop, *repeat;
    Map inside;
    size_t cost;
    Instruction *step;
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

static bool is_sum(const Instruction *value) {
    return value->op == IR_PRIMITIVE && value->primitive == PRIMITIVE_ADD_INT;
}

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

// NULL unless the loop is a sweep.
static Instruction *sweep_step(const Instruction *loop) {
    const Block *body = loop->blocks[0];
    Sweep sweep = {.loop = loop, .repeat = LAST(body->instructions)};
    if (sweep.repeat->op != IR_REPEAT || sweep.repeat->target != loop) return NULL;
    survey(&sweep, body);
    if (sweep.cost >= COSTLIEST_SWEEP) return NULL;
    EACH (access, body->instructions)
        if ((access->op == IR_LOAD || access->op == IR_STORE) &&
            access->access->region == REGION_ELEMENT &&
            moves(&sweep, access->operands.items[1], DEEPEST_INDEX))
            return sweep.step;
    return NULL;
}

static void poll_if_still(Builder *builder, Instruction *poll, Instruction *step) {
    Instruction *is_still = ir_emit_operation(builder, PRIMITIVE_EQ_INT, step, ir_int(0));
    if (ir_is_bool(is_still, false)) return;
    Instruction *branch = ir_emit_label(builder, IR_IF, &is_still, 1);
    PUSH(branch->blocks[0]->instructions, poll);
    for (size_t i = 0; i < 2; i++)
        ir_emit_jump(&(Builder){builder->function, branch->blocks[i], poll->origin}, IR_LEAVE,
                     branch, NULL, 0);
}

static void visit(Instruction *loop, void *context) {
    IrFunction *function = context;
    Instruction *step = loop->op == IR_LOOP ? sweep_step(loop) : NULL;
    if (!step) return;
    Block *body = loop->blocks[0];
    InstructionList old = body->instructions;
    body->instructions = (InstructionList){0};
    EACH (instruction, old) {
        if (instruction->op == IR_POLL)
            poll_if_still(&(Builder){function, body, instruction->origin}, instruction, step);
        else PUSH(body->instructions, instruction);
    }
    function->has_sweep = true;
}

void unpoll_sweeps(IrFunction *function) { ir_walk(function->body, visit, function); }
