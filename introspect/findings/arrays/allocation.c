// What Julia 1.12 allocates for the arrays of a call.
//
// Each call of the library that the user wrote has a price, which is paid as often as the loops
// around it run. Julia fuses no reduction and reuses no array, so the price is mostly that of the
// result. For a function that is not listed here it is what the prelude's method makes.
#include "introspect/findings/arrays/review.h"

enum { UNKNOWN = -1 };

typedef struct {
    int count; // of arrays
    int64_t bytes;
} Tally;

static int64_t plus(int64_t left, int64_t right) {
    int64_t sum = 0;
    return left < 0 || right < 0 || __builtin_add_overflow(left, right, &sum) ? UNKNOWN : sum;
}

static int64_t times(int64_t left, int64_t right) {
    int64_t product = 0;
    if (!left || !right) return 0;
    return left < 0 || right < 0 || __builtin_mul_overflow(left, right, &product) ? UNKNOWN
                                                                                  : product;
}

// An array is two objects: one with its size, and one with its elements.
static Tally one_array(int64_t bytes) {
    enum { HEADERS = 48, ALIGNMENT = 16 };
    return (Tally){1,
                   bytes < 0 ? UNKNOWN : (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT + HEADERS};
}

static Tally both(Tally left, Tally right) {
    return (Tally){left.count + right.count, plus(left.bytes, right.bytes)};
}

static Tally copy_of(const AbstractValue *array) {
    const Shape *size = is_plain_array(array->type) ? size_of(array) : NULL;
    if (!size && is_a(array, "Unevaluated")) size = size_of(abstract_part(array, 0));
    return one_array(
        size ? array_bytes(destination_term(type_array(operand_element(array->type), 1)),
                           shape_length(*size))
             : UNKNOWN);
}

// A third operand marks an array that only dotlens needs.
static Tally made_by_prelude(const CallRecord *record, bool is_repeated) {
    const ArrayOperation *kind = record->array_operation;
    if (kind && kind->kind == ARRAY_RESIZE) return (Tally){0, UNKNOWN};
    if (kind && kind->kind == ARRAY_ALLOCATE && record->call.count == 3) {
        const Array *array = is_repeated ? NULL : (const Array *)record->result->value;
        return one_array(array ? array_bytes(destination_term(record->result->type), array->length)
                               : UNKNOWN);
    }
    Tally tally = {0};
    EACH (inner, record->inner)
        if (!inner->lowered || !is_users_span(inner->lowered->origin->span))
            tally = both(tally, made_by_prelude(inner, is_repeated || inner->loop));
    return tally;
}

static Tally overlap_copies(const Review *review, const Operation *store) {
    Tally tally = {0};
    EACH (stage, review->inspection->stages)
        for (size_t i = 0; stage->operation == store && stage->job && i < stage->job->count; i++) {
            int64_t bytes = overlap_bytes(stage, i);
            if (bytes) tally = both(tally, one_array(bytes));
        }
    return tally;
}

// What Julia's method makes on the way to its result.
static Tally working_arrays(const Operation *operation, const char *name) {
    if (operation->call.count <= first_argument(operation)) return (Tally){0};
    const AbstractValue *operand = operation->call.items[first_argument(operation)];
    if (!is_array_type(operand->type) || !operand->type->is_concrete) return (Tally){0};
    if (is_listed(name, "var std") && keyword_of(operation, "dims") &&
        !keyword_of(operation, "mean"))
        return one_array(result_bytes(operation));
    if (is_listed(name, "sort sort! \\")) return copy_of(operand);
    // How far a partial sort goes depends on the values.
    return is_listed(name, "median quantile sortperm unique") ? (Tally){1, UNKNOWN} : (Tally){0};
}

// Julia's methods for these are not ours, so only the result is known to be made.
static bool is_on_matrix_kinds(const Operation *operation) {
    EACH (operand, operation->call)
        if (involves_matrix_kinds(operand->type)) return true;
    return involves_matrix_kinds(operation->result->type);
}

// For a method whose steps have no price of their own.
static Tally price_of_result(const Operation *operation) {
    Tally made = operation->record ? made_by_prelude(operation->record, false) : (Tally){0};
    if (!made.count && !made.bytes) return made;
    const char *name = library_function(operation);
    return (Tally){is_array_type(operation->result->type) && !strchr(name, '!'), UNKNOWN};
}

static Tally price_of(const Review *review, const Operation *operation) {
    const Method *method = operation->instance ? operation->instance->method : NULL;
    if (method && method->lambda->module->is_in_package) return price_of_result(operation);
    if (method && is_users_method(method)) return (Tally){0};
    Type *result = operation->result->type;
    if (is_on_matrix_kinds(operation) && !operation_calls(operation, "materialize"))
        return price_of_result(operation);
    const char *name = library_function(operation);
    bool gives_array = type_is_array(result) || is_bit_array(result);
    Tally tally = working_arrays(operation, name);
    if (strcmp(name, "materialize!") == 0) return overlap_copies(review, operation);
    if (is_on_matrix_kinds(operation) && !gives_array) return one_array(UNKNOWN);
    if (is_undotted(review, operation)) {
        for (size_t i = julia_loops(operation); i > 0; i--)
            tally = both(tally, one_array(result_bytes(operation)));
        return tally;
    }
    bool is_chain = strcmp(name, "*") == 0 && operation->call.count > 3;
    if ((makes_new_array(operation) && !is_chain) ||
        (gives_array && is_listed(name, "materialize any all count accumulate")))
        return both(tally, one_array(result_bytes(operation)));
    bool reduces =
        is_listed(name, "sum prod mean var std maximum minimum extrema count any all norm "
                        "dot argmax argmin findmax findmin median");
    if (!operation->record || (reduces && !gives_array) ||
        is_listed(name, "mul! circshift! cumsum! sum! mean! sort! reverse! rand! randn! fill!"))
        return tally;
    return both(tally, made_by_prelude(operation->record, false));
}

static int64_t length_of(const AbstractValue *items) {
    if (type_is_tuple(items->type) && items->type->is_concrete)
        return (int64_t)items->type->parameters.count;
    const Shape *size = size_of(items);
    return size ? shape_length(*size) : UNKNOWN;
}

// The first of the node's operations that is made in the same call as `inner`, or around it.
static const Operation *operation_around(const Review *review, const Ast *node,
                                         const Operation *inner,
                                         bool (*is_wanted)(const Operation *)) {
    Operations operations = operations_at(review, node);
    for (; inner; inner = inner->caller)
        EACH (operation, operations)
            if (operation->caller == inner->caller && is_wanted(operation)) return operation;
    return NULL;
}

static bool is_any(const Operation *operation) { return !operation->user; }
static bool starts_loop(const Operation *operation) {
    return operation_calls(operation, "iterate");
}

static bool makes_generator(const Operation *operation) {
    return is_a(operation->result, "Generator") && operation->call.count == 3;
}

static bool is_decided(const Review *review, const Ast *condition, const Operation *operation) {
    const Operation *test = operation_around(review, condition, operation, is_any);
    return test ? test->result->value != NULL : condition->kind == AST_NAME;
}

static bool is_branch(const Ast *node) {
    return node->kind == AST_IF ||
           ((node->kind == AST_AND || node->kind == AST_OR) && !(node->flags & AST_DOTTED));
}

static bool is_exit(const Ast *node) {
    return node->kind == AST_RETURN || node->kind == AST_BREAK || node->kind == AST_CONTINUE;
}

static int64_t rounds_of_loop(const Review *review, const Ast *loop, const Operation *operation) {
    int64_t rounds = holds_node(loop, is_exit) ? UNKNOWN : 1;
    for (size_t i = 1; i < loop->children.count; i++) {
        const Operation *start = operation_around(review, child(loop, i), operation, starts_loop);
        rounds = times(rounds, start ? length_of(start->call.items[1]) : UNKNOWN);
    }
    return rounds;
}

// How often `inner` runs for each run of `outer`, which holds it.
static int64_t rounds_within(const Review *review, const Ast *outer, const Ast *inner,
                             const Operation *operation) {
    bool is_first = inner == child(outer, 0);
    if (is_branch(outer))
        return is_first || is_decided(review, child(outer, 0), operation) ? 1 : UNKNOWN;
    switch (outer->kind) {
    case AST_FOR: return is_first ? rounds_of_loop(review, outer, operation) : 1;
    case AST_WHILE:
    case AST_LAMBDA: return UNKNOWN;
    case AST_GENERATOR: {
        const Operation *maker = operation_around(review, outer, operation, makes_generator);
        if (!is_first) return 1;
        return maker && outer->children.count == 2 ? length_of(maker->call.items[2]) : UNKNOWN;
    }
    case AST_BLOCK:
        EACH (earlier, outer->children) {
            if (earlier == inner) break;
            if (is_branch(earlier) && holds_node(earlier, is_exit) &&
                !is_decided(review, child(earlier, 0), operation))
                return UNKNOWN;
        }
        return 1;
    default: return 1;
    }
}

static const Operation *users_call_around(const Operation *operation) {
    return operation->caller ? operation_of_user(operation->caller) : NULL;
}

static bool is_ruled_out(const Operation *operation) {
    return operation->record && operation->record->is_ruled_out;
}

static int64_t runs_of(const Review *review, const Operation *operation) {
    if (review->inspection->has_run) return operation->runs;
    // The price of an expression in a branch that is not taken is what it would cost there.
    if (is_ruled_out(operation) && !is_ruled_out(review->inspection->operations.items[0])) return 0;
    const Ast *node = node_of(review, operation);
    const Operation *call = users_call_around(operation);
    int64_t runs = 1;
    bool is_in_closure = false;
    for (const Ast *outer; node && node->kind != AST_FUNCTION && (outer = parent_of(review, node));
         node = outer) {
        if (!call && !span_contains(review->inspection->span, outer->span)) break;
        runs = times(runs, rounds_within(review, outer, node, operation));
        is_in_closure = outer->kind == AST_GENERATOR && node == child(outer, 0);
        if (is_in_closure) break;
    }
    // The library may call a function that it is given any number of times.
    if (call && call != operation->caller && !is_in_closure) return times(runs, UNKNOWN);
    if (is_made_up(operation->span) && operation->record && operation->record->loop)
        runs = times(runs, UNKNOWN);
    return call ? times(runs, runs_of(review, call)) : runs;
}

// The library calls a closure at several places, of which one stands for all.
static bool is_counted_already(const Review *review, const Operation *operation) {
    const Operation *call = users_call_around(operation);
    const Operations *twins = map_get(&review->twins, operation->lowered);
    if (!call || !twins || review->inspection->has_run) return false;
    EACH (twin, *twins) {
        if (twin == operation) break;
        if (users_call_around(twin) == call) return true;
    }
    return is_counted_already(review, call);
}

// Its arrays are the table's own. A constructor tells so even where its result is not inferred.
static bool makes_table(const Operation *operation) {
    Type *made = type_singleton_parameter(operation->call.items[0]->type);
    if (!made) made = operation->result->type;
    return is_base_type(made, "AbstractDict") || is_base_type(made, "AbstractSet");
}

// Such an array is read by the library and then dropped.
static bool is_temporary(const Operation *operation) {
    if (!operation->user) return false;
    const char *reader = library_function(operation->user);
    return *reader ? !is_listed(reader, "tuple vec reshape vect push! pushfirst! insert!")
                   : is_a(operation->user->call.items[0], "Type") && makes_table(operation->user);
}

static int temporaries_in(Tally price, const Operation *operation) {
    if (makes_table(operation)) return 0;
    bool keeps_one = is_array_type(operation->result->type) && !is_temporary(operation) &&
                     !operation_calls(operation, "materialize!");
    return price.count - keeps_one;
}

Temporaries julia_temporaries(const Inspection *inspection) {
    Review review = review_of(NEW(Explanation, .inspection = inspection));
    Temporaries all = {0};
    EACH (operation, review.written) {
        Tally price = price_of(&review, operation);
        int count = price.count ? temporaries_in(price, operation) : 0;
        int64_t bytes = count && price.bytes >= 0 ? price.bytes / price.count * count : UNKNOWN;
        if (count) PUSH(all, ((Temporary){operation, count, bytes}));
    }
    return all;
}

JuliaCost julia_cost(Explanation *explanation) {
    Review review = review_of(explanation);
    JuliaCost cost = {.bytes = review.inspection->unchecked.count ? UNKNOWN : 0};
    EACH (operation, review.inspection->operations) {
        bool is_written = operation->lowered ? is_users_span(operation->span) : !operation->caller;
        Tally price = is_written ? price_of(&review, operation) : (Tally){0};
        if ((!price.count && !price.bytes) || is_counted_already(&review, operation)) continue;
        int64_t runs = runs_of(&review, operation);
        cost.bytes = plus(cost.bytes, times(price.bytes, runs));
        if (runs && price.count) cost.temporaries += temporaries_in(price, operation);
        cost.makes_arrays |= runs && price.count;
    }
    return cost;
}
