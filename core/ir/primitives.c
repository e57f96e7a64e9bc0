// What each primitive operation means, for the interpreter and for constant folding.
#include "core/ir/primitives.h"

#include "core/object/builtin.h"
#include "core/object/call.h"

#include <sleef.h>
#include <tgmath.h>

#define INTEGER_ROW(id, name, operands, result, cost, meaning)                                     \
    {name, GROUP_INTEGER, operands, RESULT_##result, cost, #meaning, NULL, INLINED_NEVER},
#define FLOAT_ROW(id, name, operands, result, cost, meaning)                                       \
    {name, GROUP_FLOAT, operands, RESULT_##result, cost, #meaning, NULL, INLINED_NEVER},
#define MATH_ROW(id, name, operands, accuracy, inlined)                                            \
    {#name "_float",                                                                               \
     GROUP_MATH,                                                                                   \
     operands,                                                                                     \
     RESULT_SAME,                                                                                  \
     INLINED_##inlined ? 30 : 50 * (operands),                                                     \
     #name,                                                                                        \
     #accuracy,                                                                                    \
     INLINED_##inlined},
#define CAST_ROW(id, name) {name, GROUP_CAST, 1, RESULT_GIVEN, 1, NULL, NULL, INLINED_NEVER},

const PrimitiveInfo primitives[PRIMITIVE_COUNT] = {INTEGER_PRIMITIVES(INTEGER_ROW) FLOAT_PRIMITIVES(
    FLOAT_ROW) MATH_PRIMITIVES(MATH_ROW) CAST_PRIMITIVES(CAST_ROW)};

ScalarKind scalar_kind(const Type *type) {
    return type->kind == TYPE_DATA ? type->family->scalar : SCALAR_NONE;
}

unsigned scalar_width(const Type *type) {
    if (type == types.any) return 64;
    return type == types.boolean ? 1 : 8 * type->family->bytes;
}

Type *primitive_result_type(Primitive primitive, Type *given, Type *const *operands) {
    const PrimitiveInfo *info = &primitives[primitive];
    Type *type = operands[0];
    if (!scalar_kind(type)) return NULL;
    if (info->group == GROUP_CAST) {
        if (!scalar_kind(given)) return NULL;
        bool fits =
            primitive == PRIMITIVE_CAST_NUMBER || given->family->bytes == type->family->bytes;
        return fits ? given : NULL;
    }
    for (size_t i = 1; i < info->operands; i++)
        if (operands[i] != type) return NULL;
    if ((scalar_kind(type) == SCALAR_FLOAT) == (info->group == GROUP_INTEGER)) return NULL;
    return info->result == RESULT_BOOL ? types.boolean : type;
}

static uint64_t cut(uint64_t bits, unsigned width) { return bits & (UINT64_MAX >> (64 - width)); }

static uint64_t extend(uint64_t bits, const Type *type) {
    unsigned spare = 64 - scalar_width(type);
    return scalar_kind(type) == SCALAR_SIGNED ? (uint64_t)((int64_t)(bits << spare) >> spare)
                                              : bits;
}

static uint64_t divide(uint64_t a, uint64_t b, bool is_signed) {
    if (!b) return 0;
    if (!is_signed) return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t shift_right(uint64_t a, uint64_t count, bool is_signed) {
    return is_signed ? (uint64_t)((int64_t)a >> count) : a >> count;
}

static uint64_t count_ones(uint64_t a, unsigned width) {
    return (uint64_t)__builtin_popcountll(cut(a, width));
}

static uint64_t leading_zeros(uint64_t a, unsigned width) {
    return a ? (uint64_t)__builtin_clzll(a << (64 - width)) : width;
}

static uint64_t trailing_zeros(uint64_t a, unsigned width) {
    return a ? (uint64_t)__builtin_ctzll(a) : width;
}

#define EXACT_CASE(id, name, operands, result, cost, meaning)                                      \
    case PRIMITIVE_##id: return meaning;

static uint64_t evaluate_integer(Primitive primitive, const Type *type, const uint64_t *bits) {
    uint64_t a = extend(bits[0], type), b = extend(bits[1], type);
    unsigned width = scalar_width(type);
    bool is_signed = scalar_kind(type) == SCALAR_SIGNED;
    switch (primitive) {
        INTEGER_PRIMITIVES(EXACT_CASE)
    default: return 0;
    }
}

#define OPERANDS_1 (a)
#define OPERANDS_2 (a, b)
#define DOUBLE_CASE(id, name, operands, accuracy, inlined)                                         \
    case PRIMITIVE_##id: return Sleef_finz_##name##d1_##accuracy##purecfma OPERANDS_##operands;
#define SINGLE_CASE(id, name, operands, accuracy, inlined)                                         \
    case PRIMITIVE_##id: return Sleef_finz_##name##f1_##accuracy##purecfma OPERANDS_##operands;

static double evaluate_double(Primitive primitive, double a, double b, double c) {
    switch (primitive) {
        FLOAT_PRIMITIVES(EXACT_CASE)
        MATH_PRIMITIVES(DOUBLE_CASE)
    default: return 0;
    }
}

static float evaluate_single(Primitive primitive, float a, float b, float c) {
    switch (primitive) {
        FLOAT_PRIMITIVES(EXACT_CASE)
        MATH_PRIMITIVES(SINGLE_CASE)
    default: return 0;
    }
}

typedef union {
    uint64_t bits;
    double as_double;
    float as_single;
} Scalar;

static uint64_t from_double(double number) { return (Scalar){.as_double = number}.bits; }

static uint64_t from_single(float number) {
    Scalar scalar = {0};
    scalar.as_single = number;
    return scalar.bits;
}

Value *inlined_function(Primitive primitive) {
    static Value *functions[PRIMITIVE_COUNT];
    if (!functions[primitive])
        functions[primitive] = base_value(format("inlined_%s", primitives[primitive].meaning));
    return functions[primitive];
}

static uint64_t evaluate_float(Primitive primitive, Type *type, const uint64_t *bits) {
    if (primitives[primitive].inlining) {
        Scalar result = {unbox_bits(
            expect_type_of(CALL(inlined_function(primitive), box_bits(type, bits[0])), type))};
        bool is_nan = type == types.float64 ? isnan(result.as_double) : isnan(result.as_single);
        if (!is_nan || primitives[primitive].inlining == INLINED_ALWAYS) return result.bits;
    }
    Scalar a = {bits[0]}, b = {bits[1]}, c = {bits[2]};
    bool is_test = primitives[primitive].result == RESULT_BOOL;
    if (type == types.float64) {
        double result = evaluate_double(primitive, a.as_double, b.as_double, c.as_double);
        return is_test ? result != 0 : from_double(result);
    }
    float result = evaluate_single(primitive, a.as_single, b.as_single, c.as_single);
    return is_test ? result != 0 : from_single(result);
}

static uint64_t cast_float(const Type *to, double number) {
    if (to == types.float64) return from_double(number);
    if (to == types.float32) return from_single((float)number);
    if (number >= 0x1p63 && number < 0x1p64) return (uint64_t)number;
    return fabs(number) < 0x1p63 ? (uint64_t)(int64_t)number : UINT64_C(1) << 63;
}

static uint64_t cast_number(const Type *to, const Type *from, uint64_t bits) {
    if (from == types.float64) return cast_float(to, (Scalar){bits}.as_double);
    if (from == types.float32) return cast_float(to, (Scalar){bits}.as_single);
    bits = extend(bits, from);
    bool is_signed = scalar_kind(from) == SCALAR_SIGNED;
    if (to == types.float64) return from_double(is_signed ? (double)(int64_t)bits : (double)bits);
    if (to == types.float32) return from_single(is_signed ? (float)(int64_t)bits : (float)bits);
    return bits;
}

uint64_t primitive_evaluate(Primitive primitive, Type *result, Type *operand,
                            const uint64_t *bits) {
    uint64_t value = bits[0];
    if (primitive == PRIMITIVE_CAST_NUMBER) value = cast_number(result, operand, bits[0]);
    else if (primitives[primitive].group == GROUP_INTEGER)
        value = evaluate_integer(primitive, operand, bits);
    else if (primitive != PRIMITIVE_CAST_BITS) value = evaluate_float(primitive, operand, bits);
    return cut(value, scalar_width(result));
}
