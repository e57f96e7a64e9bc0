// Only arrays of one element type can share memory, and they agree on where elements start.
#include "core/ir/loops/overlap.h"

#include "core/ir/leaves.h"

enum { MOST_PAIRS = 64 };

static bool is_store(Touch touch) { return touch.access->op == IR_STORE; }

static bool may_conflict(Touch earlier, Touch later) {
    const Access *left = earlier.access->access, *right = later.access->access;
    return (is_store(earlier) || is_store(later)) && !earlier.is_lane &&
           left->region == right->region && left->element == right->element &&
           left->offset == right->offset;
}

// The array whose elements these are, or NULL.
static Instruction *array_of(Touch touch) {
    const Instruction *data = touch.pointer;
    bool is_known = data->op == IR_LOAD && touch.access->access->region == REGION_ELEMENT &&
                    data->access->offset == offsetof(Array, data);
    return is_known ? data->operands.items[0] : NULL;
}

static bool are_two_arrays(Touch earlier, Touch later) {
    return array_of(earlier) && array_of(later) &&
           !ir_same_value(array_of(earlier), array_of(later));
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
            pairs += !are_two_arrays(lean->touches.items[i], later);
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

static Instruction *storage_of(Builder *builder, Touch touch) {
    Place place = {array_of(touch), ir_int(0), *touch.pointer->access};
    place.access.offset = offsetof(Array, storage);
    return held_load(builder, types.any, place).leaves.items[0];
}

// Two arrays seldom share their storage, and only then do their indices matter.
Instruction *emit_are_apart(Builder *builder, const Lean *lean, unsigned lanes,
                            Instruction *count) {
    Instruction *last = ir_emit_operation(builder, PRIMITIVE_SUB_INT, count, ir_int(1));
    Instruction *within = ir_bool(true), *between = ir_bool(true), *any_shares = ir_bool(false);
    size_t pairs = 0;
    Builder sharing = {builder->function, NEW_ARRAY(Block, 1), builder->origin};
    EACH (later, lean->touches) {
        for (size_t i = 0; i < later_index; i++) {
            Touch earlier = lean->touches.items[i];
            if (!may_conflict(earlier, later)) continue;
            if (!are_two_arrays(earlier, later)) {
                within = emit_and(builder, within, are_apart(builder, earlier, later, lanes, last));
                continue;
            }
            between =
                ++pairs > MOST_PAIRS
                    ? ir_bool(false)
                    : emit_and(&sharing, between, are_apart(&sharing, earlier, later, lanes, last));
            any_shares = emit_or(builder, any_shares,
                                 EMIT(builder, IR_SAME, types.boolean, storage_of(builder, earlier),
                                      storage_of(builder, later)));
        }
    }
    Instruction *branch = ir_emit_label(builder, IR_IF, &any_shares, 1);
    branch->blocks[0] = sharing.block;
    ir_emit_jump(&sharing, IR_LEAVE, branch, &between, 1);
    sharing.block = branch->blocks[1];
    ir_emit_jump(&sharing, IR_LEAVE, branch, &(Instruction *){ir_bool(true)}, 1);
    return emit_and(builder, within, ir_add_result(builder, branch, types.boolean));
}
