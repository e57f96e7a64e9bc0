// Whether an array that a rewrite spares is felt beside the rest of its expression's work.
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/inferred/inferred.h"

#include <math.h>

// Nanoseconds in Julia. Only their ratios matter, and `./dev advice rules` times either side of
// them.
static const double ALLOCATION = 20, STORE = 0.4, COSTLY_CALL = 4, MULTIPLY_ADD = 0.05;
static const double LEAST_SHARE = 0.2;
enum { USUAL_EXTENT = 100 }; // for a size that is unknown

static double length_of(const Shape *size, size_t rank) {
    return size ? (double)shape_length(*size) : pow(USUAL_EXTENT, fmin((double)rank, 2));
}

static size_t long_dimensions(const AbstractValue *array) {
    return is_a(array, "RowVector") ? 1 : operand_rank(array->type);
}

static double time_of_array(const Operation *made) {
    return ALLOCATION + STORE * length_of(result_size(made), long_dimensions(made->result));
}

static double shorter_side(const AbstractValue *array) {
    const Shape *size = size_of(array);
    if (size) return fmin((double)shape_extent(*size, 0), (double)shape_extent(*size, 1));
    return long_dimensions(array) > 1 ? USUAL_EXTENT : 1;
}

// Of the calls in its dots, such as `exp`. One that is stretched has a finding of its own.
static double time_of_calls(const Review *review, const Operation *operation) {
    double calls = 0;
    StageList loops = loops_of(review, operation);
    EACH (loop, loops)
        EACH (term, loop->expression.tree->terms)
            if (term->rank && term_is_costly(term) && !term_is_stretched(loop, term))
                calls += length_of(stage_shape(loop), root_term(loop)->rank);
    return calls * COSTLY_CALL;
}

// Of a product of dense matrices, or a factorization.
static double time_of_algebra(const Operation *operation) {
    const char *name = library_function(operation);
    bool is_binary = is_listed(name, "* \\");
    if (!is_binary && !is_listed(name, "inv det lu qr cholesky svd svdvals eigen eigvals"))
        return 0;
    size_t arrays = 0;
    double largest = 0;
    EACH (factor, operation->call) {
        if (!is_array_type(factor->type)) continue;
        if (!is_plain_array(factor->type)) return 0;
        arrays++;
        largest = fmax(largest, length_of(size_of(factor), long_dimensions(factor)));
    }
    if (arrays < (is_binary ? 2 : 1)) return 0;
    double passes = *name == '*' ? shorter_side(operation->result) : sqrt(largest);
    return largest * passes * MULTIPLY_ADD;
}

static double costly_time(const Review *review, const Operation *operation) {
    double time = time_of_calls(review, operation) + time_of_algebra(operation);
    for (size_t i = 1; i < operation->call.count; i++)
        if (input_of(review, operation, i))
            time += costly_time(review, input_of(review, operation, i));
    return time;
}

bool is_array_hidden(const Review *review, const Operation *reader, const Operation *made) {
    while (reader_of(review, reader)) reader = reader_of(review, reader);
    double array = time_of_array(made), costly = costly_time(review, reader);
    return array < LEAST_SHARE * (array + costly);
}

void excuse_if_hidden(const Review *review, Finding *finding, const Operation *made,
                      size_t arrays) {
    if (arrays <= 1 && is_array_hidden(review, finding->operation, made)) finding->severity = NOTE;
}
