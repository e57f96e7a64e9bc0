#include "core/broadcast/plan/job.h"

#include "core/infer/account/abstract_value.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

#include <stdlib.h>

// The lowest and highest index in `data` of an operand that is not empty.
static void reach(const Operand *operand, int64_t *lowest, int64_t *highest) {
    *lowest = *highest = operand->offset;
    for (size_t d = 0; d < operand->shape.rank; d++) {
        int64_t span = (operand->shape.size[d] - 1) * operand->strides[d];
        *(span < 0 ? lowest : highest) += span;
    }
}

static void locate_view(Operand *operand) {
    Value *layout = CALL_BASE("strided_layout", operand->value);
    operand->data = expect_array(field_get(layout, 0));
    operand->offset = expect_int(field_get(layout, 1));
    operand->strides =
        value_data(expect_type_of(field_get(layout, 2), type_int_tuple(operand->shape.rank)));
    int64_t lowest, highest;
    reach(operand, &lowest, &highest);
    // The parent may have shrunk since the view was made.
    if (shape_length(operand->shape) && (lowest < 0 || highest >= operand->data->length))
        raise_new("BoundsError", (Value *[]){&operand->data->header, box_int(highest + 1)}, 2);
}

static Operand operand_new(const Term *term, Value *value, Shape shape) {
    Operand operand = {.term = term, .value = value, .shape = shape};
    if (term->kind == TERM_BITS || (term->kind == TERM_STRIDED && type_is_array(value->type))) {
        operand.data = expect_array(term->kind == TERM_BITS ? field_get(value, 0) : value);
        operand.strides = dense_strides(shape);
    } else if (term->kind == TERM_STRIDED) {
        locate_view(&operand);
    }
    return operand;
}

bool operands_coincide(const Operand *left, const Operand *right) {
    if (left->term->kind != right->term->kind || !left->data || !right->data ||
        left->term->element != right->term->element || left->patches != right->patches ||
        array_address(left->data, left->offset) != array_address(right->data, right->offset))
        return false;
    for (size_t d = 0; d < left->shape.rank || d < right->shape.rank; d++) {
        int64_t extent = shape_extent(left->shape, d);
        if (extent != shape_extent(right->shape, d)) return false;
        if (extent != 1 && left->strides[d] != right->strides[d]) return false;
    }
    return true;
}

static bool ranges_meet(const Operand *left, const Operand *right) {
    if (left->data->storage != right->data->storage) return false;
    int64_t left_low, left_high, right_low, right_high;
    reach(left, &left_low, &left_high);
    reach(right, &right_low, &right_high);
    return array_address(left->data, left_low) <= array_address(right->data, right_high) &&
           array_address(right->data, right_low) <= array_address(left->data, left_high);
}

static bool overlaps(const Operand *destination, const Operand *operand) {
    TermKind kind = operand->term->kind;
    if (kind == TERM_CALL || kind == TERM_SCALAR) return false;
    if (operand->data && destination->data)
        return !operands_coincide(destination, operand) && ranges_meet(destination, operand);
    if (values_identical(destination->value, operand->value)) return false;
    if (!value_isa(operand->value, (Type *)base_value("AbstractArray"))) return false;
    return expect_bool(CALL_BASE("mightalias", destination->value, operand->value));
}

Operand operand_of(Value *destination) {
    const Term *term = destination_term(destination->type);
    return operand_new(term, destination, shape_of_operand(term, destination));
}

static Job job_with_shapes(Expression expression, const Shape *shapes, Shape shape) {
    Job job = {.expression = expression,
               .count = expression.tree->terms.count,
               .shape = shape,
               .length = shape_length(shape)};
    job.operands = NEW_ARRAY(Operand, job.count + 1);
    EACH (term, expression.tree->terms)
        job.operands[term_index] =
            operand_new(term, expression.values[term_index], shapes[term_index]);
    return job;
}

Job job_without_destination(Expression expression) {
    const Shape *shapes = expression_shapes(&expression);
    return job_with_shapes(expression, shapes, shapes[0]);
}

// Whether each dimension steps past all that those with smaller strides reach.
static bool has_distinct_elements(const Operand *operand) {
    assert(operand->strides);
    for (size_t d = 0; d < operand->shape.rank; d++) {
        int64_t stride = llabs(operand->strides[d]), reached = 0;
        for (size_t k = 0; k < operand->shape.rank; k++)
            if (k != d && llabs(operand->strides[k]) <= stride)
                reached += llabs(operand->strides[k]) * (operand->shape.size[k] - 1);
        if (operand->shape.size[d] > 1 && stride <= reached) return false;
    }
    return true;
}

// Julia sees through a wrapper only by its `dataids`.
static void find_hidden_overlaps(Job *job) {
    const Operand *destination = job_destination(job);
    job->is_entangled = destination->term->is_wrapper && !has_distinct_elements(destination);
    for (Operand *operand = job->operands; operand != destination; operand++) {
        if (!operand->overlaps || !(operand->term->is_wrapper || destination->term->is_wrapper))
            continue;
        operand->overlaps =
            expect_bool(CALL_BASE("mightalias", destination->value, operand->value));
        job->is_entangled |= !operand->overlaps;
    }
}

Job job_new(Value *destination, Expression expression) {
    const Shape *shapes = expression_shapes(&expression);
    Operand target = operand_of(destination);
    check_fits(&expression, shapes, target.shape);
    Job job = job_with_shapes(expression, shapes, target.shape);
    *job_destination(&job) = target;
    for (size_t i = 0; job.length && i < job.count; i++)
        job.operands[i].overlaps = overlaps(&target, &job.operands[i]);
    if (job.length) find_hidden_overlaps(&job);
    return job;
}

// The copy of a strided operand is strided, whatever its type. Any other must keep its type.
static Value *copy_of(const Operand *destination, const Operand *operand) {
    if (operand->term->kind != TERM_INDEXED) return CALL_BASE("dense_copy", operand->value);
    return expect_type_of(CALL_BASE("unalias", destination->value, operand->value),
                          operand->term->type);
}

void job_copy_overlaps(Job *job) {
    for (size_t i = 0; i < job->count; i++) {
        Operand *operand = &job->operands[i];
        if (operand->overlaps)
            *operand =
                operand_new(operand->term, copy_of(job_destination(job), operand), operand->shape);
    }
}

typedef struct {
    LIST(const char *) targets; // the storage of the destination's arrays
    size_t budget;
    bool is_collecting;
} Search;

bool may_hold_arrays(Type *type) {
    return layout_of(type)->witness >= 0 && type != types.string && type != types.symbol;
}

// Gives up, and says yes, on a large graph of objects.
static bool search(Search *state, Value *value) {
    if (!value || value_is_type(value)) return false;
    if (!state->budget) return true;
    state->budget--;
    if (type_is_array(value->type)) {
        const Array *array = (Array *)value;
        if (state->is_collecting) PUSH(state->targets, array->storage);
        EACH (target, state->targets)
            if (!state->is_collecting && target == array->storage) return true;
        Type *element = array_element_type(array);
        if (is_hollow(array)) return may_hold_arrays(element);
        for (int64_t i = 0; may_hold_arrays(element) && i < array->length; i++)
            if (search(state, layout_load(element, array_address(array, i)))) return true;
    } else if (layout_of(value->type)->data_has_pointers) {
        for (size_t i = 0; i < field_count(value); i++)
            if (search(state, field_peek(value, i))) return true;
    }
    return false;
}

bool job_destination_is_reachable(const Job *job, Value *value) {
    enum { LARGEST_SEARCH = 1000 };
    const Operand *destination = job_destination(job);
    Search state = {.budget = LARGEST_SEARCH, .is_collecting = !destination->data};
    if (destination->data) PUSH(state.targets, destination->data->storage);
    else if (search(&state, destination->value)) return true;
    state.is_collecting = false;
    return search(&state, value);
}
