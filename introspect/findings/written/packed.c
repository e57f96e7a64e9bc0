// Masks and sparse matrices, as the text shows them. A slice of one is copied in few steps, and a
// view of it is read one element at a time.
#include "introspect/findings/written/written.h"

static bool is_logic(const Spot *spot) {
    return spot_is_dotted(spot) && spot_calls(spot, "& | ! xor ⊻");
}

static bool makes_packed(const Spot *value) {
    if (spot_calls(value, "+ - * ' transpose copy kron") && !spot_is_dotted(value))
        EACH (operand, value->parts)
            if (makes_packed(operand)) return true;
    return is_logic(value) ||
           (value && spot_is_dotted(value) &&
            (spot_is(value, AST_COMPARISON) ||
             spot_calls(value, "< > <= >= == != ≤ ≥ ≠ isnan isfinite ismissing iszero"))) ||
           spot_calls(value, "trues falses bitrand BitArray BitVector BitMatrix sparse sparsevec "
                             "spzeros sprand sprandn spdiagm SparseMatrixCSC");
}

static bool is_declared_packed(const Spot *function, Name name) {
    WrittenParameters parameters = function_parameters(function);
    EACH (parameter, parameters) {
        if (parameter.name != name || !parameter.type) continue;
        const char *type = ast_unparse(parameter.type->node);
        return strstr(type, "Bit") || strstr(type, "Sparse") ||
               (strstr(type, "Abstract") && strstr(type, "Bool"));
    }
    return false;
}

bool slices_packed_array(const Spot *slice) {
    if (!spot_is(slice, AST_INDEX)) return false;
    if (is_logic(slice->outer)) return true;
    const Spot *array = spot_part(slice, 0), *function = slice->function;
    if (!spot_is(array, AST_NAME)) return false;
    Name name = array->node->text;
    if (function && is_declared_packed(function, name)) return true;
    SpotList uses = function ? uses_of_name(function, name)
                             : global_assignments(array->node->span.source, name);
    EACH (use, uses)
        if (makes_packed(assigned_value(use)) ||
            spot_calls(use->outer, "nnz nonzeros rowvals nzrange findnz dropzeros dropzeros!"))
            return true;
    return false;
}
