// Follows the value forward. All that depends on it is a *subtotal*, and may only be added to,
// chosen among other subtotals, and carried on. Other work on one may only lead to such a choice.
#include "core/ir/loops/totals.h"

#include "core/object/types/layout.h"

static const Primitive operations[] = {[GATHER_SUM] = PRIMITIVE_ADD_INT,
                                       [GATHER_PRODUCT] = PRIMITIVE_MUL_INT,
                                       [GATHER_AND] = PRIMITIVE_AND_INT,
                                       [GATHER_OR] = PRIMITIVE_OR_INT,
                                       [GATHER_XOR] = PRIMITIVE_XOR_INT};

typedef struct {
    size_t place;
    bool *is_subtotal; // by id; also of a step on the way to one, such as a comparison
    bool *is_step;     // by id
    Gathering gathering;
    bool has_gathered, is_misused;
} Tracker;

static bool is_subtotal(const Tracker *tracker, const Instruction *value) {
    return !ir_is_literal(value) && tracker->is_subtotal[value->id];
}

static bool is_ordering(const Instruction *value) {
    return value->op == IR_PRIMITIVE &&
           (value->primitive == PRIMITIVE_LT_INT || value->primitive == PRIMITIVE_LE_INT);
}

static bool holds_total(const Tracker *tracker, const Instruction *value) {
    return is_subtotal(tracker, value) && !tracker->is_step[value->id];
}

static bool gather(Tracker *tracker, Gathering gathering) {
    bool agrees = !tracker->has_gathered || tracker->gathering == gathering;
    tracker->has_gathered = true;
    tracker->gathering = gathering;
    return agrees;
}

static bool follow_operation(Tracker *tracker, const Instruction *instruction) {
    const Instruction *left = instruction->operands.items[0], *right = LAST(instruction->operands);
    if (is_subtotal(tracker, left) == is_subtotal(tracker, right) ||
        holds_total(tracker, left) == holds_total(tracker, right))
        return false;
    if (instruction->primitive == PRIMITIVE_SUB_INT)
        return holds_total(tracker, left) && gather(tracker, GATHER_SUM);
    for (size_t i = 0; i < COUNT(operations); i++)
        if (operations[i] == instruction->primitive) return gather(tracker, (Gathering)i);
    return false;
}

static const Instruction *operand_of(const Instruction *value, Primitive primitive, size_t index) {
    bool is_it = value && value->op == IR_PRIMITIVE && value->primitive == primitive;
    return is_it ? value->operands.items[index] : NULL;
}

static bool tests_nan(const Instruction *test, const Instruction *value) {
    const Instruction *equal = operand_of(test, PRIMITIVE_NOT_INT, 0);
    return operand_of(equal, PRIMITIVE_EQ_FLOAT, 0) == value &&
           operand_of(equal, PRIMITIVE_EQ_FLOAT, 1) == value;
}

// The prelude's `max` and `min`: isnan(a) | isnan(b) ? a - b : signbit(a - b) ? x : y
static bool follow_float_extreme(Tracker *tracker, const Instruction *select) {
    const Instruction *test = select->operands.items[0], *difference = select->operands.items[1],
                      *choice = select->operands.items[2];
    const Instruction *left = operand_of(difference, PRIMITIVE_SUB_FLOAT, 0),
                      *right = operand_of(difference, PRIMITIVE_SUB_FLOAT, 1);
    if (!left || choice->op != IR_SELECT ||
        !tests_nan(operand_of(test, PRIMITIVE_OR_INT, 0), left) ||
        !tests_nan(operand_of(test, PRIMITIVE_OR_INT, 1), right) ||
        is_subtotal(tracker, left) == is_subtotal(tracker, right) ||
        holds_total(tracker, left) == holds_total(tracker, right))
        return false;
    const Instruction *sign = choice->operands.items[0],
                      *bits = operand_of(sign, PRIMITIVE_LT_INT, 0);
    if (operand_of(bits, PRIMITIVE_CAST_BITS, 0) != difference ||
        scalar_kind(bits->type) != SCALAR_SIGNED ||
        !ir_same_value(sign->operands.items[1], ir_constant(box_bits(bits->type, 0))))
        return false;
    const Instruction *then = choice->operands.items[1], *otherwise = choice->operands.items[2];
    if (then == left && otherwise == right) return gather(tracker, GATHER_MINIMUM);
    return then == right && otherwise == left && gather(tracker, GATHER_MAXIMUM);
}

static bool follow_choice(Tracker *tracker, const Instruction *select) {
    const Instruction *test = select->operands.items[0], *then = select->operands.items[1],
                      *otherwise = select->operands.items[2];
    if (!is_subtotal(tracker, test))
        return holds_total(tracker, then) && holds_total(tracker, otherwise);
    if (!is_ordering(test)) return follow_float_extreme(tracker, select);
    const Instruction *low = test->operands.items[0], *high = test->operands.items[1];
    if (is_subtotal(tracker, low) == is_subtotal(tracker, high) ||
        holds_total(tracker, low) == holds_total(tracker, high))
        return false;
    if (then == low && otherwise == high) return gather(tracker, GATHER_MINIMUM);
    return then == high && otherwise == low && gather(tracker, GATHER_MAXIMUM);
}

static void follow_results(Tracker *tracker, const Instruction *branch) {
    assert(branch->blocks[0] && branch->blocks[1]);
    EACH (result, branch->results) {
        const Instruction *then =
                              LAST(branch->blocks[0]->instructions)->operands.items[result_index],
                          *otherwise =
                              LAST(branch->blocks[1]->instructions)->operands.items[result_index];
        if (!is_subtotal(tracker, then) && !is_subtotal(tracker, otherwise)) continue;
        tracker->is_subtotal[result->id] = true;
        tracker->is_misused |= !holds_total(tracker, then) || !holds_total(tracker, otherwise);
    }
}

static void follow_block(Tracker *tracker, const Block *block) {
    EACH (instruction, block->instructions) {
        bool uses = false;
        EACH (operand, instruction->operands) {
            uses |= is_subtotal(tracker, operand);
            if (instruction->op == IR_RETURN)
                tracker->is_misused |= operand_index == tracker->place
                                           ? !holds_total(tracker, operand)
                                           : is_subtotal(tracker, operand);
        }
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            follow_block(tracker, instruction->blocks[k]);
        if (instruction->op == IR_IF) follow_results(tracker, instruction);
        if (!uses || ir_is_terminator(instruction)) continue;
        tracker->is_subtotal[instruction->id] = true;
        if (instruction->op == IR_PRIMITIVE)
            tracker->is_step[instruction->id] = !follow_operation(tracker, instruction);
        else if (instruction->op == IR_SELECT)
            tracker->is_step[instruction->id] = !follow_choice(tracker, instruction);
        else tracker->is_misused = true;
    }
}

bool find_total(const IrFunction *lean, size_t place, Gathering *gathering) {
    const Instruction *total = lean->body->parameters.items[place + 1];
    if (total->type == types.any) return false;
    Tracker tracker = {.place = place,
                       .is_subtotal = NEW_ARRAY(bool, lean->id_count),
                       .is_step = NEW_ARRAY(bool, lean->id_count)};
    tracker.is_subtotal[total->id] = true;
    follow_block(&tracker, lean->body);
    *gathering = tracker.gathering;
    return tracker.has_gathered && !tracker.is_misused;
}

// Whether taking in a value twice is the same as taking it in once.
static bool is_idempotent(Gathering gathering) {
    return gathering != GATHER_SUM && gathering != GATHER_PRODUCT && gathering != GATHER_XOR;
}

Instruction *start_of_total(Gathering gathering, Instruction *before) {
    return is_idempotent(gathering)
               ? before
               : ir_constant(box_bits(before->type, gathering == GATHER_PRODUCT));
}

Instruction *emit_total(Builder *builder, Gathering gathering, Instruction *before,
                        Instruction *lanes) {
    Instruction *total = EMIT(builder, IR_GATHER, lanes->type, lanes);
    total->index = gathering;
    return is_idempotent(gathering)
               ? total
               : ir_emit_operation(builder, operations[gathering], before, total);
}
