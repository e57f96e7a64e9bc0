// temporary: an array that a loop makes anew on each round, for a variable that alone holds it.
//
//     for …                        k = similar(T)
//         k = 1 .+ T .^ 2    =>    for …
//         u += h * k                   k .= 1 .+ T .^ 2
//                                      u .+= h .* k
//
// These are reported only with a proof, since without one the new array may be the very point.
#include "introspect/findings/arrays/review.h"

static bool is_loop(const Ast *node) { return node->kind == AST_FOR || node->kind == AST_WHILE; }

// The assignment of the formula's result to a variable, as a statement of its own; or NULL.
static const Ast *assignment_of(const Review *review, const Formula *formula) {
    const Ast *node = node_of(review, formula->root), *assignment = node;
    if (operation_calls(formula->root, "materialize!") || is_made_up(node->span)) return NULL;
    if (node->kind != AST_ASSIGN) {
        assignment = parent_of(review, node);
        while (assignment && without_macros(assignment) == node)
            assignment = parent_of(review, assignment);
        if (!assignment || assignment->kind != AST_ASSIGN || assignment->text) return NULL;
    }
    bool is_plain = child(assignment, 0)->kind == AST_NAME && !(assignment->flags & AST_DOTTED) &&
                    !is_under_macro(review, assignment, ".");
    return is_plain && type_is_array(formula->root->result->type) ? assignment : NULL;
}

// The innermost loop in whose body the node is a statement, perhaps of an `if`; or NULL.
static const Ast *loop_around(const Review *review, const Ast *node) {
    for (const Ast *outer; (outer = parent_of(review, node)); node = outer) {
        if (is_loop(outer)) return node->kind == AST_BLOCK ? outer : NULL;
        if (outer->kind != AST_BLOCK && outer->kind != AST_IF && !is_plain_macro(outer)) break;
    }
    return NULL;
}

// A closure's variables may be those of the function around it.
static const Ast *own_scope(const Review *review, const Ast *node) {
    const Ast *scope = scope_of(review, node);
    while (scope && (node = parent_of(review, node)) != scope)
        if (is_function(node) || node->kind == AST_LET) return NULL;
    return scope;
}

// What the variable holds where the formula reads it, or NULL.
static const AbstractValue *old_value(Review *review, const Formula *formula, Name name) {
    EACH (leaf, formula->leaves) {
        const Ast *node = operand_node(review, leaf.reader, leaf.index);
        if (node && ast_is_name(node, name)) return leaf_value(leaf);
    }
    return NULL;
}

// With a view or a transpose of the array among the operands, Julia would copy after all.
static bool reads_wrapped(Review *review, const Formula *formula, Name name) {
    EACH (leaf, formula->leaves) {
        const Ast *node = operand_node(review, leaf.reader, leaf.index);
        Type *type = leaf_value(leaf)->type;
        if (node && is_array_type(type) && !type_is_array(type) && ast_mentions(node, name))
            return true;
    }
    return false;
}

bool can_update_in_place(Review *review, const Formula *formula) {
    const Ast *assignment = assignment_of(review, formula);
    const Ast *loop = assignment ? loop_around(review, assignment) : NULL;
    const Ast *scope = loop ? own_scope(review, loop) : NULL;
    if (!scope) return false;
    Name name = child(assignment, 0)->text;
    const AbstractValue *old = old_value(review, formula, name);
    if (!old || old->type != formula->root->result->type || reads_wrapped(review, formula, name) ||
        !are_same_size(size_of(old), result_size(formula->root)))
        return false;
    Variable variable = variable_in(review, scope, name);
    return is_sole_owner(review, &variable, loop) && can_fuse(review, formula, false);
}

Finding *update_in_place(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    if (!formula || !can_update_in_place(review, formula)) return NULL;
    const Ast *assignment = assignment_of(review, formula);
    if (assignment->text && breaks_fusion(review, formula)) return NULL; // whose fix does this
    Finding *finding = draft("temporary", operation, operation, assignment->span,
                             format("each round makes a new array%s for `%s`, though nothing else "
                                    "holds the old one",
                                    bytes_remark(operation), child(assignment, 0)->text));
    add_dots(review, formula, true, &finding->edits);
    if (!assignment->text) dot_assignment(assignment, &finding->edits);
    finding->is_safe = true;
    finding->needs_proof = true;
    return finding;
}

// Whether the variable lives from this statement to the end of its round, and nowhere else.
static bool is_of_one_round(Review *review, const Ast *assignment, const Ast *loop) {
    Variable variable = variable_in(review, scope_of(review, loop), child(assignment, 0)->text);
    Span rest = {loop->span.source, assignment->span.end, loop->span.end};
    EACH (read, variable.reads)
        if (!span_contains(rest, read->span)) return false;
    return variable.targets.count == 1 && is_sole_owner(review, &variable, loop);
}

static const Ast *with_macros(const Review *review, const Ast *statement) {
    while (parent_of(review, statement)->kind == AST_MACRO)
        statement = parent_of(review, statement);
    return statement;
}

// The loop of whose body the node is a statement that no `if` guards, or NULL.
static const Ast *loop_holding(const Review *review, const Ast *node) {
    const Ast *block = parent_of(review, with_macros(review, node));
    const Ast *loop = block->kind == AST_BLOCK ? parent_of(review, block) : NULL;
    return loop && is_loop(loop) && parent_of(review, with_macros(review, loop))->kind == AST_BLOCK
               ? loop
               : NULL;
}

// Puts the statement before another, on a line of its own if that one starts its line.
static void insert_before(Edits *edits, const Ast *statement, const char *code) {
    Span line = span_whole_line(statement->span);
    const char *indent = span_text((Span){line.source, line.start, statement->span.start});
    const char *text = line.source->text;
    bool starts_line = !indent[strspn(indent, " \t")];
    const char *line_end =
        text[line.start + strcspn(text + line.start, "\r\n")] == '\r' ? "\r\n" : "\n";
    add_insertion(edits, line.source, statement->span.start,
                  starts_line ? format("%s%s%s", code, line_end, indent) : format("%s; ", code));
}

Finding *hoisted_allocation(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    const Ast *assignment = formula ? assignment_of(review, formula) : NULL;
    const Ast *loop = assignment && !assignment->text ? loop_holding(review, assignment) : NULL;
    if (!loop || !own_scope(review, loop) || !result_size(operation) ||
        !is_of_one_round(review, assignment, loop) || !can_fuse(review, formula, false))
        return NULL;
    const char *allocation = allocation_before(review, formula, loop);
    if (!allocation) return NULL;
    for (const Ast *outer; (outer = loop_holding(review, loop)); loop = outer) {
        const char *earlier = allocation_before(review, formula, outer);
        if (!earlier) break;
        allocation = earlier;
    }
    const Ast *statement = with_macros(review, loop);
    if (statement->flags & AST_PARENTHESIZED) return NULL;
    Name name = child(assignment, 0)->text;
    Finding *finding =
        draft("temporary", operation, operation, assignment->span,
              format("each round makes a new array%s for `%s`, where one that is made "
                     "before the loop would do",
                     bytes_remark(operation), name));
    const char *before = format("%s = %s", span_text(child(assignment, 0)->span), allocation);
    insert_before(&finding->edits, statement, before);
    add_dots(review, formula, true, &finding->edits);
    dot_assignment(assignment, &finding->edits);
    finding->caveat = format("with `%s` before the loop", before);
    finding->is_safe = true;
    finding->needs_proof = true;
    return finding;
}
