// The time of one call of the library, from the sizes that the account has for it.
#include "core/object/types/layout.h"
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/inferred/inferred.h"
#include "introspect/findings/timing/timing.h"

#include <math.h>

// A costly call also makes the rest of its loop scalar, which is counted here.
static const double COSTLY_CALL = 5, FLOAT_POWER = 25, ROOT = 2, ROUNDING = 1;
static const double ALONG_DIMENSION = 60, SAMPLE = 3, NEW_OBJECT = 30;
static const double SPARSE_ROW = 3; // of about five stored entries, in a product

double estimated_length(const AbstractValue *array) {
    size_t rank = operand_rank(array->type);
    const Shape *size = rank ? size_of(array) : NULL;
    if (size) return (double)shape_length(*size);
    if (rank > 1 && !is_a(array, "RowVector")) return USUAL_SIDE * USUAL_SIDE;
    return rank ? USUAL_LENGTH : 0;
}

double time_on_number(Name function) {
    const struct {
        const char *functions;
        double time;
    } times[] = {
        {COSTLY_MATH " ^ % mod mod1 rem rand randn angle", COSTLY_CALL},
        {PLAIN_ARITHMETIC
         " literal_pow ' adjoint & | xor ~ << >> ≤ ≥ ≠ view clamp inv complex float "
         "Float32 Float64 convert identity isnan isinf isfinite ismissing iszero "
         "isodd iseven signbit copysign deg2rad rad2deg",
         0},
        {"sqrt √", ROOT},
        {"round floor ceil trunc", ROUNDING},
        {"string join split repr lpad rpad parse tryparse replace uppercase lowercase", NEW_STRING},
        {"print println write display show", LONG_CALL},
    };
    for (size_t i = 0; i < COUNT(times); i++)
        if (is_listed(function, times[i].functions)) return times[i].time;
    return SCALAR_STEP;
}

double time_on_array(Name function, double length) {
    static const struct {
        const char *functions;
        double per_element, per_product; // of which a square matrix takes length^1.5
    } times[] = {
        {"sum prod mean maximum minimum extrema std var count any all dot findall zeros ones fill "
         "fill! rand copy copyto! collect repeat hcat vcat cat reverse circshift diff kron",
         0, 0},
        {"norm cumsum cumprod filter permutedims", 0.6, 0},
        {"randn randn! randperm shuffle shuffle! argmax argmin findmax findmin", 1.5, 0},
        {"sort sort! sortperm median quantile unique intersect setdiff union fft ifft rfft irfft "
         "sparse",
         10, 0},
        {"\\ inv det logdet lu qr cholesky ldiv! rdiv! lu! qr! cholesky! cov cor", 8, 0.03},
        {"print println display show string", 100, 0},
        {"svd svdvals eigen eigvals eigvecs pinv nullspace rank cond opnorm schur svd! eigen!", 100,
         0.3},
    };
    for (size_t i = 0; i < COUNT(times); i++)
        if (is_listed(function, times[i].functions))
            return length * (times[i].per_element + times[i].per_product * sqrt(length));
    return -1;
}

static double longest_operand(const Operation *operation) {
    double longest = 0;
    for (size_t i = first_argument(operation); i < operation->call.count; i++)
        longest = fmax(longest, estimated_length(operation->call.items[i]));
    return longest;
}

// `sqrt(A)` and its kin take about as long as the eigenvalues.
static bool is_matrix_function(const Operation *operation) {
    return is_listed(library_function(operation), MATRIX_FUNCTIONS) &&
           operand_rank(LAST(operation->call)->type) == 2;
}

double length_passed(const Operation *operation) {
    const char *name = library_function(operation);
    double made =
        is_a(operation->result, "AbstractRange") ? 0 : estimated_length(operation->result);
    if (is_listed(name, "broadcasted materialize materialize! getindex rand + - * / \\"))
        return made;
    if (is_matrix_function(operation)) return longest_operand(operation);
    return time_on_array(name, 1) < 0 ? 0 : fmax(made, longest_operand(operation));
}

static double time_of_term(const Term *term) {
    Name name = term_function(term);
    if (is_listed(name, "^") && is_base_type(LAST(term->operands)->element, "AbstractFloat"))
        return FLOAT_POWER;
    if (is_listed(name, "abs sqrt /") && is_base_type(LAST(term->operands)->element, "Complex"))
        return COSTLY_CALL;
    if (term_is_costly(term)) return COSTLY_CALL;
    return name ? time_on_number(name) : 0;
}

// It scales by a power of ten, and divides by that again.
static bool rounds_to_digits(const Spot *call) {
    return spot_calls(call, "round floor ceil trunc") &&
           (spot_keyword(call, "digits") || spot_keyword(call, "sigdigits"));
}

// By the dot's own size: one that is stretched has a finding of its own.
static double time_of_dot(const Operation *dot) {
    Type *lazy = dot->result->type;
    if (!type_is_broadcasted(lazy) || !operand_rank(lazy) || !operand_element(lazy)) return 0;
    if (rounds_to_digits(spot_at(dot->span))) return COSTLY_CALL * estimated_length(dot->result);
    return time_of_term(tree_of(lazy)->terms.items[0]) * estimated_length(dot->result);
}

static double shorter_side(const AbstractValue *array) {
    const Shape *size = size_of(array);
    if (size) return fmin((double)shape_extent(*size, 0), (double)shape_extent(*size, 1));
    return estimated_length(array) > USUAL_LENGTH ? USUAL_SIDE : 1;
}

static bool is_sparse_product(const Operation *operation) {
    if (!is_listed(library_function(operation), "* mul!") ||
        !is_plain_array(operation->result->type))
        return false;
    EACH (factor, operation->call)
        if (is_a(factor, "SparseMatrixCSC")) return true;
    return false;
}

// A structured matrix takes about one pass. Reading a dense one takes as long as two products with
// it.
static double time_of_algebra(const Operation *operation) {
    if (is_sparse_product(operation)) return SPARSE_ROW * estimated_length(operation->result);
    size_t arrays = 0;
    EACH (factor, operation->call) {
        if (is_array_type(factor->type) && !is_plain_array(factor->type)) return 0;
        arrays += is_array_type(factor->type);
    }
    double longest = longest_operand(operation);
    if (arrays < 2) return 0;
    return is_listed(library_function(operation), "* mul!")
               ? longest * (shorter_side(operation->result) + 1) * MULTIPLY_ADD
               : time_on_array("\\", longest);
}

// Arithmetic makes each BigFloat anew, and each element of an unknown type.
static bool makes_objects(const Operation *operation) {
    Type *element =
        operand_rank(operation->result->type) ? operand_element(operation->result->type) : NULL;
    return element && is_listed(written_function(operation), "+ - * / ^ literal_pow") &&
           element->kind != TYPE_UNION && !(element->is_concrete && layout_of(element)->is_bits);
}

static bool reduces_unknown_elements(const Operation *operation) {
    Type *array = LAST(operation->call)->type;
    Type *element = operand_rank(array) ? operand_element(array) : NULL;
    return element && !element->is_concrete && element->kind != TYPE_UNION &&
           is_listed(library_function(operation), "sum prod mean maximum minimum");
}

double time_of_work(const Operation *operation) {
    const char *name = library_function(operation);
    if (makes_objects(operation)) return NEW_OBJECT * length_passed(operation);
    if (is_listed(name, "rand") && longest_operand(operation) > 0)
        return SAMPLE * length_passed(operation);
    if (reduces_unknown_elements(operation)) return DISPATCH * length_passed(operation);
    if (is_matrix_function(operation)) return time_on_array("eigen", length_passed(operation));
    if (operation_is_dot(operation)) return time_of_dot(operation);
    if (is_listed(name, "* mul! / \\")) return time_of_algebra(operation);
    return fmax(time_on_array(name, length_passed(operation)), 0) +
           (keyword_of(operation, "dims") ? ALONG_DIMENSION : 0);
}
