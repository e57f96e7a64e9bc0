#include "core/infer/liveness.h"

#include "core/infer/infer.h"
#include "core/object/types/layout.h"

enum { OLDEST_AGE = 3 };

// A holder's age is 1 for the source's latest array, 2 for the one before, and so on. Where paths
// meet it is the greatest. Any other value has age 0.
typedef struct {
    uint8_t age;   // where it is defined
    bool is_early; // it is defined before the source has run in this round
} Holder;

typedef struct {
    const Instruction *source; // NULL when a method's argument is followed
    Holder *holders;           // by id
    Map *followed;             // the parameters of the methods that have been entered
    unsigned oldest_in_use;    // after the source
    bool is_past_source, has_grown, escapes;
} Flow;

static Map non_escaping;

void define_non_escaping(const char *builtin, EscapeTest *test) {
    map_put(&non_escaping, base_value(builtin), duplicate(&test, sizeof test));
}

static bool keeps_nothing(const Instruction *call) {
    const Instruction *callee = call->operands.items[0];
    EscapeTest **test = callee->op == IR_CONSTANT ? map_get(&non_escaping, callee->constant) : NULL;
    return test && (!*test || (*test)(call));
}

static unsigned age_of(const Flow *flow, const Instruction *value) {
    Holder holder = ir_is_literal(value) ? (Holder){0} : flow->holders[value->id];
    return holder.age ? holder.age + (holder.is_early && flow->is_past_source) : 0;
}

static void pass_on(Flow *flow, const Instruction *receiver, unsigned age) {
    Holder *holder = &flow->holders[receiver->id];
    if (age <= holder->age || !receiver->type || !layout_has_pointers(layout_of(receiver->type)))
        return;
    holder->age = (uint8_t)age;
    flow->has_grown = true;
    flow->escapes |= age > OLDEST_AGE;
}

static void carry(Flow *flow, const Instruction *jump, InstructionList receivers) {
    EACH (receiver, receivers)
        pass_on(flow, receiver, age_of(flow, jump->operands.items[receiver_index]));
}

static void follow(Flow *flow, const Block *block);

// A parameter is followed once: if it had been kept, the whole search would have ended.
static bool keeps_argument(const Flow *caller, const Instance *instance, size_t position) {
    const IrFunction *code = instance->inferred ? instance->inferred->code : NULL;
    if (!code) return true;
    Instruction *parameter = code->body->parameters.items[position];
    if (map_get(caller->followed, parameter)) return false;
    map_put(caller->followed, parameter, parameter);
    Flow flow = {.holders = NEW_ARRAY(Holder, code->id_count), .followed = caller->followed};
    pass_on(&flow, parameter, 1);
    follow(&flow, code->body);
    return flow.escapes;
}

static bool keeps_operand(const Flow *flow, const Instruction *instruction, size_t position) {
    switch (instruction->op) {
    case IR_LOOP:
    case IR_LEAVE:
    case IR_REPEAT:
    case IR_RETURN:
    case IR_NEW:
    case IR_FIELD:
    case IR_ISA:
    case IR_CONVERT:
    case IR_SELECT:
    case IR_SAME:
    case IR_ELEMENT:
    case IR_EXTENT:
    case IR_ADDRESS: return false;
    case IR_SET_FIELD:
    case IR_SET_ELEMENT: return position > 0;
    case IR_INVOKE: return keeps_argument(flow, instruction->instance, position);
    case IR_ARRAY:
    case IR_CALL: return !keeps_nothing(instruction);
    default: return true;
    }
}

static void visit(Flow *flow, const Instruction *instruction, bool is_doomed) {
    unsigned age = 0;
    EACH (operand, instruction->operands) {
        if (!age_of(flow, operand)) continue;
        if (age_of(flow, operand) > age) age = age_of(flow, operand);
        // Compiled code has no handler, so after a throw the source does not run again.
        flow->escapes |= !is_doomed && keeps_operand(flow, instruction, operand_index);
    }
    if (flow->is_past_source && age > flow->oldest_in_use) flow->oldest_in_use = age;
    if (instruction->op == IR_LOOP) carry(flow, instruction, instruction->blocks[0]->parameters);
    else if (instruction->op == IR_LEAVE) carry(flow, instruction, instruction->target->results);
    else if (instruction->op == IR_REPEAT)
        carry(flow, instruction, instruction->target->blocks[0]->parameters);
    else pass_on(flow, instruction, age);
}

static void define(Flow *flow, const Instruction *value) {
    flow->holders[value->id].is_early = !flow->is_past_source;
}

static void visit_block(Flow *flow, const Block *block, bool is_doomed);

// What follows a label may be past the source if any of its blocks is.
static void visit_label(Flow *flow, const Instruction *label, bool is_doomed) {
    bool on_entry = flow->is_past_source, on_exit = on_entry;
    for (size_t k = 0; k < 2 && label->blocks[k]; k++) {
        flow->is_past_source = on_entry;
        visit_block(flow, label->blocks[k], is_doomed);
        on_exit |= flow->is_past_source;
    }
    flow->is_past_source = on_exit;
}

static void visit_block(Flow *flow, const Block *block, bool is_doomed) {
    size_t doomed_from = is_doomed ? 0 : ir_doomed_from(block);
    EACH (parameter, block->parameters) define(flow, parameter);
    EACH (instruction, block->instructions) {
        visit(flow, instruction, instruction_index >= doomed_from);
        visit_label(flow, instruction, instruction_index >= doomed_from);
        flow->is_past_source |= instruction == flow->source;
        define(flow, instruction);
        EACH (result, instruction->results) define(flow, result);
    }
}

static void follow(Flow *flow, const Block *block) {
    while (flow->has_grown && !flow->escapes) {
        flow->has_grown = flow->is_past_source = false;
        visit_block(flow, block, false);
    }
}

unsigned arrays_in_use(const IrFunction *typed, const Instruction *loop,
                       const Instruction *source) {
    Map followed = {0};
    Flow flow = {source, NEW_ARRAY(Holder, typed->id_count), &followed, .oldest_in_use = 1};
    pass_on(&flow, source, 1);
    follow(&flow, loop->blocks[0]);
    return flow.escapes ? 0 : flow.oldest_in_use;
}
