// All counts are unsigned, and keep a value from wrapping around, so they hold for any operands.
#include "core/ir/loops/guards.h"

Instruction *emit_conversion(Builder *builder, Type *type, Instruction *value) {
    return ir_emit_primitive(builder, PRIMITIVE_CAST_NUMBER, type, &value);
}

Instruction *motion_at(Builder *builder, Motion motion, Instruction *round) {
    if (!motion.step) return motion.first;
    return ir_emit_operation(builder, PRIMITIVE_ADD_INT,
                             ir_emit_operation(builder, PRIMITIVE_MUL_INT, round, motion.step),
                             motion.first);
}

void guard_condition(Guards *guards, Instruction *condition, bool truth) {
    if (ir_is_bool(condition, truth)) return;
    Instruction *branch = ir_emit_label(&guards->builder, IR_IF, &condition, 1);
    for (size_t k = 0; k < 2; k++)
        ir_emit_jump(&(Builder){guards->builder.function, branch->blocks[k], branch->origin},
                     IR_LEAVE, k == !truth ? branch : guards->refusal, NULL, 0);
}

void guard_object(Guards *guards, Instruction *pointer) {
    guard_condition(
        guards, EMIT(&guards->builder, IR_SAME, types.boolean, pointer, ir_pointer(NULL, "null")),
        false);
}

void guard_last_round(Guards *guards, Instruction *last) {
    Builder *builder = &guards->builder;
    last = emit_conversion(builder, types.uint64, last);
    guards->last =
        ir_emit_select(builder, ir_emit_operation(builder, PRIMITIVE_LT_INT, last, guards->last),
                       last, guards->last);
}

static Instruction *subtract(Builder *builder, Instruction *left, Instruction *right) {
    return ir_emit_operation(builder, PRIMITIVE_SUB_INT, left, right);
}

// The value may go `down` or `up` by so much, whichever way it moves.
static void guard_room(Guards *guards, Instruction *step, Instruction *down, Instruction *up) {
    Builder *builder = &guards->builder;
    Instruction *falls = ir_emit_operation(builder, PRIMITIVE_LT_INT, step, ir_int(0));
    Instruction *pace = ir_emit_select(builder, falls, subtract(builder, ir_int(0), step), step);
    pace = ir_emit_select(builder, ir_emit_operation(builder, PRIMITIVE_EQ_INT, pace, ir_int(0)),
                          ir_int(1), pace);
    Instruction *room =
        emit_conversion(builder, types.uint64, ir_emit_select(builder, falls, down, up));
    guard_last_round(guards, ir_same_value(pace, ir_int(1))
                                 ? room
                                 : ir_emit_operation(builder, PRIMITIVE_DIV_INT, room,
                                                     emit_conversion(builder, types.uint64, pace)));
}

void guard_arrival(Guards *guards, Motion value, Instruction *stop) {
    Builder *builder = &guards->builder;
    guard_room(guards, value.step, subtract(builder, value.first, stop),
               subtract(builder, stop, value.first));
}

bool guard_comparison(Guards *guards, Primitive comparison, Type *type, const Motion *sides,
                      bool truth) {
    bool is_on_right = is_fixed(sides[0]);
    Motion value = sides[is_on_right];
    if (!value.step || !is_fixed(sides[!is_on_right]) || (comparison == PRIMITIVE_EQ_INT && truth))
        return false;
    Builder *builder = &guards->builder;
    guard_condition(guards,
                    ir_emit_operation(builder, comparison,
                                      emit_conversion(builder, type, sides[0].first),
                                      emit_conversion(builder, type, sides[1].first)),
                    truth);
    Instruction *bound = emit_conversion(builder, types.int64, sides[!is_on_right].first);
    bool may_meet = comparison != PRIMITIVE_EQ_INT && (comparison == PRIMITIVE_LE_INT) == truth;
    Instruction *margin = ir_int(!may_meet);
    Instruction *lowest = ir_emit_operation(builder, PRIMITIVE_ADD_INT, bound, margin),
                *highest = subtract(builder, bound, margin);
    bool is_signed = type == types.int64;
    if (comparison != PRIMITIVE_EQ_INT && is_on_right == truth)
        highest = ir_int(is_signed ? INT64_MAX : -1);
    else if (comparison != PRIMITIVE_EQ_INT) lowest = ir_int(is_signed ? INT64_MIN : 0);
    guard_room(guards, value.step, subtract(builder, value.first, lowest),
               subtract(builder, highest, value.first));
    return true;
}
