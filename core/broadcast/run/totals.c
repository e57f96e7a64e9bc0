#include "core/broadcast/run/totals.h"

#include "core/broadcast/plan/plan.h"
#include "core/object/module.h"

#include <immintrin.h>
#include <math.h>

// Each function is inlined with a constant operation, which keeps the accumulators in registers.
#define INLINED static inline __attribute__((always_inline))

typedef __m256i Lanes;
typedef Lanes Operation(Lanes left, Lanes right);
enum { WORD = sizeof(int32_t), MOST_REGISTERS = ACCUMULATORS * sizeof(int64_t) / sizeof(Lanes) };

// The first `bytes` at the address, which may be none or more than fit, and then `padding`.
INLINED Lanes load_padded(const char *address, int64_t bytes, Lanes padding) {
    Lanes is_present = _mm256_cmpgt_epi32(_mm256_set1_epi32((int32_t)(bytes / WORD)),
                                          _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return _mm256_blendv_epi8(padding, _mm256_maskload_epi32((const int *)address, is_present),
                              is_present);
}

// The total is in the first lane.
INLINED Lanes fold_ring(Operation *operation, Lanes *ring, int64_t size) {
#pragma GCC unroll 4
    for (int64_t half = size / 2; half; half /= 2) {
#pragma GCC unroll 4
        for (int64_t k = 0; k < half; k++) ring[k] = operation(ring[k], ring[k + half]);
    }
    Lanes total = operation(ring[0], _mm256_permute2x128_si256(ring[0], ring[0], 1));
    total = operation(total, _mm256_srli_si256(total, 8));
    return size == WORD ? operation(total, _mm256_srli_si256(total, WORD)) : total;
}

// A ring of elements of `size` bytes fills `size` registers.
INLINED Lanes total_of_line(Operation *operation, Lanes neutral, int64_t size, const char *line,
                            int64_t bytes) {
    static_assert(ACCUMULATORS == sizeof(Lanes));
    Lanes ring[MOST_REGISTERS];
#pragma GCC unroll 8
    for (int64_t k = 0; k < size; k++) ring[k] = neutral;
    for (int64_t step = ACCUMULATORS * size; bytes >= step; bytes -= step, line += step) {
#pragma GCC unroll 8
        for (int64_t k = 0; k < size; k++)
            ring[k] = operation(ring[k], _mm256_loadu_si256((const __m256i_u *)line + k));
    }
#pragma GCC unroll 8
    for (int64_t k = 0; k < size; k++) {
        int64_t done = k * (int64_t)sizeof(Lanes);
        if (done >= bytes) break;
        ring[k] = operation(ring[k], load_padded(line + done, bytes - done, neutral));
    }
    return fold_ring(operation, ring, size);
}

INLINED Lanes load_first(const char *address, int64_t size) {
    return _mm256_zextsi128_si256(size == WORD ? _mm_loadu_si32(address) : _mm_loadu_si64(address));
}

INLINED void store_first(char *address, Lanes lanes, int64_t size) {
    if (size == WORD) _mm_storeu_si32(address, _mm256_castsi256_si128(lanes));
    else _mm_storeu_si64(address, _mm256_castsi256_si128(lanes));
}

// As `max` and `min` in floats.jl: the sign of the difference chooses, unless one is a NaN.
#define FLOAT_OPERATIONS(type, Vector, suffix)                                                     \
    INLINED Lanes add_##type(Lanes left, Lanes right) {                                            \
        return (Lanes)((Vector)left + (Vector)right);                                              \
    }                                                                                              \
    INLINED Lanes choose_##type(Vector left, Vector right, Vector if_above, Vector if_below) {     \
        Vector difference = left - right;                                                          \
        return (Lanes)_mm256_blendv_##suffix(                                                      \
            _mm256_blendv_##suffix(if_above, if_below, difference), difference,                    \
            _mm256_cmp_##suffix(left, right, _CMP_UNORD_Q));                                       \
    }                                                                                              \
    INLINED Lanes max_##type(Lanes left, Lanes right) {                                            \
        return choose_##type((Vector)left, (Vector)right, (Vector)left, (Vector)right);            \
    }                                                                                              \
    INLINED Lanes min_##type(Lanes left, Lanes right) {                                            \
        return choose_##type((Vector)left, (Vector)right, (Vector)right, (Vector)left);            \
    }
FLOAT_OPERATIONS(float64, __m256d, pd)
FLOAT_OPERATIONS(float32, __m256, ps)

INLINED Lanes add_int64(Lanes left, Lanes right) { return _mm256_add_epi64(left, right); }

INLINED Lanes max_int64(Lanes left, Lanes right) {
    return _mm256_blendv_epi8(left, right, _mm256_cmpgt_epi64(right, left));
}

INLINED Lanes min_int64(Lanes left, Lanes right) {
    return _mm256_blendv_epi8(left, right, _mm256_cmpgt_epi64(left, right));
}

// clang-format off
#define TOTALS(X) /* operation, type, bytes, neutral value */                                      \
    X(add, float64, 8, _mm256_set1_pd(-0.0))                                                       \
    X(max, float64, 8, _mm256_set1_pd(-INFINITY))                                                  \
    X(min, float64, 8, _mm256_set1_pd(INFINITY))                                                   \
    X(add, float32, 4, _mm256_set1_ps(-0.0F))                                                      \
    X(max, float32, 4, _mm256_set1_ps(-INFINITY))                                                  \
    X(min, float32, 4, _mm256_set1_ps(INFINITY))                                                   \
    X(add, int64, 8, _mm256_setzero_si256())                                                       \
    X(max, int64, 8, _mm256_set1_epi64x(INT64_MIN))                                                \
    X(min, int64, 8, _mm256_set1_epi64x(INT64_MAX))
// clang-format on

#define AS_FUNCTIONS(operation, type, size, neutral)                                               \
    static void operation##_lines_of_##type(char *totals, const char *elements, int64_t length,    \
                                            int64_t lines) {                                       \
        for (int64_t i = 0, bytes = length * (size); i < lines; i++)                               \
            store_first(totals + i * (size),                                                       \
                        total_of_line(operation##_##type, (Lanes)(neutral), size,                  \
                                      elements + i * bytes, bytes),                                \
                        size);                                                                     \
    }                                                                                              \
    static void operation##_each_##type(char *into, const char *from, int64_t count) {             \
        for (int64_t at = 0; at < count * (size); at += (size))                                    \
            store_first(                                                                           \
                into + at,                                                                         \
                operation##_##type(load_first(into + at, size), load_first(from + at, size)),      \
                size);                                                                             \
    }
TOTALS(AS_FUNCTIONS)

#define AS_ROW(operation, type, ...)                                                               \
    {#operation, &types.type, {operation##_lines_of_##type, operation##_each_##type}},

static const struct {
    const char *operation;
    Type **element;
    Totals totals;
} rows[] = {TOTALS(AS_ROW)};

static bool is_named(const Value *operation, const char *name) {
    if (strcmp(name, "add") != 0) return operation == base_value(name);
    return operation == base_value("add_sum") || operation == base_value("+");
}

const Totals *totals_for(const Value *operation, const Type *element) {
    for (size_t i = 0; i < COUNT(rows); i++)
        if (*rows[i].element == element && is_named(operation, rows[i].operation))
            return &rows[i].totals;
    return NULL;
}
