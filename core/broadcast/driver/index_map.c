#include "core/broadcast/driver/index_map.h"

static int64_t stride_of(const Operand *operand, size_t dimension) {
    return shape_extent(operand->shape, dimension) == 1 ? 0 : operand->strides[dimension];
}

// Whether the reader has the defined elements in their own shape and order.
static bool is_identity(Shape defined, const Operand *reader) {
    int64_t stride = 1;
    for (size_t d = 0; d < defined.rank || d < reader->shape.rank; d++) {
        int64_t extent = shape_extent(defined, d);
        if (extent != shape_extent(reader->shape, d)) return false;
        if (extent != 1 && reader->strides[d] != stride) return false;
        stride *= extent;
    }
    return !reader->offset;
}

// A distance between elements of `shape`, as a number of steps in one dimension of it.
static int64_t steps_in(Shape shape, size_t dimension, int64_t distance) {
    for (size_t d = 0; d < dimension; d++) distance /= shape.size[d];
    return dimension + 1 < shape.rank ? distance % shape.size[dimension] : distance;
}

// Whether the reader's index in each dimension of `shape` moves without a carry into the next.
static bool stays_within(Shape shape, const Operand *reader) {
    for (size_t d = 0; d < shape.rank; d++) {
        int64_t lowest = steps_in(shape, d, reader->offset), highest = lowest;
        for (size_t k = 0; k < reader->shape.rank; k++) {
            int64_t reach = steps_in(shape, d, stride_of(reader, k)) * (reader->shape.size[k] - 1);
            *(reach < 0 ? &lowest : &highest) += reach;
        }
        if (lowest < 0 || highest >= shape.size[d]) return false;
    }
    return true;
}

// The defined shape with its neighbouring dimensions merged wherever the operand runs on from one
// into the next, since a carry between those does no harm. `strides` gets the operand's.
static Shape collapsed(Shape defined, const Operand *operand, int64_t *size, int64_t *strides) {
    size_t rank = 1;
    size[0] = 1;
    strides[0] = 0;
    for (size_t d = 0; d < defined.rank; d++) {
        if (defined.size[d] == 1) continue;
        int64_t stride = stride_of(operand, d);
        if (size[rank - 1] != 1 && stride != strides[rank - 1] * size[rank - 1]) size[rank++] = 1;
        if (size[rank - 1] == 1) strides[rank - 1] = stride;
        size[rank - 1] *= defined.size[d];
    }
    return (Shape){rank, size};
}

static int64_t mapped_distance(Shape shape, const int64_t *strides, int64_t distance) {
    int64_t mapped = 0;
    for (size_t d = 0; d < shape.rank; d++) mapped += steps_in(shape, d, distance) * strides[d];
    return mapped;
}

static bool map_strided(Operand *operand, Shape defined, const Operand *reader) {
    int64_t own_size[MAXIMUM_RANK], own_strides[MAXIMUM_RANK];
    Shape shape = collapsed(defined, operand, own_size, own_strides);
    if (!stays_within(shape, reader)) return false;
    size_t rank = reader->shape.rank;
    int64_t *size = allocate_bytes(2 * rank * sizeof *size), *strides = size + rank;
    for (size_t k = 0; k < rank; k++) {
        strides[k] = mapped_distance(shape, own_strides, stride_of(reader, k));
        size[k] = strides[k] ? reader->shape.size[k] : 1;
    }
    int64_t offset = operand->offset + mapped_distance(shape, own_strides, reader->offset);
    if (rank != operand->shape.rank) operand->term = strided_term(operand->data, rank);
    operand->shape = (Shape){rank, size};
    operand->offset = offset;
    operand->strides = strides;
    return true;
}

static bool reads_within(const Work *definition, const Operand *reader) {
    return stays_within((Shape){1, &definition->length}, reader);
}

bool map_nodes(const Work *definition, const Operand *reader, Nodes *mapped) {
    const Term *stored = definition->destination->operand.term;
    if (reader->term->kind != stored->kind || reader->term->element != stored->element ||
        reader->patches)
        return false;
    bool is_same =
        reader->shape.rank == definition->shape.rank && is_identity(definition->shape, reader);
    if (!is_same && !reads_within(definition, reader)) return false;
    EACH (node, definition->nodes) {
        const Term *term = node->operand.term;
        if (!is_same && term->kind != TERM_CALL && (term->rank || node->buffer)) {
            node = duplicate(node, sizeof *node);
            if (term->kind != TERM_STRIDED || node->operand.patches ||
                !map_strided(&node->operand, definition->shape, reader))
                return false;
        }
        PUSH(*mapped, node);
    }
    return true;
}
