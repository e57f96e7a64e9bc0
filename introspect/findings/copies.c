// slice-copy, temporary and alias-copy: arrays that are made only to be read once.
#include "core/expand/nodes.h"
#include "core/object/call.h"
#include "introspect/findings/findings.h"

static bool is_a(const AbstractValue *abstract, const char *type) {
    return is_subtype(abstract->type, (Type *)base_value(type));
}

// Indices that a view could hold without copying or gathering.
static bool has_range_indices(const Operation *operation, size_t first) {
    bool has_range = false;
    for (size_t i = first; i < operation->call.count; i++) {
        const AbstractValue *index = operation->call.items[i];
        bool is_range = is_a(index, "AbstractRange") || is_a(index, "Colon");
        if (!is_range && !is_a(index, "Integer")) return false;
        has_range |= is_range;
    }
    return has_range;
}

// Indexing that makes a new array, by ranges, masks or vectors of indices.
static bool is_copying_index(const Operation *operation) {
    if (!operation_calls(operation, "getindex") || operation->call.count < 3) return false;
    const Ast *node = syntax_at(operation->span);
    Type *array = operation->call.items[1]->type;
    bool takes_many = false;
    for (size_t i = 2; i < operation->call.count; i++)
        takes_many |= is_array_type(operation->call.items[i]->type) ||
                      is_a(operation->call.items[i], "Colon");
    return node && node->kind == AST_INDEX && takes_many && array->is_concrete &&
           is_array_type(array) && !is_a(operation->result, "AbstractRange");
}

static bool is_slice(const Operation *operation) {
    return is_copying_index(operation) && has_range_indices(operation, 2) &&
           destination_term(operation->call.items[1]->type)->kind == TERM_STRIDED;
}

static const char *variable_under(const Ast *node) {
    while (node && (node->kind == AST_INDEX || (node->kind == AST_MACRO && node->children.count)))
        node = child(node, 0);
    return node ? span_text(node->span) : "";
}

// Without values, only the text can tell.
static bool view_would_overlap(const Operation *slice, const Operation *store) {
    ValueList view = {0};
    PUSH(view, base_value("view"));
    for (size_t i = 1; i < slice->call.count && slice->call.items[i]->value; i++)
        PUSH(view, slice->call.items[i]->value);
    Value *destination = store->call.items[1]->value;
    if (destination && view.count == slice->call.count && !store->caller) {
        Value *lazy = CALL_BASE("Broadcasted", base_value("identity"),
                                tuple_new(&(Value *){call(view.items, view.count)}, 1));
        return job_new(destination, expression_of(lazy)).operands[1].overlaps;
    }
    const Ast *assignment = syntax_at(store->span), *node = syntax_at(slice->span);
    if (!assignment || assignment->kind != AST_ASSIGN) return true;
    const Ast *target = child(assignment, 0);
    return strcmp(variable_under(target), variable_under(node)) == 0 &&
           strcmp(ast_unparse(target), ast_unparse(node)) != 0;
}

static bool view_would_do(const Inspection *inspection, const Operation *slice) {
    const Operation *user = slice->user;
    if (!user || is_undotted_loop(inspection, user)) return user;
    if (!operation_is_dot(user)) return false;
    for (; user && operation_is_dot(user); user = user->user)
        if (!type_is_broadcasted(user->result->type) || operation_overload(user)) return false;
    if (!user) return false;
    return operation_calls(user, "materialize") ||
           (operation_calls(user, "materialize!") && !view_would_overlap(slice, user));
}

// -1 if they are unknown.
static int64_t bytes_of(const AbstractValue *array) {
    if (!array->value || !type_is_array(array->type)) return -1;
    return array_bytes(destination_term(array->type), ((Array *)array->value)->length);
}

static const char *size_of_array(const AbstractValue *array) {
    return bytes_of(array) < 0 ? "" : format(" (%s)", bytes_text(bytes_of(array)));
}

// The update `a[i] += y`, of which the slice is the left side, or NULL.
static const Ast *undotted_update_of(const Operation *slice) {
    const Ast *node = syntax_at(slice->user->span);
    bool is_update = node && node->kind == AST_ASSIGN && !operation_is_dot(slice->user);
    return is_update && span_contains(child(node, 0)->span, slice->span) ? node : NULL;
}

static void add_view(Edits *edits, const Operation *slice) {
    Source *source = slice->span.source;
    add_insertion(edits, source, slice->span.start, "@view(");
    add_insertion(edits, source, slice->span.end, ")");
    // Only a dot can store into a view.
    const Ast *update = undotted_update_of(slice);
    if (update) add_insertion(edits, source, sign_after(child(update, 0)).start, ".");
}

static void find_slices(Explanation *explanation) {
    const Inspection *inspection = explanation->inspection;
    LIST(const Operation *) slices = {0};
    Map is_edited = {0};
    Edits edits = {0};
    EACH (operation, inspection->operations) {
        if (!is_slice(operation) || !view_would_do(inspection, operation) ||
            !is_first_edit(&is_edited, operation))
            continue;
        PUSH(slices, operation);
        add_view(&edits, operation);
    }
    EACH (slice, slices)
        report(explanation, PROBLEM, "slice-copy", slice->span,
               "this slice is a copy%s, where a view would do", size_of_array(slice->result))
            ->fix = rewritten(enclosing_expression(inspection, slice), edits);
}

static const char *argument_text(const Operation *operation, size_t index) {
    return span_text(argument_span(operation, index));
}

static bool may_be_destination(const Operation *maker, size_t index, const Operation *store,
                               const Ast *target) {
    Value *operand = maker->call.items[index]->value, *destination = store->call.items[1]->value;
    if (operand && destination && !store->caller)
        return unbox_bool(CALL_BASE("mightalias", destination, operand));
    return strcmp(variable_under(syntax_at(argument_span(maker, index))), variable_under(target)) ==
           0;
}

// How `destination .= maker(...)` is written with no array between, or NULL.
static const char *in_place(const Operation *maker, const Operation *store, const Ast *target) {
    const char *destination = span_text(target->span);
    size_t count = maker->call.count;
    if (count < 2 || !argument_span(maker, 1).source) return NULL;
    if (operation_calls(maker, "zeros") || operation_calls(maker, "ones"))
        return format("%s .= %d", destination, operation_calls(maker, "ones"));
    if (operation_calls(maker, "fill") && is_a(maker->call.items[1], "Number"))
        return format("%s .= %s", destination, argument_text(maker, 1));
    if (count == 2 && (operation_calls(maker, "copy") || operation_calls(maker, "collect")) &&
        is_array_type(maker->call.items[1]->type) && !may_be_destination(maker, 1, store, target))
        return format("%s .= %s", destination, argument_text(maker, 1));
    if (count != 3 || !operation_calls(maker, "*")) return NULL;
    for (size_t i = 1; i < count; i++)
        if (!is_array_type(maker->call.items[i]->type) ||
            may_be_destination(maker, i, store, target))
            return NULL;
    Type *made = maker->result->type, *into = store->call.items[1]->type;
    if (!made->is_concrete || !into->is_concrete ||
        destination_term(made)->rank != destination_term(into)->rank)
        return NULL;
    return format(target->kind == AST_INDEX ? "mul!(@view(%s), %s, %s)" : "mul!(%s, %s, %s)",
                  destination, argument_text(maker, 1), argument_text(maker, 2));
}

static void report_temporary(Explanation *explanation, const Operation *maker, const char *fix) {
    report(explanation, PROBLEM, "temporary", maker->span, "this array%s is made only to be copied",
           size_of_array(maker->result))
        ->fix = fix;
}

static void find_temporary(Explanation *explanation, const Operation *store) {
    const Ast *node = store->call.count >= 3 ? syntax_at(store->span) : NULL;
    const Operation *source = node ? store->inputs[2] : NULL;
    if (!source) return;
    if (operation_calls(store, "setindex!") && operation_calls(source, "materialize") &&
        is_array_type(source->result->type) && is_array_type(store->call.items[1]->type) &&
        has_range_indices(store, 3))
        report_temporary(explanation, source,
                         format("%s .= %s", span_text(store->span), span_text(source->span)));
    if (operation_calls(store, "copyto!") && store->call.count == 3 &&
        operation_calls(source, "materialize") &&
        source->result->type == store->call.items[1]->type)
        report_temporary(explanation, source,
                         format("%s .= %s", argument_text(store, 1), span_text(source->span)));
    if (!operation_calls(store, "materialize!") || node->kind != AST_ASSIGN ||
        !operation_is_dot(source) || source->call.count != 3 ||
        source->call.items[1]->value != base_value("identity") || !source->inputs[2])
        return;
    const char *fix = in_place(source->inputs[2], store, child(node, 0));
    if (!fix) return;
    report_temporary(explanation, source->inputs[2], fix);
    count_array(&explanation->copies, bytes_of(source->inputs[2]->result));
}

static void find_overlaps(Explanation *explanation, const Stage *loop) {
    for (size_t i = 0; loop->job && i < loop->job->count; i++) {
        const Operand *operand = &loop->job->operands[i];
        if (!operand->overlaps) continue;
        int64_t bytes = array_bytes(operand->term, shape_length(operand->shape));
        report(explanation, PROBLEM, "alias-copy",
               loop->spans[i].source ? loop->spans[i] : loop->span,
               "this overlaps the destination, so it is copied first (%s)", bytes_text(bytes));
        count_array(&explanation->copies, bytes);
    }
}

void find_copies(Explanation *explanation) {
    find_slices(explanation);
    EACH (operation, explanation->inspection->operations) {
        if (operation->user && is_copying_index(operation))
            count_array(&explanation->copies, bytes_of(operation->result));
        find_temporary(explanation, operation);
    }
    EACH (stage, explanation->inspection->stages) find_overlaps(explanation, stage);
}
