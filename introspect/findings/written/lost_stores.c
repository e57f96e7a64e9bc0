// slice-copy, as a wrong answer: a slice is written, and then dropped. It is a copy, so the array
// that it was taken from stays as it was.
//
//     X[:, 1][mask] .= 0        scale!(X[:, j])        column = X[:, j]; column .-= 1
#include "introspect/findings/written/written.h"

// What these are given first, they are called to change.
#define WRITERS                                                                                    \
    "fill! copyto! copy! mul! lmul! rmul! normalize! clamp! sort! reverse! circshift! cumsum!"

static bool has_range(const Spot *index) {
    EACH (part, index->parts)
        if (part_index && spot_is_range(part)) return true;
    return false;
}

// Whether it prints or, if `writer` is given, makes any store but that one.
static bool has_other_effect(const Spot *whole, const Spot *writer) {
    EACH (spot, whole->within)
        if (spot_calls(spot, "print println printstyled show display write") ||
            spot_is(spot, AST_GLOBAL) || spot->is_foreign ||
            (spot_is(spot, AST_MACRO) && is_listed(spot->node->text, "printf show info warn")) ||
            (writer && spot_is(spot, AST_NAME) && !spot_is_part(spot, AST_CALL, 0) &&
             (assignment_to(spot) || (mutation_of(spot) && mutation_of(spot) != writer))))
            return true;
    return false;
}

static bool takes_many(const Explanation *explanation, const Spot *index) {
    SeenCalls calls = calls_at(explanation->seen, index);
    EACH (call, calls) {
        const Operation *operation = call.operation;
        if (!operation_calls(operation, "getindex") || !type_is_exact(operation->result->type))
            continue;
        Type *array = operation->call.items[1]->type;
        return is_array_type(array) && !type_mentions_user(array) &&
               is_number_type(operand_element(array)) && is_array_type(operation->result->type);
    }
    // With one index it may be a dictionary. And its elements may be arrays, which a slice shares.
    const Spot *outer = index->outer;
    bool may_write_element =
        spot_is_part(index, AST_INDEX, 0) && !has_range(outer) && spot_is_dotted(outer->outer);
    return has_range(index) && index->parts.count > 2 && !may_write_element;
}

static bool is_slice(const Explanation *explanation, const Spot *spot) {
    if (!spot_is(spot, AST_INDEX) || spot->is_under_views || spot_is(spot->outer, AST_MACRO))
        return false;
    return takes_many(explanation, spot);
}

// The store into the array, or into a part of it. Otherwise NULL.
static const Spot *store_into(const Spot *array) {
    const Spot *place = spot_is_part(array, AST_INDEX, 0) ? array->outer : array;
    bool stores =
        spot_is_part(place, AST_ASSIGN, 0) && (place != array || spot_is_dotted(place->outer));
    return stores ? place->outer : NULL;
}

static bool is_first_argument(const Spot *spot) {
    if (!spot_is(spot->outer, AST_CALL) || spot_is_dotted(spot->outer)) return false;
    SpotList arguments = spot_arguments(spot->outer);
    return arguments.count && arguments.items[0] == spot;
}

// Whether the first parameter is the only thing that the function's text changes.
static bool writes_only_first(const Spot *function) {
    WrittenParameters parameters = function_parameters(function);
    bool writes = false;
    EACH (spot, spot_part(function, 1)->within) {
        if (!spot_is(spot, AST_NAME) || spot_is_part(spot, AST_FIELD, 1) ||
            spot_is_part(spot, AST_CALL, 0) || !mutation_of(spot))
            continue;
        if (!parameters.count || spot->node->text != parameters.items[0].name) return false;
        writes = true;
    }
    return writes && !has_other_effect(function, NULL);
}

static bool is_called_to_write(const Explanation *explanation, const Spot *call) {
    SeenCalls calls = calls_at(explanation->seen, call);
    EACH (seen, calls) {
        const Instance *instance = seen.operation->instance;
        if (!instance || !is_users_method(instance->method)) continue;
        const Spot *function = spot_at(instance->method->lambda->span);
        Name name = spot_callee(call);
        return name && name[strlen(name) - 1] == '!' && spot_is(function, AST_FUNCTION) &&
               writes_only_first(function);
    }
    return spot_calls(call, WRITERS);
}

// The statement that writes the array, and gives nothing on; or NULL.
static const Spot *writer_of(const Explanation *explanation, const Spot *array) {
    const Spot *writer = store_into(array);
    // A plain `=` gives on its right side, and not the array.
    if (writer && !spot_is_dotted(writer)) return writer;
    if (!writer && is_first_argument(array) && is_called_to_write(explanation, array->outer))
        writer = array->outer;
    return writer && !spot_has_taker(writer) ? writer : NULL;
}

// The first writer of the local that takes the slice, if only its writers ever read it; or NULL.
static const Spot *writer_of_variable(const Explanation *explanation, const Spot *slice) {
    const Spot *name = spot_is_part(slice, AST_ASSIGN, 1) ? spot_part(slice->outer, 0) : NULL;
    if (!spot_is(name, AST_NAME) || assigned_value(name) != slice || !name->function ||
        name->function->function || spot_has_taker(name->outer) ||
        function_has_parameter(name->function, name->node->text))
        return NULL;
    SpotList uses = uses_of_name(name->function, name->node->text), writers = {0};
    EACH (use, uses) {
        const Spot *writer = use == name ? NULL : writer_of(explanation, use);
        if (writer && !spot_has_taker(writer) && !has_other_effect(writer, writer))
            PUSH(writers, writer);
    }
    EACH (use, uses) {
        bool is_inside = use == name;
        EACH (writer, writers) is_inside |= spot_holds(writer, use);
        if (!is_inside) return NULL;
    }
    return writers.count ? writers.items[0] : NULL;
}

void find_lost_store(Explanation *explanation, const Spot *spot) {
    if (!is_slice(explanation, spot) || spot_is_part(spot, AST_ASSIGN, 0)) return;
    const Spot *writer = writer_of(explanation, spot);
    if (!writer) writer = writer_of_variable(explanation, spot);
    if (!writer) return;
    Span span = spot->node->span;
    Finding *finding = report(explanation, PROBLEM, "slice-copy", span,
                              "this slice is a copy, so what is written to it never reaches `%s`",
                              brief(child(spot->node, 0)->span));
    relate(finding, writer->node->span, "it is written here");
    add_insertion(&finding->edits, span.source, span.start, "@view(");
    add_insertion(&finding->edits, span.source, span.end, ")");
    finding->fix = rewritten(span, finding->edits);
    finding->caveat = "writes to the array";
}
