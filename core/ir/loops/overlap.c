// Only arrays of one element type can share memory, and they agree on where elements start.
#include "core/ir/loops/overlap.h"

enum { MOST_PAIRS = 64 };

static bool is_store(Touch touch) { return touch.access->op == IR_STORE; }

static bool may_conflict(Touch earlier, Touch later) {
    const Access *left = earlier.access->access, *right = later.access->access;
    return (is_store(earlier) || is_store(later)) && !earlier.is_lane &&
           left->region == right->region && left->element == right->element &&
           left->offset == right->offset;
}

bool can_test_overlap(const Lean *lean) {
    size_t pairs = 0;
    EACH (later, lean->touches) {
        if (!later.pointer) return false;
        if (later.is_lane) continue;
        if (is_store(later) && !later.index.step) return false;
        if (lean->lane_mask && later.access->access->region == REGION_PRIVATE) return false;
        for (size_t i = 0; i < later_index; i++) {
            if (!may_conflict(lean->touches.items[i], later)) continue;
            if (!later.index.first || !lean->touches.items[i].index.first) return false;
            pairs++;
        }
    }
    return pairs <= MOST_PAIRS;
}

static Instruction *address_at(Builder *builder, Touch touch, Instruction *round) {
    Instruction *stride = ir_int((int64_t)touch.access->access->stride);
    return ir_emit_operation(builder, PRIMITIVE_ADD_INT,
                             EMIT(builder, IR_ADDRESS, types.int64, touch.pointer),
                             ir_emit_operation(builder, PRIMITIVE_MUL_INT,
                                               motion_at(builder, touch.index, round), stride));
}

static Instruction *emit_or(Builder *builder, Instruction *left, Instruction *right) {
    return ir_emit_operation(builder, PRIMITIVE_OR_INT, left, right);
}

static Instruction *emit_and(Builder *builder, Instruction *left, Instruction *right) {
    return ir_emit_operation(builder, PRIMITIVE_AND_INT, left, right);
}

// A vector makes the earlier access for all its lanes first. That is wrong only where the later
// one is ahead of it, by less than a vector.
static Instruction *keep_order(Builder *builder, Touch earlier, Touch later, unsigned lanes) {
    Instruction *lead =
        ir_emit_operation(builder, PRIMITIVE_SUB_INT, address_at(builder, later, ir_int(0)),
                          address_at(builder, earlier, ir_int(0)));
    Instruction *past = ir_emit_operation(builder, PRIMITIVE_SUB_INT, lead, ir_int(1));
    size_t vector = lanes * later.access->access->stride;
    return ir_emit_operation(builder, PRIMITIVE_LE_INT,
                             ir_constant(box_bits(types.uint64, vector - 1)),
                             emit_conversion(builder, types.uint64, past));
}

static Instruction *lies_below(Builder *builder, Touch low, Touch high, Instruction *last) {
    Instruction *ends[] = {ir_int(0), last}, *is_below = ir_bool(true);
    for (size_t i = 0; i < 2; i++)
        for (size_t k = 0; k < 2; k++)
            is_below = emit_and(builder, is_below,
                                ir_emit_operation(builder, PRIMITIVE_LT_INT,
                                                  address_at(builder, low, ends[i]),
                                                  address_at(builder, high, ends[k])));
    return is_below;
}

static Instruction *are_apart(Builder *builder, Touch earlier, Touch later, unsigned lanes,
                              Instruction *last) {
    if (moves_by_one(earlier.index) && moves_by_one(later.index))
        return keep_order(builder, earlier, later, lanes);
    return emit_or(builder, lies_below(builder, earlier, later, last),
                   lies_below(builder, later, earlier, last));
}

Instruction *emit_are_apart(Builder *builder, const Lean *lean, unsigned lanes,
                            Instruction *count) {
    Instruction *last = ir_emit_operation(builder, PRIMITIVE_SUB_INT, count, ir_int(1));
    Instruction *all = ir_bool(true);
    EACH (later, lean->touches)
        for (size_t i = 0; i < later_index; i++)
            if (may_conflict(lean->touches.items[i], later))
                all = emit_and(builder, all,
                               are_apart(builder, lean->touches.items[i], later, lanes, last));
    return all;
}
