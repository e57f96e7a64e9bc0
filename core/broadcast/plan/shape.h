// The sizes of a broadcast's operands, and how they stretch to fit each other.
#pragma once

#include "core/broadcast/plan/tree.h"

typedef struct {
    size_t rank;
    const int64_t *size;
} Shape;

// Missing dimensions have length 1.
static inline int64_t shape_extent(Shape shape, size_t dimension) {
    return dimension < shape.rank ? shape.size[dimension] : 1;
}

int64_t shape_length(Shape shape);
const int64_t *dense_strides(Shape shape);
const char *shape_text(Shape shape); // "(3, 4)"
Shape shape_of_operand(const Term *term, Value *operand);
Shape shape_from_tuple(Value *size);

// The shape of each term, by position. Raises a DimensionMismatch that names both sides.
Shape *expression_shapes(const Expression *expression);
// Raises unless the expression, whose shapes those are, stretches to `destination`.
void check_fits(const Expression *expression, const Shape *shapes, Shape destination);
