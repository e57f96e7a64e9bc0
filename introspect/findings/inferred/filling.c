// densifies: a dot fills a sparse or structured array in.
//
// The rules are the prelude's own, which filling.jl asks with what is known of the operands.
#include "core/ir/site.h"
#include "core/object/call.h"
#include "core/object/homes.h"
#include "introspect/findings/inferred/inferred.h"

static const struct {
    const char *name;
    Severity severity;
    const char *message, *advice;
} fillings[] = {
    {"sparse_zero", PROBLEM,
     "this is not zero where its arrays are, so the sparse result stores every element",
     "a dot on `nonzeros`, if only the stored entries are meant; or else a dense array, which "
     "is smaller"},
    {"sparse_storage", PROBLEM,
     "Julia tries this with zeros for the dense operands too, and so stores every element",
     "`Diagonal(v) \\ S` to divide rows, or `S / Diagonal(v)` to divide columns"},
    {"sparse_operand", PROBLEM,
     "a dense operand fills the zeros in, but the result is still stored as a sparse array",
     "`Array` of the sparse operand, since a dense result is smaller and faster"},
    {"sparse_kind", NOTE,
     "beside a range, a view or a BitArray, a sparse array gives a dense result",
     "`collect` of that operand, which keeps the result sparse"},
    {"structure_zero", PROBLEM,
     "this is not zero where the structured matrix is, so the result is a dense matrix",
     "`+ I` to add to the diagonal alone, or a dot on the vectors that the matrix stores"},
    {"structure_operand", PROBLEM,
     "beside an array that has no structure, a structured matrix gives a dense result",
     "`Diagonal(v) * A` to scale rows, or `A * Diagonal(v)` to scale columns"},
    {"triangle", NOTE, "the result is a full matrix, and no longer triangular", NULL},
    {"impossible", PROBLEM,
     "this is not zero where the destination must be, so it raises an ArgumentError",
     "`=`, which makes a dense matrix, or a dot on the arrays that the destination stores"},
};

bool involves_matrix_kinds(const Type *type) {
    if (type->kind == TYPE_DATA && type->family->module == base_module &&
        is_name_of_matrix_kinds(type->family->name))
        return true;
    EACH (parameter, type->parameters)
        if (involves_matrix_kinds(parameter)) return true;
    return false;
}

static Value *probe_of(const AbstractValue *operand) {
    if (!type_is_broadcasted(operand->type))
        return operand->value && !is_array_type(operand->type)
                   ? operand->value
                   : CALL_BASE("StandIn", &operand->type->header);
    ValueList parts = {0};
    PUSH(parts, base_value("probed_call"));
    PUSH(parts, probe_of(abstract_part(operand, BROADCASTED_FUNCTION)));
    const AbstractValue *operands = abstract_part(operand, BROADCASTED_OPERANDS);
    for (size_t i = 0; i < operands->type->parameters.count; i++)
        PUSH(parts, probe_of(abstract_part(operands, i)));
    return call(parts.items, parts.count);
}

// The length of its first sparse or structured operand, or -1.
static int64_t filled_length(const Operation *dot) {
    const AbstractValue *lazy = LAST(dot->call);
    while (type_is_broadcasted(lazy->type)) {
        const AbstractValue *operands = abstract_part(lazy, BROADCASTED_OPERANDS);
        size_t i = 0;
        while (i < operands->type->parameters.count &&
               !involves_matrix_kinds(operands->type->parameters.items[i]))
            i++;
        if (i == operands->type->parameters.count) return -1;
        lazy = abstract_part(operands, i);
    }
    return lazy->value ? known_length(lazy) : -1;
}

static void find_filling(Explanation *explanation, const Operation *dot, bool stores) {
    const AbstractValue *lazy = LAST(dot->call);
    if (!type_is_broadcasted(lazy->type) || !lazy->type->is_concrete ||
        !involves_matrix_kinds(lazy->type))
        return;
    Value *destination = stores ? &dot->call.items[1]->type->header : nothing_value;
    Value *answer = CALL_BASE("filling_of", probe_of(lazy), destination);
    for (size_t i = 0; i < COUNT(fillings); i++) {
        if (answer != symbol_new(intern(fillings[i].name))) continue;
        Finding *finding = report(explanation, fillings[i].severity, "densifies", dot->span, "%s",
                                  fillings[i].message);
        finding->caveat = fillings[i].advice;
        finding->is_cost = strcmp(fillings[i].name, "impossible") != 0;
        finding->operation = dot;
        // A mask such as `.!I(n)` has no sparser form.
        if (finding->is_cost && operand_element(lazy->type) == types.boolean &&
            !involves_matrix_kinds(dot->result->type))
            finding->severity = NOTE;
        finding->elements = filled_length(dot);
    }
}

void find_fillings(Explanation *explanation) {
    EACH (operation, explanation->inspection->operations) {
        bool stores = operation_calls(operation, "materialize!");
        bool is_written = operation->lowered ? is_users_span(operation->span) : !operation->caller;
        if (is_written && (stores || operation_calls(operation, "materialize")) &&
            operation->call.count == 2U + stores)
            find_filling(explanation, operation, stores);
    }
}
