// temporary: the array of a `map` or a comprehension that is only reduced, or copied.
//
//     sum([v^2 for v in x])    =>    sum(v -> v^2, x)
//     o .= map(abs, x)         =>    o .= abs.(x)
//
// A generator in its place would add one element at a time, and be slower. The rewrites treat an
// empty or a stretched array in another way, so they are never made unasked.
#include "introspect/findings/arrays/review.h"

typedef struct {
    const char *function; // NULL if the array is not made so
    const Ast *body, *source;
    bool is_named;
} Mapping;

static bool is_costly(const Ast *node) {
    if (node->kind == AST_MACRO || node->kind == AST_ASSIGN || node->flags & AST_DOTTED)
        return true;
    // A reduction reads `x[at[i]]` more slowly than a loop that only stores it.
    EACH (index, node->children)
        if (node->kind == AST_INDEX && index->kind == AST_INDEX) return true;
    if (node->kind != AST_CALL) return false;
    if (ast_is_call_of(node, "^", 2))
        return child(node, 2)->kind != AST_LITERAL || child(node, 2)->bits > 3;
    return child(node, 0)->kind != AST_NAME || !is_listed(child(node, 0)->text, PLAIN_ARITHMETIC);
}

static Mapping mapping_of_comprehension(const Ast *node) {
    const Ast *generator = child(node, 1), *clause = LAST(generator->children);
    if (child(node, 0)->kind != AST_EMPTY || generator->children.count != 2 ||
        clause->children.count != 2 || child(clause, 0)->kind != AST_EMPTY ||
        child(child(clause, 1), 0)->kind != AST_NAME)
        return (Mapping){0};
    const Ast *iteration = child(clause, 1), *body = child(generator, 0);
    return (Mapping){
        format("%s -> %s", span_text(child(iteration, 0)->span), span_text(body->span)), body,
        child(iteration, 1), false};
}

static Mapping mapping_of_call(Review *review, const Operation *map) {
    const Ast *function = operand_node(review, map, 1), *source = operand_node(review, map, 2);
    if (!function || !source ||
        !span_contains((Span){map->span.source, map->span.start, source->span.start},
                       function->span))
        return (Mapping){0};
    bool is_named = is_listed(base_function_name(map->call.items[1]->type), PLAIN_ARITHMETIC);
    if (!is_named && function->kind != AST_LAMBDA) return (Mapping){0};
    return (Mapping){span_text(function->span), function, source, is_named};
}

// Only cheap work on each of an array's numbers, beside which the new array is felt.
static Mapping mapping_of(Review *review, const Operation *maker) {
    const Ast *node = maker ? node_of(review, maker) : NULL;
    if (!node || !is_plain_array(maker->result->type) || !may_be_long(maker->result))
        return (Mapping){0};
    Mapping mapping = {0};
    if (node->kind == AST_COMPREHENSION) mapping = mapping_of_comprehension(node);
    else if (strcmp(library_function(maker), "map") == 0 && maker->call.count == 3)
        mapping = mapping_of_call(review, maker);
    return mapping.function && !holds_node(mapping.body, is_costly) ? mapping : (Mapping){0};
}

static Finding *draft_mapped(Review *review, const Operation *reader, const Operation *maker,
                             const char *fate, const char *text) {
    Finding *finding = draft_temporary(reader, maker, fate);
    replace(&finding->edits, maker->span, text);
    excuse_if_once(review, finding);
    return finding;
}

static Finding *reduce_directly(Review *review, const Operation *reduction) {
    const Operation *maker = input_of(review, reduction, 1);
    Mapping mapping = mapping_of(review, maker);
    if (!mapping.function || node_of(review, maker)->flags & AST_PARENTHESIZED ||
        node_of(review, reduction)->flags & AST_OPERATOR)
        return NULL;
    return draft_mapped(review, reduction, maker, "reduced",
                        format("%s, %s", mapping.function, span_text(mapping.source->span)));
}

static Finding *store_directly(Review *review, const Operation *store, const Operation *maker) {
    Mapping mapping = mapping_of(review, maker);
    const Ast *target = node_of(review, store);
    if (!mapping.function || !target || target->kind != AST_ASSIGN) return NULL;
    while (target->children.count) target = child(target, 0);
    // The new array is what keeps the destination's old elements for the function to read.
    if (target->kind != AST_NAME || ast_mentions(mapping.body, target->text)) return NULL;
    return draft_mapped(review, store, maker, "copied",
                        format(mapping.is_named ? "%s.(%s)" : "(%s).(%s)", mapping.function,
                               span_text(mapping.source->span)));
}

Finding *spare_mapped(Review *review, const Operation *operation) {
    const Operation *source = sole_source(review, operation);
    if (source) return store_directly(review, operation, source);
    bool reduces = is_listed(library_function(operation), "sum mean maximum minimum") &&
                   operation->call.count == 2 && node_of(review, operation);
    return reduces ? reduce_directly(review, operation) : NULL;
}
