// fusion-break: an operator without a dot, next to another loop.
#include "core/expand/nodes.h"
#include "core/syntax/spelling.h"
#include "introspect/findings/findings.h"

static size_t loops_of(const Inspection *inspection, const Operation *operation) {
    size_t count = 0;
    EACH (stage, inspection->stages)
        count += stage->kind == STAGE_LOOP && stage->operation == operation;
    return count;
}

// With two arrays, `*` is a product of matrices, which a dot would change.
bool is_undotted_loop(const Inspection *inspection, const Operation *operation) {
    size_t arrays = 0;
    EACH (abstract, operation->call) arrays += is_array_type(abstract->type);
    bool is_sum = operation_calls(operation, "+") || operation_calls(operation, "-");
    bool is_scaling = operation_calls(operation, "*") || operation_calls(operation, "/") ||
                      operation_calls(operation, "\\");
    return (is_sum || (is_scaling && arrays == 1)) && syntax_at(operation->span) &&
           loops_of(inspection, operation);
}

static bool makes_array_for(const Inspection *inspection, const Operation *input) {
    return input && (is_undotted_loop(inspection, input) ||
                     (operation_calls(input, "materialize") && loops_of(inspection, input)));
}

// A dot whose result is an array of the library's: a tuple's or an overload's would not fuse.
static bool feeds_loop(const Inspection *inspection, const Operation *operation) {
    const Operation *user = operation->user;
    if (!user || is_undotted_loop(inspection, user)) return user;
    if (!operation_is_dot(user)) return false;
    for (; user && operation_is_dot(user); user = user->user)
        if (!type_is_broadcasted(user->result->type))
            return user != operation->user && user->result->type == types.any;
    return user && (loops_of(inspection, user) || operation_is_deferred(user));
}

static bool breaks_fusion(const Inspection *inspection, const Operation *operation) {
    if (!is_undotted_loop(inspection, operation)) return false;
    if (feeds_loop(inspection, operation)) return true;
    // A row vector stays one under `+`, but not under `.+`.
    if (!type_is_array(operation->result->type)) return false;
    for (size_t i = 1; i < operation->call.count; i++)
        if (makes_array_for(inspection, operation->inputs[i])) return true;
    return loops_of(inspection, operation) > 1;
}

static uint32_t skip(const Source *source, uint32_t position, const char *characters) {
    return position + (uint32_t)strspn(source->text + position, characters);
}

Span sign_after(const Ast *operand) {
    Source *source = operand->span.source;
    uint32_t start = skip(source, operand->span.end, " \t\r\n)");
    return (Span){source, start, start + 1};
}

// `y ./ 2x` is `y ./ (2 .* x)`.
static void dot_juxtaposition(Edits *edits, const Operation *operation, const Ast *node) {
    const Ast *outer = operation->user ? syntax_at(operation->user->span) : NULL;
    bool needs_parentheses = outer && outer != node && outer->kind == AST_CALL &&
                             outer->flags & AST_OPERATOR && !(node->flags & AST_PARENTHESIZED) &&
                             !ast_is_name(child(outer, 0), "+") &&
                             !ast_is_name(child(outer, 0), "-");
    Source *source = node->span.source;
    if (needs_parentheses) add_insertion(edits, source, node->span.start, "(");
    add_insertion(edits, source, skip(source, child(node, 1)->span.end, ")"), " .* ");
    if (needs_parentheses) add_insertion(edits, source, node->span.end, ")");
}

// `x += y` makes a new array, and so does its rewriting, where `.+=` would change the old one.
static Span dot_update(Edits *edits, const Ast *node) {
    Span sign = sign_after(child(node, 0));
    sign.end++;
    Span value = {sign.source, skip(sign.source, sign.end, " \t"), node->span.end};
    bool is_sum = ast_is_call_of(child(node, 1), "+", 2) || ast_is_call_of(child(node, 1), "-", 2);
    bool is_product = ast_is_call_of(child(node, 1), "*", 2) && strchr("+-", node->text[0]);
    bool needs_parentheses = is_sum || (child(node, 1)->flags & AST_OPERATOR && !is_product);
    PUSH(*edits, ((Edit){{sign.source, sign.start, value.start},
                         format("= %s .%s %s", span_text(child(node, 0)->span), node->text,
                                needs_parentheses ? "(" : "")}));
    if (needs_parentheses) add_insertion(edits, sign.source, value.end, ")");
    return sign;
}

// Returns where the operator stands.
static Span add_dots(Edits *edits, const Operation *operation) {
    const Ast *node = syntax_at(operation->span);
    if (node->kind == AST_ASSIGN) return dot_update(edits, node);
    if (node->flags & AST_JUXTAPOSED) {
        dot_juxtaposition(edits, operation, node);
        return node->span;
    }
    Span callee = child(node, 0)->span;
    bool is_named = child(node, 0)->kind != AST_NAME ||
                    !operator_named(child(node, 0)->text).length ||
                    child(node, 0)->flags & AST_PARENTHESIZED;
    if (is_named) add_insertion(edits, callee.source, skip(callee.source, callee.end, ")"), ".");
    else if (node->children.count == 2 || !(node->flags & AST_OPERATOR))
        add_insertion(edits, callee.source, callee.start, ".");
    for (size_t i = 1; node->flags & AST_OPERATOR && i + 1 < node->children.count; i++) {
        Span sign = sign_after(child(node, i));
        const char *text = sign.source->text;
        bool is_tight = !strchr(" \t\n", text[sign.start - 1]);
        PUSH(*edits, ((Edit){sign, format(is_tight ? " .%c " : ".%c", text[sign.start])}));
        if (i == 1) callee = sign;
    }
    return callee;
}

static void mark_spare(Explanation *explanation, const Operation *operation, bool with_last) {
    bool *last = NULL;
    EACH (stage, explanation->inspection->stages)
        if (stage->kind == STAGE_LOOP && stage->operation == operation) {
            if (last) *last = true;
            last = &explanation->is_spare[stage->number];
        }
    if (last && with_last) *last = true;
}

// Each fix has all the dots of its expression.
void find_fusion_breaks(Explanation *explanation) {
    const Inspection *inspection = explanation->inspection;
    Edits edits = {0};
    LIST(Finding *) found = {0};
    LIST(Span) wholes = {0};
    Map is_edited = {0};
    EACH (operation, inspection->operations) {
        if (!breaks_fusion(inspection, operation)) continue;
        mark_spare(explanation, operation, feeds_loop(inspection, operation));
        for (size_t i = 1; i < operation->call.count; i++)
            if (makes_array_for(inspection, operation->inputs[i]))
                mark_spare(explanation, operation->inputs[i], true);
        if (!is_first_edit(&is_edited, operation)) continue;
        Span sign = add_dots(&edits, operation);
        Name name = type_family(operation->call.items[0]->type)->name;
        PUSH(found, report(explanation, PROBLEM, "fusion-break", sign,
                           "this %s has no dot, so it ends the fusion",
                           syntax_at(operation->span)->flags & AST_JUXTAPOSED ? "product" : name));
        PUSH(wholes, enclosing_expression(inspection, operation));
    }
    EACH (finding, found) finding->fix = rewritten(wholes.items[finding_index], edits);
}
