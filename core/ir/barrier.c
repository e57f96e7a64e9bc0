#include "core/ir/barrier.h"

#include "core/object/pending.h"

enum { CHANGES_MEMORY = EFFECT_READS | EFFECT_WRITES | EFFECT_ALLOCATES };

static Instruction *load_word(Builder *builder, const void *address, const char *name, Type *type) {
    Place place = {ir_pointer(address, name), ir_int(0), {.region = REGION_FIELD}};
    return held_load(builder, type, place).leaves.items[0];
}

static Instruction *load_clock(Builder *builder) {
    return load_word(builder, &nursery.clock, "nursery_clock", types.int64);
}

static Instruction *is_needed(Builder *builder, Barrier barrier, const Held *operands) {
    if (barrier == BARRIER_AWAIT)
        return load_word(builder, &pending.has_work, "has_pending_work", types.boolean);
    if (barrier == BARRIER_PROMOTE)
        return ir_emit_operation(
            builder, PRIMITIVE_LE_INT, ir_int(1),
            load_word(builder, &nursery.young_count, "young_count", types.int64));
    // Two times lie on either side of a multiple if they differ in a bit from its own upwards.
    bool is_round = barrier == BARRIER_ROUND;
    Instruction *change =
        ir_emit_operation(builder, is_round ? PRIMITIVE_XOR_INT : PRIMITIVE_SUB_INT,
                          load_clock(builder), operands[1].leaves.items[0]);
    return ir_emit_operation(builder, PRIMITIVE_LE_INT, ir_int(is_round ? ROUND_STEP : LARGE_STEP),
                             change);
}

static void add_pointers(InstructionList *pointers, Held value) {
    if (!may_lead_to_young(value.type)) return;
    const Layout *layout = layout_of(value.type);
    if (layout->storage == STORED_AS_POINTER) PUSH(*pointers, value.leaves.items[0]);
    else
        EACH (part, layout->parts) add_pointers(pointers, held_part(value, &part));
}

static void emit_sweep(Builder *builder, Barrier barrier, const Held *operands, size_t count) {
    InstructionList live = {0};
    for (size_t i = 2; i < count; i++) add_pointers(&live, operands[i]);
    Instruction *start = operands[0].leaves.items[0], *words = emit_words(builder, live),
                *length = ir_int((int64_t)live.count);
    if (barrier == BARRIER_SWEEP)
        EMIT_FOREIGN(builder, sweep_arrays, CHANGES_MEMORY, NULL, start, words, length);
    else
        EMIT_FOREIGN(builder, sweep_round, CHANGES_MEMORY | EFFECT_THROWS, NULL, start, words,
                     length, operands[1].leaves.items[0]);
}

static void finish_pending(const Array *needed) { pending.finish(needed); }

static void emit_action(Builder *builder, Barrier barrier, const Held *operands, size_t count) {
    if (barrier == BARRIER_AWAIT) {
        EMIT_FOREIGN(builder, finish_pending, CHANGES_MEMORY | EFFECT_THROWS, NULL,
                     count ? operands[0].leaves.items[0] : ir_pointer(NULL, "null"));
    } else if (barrier == BARRIER_PROMOTE) {
        InstructionList pointers = {0};
        add_pointers(&pointers, operands[0]);
        EACH (pointer, pointers)
            EMIT_FOREIGN(builder, promote_reachable, CHANGES_MEMORY, NULL, pointer);
    } else {
        emit_sweep(builder, barrier, operands, count);
    }
}

Instruction *flatten_barrier(Builder *builder, Barrier barrier, const Held *operands,
                             size_t count) {
    if (barrier == BARRIER_CLOCK) return load_clock(builder);
    Instruction *branch =
        ir_emit_label(builder, IR_IF, &(Instruction *){is_needed(builder, barrier, operands)}, 1);
    for (size_t i = 0; i < 2; i++) {
        Builder arm = {builder->function, branch->blocks[i], builder->origin};
        if (!i) emit_action(&arm, barrier, operands, count);
        ir_emit_jump(&arm, IR_LEAVE, branch, NULL, 0);
    }
    return NULL;
}
