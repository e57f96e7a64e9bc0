#include "core/ir/loops/divergence.h"

LoopEnd loop_end(const Instruction *loop) {
    const InstructionList *body = &loop->blocks[0]->instructions;
    const Instruction *branch = body->count >= 2 ? body->items[body->count - 2] : NULL;
    if (!branch || branch->op != IR_IF || branch->blocks[0]->instructions.count != 1 ||
        branch->blocks[1]->instructions.count != 1)
        return (LoopEnd){0};
    const Instruction *repeat = LAST(branch->blocks[0]->instructions),
                      *leave = LAST(branch->blocks[1]->instructions);
    if (repeat->op != IR_REPEAT || repeat->target != loop || leave->op != IR_LEAVE ||
        leave->target != loop)
        return (LoopEnd){0};
    return (LoopEnd){body->count - 2, branch->operands.items[0], repeat, leave};
}

typedef struct {
    Divergence found;
    bool has_grown;
    const Instruction *counter;
    int64_t ring;
} Analysis;

static void obstruct(Analysis *analysis, const Instruction *instruction, const char *reason) {
    if (analysis->found.obstacle) return;
    analysis->found.obstacle = reason;
    analysis->found.obstacle_origin = instruction->origin;
}

static bool differs(const Analysis *analysis, const Instruction *value) {
    return spread_of(&analysis->found, value) != SPREAD_UNIFORM;
}

static void raise_to(Analysis *analysis, const Instruction *value, Spread spread) {
    if (spread <= spread_of(&analysis->found, value)) return;
    analysis->found.spreads[value->id] = (uint8_t)spread;
    analysis->has_grown = true;
    if (spread == SPREAD_VARYING && value->type &&
        scalar_width(value->type) > analysis->found.widest)
        analysis->found.widest = scalar_width(value->type);
}

static void vary_if(Analysis *analysis, const Instruction *value, bool varies) {
    if (varies) raise_to(analysis, value, SPREAD_VARYING);
}

static Spread spread_of_plain(const Analysis *analysis, const Instruction *instruction) {
    size_t affine = 0;
    EACH (operand, instruction->operands) {
        if (spread_of(&analysis->found, operand) == SPREAD_VARYING) return SPREAD_VARYING;
        affine += spread_of(&analysis->found, operand) == SPREAD_AFFINE;
    }
    if (!affine) return SPREAD_UNIFORM;
    if (instruction->op != IR_PRIMITIVE) return SPREAD_VARYING;
    Primitive primitive = instruction->primitive;
    // The ring of accumulators wraps around only between vectors.
    bool is_ring = analysis->ring && primitive == PRIMITIVE_AND_INT &&
                   instruction->operands.items[0] == analysis->counter &&
                   ir_same_value(instruction->operands.items[1], ir_int(analysis->ring - 1));
    bool is_linear = is_ring || primitive == PRIMITIVE_ADD_INT || primitive == PRIMITIVE_SUB_INT ||
                     (primitive == PRIMITIVE_MUL_INT && affine == 1);
    return is_linear ? SPREAD_AFFINE : SPREAD_VARYING;
}

static void analyse(Analysis *analysis, const Block *block, size_t length);

static void analyse_if(Analysis *analysis, const Instruction *branch) {
    const Instruction *ends[2];
    for (size_t i = 0; i < 2; i++) {
        analyse(analysis, branch->blocks[i], branch->blocks[i]->instructions.count - 1);
        ends[i] = LAST(branch->blocks[i]->instructions);
        if (ends[i]->op != IR_LEAVE || ends[i]->target != branch)
            obstruct(analysis, branch, "has a branch that never ends");
    }
    if (analysis->found.obstacle) return;
    EACH (result, branch->results) {
        const Instruction *then = ends[0]->operands.items[result_index],
                          *otherwise = ends[1]->operands.items[result_index];
        // A lane that gets an undefined value never uses it, so a loop's counter stays uniform.
        bool is_chosen = then->op != IR_UNDEFINED && otherwise->op != IR_UNDEFINED;
        vary_if(analysis, result,
                differs(analysis, then) || differs(analysis, otherwise) ||
                    (is_chosen && differs(analysis, branch->operands.items[0])));
    }
}

static void analyse_loop(Analysis *analysis, const Instruction *loop) {
    LoopEnd end = loop_end(loop);
    if (!end.repeat) {
        obstruct(analysis, loop, "has a loop that runs once or for ever");
        return;
    }
    analyse(analysis, loop->blocks[0], end.length);
    EACH (parameter, loop->blocks[0]->parameters)
        vary_if(analysis, parameter,
                differs(analysis, loop->operands.items[parameter_index]) ||
                    differs(analysis, end.repeat->operands.items[parameter_index]));
    EACH (result, loop->results)
        vary_if(analysis, result,
                differs(analysis, end.again) ||
                    differs(analysis, end.leave->operands.items[result_index]));
}

static void analyse_access(Analysis *analysis, const Instruction *access) {
    if (!differs(analysis, access->operands.items[0]) &&
        !differs(analysis, access->operands.items[1]))
        return;
    unsigned width =
        scalar_width(access->op == IR_LOAD ? access->type : access->operands.items[2]->type);
    if (width < 8) width = 8;
    if (width > analysis->found.widest) analysis->found.widest = width;
    if (width < analysis->found.narrowest_access) analysis->found.narrowest_access = width;
}

static void analyse(Analysis *analysis, const Block *block, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        if (op == IR_IF) analyse_if(analysis, instruction);
        else if (op == IR_LOOP) analyse_loop(analysis, instruction);
        else if (op == IR_FOREIGN || op == IR_INVOKE || op == IR_BLOCK)
            obstruct(analysis, instruction, "calls the runtime");
        else raise_to(analysis, instruction, spread_of_plain(analysis, instruction));
        if (op == IR_LOAD || op == IR_STORE) analyse_access(analysis, instruction);
    }
}

Divergence find_divergence(const IrFunction *function, const Instruction *loop, int64_t ring) {
    const Block *body = loop->blocks[0];
    Analysis analysis = {
        {.spreads = NEW_ARRAY(uint8_t, function->id_count), .widest = 8, .narrowest_access = 64},
        false,
        body->parameters.items[0],
        ring};
    if (LAST(body->instructions)->op != IR_REPEAT)
        obstruct(&analysis, loop, "never finishes an element");
    EACH (parameter, body->parameters)
        raise_to(&analysis, parameter, parameter_index ? SPREAD_VARYING : SPREAD_AFFINE);
    while (analysis.has_grown && !analysis.found.obstacle) {
        analysis.has_grown = false;
        analyse(&analysis, body, body->instructions.count - 1);
    }
    return analysis.found;
}
