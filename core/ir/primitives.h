// The one table of primitive operations. A new row reaches the prelude (as a builtin of that name),
// the interpreter, constant folding and every back end.
//
// All operands of an operation have the same primitive type, which decides its width and whether
// it is signed. No operation raises: the prelude checks divisors, domains and ranges first.
#pragma once

#include "core/object/value.h"

// `a` and `b` are uint64_t, extended by the type's sign; `width` is in bits. The meaning is cut to
// the type. div_int and rem_int are undefined for a zero divisor and for overflow, and shifts take
// their count modulo the width. Bool is one bit wide and Char is unsigned.
// clang-format off
#define INTEGER_PRIMITIVES(X) /* id, name, operands, result, cost, meaning */                      \
    X(ADD_INT, "add_int", 2, SAME, 1, a + b)                                                       \
    X(SUB_INT, "sub_int", 2, SAME, 1, a - b)                                                       \
    X(MUL_INT, "mul_int", 2, SAME, 2, a * b)                                                       \
    X(DIV_INT, "div_int", 2, SAME, 24, divide(a, b, is_signed))                                    \
    X(REM_INT, "rem_int", 2, SAME, 24, a - divide(a, b, is_signed) * b)                            \
    X(NEG_INT, "neg_int", 1, SAME, 1, -a)                                                          \
    X(AND_INT, "and_int", 2, SAME, 1, a & b)                                                       \
    X(OR_INT, "or_int", 2, SAME, 1, a | b)                                                         \
    X(XOR_INT, "xor_int", 2, SAME, 1, a ^ b)                                                       \
    X(NOT_INT, "not_int", 1, SAME, 1, ~a)                                                          \
    X(SHL_INT, "shl_int", 2, SAME, 1, a << (b % width))                                            \
    X(SHR_INT, "shr_int", 2, SAME, 1, shift_right(a, b % width, is_signed))                        \
    X(COUNT_ONES, "count_ones_int", 1, SAME, 4, count_ones(a, width))                              \
    X(LEADING_ZEROS, "leading_zeros_int", 1, SAME, 4, leading_zeros(a, width))                     \
    X(TRAILING_ZEROS, "trailing_zeros_int", 1, SAME, 4, trailing_zeros(a, width))                  \
    X(EQ_INT, "eq_int", 2, BOOL, 1, a == b)                                                        \
    X(LT_INT, "lt_int", 2, BOOL, 1, is_signed ? (int64_t)a < (int64_t)b : a < b)                   \
    X(LE_INT, "le_int", 2, BOOL, 1, is_signed ? (int64_t)a <= (int64_t)b : a <= b)

// `a`, `b` and `c` are float or double, and the meaning is written for <tgmath.h>.
#define FLOAT_PRIMITIVES(X) /* id, name, operands, result, cost, meaning */                        \
    X(ADD_FLOAT, "add_float", 2, SAME, 1, a + b)                                                   \
    X(SUB_FLOAT, "sub_float", 2, SAME, 1, a - b)                                                   \
    X(MUL_FLOAT, "mul_float", 2, SAME, 1, a * b)                                                   \
    X(DIV_FLOAT, "div_float", 2, SAME, 6, a / b)                                                   \
    X(REM_FLOAT, "rem_float", 2, SAME, 80, fmod(a, b))                                             \
    X(NEG_FLOAT, "neg_float", 1, SAME, 1, -a)                                                      \
    X(ABS_FLOAT, "abs_float", 1, SAME, 1, fabs(a))                                                 \
    X(SQRT_FLOAT, "sqrt_float", 1, SAME, 9, sqrt(a))                                               \
    X(FMA_FLOAT, "fma_float", 3, SAME, 1, fma(a, b, c))                                            \
    X(FLOOR_FLOAT, "floor_float", 1, SAME, 1, floor(a))                                            \
    X(CEIL_FLOAT, "ceil_float", 1, SAME, 1, ceil(a))                                               \
    X(TRUNC_FLOAT, "trunc_float", 1, SAME, 1, trunc(a))                                            \
    X(RINT_FLOAT, "rint_float", 1, SAME, 1, rint(a))                                               \
    X(COPYSIGN_FLOAT, "copysign_float", 2, SAME, 1, copysign(a, b))                                \
    X(EQ_FLOAT, "eq_float", 2, BOOL, 1, a == b)                                                    \
    X(LT_FLOAT, "lt_float", 2, BOOL, 1, a < b)                                                     \
    X(LE_FLOAT, "le_float", 2, BOOL, 1, a <= b)

// Functions of one float or two. The prelude calls `sin` as `sin_float`. On the CPU each is SLEEF's,
// or else `inlined_sin` and so on in the prelude: always, or but for arguments where that gives NaN.
#define MATH_PRIMITIVES(X) /* id, name, operands, SLEEF's accuracy, when it is inlined */ \
    X(SIN, sin, 1, u10, MOSTLY) \
    X(COS, cos, 1, u10, MOSTLY) \
    X(TAN, tan, 1, u10, NEVER) \
    X(ASIN, asin, 1, u10, NEVER) \
    X(ACOS, acos, 1, u10, NEVER) \
    X(ATAN, atan, 1, u10, NEVER) \
    X(ATAN2, atan2, 2, u10, NEVER) \
    X(SINH, sinh, 1, u10, NEVER) \
    X(COSH, cosh, 1, u10, NEVER) \
    X(TANH, tanh, 1, u10, ALWAYS) \
    X(ASINH, asinh, 1, u10, NEVER) \
    X(ACOSH, acosh, 1, u10, NEVER) \
    X(ATANH, atanh, 1, u10, NEVER) \
    X(EXP, exp, 1, u10, ALWAYS) \
    X(EXP2, exp2, 1, u10, NEVER) \
    X(EXP10, exp10, 1, u10, NEVER) \
    X(EXPM1, expm1, 1, u10, NEVER) \
    X(LOG, log, 1, u10, ALWAYS) \
    X(LOG2, log2, 1, u10, NEVER) \
    X(LOG10, log10, 1, u10, NEVER) \
    X(LOG1P, log1p, 1, u10, NEVER) \
    X(POW, pow, 2, u10, NEVER) \
    X(CBRT, cbrt, 1, u10, NEVER) \
    X(HYPOT, hypot, 2, u05, NEVER) \
    X(SINPI, sinpi, 1, u05, NEVER) \
    X(COSPI, cospi, 1, u05, NEVER)

// The prelude passes the result's type first: `cast_number(Float64, 1)`, `cast_bits(UInt64, 1.0)`.
// cast_number converts as C does: to Bool it keeps the low bit, and a float that does not fit an
// integer gives an unspecified one. cast_bits needs equal sizes.
#define CAST_PRIMITIVES(X) X(CAST_NUMBER, "cast_number") X(CAST_BITS, "cast_bits")
// clang-format on

#define AS_PRIMITIVE_ID(id, ...) PRIMITIVE_##id,
typedef enum {
    INTEGER_PRIMITIVES(AS_PRIMITIVE_ID) FLOAT_PRIMITIVES(AS_PRIMITIVE_ID)
        MATH_PRIMITIVES(AS_PRIMITIVE_ID) CAST_PRIMITIVES(AS_PRIMITIVE_ID) PRIMITIVE_COUNT
} Primitive;

typedef enum { GROUP_INTEGER, GROUP_FLOAT, GROUP_MATH, GROUP_CAST } PrimitiveGroup;
typedef enum { RESULT_SAME, RESULT_BOOL, RESULT_GIVEN } PrimitiveResult;

typedef enum { INLINED_NEVER, INLINED_ALWAYS, INLINED_MOSTLY } Inlining;

typedef struct {
    const char *name;
    PrimitiveGroup group;
    unsigned operands; // without the type that a cast is given
    PrimitiveResult result;
    unsigned cost;        // in additions, roughly
    const char *meaning;  // C text; for math, the function's name
    const char *accuracy; // of math: "u10" or "u05"
    Inlining inlining;
} PrimitiveInfo;

extern const PrimitiveInfo primitives[PRIMITIVE_COUNT];

// The function of the prelude that an inlined primitive means.
Value *inlined_function(Primitive primitive);

ScalarKind scalar_kind(const Type *type);
// In bits. Any stands for a pointer.
unsigned scalar_width(const Type *type);

// The result's type, or NULL if the operation does not take such operands. `given` is a cast's.
Type *primitive_result_type(Primitive primitive, Type *given, Type *const *operands);
// Operands and result are zero-extended bits.
uint64_t primitive_evaluate(Primitive primitive, Type *result, Type *operand, const uint64_t *bits);
