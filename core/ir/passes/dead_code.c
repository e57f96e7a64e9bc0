// Removes instructions, results and loop parameters that nothing needs. Everything starts dead, so
// a value that only feeds itself around a loop goes too.
#include "core/ir/passes.h"

typedef struct {
    Instruction *parent; // the enclosing label; of a loop's parameter, the loop
    Instruction *jump;   // of a label, the last jump to it; of a jump, the one before
    uint32_t place;      // of a result or parameter, among its kind
    bool is_live;
} Node;

typedef struct {
    Node *nodes;
    InstructionList pending;
    bool has_removed;
} Liveness;

#define EACH_JUMP(to_label, liveness, label)                                                       \
    for (Instruction *to_label = (liveness)->nodes[(label)->id].jump; to_label;                    \
         to_label = (liveness)->nodes[to_label->id].jump)

static void mark(Liveness *liveness, Instruction *value) {
    if (!value || ir_is_literal(value) || liveness->nodes[value->id].is_live) return;
    liveness->nodes[value->id].is_live = true;
    PUSH(liveness->pending, value);
}

static bool is_root(const Instruction *instruction) {
    return instruction->op == IR_RETURN || instruction->op == IR_UNREACHABLE ||
           instruction->op == IR_LOOP ||
           (ir_effects(instruction) & (EFFECT_THROWS | EFFECT_WRITES));
}

static void note_jump(Liveness *liveness, Instruction *jump) {
    liveness->nodes[jump->id].jump = liveness->nodes[jump->target->id].jump;
    liveness->nodes[jump->target->id].jump = jump;
}

static void survey(Liveness *liveness, const Block *block, Instruction *label) {
    EACH (parameter, block->parameters)
        liveness->nodes[parameter->id] =
            (Node){.parent = label, .place = (uint32_t)parameter_index};
    EACH (instruction, block->instructions) {
        liveness->nodes[instruction->id].parent = label;
        EACH (result, instruction->results)
            liveness->nodes[result->id] =
                (Node){.parent = instruction, .place = (uint32_t)result_index};
        if (instruction->op == IR_LEAVE || instruction->op == IR_REPEAT)
            note_jump(liveness, instruction);
        if (is_root(instruction)) mark(liveness, instruction);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            survey(liveness, instruction->blocks[i], instruction);
    }
}

static void mark_carried(Liveness *liveness, const Instruction *label, IrOp op, size_t place) {
    EACH_JUMP (jump, liveness, label)
        if (jump->op == op) mark(liveness, jump->operands.items[place]);
}

static void propagate_parameter(Liveness *liveness, Instruction *loop, size_t place) {
    bool is_counted = loop->op == IR_FOR;
    if (is_counted && !place) return;
    mark(liveness, loop->operands.items[place + is_counted]);
    mark_carried(liveness, loop, IR_REPEAT, place - is_counted);
    if (is_counted) mark(liveness, loop->results.items[place - 1]);
}

static void propagate(Liveness *liveness, Instruction *value) {
    const Node *node = &liveness->nodes[value->id];
    mark(liveness, node->parent);
    if (value->op == IR_PARAMETER) {
        if (node->parent && node->parent->op != IR_TRY)
            propagate_parameter(liveness, node->parent, node->place);
    } else if (value->op == IR_RESULT) {
        if (node->parent->op == IR_FOR)
            mark(liveness, node->parent->blocks[0]->parameters.items[node->place + 1]);
        else mark_carried(liveness, node->parent, IR_LEAVE, node->place);
    } else if (value->op != IR_LEAVE && value->op != IR_REPEAT) {
        size_t needed = value->op == IR_LOOP ? 0 : value->operands.count;
        if (value->op == IR_FOR) needed = 2;
        for (size_t i = 0; i < needed; i++) mark(liveness, value->operands.items[i]);
        EACH_JUMP (jump, liveness, value) mark(liveness, jump);
        if (value->op == IR_FOR) mark(liveness, value->blocks[0]->parameters.items[0]);
    }
}

// Keeps `items[skipped + i]` where `keys[skipped_keys + i]` is live. They may be one list.
static void keep_live(Liveness *liveness, InstructionList *items, size_t skipped,
                      InstructionList keys, size_t skipped_keys) {
    size_t kept = skipped;
    for (size_t i = skipped; i < items->count; i++)
        if (liveness->nodes[keys.items[i - skipped + skipped_keys]->id].is_live)
            items->items[kept++] = items->items[i];
    liveness->has_removed |= kept < items->count;
    // The collector would keep all that the end of the list still points to.
    while (items->count > kept) items->items[--items->count] = NULL;
}

static void sweep(Liveness *liveness, Block *block) {
    keep_live(liveness, &block->instructions, 0, block->instructions, 0);
    EACH (label, block->instructions) {
        if (!label->blocks[0]) continue;
        InstructionList *parameters = &label->blocks[0]->parameters;
        size_t counters = label->op == IR_FOR;
        EACH_JUMP (jump, liveness, label) {
            if (jump->op == IR_LEAVE) keep_live(liveness, &jump->operands, 0, label->results, 0);
            else keep_live(liveness, &jump->operands, 0, *parameters, counters);
        }
        if (parameters->count)
            keep_live(liveness, &label->operands, 2 * counters, *parameters, counters);
        keep_live(liveness, parameters, 0, *parameters, 0);
        keep_live(liveness, &label->results, 0, label->results, 0);
        for (size_t i = 0; i < 2 && label->blocks[i]; i++) sweep(liveness, label->blocks[i]);
    }
}

bool remove_dead_code(IrFunction *function) {
    Liveness liveness = {.nodes = NEW_ARRAY(Node, function->id_count)};
    survey(&liveness, function->body, NULL);
    while (liveness.pending.count)
        propagate(&liveness, liveness.pending.items[--liveness.pending.count]);
    sweep(&liveness, function->body);
    return liveness.has_removed;
}
