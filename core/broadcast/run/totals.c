#include "core/broadcast/run/totals.h"

#include "core/broadcast/plan/plan.h"
#include "core/object/module.h"
#include "core/platform/lanes.h"

#include <math.h>

typedef Lanes Operation(Lanes left, Lanes right);
enum { REGISTER = sizeof(Lanes), MOST_REGISTERS = ACCUMULATORS * sizeof(int64_t) / REGISTER };

// The total is in the first lane.
INLINED Lanes fold_ring(Operation *operation, Lanes *ring, int64_t registers, int64_t size) {
    // One loop of a known length is unrolled early enough for the ring to stay in registers.
#pragma GCC unroll 16
    for (int64_t from = registers - 1; from > 0; from--) {
        int64_t into = from - (INT64_C(1) << (63 - __builtin_clzll((uint64_t)from)));
        ring[into] = operation(ring[into], ring[from]);
    }
    Lanes total = ring[0];
#pragma GCC unroll 4
    for (int64_t half = REGISTER / 2; half >= size; half /= 2)
        total = operation(total, lanes_above(total, half));
    return total;
}

INLINED Lanes load_whole(const char *address) {
    Lanes lanes;
    memcpy(&lanes, address, sizeof lanes);
    return lanes;
}

// Each element has `size` bytes.
INLINED Lanes total_of_line(Operation *operation, Lanes neutral, int64_t size, const char *line,
                            int64_t bytes) {
    const int64_t step = ACCUMULATORS * size, registers = step / REGISTER;
    Lanes ring[MOST_REGISTERS];
#pragma GCC unroll 16
    for (int64_t k = 0; k < registers; k++) ring[k] = neutral;
    for (; bytes >= step; bytes -= step, line += step) {
#pragma GCC unroll 16
        for (int64_t k = 0; k < registers; k++)
            ring[k] = operation(ring[k], load_whole(line + k * REGISTER));
    }
#pragma GCC unroll 16
    for (int64_t k = 0; k < registers; k++) {
        int64_t done = k * REGISTER;
        if (done < bytes)
            ring[k] = operation(ring[k], lanes_padded(line + done, bytes - done, neutral));
    }
    return fold_ring(operation, ring, registers, size);
}

INLINED Lanes total_of_ring(Operation *operation, int64_t size, const char *accumulators) {
    const int64_t registers = ACCUMULATORS * size / REGISTER;
    Lanes ring[MOST_REGISTERS];
#pragma GCC unroll 16
    for (int64_t k = 0; k < registers; k++) ring[k] = load_whole(accumulators + k * REGISTER);
    return fold_ring(operation, ring, registers, size);
}

INLINED Lanes load_first(const char *address, int64_t size) {
    int64_t first = 0;
    memcpy(&first, address, (size_t)size);
    return (Lanes){first};
}

INLINED void store_first(char *address, Lanes lanes, int64_t size) {
    memcpy(address, &(int64_t){lanes[0]}, (size_t)size);
}

#define VECTOR_OF(Element) Element __attribute__((vector_size(REGISTER)))
#define ADDITION(type, Element)                                                                    \
    INLINED Lanes add_##type(Lanes left, Lanes right) {                                            \
        return (Lanes)((VECTOR_OF(Element))left + (VECTOR_OF(Element))right);                      \
    }
ADDITION(float64, double)
ADDITION(float32, float)
ADDITION(int64, uint64_t)

// Subtracting zero keeps the sign of -0.0.
#define SPLAT(Element, value) (Lanes)((Element)(value) - (VECTOR_OF(Element)){0})

// clang-format off
#define TOTALS(X) /* operation, type, bytes, neutral value */                                      \
    X(add, float64, 8, SPLAT(double, -0.0))                                                        \
    X(max, float64, 8, SPLAT(double, -INFINITY))                                                   \
    X(min, float64, 8, SPLAT(double, INFINITY))                                                    \
    X(add, float32, 4, SPLAT(float, -0.0))                                                         \
    X(max, float32, 4, SPLAT(float, -INFINITY))                                                    \
    X(min, float32, 4, SPLAT(float, INFINITY))                                                     \
    X(add, int64, 8, SPLAT(int64_t, 0))                                                            \
    X(max, int64, 8, SPLAT(int64_t, INT64_MIN))                                                    \
    X(min, int64, 8, SPLAT(int64_t, INT64_MAX))
// clang-format on

#define AS_FUNCTIONS(operation, type, size, neutral)                                               \
    static void operation##_lines_of_##type(char *totals, const char *elements, int64_t length,    \
                                            int64_t lines) {                                       \
        for (int64_t i = 0, bytes = length * (size); i < lines; i++)                               \
            store_first(                                                                           \
                totals + i * (size),                                                               \
                total_of_line(operation##_##type, neutral, size, elements + i * bytes, bytes),     \
                size);                                                                             \
    }                                                                                              \
    static void operation##_rings_of_##type(char *totals, const char *rings, int64_t count) {      \
        for (int64_t i = 0; i < count; i++)                                                        \
            store_first(                                                                           \
                totals + i * (size),                                                               \
                total_of_ring(operation##_##type, size, rings + i * ACCUMULATORS * (size)), size); \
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
    {#operation,                                                                                   \
     &types.type,                                                                                  \
     {operation##_lines_of_##type, operation##_rings_of_##type, operation##_each_##type}},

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
