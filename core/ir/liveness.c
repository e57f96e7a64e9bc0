// Walks backwards, until what is live at the head of each loop stops growing.
#include "core/ir/liveness.h"

enum { MOST_SLOTS = 30000, WORD_BITS = 64 };

typedef uint64_t *Set;

typedef struct {
    const IrFunction *function;
    const bool *is_wanted;
    size_t words;
    Set *after, *at_head; // by the id of a label
    bool has_grown;
    Slots *lists; // NULL until the last walk
} Liveness;

static Set empty_set(const Liveness *liveness) {
    size_t size = liveness->words * sizeof(uint64_t);
    return memset(allocate_bytes(size), 0, size);
}

// `more` may be NULL. Returns whether the set has grown.
static bool add_all(const Liveness *liveness, Set set, const uint64_t *more) {
    uint64_t added = 0;
    for (size_t i = 0; more && i < liveness->words; i++) {
        added |= more[i] & ~set[i];
        set[i] |= more[i];
    }
    return added;
}

static void add_slot(const Liveness *liveness, Set set, size_t slot) {
    if (!liveness->is_wanted || liveness->is_wanted[slot])
        set[slot / WORD_BITS] |= UINT64_C(1) << slot % WORD_BITS;
}

static void remove_slot(Set set, size_t slot) {
    set[slot / WORD_BITS] &= ~(UINT64_C(1) << slot % WORD_BITS);
}

static void record(const Liveness *liveness, const Instruction *instruction, const uint64_t *live) {
    for (size_t i = 0; liveness->lists && i < liveness->words; i++)
        for (uint64_t bits = live[i]; bits; bits &= bits - 1)
            PUSH(liveness->lists[instruction->id],
                 (uint32_t)(i * WORD_BITS + (size_t)__builtin_ctzll(bits)));
}

static void add_uses(const Liveness *liveness, const Instruction *instruction, Set live) {
    size_t variables = liveness->function->id_count;
    // What typed IR puts in a variable is promoted.
    bool is_lowered = liveness->function->level == IR_LOWERED;
    if (is_lowered && (instruction->op == IR_SET || instruction->op == IR_UNSET))
        remove_slot(live, variables + instruction->index);
    if (is_lowered && instruction->op == IR_GET)
        add_slot(liveness, live, variables + instruction->index);
    EACH (operand, instruction->operands)
        if (!ir_is_literal(operand)) add_slot(liveness, live, operand->id);
}

static Set walk_block(Liveness *liveness, const Block *block, const uint64_t *handled);

static Set walk_label(Liveness *liveness, const Instruction *label, Set live,
                      const uint64_t *handled) {
    EACH (result, label->results) remove_slot(live, result->id);
    liveness->after[label->id] = live;
    Set other = label->blocks[1] ? walk_block(liveness, label->blocks[1], handled) : NULL;
    Set before = walk_block(liveness, label->blocks[0], label->op == IR_TRY ? other : handled);
    add_all(liveness, before, other);
    if (label->op != IR_LOOP) return before;
    Set *head = &liveness->at_head[label->id];
    if (!*head) *head = empty_set(liveness);
    liveness->has_grown |= add_all(liveness, *head, before);
    return before;
}

static bool is_call(const Instruction *instruction) {
    IrOp op = instruction->op;
    return op == IR_CALL || op == IR_INVOKE || op == IR_ARRAY;
}

// `handled` is what the handler around the block reads, and so is live throughout.
static Set walk_block(Liveness *liveness, const Block *block, const uint64_t *handled) {
    Set live = empty_set(liveness);
    for (size_t i = block->instructions.count; i-- > 0;) {
        const Instruction *instruction = block->instructions.items[i];
        IrOp op = instruction->op;
        if (op == IR_LEAVE) add_all(liveness, live, liveness->after[instruction->target->id]);
        if (op == IR_REPEAT) add_all(liveness, live, liveness->at_head[instruction->target->id]);
        if (is_call(instruction)) record(liveness, instruction, live);
        if (instruction->blocks[0]) live = walk_label(liveness, instruction, live, handled);
        remove_slot(live, instruction->id);
        add_uses(liveness, instruction, live);
        add_all(liveness, live, handled);
        if (op == IR_REPEAT) record(liveness, instruction, live);
    }
    EACH (parameter, block->parameters) remove_slot(live, parameter->id);
    return live;
}

const Slots *live_slots(const IrFunction *function, const bool *is_wanted) {
    size_t ids = function->id_count, slots = ids + function->variables.count;
    if (slots > MOST_SLOTS) return NULL;
    Liveness liveness = {function,
                         is_wanted,
                         slots / WORD_BITS + 1,
                         NEW_ARRAY(Set, ids),
                         NEW_ARRAY(Set, ids),
                         .has_grown = true};
    while (liveness.has_grown) {
        liveness.has_grown = false;
        walk_block(&liveness, function->body, NULL);
    }
    liveness.lists = NEW_ARRAY(Slots, ids);
    walk_block(&liveness, function->body, NULL);
    return liveness.lists;
}
