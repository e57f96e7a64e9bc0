// Rewrites the operations that a platform lacks, or leaves undefined for some operands.
//
//     x << k   =>   x << (k & 63)            exp10(x)   =>   pow(10, x)
#include "backends/portable/internal.h"
#include "core/ir/passes.h"

#include <math.h>

#define APPLY(primitive, left, right) ir_emit_operation(builder, PRIMITIVE_##primitive, left, right)

static Instruction *convert(Builder *builder, Type *type, Instruction *value) {
    return ir_emit_primitive(builder, PRIMITIVE_CAST_NUMBER, type, &value);
}

static Instruction *number(Builder *builder, const Instruction *like, double value) {
    return convert(builder, like->type, ir_constant(box_float(value)));
}

bool is_beyond_libm(Primitive primitive) {
    return primitive == PRIMITIVE_EXP10 || primitive == PRIMITIVE_SINPI ||
           primitive == PRIMITIVE_COSPI;
}

const char *primitive_recipe(Primitive primitive) {
    switch (primitive) {
    case PRIMITIVE_EXP10: return "pow(10, x)";
    case PRIMITIVE_SINPI:
    case PRIMITIVE_COSPI: return "sin or cos, after an exact reduction to a quarter turn";
    default: return NULL;
    }
}

// cospi is sinpi a quarter of a turn later. Every step before the multiplication by pi is exact.
static Instruction *sine_of_turns(Builder *builder, Instruction *x, bool is_cosine) {
    Instruction *zero = number(builder, x, 0), *one = number(builder, x, 1),
                *two = number(builder, x, 2);
    Instruction *turn = APPLY(REM_FLOAT, x, two);
    Instruction *quarters = APPLY(RINT_FLOAT, APPLY(MUL_FLOAT, turn, two), NULL);
    Instruction *rest = APPLY(SUB_FLOAT, turn, APPLY(DIV_FLOAT, quarters, two));
    Instruction *angle = APPLY(MUL_FLOAT, rest, number(builder, x, M_PI));
    Instruction *quadrant = APPLY(ADD_FLOAT, quarters, number(builder, x, 4 + is_cosine));
    quadrant = APPLY(REM_FLOAT, quadrant, number(builder, x, 4));
    Instruction *is_odd = APPLY(EQ_FLOAT, APPLY(REM_FLOAT, quadrant, two), one);
    Instruction *cosine = APPLY(COS, angle, NULL), *sine = APPLY(SIN, angle, NULL);
    Instruction *value = ir_emit_select(builder, is_odd, cosine, sine);
    Instruction *is_positive = APPLY(LT_FLOAT, quadrant, two);
    value = ir_emit_select(builder, is_positive, value, APPLY(NEG_FLOAT, value, NULL));
    Instruction *is_root = APPLY(EQ_FLOAT, value, zero);
    return ir_emit_select(builder, is_root, is_cosine ? zero : APPLY(COPYSIGN_FLOAT, zero, x),
                          value);
}

static Instruction *compose(Builder *builder, Primitive primitive, Instruction *x) {
    if (primitive == PRIMITIVE_EXP10) return APPLY(POW, number(builder, x, 10), x);
    return sine_of_turns(builder, x, primitive == PRIMITIVE_COSPI);
}

// The prelude checks the range, but the conversion may have been moved ahead of its check.
static Instruction *truncate_safely(Builder *builder, Type *type, Instruction *x) {
    Instruction *fits;
    if (type == types.uint64) {
        Instruction *is_above = APPLY(LT_FLOAT, number(builder, x, -1), x);
        fits = APPLY(AND_INT, is_above, APPLY(LT_FLOAT, x, number(builder, x, 0x1p64)));
    } else {
        fits = APPLY(LT_FLOAT, APPLY(ABS_FLOAT, x, NULL), number(builder, x, 0x1p63));
    }
    Type *wide = type == types.uint64 ? type : types.int64;
    x = ir_emit_select(builder, fits, x, number(builder, x, wide == types.int64 ? -0x1p63 : 0));
    return convert(builder, type, convert(builder, wide, x));
}

typedef struct {
    __int128 lowest, highest;
} Range;

static Range range_of_type(const Type *type) {
    __int128 values = (__int128)1 << scalar_width(type);
    return scalar_kind(type) == SCALAR_SIGNED ? (Range){-values / 2, values / 2 - 1}
                                              : (Range){0, values - 1};
}

static Range range_of(const Instruction *value) {
    Range whole = range_of_type(value->type);
    if (ir_is_literal(value)) {
        __int128 bits = value->op == IR_CONSTANT ? unbox_bits(value->constant) : 0;
        if (bits > whole.highest) bits += 2 * whole.lowest;
        return (Range){bits, bits};
    }
    if (value->op != IR_PRIMITIVE || primitives[value->primitive].group != GROUP_CAST ||
        scalar_kind(value->operands.items[0]->type) == SCALAR_FLOAT)
        return whole;
    Range inner = range_of(value->operands.items[0]);
    return inner.lowest >= whole.lowest && inner.highest <= whole.highest ? inner : whole;
}

// Compilers warn of a comparison that the types decide.
static Instruction *decide(Instruction *comparison) {
    Instruction **operands = comparison->operands.items;
    Primitive primitive = comparison->primitive;
    if (operands[0] == operands[1]) return ir_bool(primitive != PRIMITIVE_LT_INT);
    Range left = range_of(operands[0]), right = range_of(operands[1]);
    if (left.highest < right.lowest) return ir_bool(primitive != PRIMITIVE_EQ_INT);
    if (left.lowest > right.highest) return ir_bool(false);
    if (primitive == PRIMITIVE_LE_INT && left.highest == right.lowest) return ir_bool(true);
    if (primitive == PRIMITIVE_LT_INT && left.lowest == right.highest) return ir_bool(false);
    return comparison;
}

static Instruction *make_legal(Builder *builder, Instruction *instruction, void *context) {
    Portable *portable = context;
    if (instruction->op != IR_PRIMITIVE) return instruction;
    Primitive primitive = instruction->primitive;
    const PrimitiveInfo *info = &primitives[primitive];
    Instruction **operands = instruction->operands.items;
    Type *type = instruction->type;
    if (!portable->platform->spell(primitive)) {
        if (primitive_recipe(primitive)) return compose(builder, primitive, operands[0]);
        portable->obstacle =
            (Obstacle){format("needs the operation `%s`", info->name), instruction->origin};
    }
    if (info->group == GROUP_INTEGER && info->result == RESULT_BOOL) return decide(instruction);
    if (!portable->platform->has_partial_ops) return instruction;
    if (primitive == PRIMITIVE_SHL_INT || primitive == PRIMITIVE_SHR_INT)
        operands[1] =
            APPLY(AND_INT, operands[1], ir_constant(box_bits(type, scalar_width(type) - 1)));
    if (primitive == PRIMITIVE_CAST_NUMBER && scalar_kind(operands[0]->type) == SCALAR_FLOAT &&
        scalar_kind(type) != SCALAR_FLOAT)
        return truncate_safely(builder, type, operands[0]);
    return instruction;
}

void legalize(Portable *portable) { rewrite(portable->function, make_legal, portable); }
