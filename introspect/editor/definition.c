// The methods that the operator or function under the cursor runs. For a dot, those of its
// elements.
#include "core/expand/nodes.h"
#include "introspect/editor/question.h"

static bool holds_cursor(Question *question, Span span) {
    return meets_question(question, span) && question->start < span.end;
}

static bool is_callee(const Ast *outer, size_t index) {
    return (outer->kind == AST_CALL && !index &&
            (child(outer, 0)->kind == AST_NAME || child(outer, 0)->kind == AST_FIELD)) ||
           (outer->kind == AST_COMPARISON && index % 2);
}

// The innermost node at the cursor, where a callee stands for its call.
static const Ast *node_asked_about(Question *question, const Ast *node) {
    EACH (part, node->children) {
        if (is_callee(node, part_index) || !holds_cursor(question, part->span)) continue;
        return node_asked_about(question, part);
    }
    return node;
}

typedef struct {
    Question *question;
    const Ast *node;
    Map is_listed; // by method
    json_t *locations;
} Search;

static bool is_at_node(const Search *search, Span written) {
    Span span = span_in_document(search->question, written);
    return span.source && span.start == search->node->span.start &&
           span.end == search->node->span.end;
}

static void add_method(Search *search, const Method *method) {
    if (map_get(&search->is_listed, method)) return;
    map_put(&search->is_listed, method, method);
    const Lambda *lambda = method->lambda;
    Span span = span_now(search->question->revision,
                         lambda->signature_span.source ? lambda->signature_span : lambda->span);
    if (!span.source || !(span.source->folder || span.source->is_prelude)) return;
    // The methods for a definition's defaults share its place.
    json_t *location = location_json(search->question, span);
    for (size_t i = 0; i < json_array_size(search->locations); i++)
        if (json_equal(json_array_get(search->locations, i), location)) return;
    json_push(search->locations, location);
}

static void add_instance(Search *search, const Instance *instance) {
    if (instance) add_method(search, instance->method);
}

// The comparisons of a chain have no nodes of their own.
static bool is_term_asked_about(const Search *search, const Stage *stage, const Term *term) {
    const Site *site = stage->expression.sites[term->position];
    if (term->kind != TERM_CALL || !site) return false;
    if (search->node->kind == AST_COMPARISON)
        return holds_cursor(search->question, span_in_document(search->question, site->callee));
    return is_at_node(search, site->span);
}

static void add_methods_of_dots(Search *search, const Stage *stage) {
    if (stage->kind == STAGE_OVERLOAD && is_at_node(search, stage->span))
        add_instance(search, stage->instance);
    if (!stage->expression.tree) return;
    EACH (term, stage->expression.tree->terms) {
        InstanceList instances =
            is_term_asked_about(search, stage, term) ? term_instances(term) : (InstanceList){0};
        EACH (instance, instances) add_instance(search, instance);
    }
}

// `.=` has no function, so it leads to the method that runs its loop.
static void add_methods_of_calls(Search *search, const Inspection *inspection) {
    EACH (stage, inspection->stages)
        if (search->node->kind == AST_ASSIGN && is_at_node(search, stage->span))
            add_instance(search, stage->instance);
    EACH (operation, inspection->operations)
        if (search->node->kind == AST_CALL && !(search->node->flags & AST_DOTTED) &&
            operation->instance && is_at_node(search, operation->span) &&
            !operation_calls(operation, "Val") && !operation->instance->method->lambda->generate)
            add_instance(search, instance_with_body(operation->instance));
}

static bool is_preludes(Value *callee) {
    const Family *family = type_family(value_is_type(callee) ? (Type *)callee : callee->type);
    return !family || family->module == base_module;
}

// With no types to choose among them, any may run. The prelude's functions have too many.
static void add_possible_methods(Search *search, const Operation *operation) {
    size_t position = operation_is_dot(operation);
    if (search->node->kind != AST_CALL || !is_at_node(search, operation->span) ||
        operation->call.count <= position)
        return;
    const AbstractValue *callee = operation->call.items[position];
    if (!callee->value || is_preludes(callee->value)) return;
    MethodList methods = methods_of(callee->type);
    EACH (method, methods)
        if (is_users_method(method)) add_method(search, method);
}

json_t *answer_definition(Question *question) {
    if (!question->document) return json_null();
    const Ast *tree = held_source(question->document->path)->syntax;
    Search search = {question, node_asked_about(question, tree), .locations = json_array()};
    Inspections inspections = all_inspections(question);
    EACH (inspection, inspections)
        EACH (stage, inspection->stages) add_methods_of_dots(&search, stage);
    if (json_array_size(search.locations)) return search.locations;
    EACH (inspection, inspections) add_methods_of_calls(&search, inspection);
    if (json_array_size(search.locations)) return search.locations;
    EACH (inspection, inspections)
        EACH (operation, inspection->operations) add_possible_methods(&search, operation);
    return search.locations;
}
