// Constant folding and identities. No rule changes the bits of a float.
#include "core/ir/passes.h"

static bool is_number(const Instruction *value) {
    return value->op == IR_CONSTANT && scalar_kind(value->type);
}

static bool is_bits(const Instruction *value, uint64_t bits) {
    return is_number(value) &&
           unbox_bits(value->constant) == (bits & (UINT64_MAX >> (64 - scalar_width(value->type))));
}

static Instruction *number(Type *type, uint64_t bits, unsigned lanes) {
    Instruction *constant = ir_constant(box_bits(type, bits));
    constant->lanes = lanes;
    return constant;
}

static bool is_operation(const Instruction *value, Primitive primitive) {
    return value->op == IR_PRIMITIVE && value->primitive == primitive;
}

static Instruction *evaluate(Primitive primitive, Type *result, Instruction *const *operands) {
    uint64_t bits[3] = {0};
    for (size_t i = 0; i < primitives[primitive].operands; i++) {
        assert(operands[i]);
        if (!is_number(operands[i])) return NULL;
        bits[i] = unbox_bits(operands[i]->constant);
    }
    return number(result, primitive_evaluate(primitive, result, operands[0]->type, bits),
                  operands[0]->lanes);
}

// `(x + a) + b` is `x + (a + b)`, so that an index from 1 and back is no work.
static Instruction *fold_offset(Builder *builder, Instruction *left, Instruction *right) {
    if (is_bits(right, 0)) return left;
    if (!is_number(right) || !is_operation(left, PRIMITIVE_ADD_INT) ||
        !is_number(left->operands.items[1]))
        return NULL;
    Instruction *sum =
        ir_emit_operation(builder, PRIMITIVE_ADD_INT, left->operands.items[1], right);
    return ir_emit_operation(builder, PRIMITIVE_ADD_INT, left->operands.items[0], sum);
}

static bool is_commutative(Primitive primitive) {
    return primitive == PRIMITIVE_ADD_INT || primitive == PRIMITIVE_MUL_INT ||
           primitive == PRIMITIVE_AND_INT || primitive == PRIMITIVE_OR_INT ||
           primitive == PRIMITIVE_XOR_INT || primitive == PRIMITIVE_EQ_INT;
}

static Instruction *fold_extremes(Instruction *left, Instruction *right, uint64_t neutral,
                                  uint64_t absorbing) {
    if (is_bits(right, absorbing)) return right;
    return is_bits(right, neutral) ? left : NULL;
}

static Instruction *fold_integer(Builder *builder, Primitive primitive, Instruction *left,
                                 Instruction *right) {
    if (is_commutative(primitive) && is_number(left))
        return ir_emit_operation(builder, primitive, right, left);
    switch (primitive) {
    case PRIMITIVE_ADD_INT: return fold_offset(builder, left, right);
    case PRIMITIVE_SUB_INT:
        if (!is_number(right)) return NULL;
        return ir_emit_operation(builder, PRIMITIVE_ADD_INT, left,
                                 ir_emit_operation(builder, PRIMITIVE_NEG_INT, right, NULL));
    case PRIMITIVE_MUL_INT: return fold_extremes(left, right, 1, 0);
    case PRIMITIVE_AND_INT: return left == right ? left : fold_extremes(left, right, UINT64_MAX, 0);
    case PRIMITIVE_OR_INT: return left == right ? left : fold_extremes(left, right, 0, UINT64_MAX);
    case PRIMITIVE_XOR_INT:
    case PRIMITIVE_SHL_INT:
    case PRIMITIVE_SHR_INT: return is_bits(right, 0) ? left : NULL;
    case PRIMITIVE_EQ_INT:
        if (left->type != types.boolean || !is_number(right)) return NULL;
        return is_bits(right, 1) ? left : ir_emit_operation(builder, PRIMITIVE_NOT_INT, left, NULL);
    default: return NULL;
    }
}

static bool is_choice_of_numbers(const Instruction *value, unsigned depth) {
    if (is_number(value)) return true;
    return depth && value->op == IR_SELECT &&
           is_choice_of_numbers(value->operands.items[1], depth - 1) &&
           is_choice_of_numbers(value->operands.items[2], depth - 1);
}

// The test of a union's tag becomes the condition that chose the tag.
static Instruction *fold_test_of_choice(Builder *builder, Primitive primitive, Instruction *choice,
                                        Instruction *right) {
    enum { DEEPEST_CHOICE = 3 };
    if (choice->op != IR_SELECT || !is_number(right) ||
        !is_choice_of_numbers(choice, DEEPEST_CHOICE))
        return NULL;
    Instruction *then = ir_emit_operation(builder, primitive, choice->operands.items[1], right);
    Instruction *otherwise =
        ir_emit_operation(builder, primitive, choice->operands.items[2], right);
    return ir_emit_select(builder, choice->operands.items[0], then, otherwise);
}

static bool is_integer(const Type *type) {
    return scalar_kind(type) == SCALAR_SIGNED || scalar_kind(type) == SCALAR_UNSIGNED;
}

// The narrower integer that the value only extends, keeping its order, or NULL.
static Instruction *extended(const Instruction *value) {
    Instruction *narrow =
        is_operation(value, PRIMITIVE_CAST_NUMBER) ? value->operands.items[0] : NULL;
    if (!narrow || !is_integer(narrow->type) ||
        scalar_width(narrow->type) >= scalar_width(value->type))
        return NULL;
    bool keeps_sign =
        scalar_kind(value->type) == SCALAR_SIGNED || scalar_kind(narrow->type) == SCALAR_UNSIGNED;
    return keeps_sign ? narrow : NULL;
}

// `Int(x) == 3` is `x == Int8(3)`, so that a vector holds more of them.
static Instruction *fold_narrow_test(Builder *builder, Primitive primitive,
                                     Instruction *const *operands) {
    bool is_on_right = is_number(operands[0]);
    Instruction *sides[2], *wide = operands[!is_on_right];
    sides[is_on_right] = is_number(wide) ? extended(operands[is_on_right]) : NULL;
    if (!sides[is_on_right]) return NULL;
    sides[!is_on_right] = evaluate(PRIMITIVE_CAST_NUMBER, sides[is_on_right]->type, &wide);
    if (!ir_same_value(evaluate(PRIMITIVE_CAST_NUMBER, wide->type, &sides[!is_on_right]), wide))
        return NULL;
    return ir_emit_operation(builder, primitive, sides[0], sides[1]);
}

static Instruction *fold_cast(Builder *builder, Primitive primitive, Type *result,
                              Instruction *value) {
    if (value->type == result) return value;
    if (primitive != PRIMITIVE_CAST_BITS || !is_operation(value, primitive) ||
        value->type == types.boolean)
        return NULL;
    return ir_emit_primitive(builder, primitive, result, value->operands.items);
}

Instruction *fold_primitive(Builder *builder, Primitive primitive, Type *result,
                            Instruction *const *operands) {
    const PrimitiveInfo *info = &primitives[primitive];
    Instruction *folded = evaluate(primitive, result, operands);
    if (folded) return folded;
    if (info->group == GROUP_CAST) return fold_cast(builder, primitive, result, operands[0]);
    if (primitive == PRIMITIVE_NOT_INT && is_operation(operands[0], primitive))
        return operands[0]->operands.items[0];
    if (info->group != GROUP_INTEGER || info->operands != 2) return NULL;
    if (info->result == RESULT_BOOL)
        folded = fold_test_of_choice(builder, primitive, operands[0], operands[1]);
    if (!folded && info->result == RESULT_BOOL)
        folded = fold_narrow_test(builder, primitive, operands);
    return folded ? folded : fold_integer(builder, primitive, operands[0], operands[1]);
}

static bool divides_by_two(const Instruction *value, Primitive primitive) {
    const Instruction *divisor = is_operation(value, primitive) ? value->operands.items[1] : NULL;
    return divisor && divisor->op == IR_CONSTANT && unbox_bits(divisor->constant) == 2;
}

// The number that is even where the condition is `truth`, or NULL.
static const Instruction *even_where(const Instruction *condition, bool truth) {
    Instruction *const *operands = condition->operands.items;
    if (!truth) return is_operation(condition, PRIMITIVE_CAST_NUMBER) ? operands[0] : NULL;
    bool is_test = is_operation(condition, PRIMITIVE_EQ_INT) && operands[1]->op == IR_CONSTANT &&
                   !unbox_bits(operands[1]->constant) &&
                   divides_by_two(operands[0], PRIMITIVE_REM_INT);
    return is_test ? operands[0]->operands.items[0] : NULL;
}

// Half of an even number needs no rounding. LLVM cannot tell once the branch is a selection.
static Instruction *halved_exactly(Builder *builder, Instruction *choice, const Instruction *even) {
    if (!even || !divides_by_two(choice, PRIMITIVE_DIV_INT) || choice->operands.items[0] != even ||
        choice->lanes)
        return choice;
    return ir_emit_operation(builder, PRIMITIVE_SHR_INT, choice->operands.items[0],
                             ir_constant(box_bits(choice->type, 1)));
}

Instruction *fold_select(Builder *builder, Instruction *condition, Instruction *then,
                         Instruction *otherwise) {
    if (condition->op == IR_CONSTANT) return unbox_bool(condition->constant) ? then : otherwise;
    if (otherwise->op == IR_UNDEFINED || ir_same_value(then, otherwise)) return then;
    if (then->op == IR_UNDEFINED) return otherwise;
    if (is_operation(condition, PRIMITIVE_NOT_INT))
        return ir_emit_select(builder, condition->operands.items[0], otherwise, then);
    Instruction *halves[] = {halved_exactly(builder, then, even_where(condition, true)),
                             halved_exactly(builder, otherwise, even_where(condition, false))};
    if (halves[0] != then || halves[1] != otherwise)
        return ir_emit_select(builder, condition, halves[0], halves[1]);
    if (then->type != types.boolean || condition->lanes != then->lanes) return NULL;
    if (ir_is_bool(otherwise, false))
        return ir_emit_operation(builder, PRIMITIVE_AND_INT, condition, then);
    if (ir_is_bool(then, true))
        return ir_emit_operation(builder, PRIMITIVE_OR_INT, condition, otherwise);
    if (!ir_is_bool(then, false) && !ir_is_bool(otherwise, true)) return NULL;
    Instruction *negated = ir_emit_operation(builder, PRIMITIVE_NOT_INT, condition, NULL);
    return ir_is_bool(then, false)
               ? ir_emit_operation(builder, PRIMITIVE_AND_INT, negated, otherwise)
               : ir_emit_operation(builder, PRIMITIVE_OR_INT, negated, then);
}

Instruction *ir_emit_primitive(Builder *builder, Primitive primitive, Type *result,
                               Instruction *const *operands) {
    Instruction *value = fold_primitive(builder, primitive, result, operands);
    if (value) return value;
    value = ir_emit(builder, IR_PRIMITIVE, result, operands, primitives[primitive].operands);
    value->primitive = primitive;
    value->lanes = operands[0]->lanes;
    return value;
}

Instruction *ir_emit_operation(Builder *builder, Primitive primitive, Instruction *left,
                               Instruction *right) {
    Type *result = primitives[primitive].result == RESULT_BOOL ? types.boolean : left->type;
    return ir_emit_primitive(builder, primitive, result, (Instruction *[]){left, right, NULL});
}

Instruction *ir_emit_select(Builder *builder, Instruction *condition, Instruction *then,
                            Instruction *otherwise) {
    Instruction *value = fold_select(builder, condition, then, otherwise);
    if (value) return value;
    assert(then);
    value = EMIT(builder, IR_SELECT, then->type, condition, then, otherwise);
    value->lanes = then->lanes;
    return value;
}
