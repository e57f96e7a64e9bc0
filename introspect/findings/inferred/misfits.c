// Sizes and indices that cannot fit, as the reason why a call of the library raises.
#include "core/object/call.h"
#include "introspect/findings/inferred/inferred.h"

#include <inttypes.h>

static bool have_same_size(Shape left, Shape right) {
    for (size_t d = 0; d < left.rank || d < right.rank; d++)
        if (shape_extent(left, d) != shape_extent(right, d)) return false;
    return true;
}

static const char *misfit(const Shape *left, const Shape *right) {
    return format("the sizes %s and %s do not match", shape_text(*left), shape_text(*right));
}

static bool sizes_fit(const Operation *operation, const Shape *left, const Shape *right) {
    if (operation_calls(operation, "*")) return shape_extent(*left, 1) == shape_extent(*right, 0);
    if (operation_calls(operation, "dot")) return shape_length(*left) == shape_length(*right);
    return have_same_size(*left, *right);
}

static const char *undotted_misfit(const Operation *operation) {
    if (!is_listed(written_function(operation), "+ - * dot")) return NULL;
    const Shape *left = NULL;
    for (size_t i = 1; i < operation->call.count; i++) {
        if (is_number_type(operation->call.items[i]->type)) continue;
        const Shape *right = known_shape(operation->call.items[i]);
        if (!right) return NULL;
        if (left && !sizes_fit(operation, left, right)) return misfit(left, right);
        left = right;
    }
    return NULL;
}

static const char *squareness_misfit(const Operation *operation) {
    Name name = written_function(operation);
    if (!is_listed(name, COSTLY_MATH " sqrt ^ literal_pow")) return NULL;
    const AbstractValue *matrix = operation->call.items[is_listed(name, "literal_pow") ? 2 : 1];
    const Shape *size = is_array_type(matrix->type) ? known_shape(matrix) : NULL;
    if (!size || size->rank != 2 || size->size[0] == size->size[1]) return NULL;
    return format("without a dot, this needs a square matrix, and the size is %s",
                  shape_text(*size));
}

typedef LIST(const Shape *) Shapes;

static const Shape *shape_under_dot(const AbstractValue *operand) {
    if (!operand->type->is_concrete || !is_base_type(operand->type, "Tuple"))
        return known_shape(operand);
    int64_t length = (int64_t)operand->type->parameters.count;
    return NEW(Shape, 1, duplicate(&length, sizeof length));
}

static void collect_shapes(Shapes *shapes, const AbstractValue *operand) {
    if (!type_is_broadcasted(operand->type) || !operand->type->is_concrete) {
        if (shape_under_dot(operand)) PUSH(*shapes, shape_under_dot(operand));
        return;
    }
    const AbstractValue *operands = abstract_part(operand, BROADCASTED_OPERANDS);
    for (size_t i = 0; i < operands->type->parameters.count; i++)
        collect_shapes(shapes, abstract_part(operands, i));
}

// A destination does not stretch.
static const char *dotted_misfit(const Operation *operation) {
    bool stores = operation_calls(operation, "materialize!");
    if (!stores && !operation_calls(operation, "materialize")) return NULL;
    const Shape *destination = stores ? known_shape(operation->call.items[1]) : NULL;
    Shapes shapes = {0};
    if (destination) PUSH(shapes, destination);
    collect_shapes(&shapes, LAST(operation->call));
    EACH (left, shapes)
        for (size_t i = left_index + 1; i < shapes.count; i++)
            for (size_t d = 0; d < shapes.items[i]->rank; d++) {
                int64_t first = shape_extent(*left, d), second = shapes.items[i]->size[d];
                if (first != second && second != 1 && (first != 1 || left == destination))
                    return misfit(left, shapes.items[i]);
            }
    return NULL;
}

// A reduction runs the dot that it takes, so the error is its own.
static const char *reduced_misfit(const Operation *operation) {
    for (size_t i = 1; i < operation->call.count; i++) {
        const Operation *input = operation->inputs[i];
        if (input && operation_is_deferred(input)) return dotted_misfit(input);
    }
    return NULL;
}

// The dot may be one of the library's own.
static const char *hidden_misfit(const Operation *operation) {
    return fails_on_sizes(operation) ? "the sizes of its operands do not match" : NULL;
}

static const char *joining_misfit(const Operation *operation) {
    if (!is_listed(written_function(operation), "vcat hcat")) return NULL;
    size_t across = operation_calls(operation, "vcat");
    const Shape *first = known_shape(operation->call.items[1]);
    for (size_t i = 2; first && i < operation->call.count; i++) {
        const Shape *other = known_shape(operation->call.items[i]);
        if (other && shape_extent(*first, across) != shape_extent(*other, across))
            return misfit(first, other);
    }
    return NULL;
}

static const char *reshaping_misfit(const Operation *operation) {
    int64_t length = known_length(operation->call.items[1]), wanted = 1;
    if (!operation_calls(operation, "reshape") || length < 0) return NULL;
    for (size_t i = 2; i < operation->call.count; i++) {
        const AbstractValue *extent = operation->call.items[i];
        if (!extent->value || extent->type != types.int64 ||
            __builtin_mul_overflow(wanted, unbox_int(extent->value), &wanted))
            return NULL;
    }
    return length == wanted ? NULL
                            : format("%" PRId64 " elements cannot become %" PRId64, length, wanted);
}

static bool is_int_range(const AbstractValue *index) {
    return index->value && is_base_type(index->type, "AbstractRange") &&
           !type_mentions_user(index->type) && operand_element(index->type) == types.int64;
}

// The index, or the end of a range, that lies outside `1:extent`; or NULL.
static Value *stray_index(const AbstractValue *index, int64_t extent) {
    Value *ends[2] = {0};
    if (index->type == types.int64) ends[0] = index->value;
    for (size_t i = 0; i < COUNT(ends) && is_int_range(index) && known_length(index) > 0; i++)
        ends[i] = CALL_BASE(i ? "last" : "first", index->value);
    for (size_t i = 0; i < COUNT(ends); i++)
        if (ends[i] && (unbox_int(ends[i]) < 1 || unbox_int(ends[i]) > extent)) return ends[i];
    return NULL;
}

static bool is_mask(const AbstractValue *index) {
    return is_array_type(index->type) && operand_element(index->type) == types.boolean;
}

static const char *index_misfit(const AbstractValue *index, const Shape *array, int64_t extent) {
    Value *stray = stray_index(index, extent);
    if (stray)
        return format("the index %" PRId64 " is out of bounds in an array of size %s",
                      unbox_int(stray), shape_text(*array));
    const Shape *mask = is_mask(index) ? known_shape(index) : NULL;
    return mask && shape_length(*mask) != extent ? misfit(array, mask) : NULL;
}

// How many elements the index takes, or -1 if that is unknown.
static int64_t count_taken(const AbstractValue *index, int64_t extent) {
    if (is_base_type(index->type, "Integer")) return 1;
    if (is_base_type(index->type, "Colon")) return extent;
    return is_mask(index) ? -1 : known_length(index);
}

static const char *indexing_misfit(const Operation *operation) {
    if (!is_listed(written_function(operation), "getindex setindex! view maybeview dotview"))
        return NULL;
    bool stores = operation_calls(operation, "setindex!");
    size_t first = 2 + (size_t)stores;
    const Shape *array = known_shape(operation->call.items[1]);
    if (!array ||
        (operation->call.count != first + 1 && operation->call.count != first + array->rank))
        return NULL;
    int64_t places = 1;
    for (size_t i = first; i < operation->call.count; i++) {
        int64_t extent =
            operation->call.count == first + 1 ? shape_length(*array) : array->size[i - first];
        const char *reason = index_misfit(operation->call.items[i], array, extent);
        if (reason) return reason;
        int64_t count = count_taken(operation->call.items[i], extent);
        places = places < 0 || count < 0 ? -1 : places * count;
    }
    int64_t given = stores ? known_length(operation->call.items[2]) : -1;
    if (places < 0 || given < 0 || given == places) return NULL;
    return format("%" PRId64 " elements cannot be stored in %" PRId64, given, places);
}

const char *misfit_of(const Operation *operation) {
    static const char *(*const tests[])(const Operation *operation) = {
        undotted_misfit,  dotted_misfit,   reduced_misfit,    joining_misfit,
        reshaping_misfit, indexing_misfit, squareness_misfit, hidden_misfit};
    const char *reason = NULL;
    for (size_t i = 0; !reason && i < COUNT(tests); i++) reason = tests[i](operation);
    return reason;
}
