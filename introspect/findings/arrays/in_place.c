// temporary: an array that a loop makes anew on each round, for a variable that alone holds it.
//
//     for …                        k = similar(T)
//         k = 1 .+ T .^ 2    =>    for …
//         u += h * k                   k .= 1 .+ T .^ 2
//                                      u .+= h .* k
//
// These are reported only with a proof, since without one the new array may be the very point.
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/timing/timing.h"

static bool is_loop(const Ast *node) { return node->kind == AST_FOR || node->kind == AST_WHILE; }

// The assignment of the operation's array to a variable, as a statement of its own; or NULL.
static const Ast *assignment_of(const Review *review, const Operation *maker) {
    const Ast *node = node_of(review, maker), *assignment = node;
    if (!node || !type_is_array(maker->result->type) || operation_calls(maker, "materialize!") ||
        is_made_up(node->span))
        return NULL;
    if (node->kind != AST_ASSIGN) {
        assignment = parent_of(review, node);
        while (assignment && without_macros(assignment) == node)
            assignment = parent_of(review, assignment);
        if (!assignment || assignment->kind != AST_ASSIGN || assignment->text) return NULL;
    }
    bool is_plain = child(assignment, 0)->kind == AST_NAME && !(assignment->flags & AST_DOTTED) &&
                    !is_under_macro(review, assignment, ".");
    return is_plain ? assignment : NULL;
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

// Whether each array that the variable is given in this call is like the operation's.
static bool holds_only_alike(const Review *review, const Variable *variable,
                             const Operation *maker) {
    EACH (target, variable->targets) {
        const Ast *assignment = parent_of(review, target);
        if (assignment->kind != AST_ASSIGN) return false;
        const Ast *value = assignment->text ? assignment : without_macros(child(assignment, 1));
        size_t count = 0;
        Operations operations = operations_at(review, value);
        EACH (other, operations) {
            if (other->caller != maker->caller ||
                (other->user && node_of(review, other->user) == value))
                continue;
            if (other->result->type != maker->result->type ||
                !are_same_size(result_size(other), result_size(maker)))
                return false;
            count++;
        }
        if (!count) return false;
    }
    return true;
}

// Whether the variable alone holds an array that can take the operation's elements. `old` is what
// the operation reads from the variable, or NULL.
static bool has_room(Review *review, const Operation *maker, const AbstractValue *old) {
    const Ast *assignment = assignment_of(review, maker);
    const Ast *loop = assignment ? loop_around(review, assignment) : NULL;
    const Ast *scope = loop ? own_scope(review, loop) : NULL;
    if (!scope) return false;
    Variable variable = variable_in(review, scope, child(assignment, 0)->text);
    bool is_alike =
        old ? old->type == maker->result->type && are_same_size(size_of(old), result_size(maker))
            : is_set_before(review, loop, variable.name) &&
                  holds_only_alike(review, &variable, maker);
    return is_alike && is_sole_owner(review, &variable, loop);
}

bool can_update_in_place(Review *review, const Formula *formula) {
    const Ast *assignment = assignment_of(review, formula->root);
    if (!assignment) return false;
    Name name = child(assignment, 0)->text;
    return !reads_wrapped(review, formula, name) &&
           has_room(review, formula->root, old_value(review, formula, name)) &&
           can_fuse(review, formula, false);
}

// Makes the assignment write into the variable's array. False if there is no way.
static bool store_in_place(Review *review, const Operation *maker, const Ast *assignment,
                           Edits *edits) {
    const Formula *formula = formula_at(review, maker);
    if (formula) {
        add_dots(review, formula, true, edits);
        if (!assignment->text) dot_assignment(assignment, edits);
        return can_fuse(review, formula, false);
    }
    const Ast *target = child(assignment, 0), *value = child(assignment, 1);
    if (assignment->text || value != node_of(review, maker) || ast_mentions(value, target->text) ||
        strchr(span_text(assignment->span), '#'))
        return false;
    const char *statement = writing_form(review, maker, span_text(target->span));
    if (statement) replace(edits, assignment->span, statement);
    return statement;
}

// Of the round's work that no rewrite spares: factorizations and sorts, and inner loops whose own
// rounds take as long as an allocation.
static double time_of_heavy_work(const Review *review, const Ast *statement) {
    const Spot *loop = spot_at(loop_around(review, statement)->span);
    if (!spot_is(loop, AST_FOR) && !spot_is(loop, AST_WHILE)) return 0;
    double time = 0;
    const Spot *round = spot_part(loop, spot_is(loop, AST_WHILE));
    EACH (inner, round->within)
        if (!spot_is_dotted(inner) && time_on_array(spot_callee(inner), 1) > SCALAR_STEP &&
            !spot_calls(inner, "print println display show string"))
            time += time_of_code(review->explanation, inner);
    EACH (inner, round->parts)
        if (spot_is(inner, AST_FOR) &&
            time_of_code(review->explanation, spot_part(inner, 0)) >= ALLOCATION)
            time += time_of_code(review->explanation, inner);
    return time;
}

static Finding *draft_renewal(const Review *review, const Operation *maker, const Ast *assignment,
                              const char *remedy) {
    Finding *finding = draft("temporary", maker, maker, assignment->span,
                             format("each round makes a new array%s for `%s`, %s",
                                    bytes_remark(maker), child(assignment, 0)->text, remedy));
    // Whatever reads the array then finds it in the cache, too.
    double saved = 1.5 * time_to_make(maker);
    excuse_if_hidden(review, finding, saved);
    if (!is_felt(saved, time_of_heavy_work(review, assignment))) finding->severity = NOTE;
    finding->is_safe = true;
    finding->needs_proof = true;
    return finding;
}

Finding *update_in_place(Review *review, const Operation *operation) {
    const Ast *assignment = assignment_of(review, operation);
    const Formula *formula = assignment ? formula_at(review, operation) : NULL;
    if (!assignment ||
        !(formula ? can_update_in_place(review, formula) : has_room(review, operation, NULL)))
        return NULL;
    if (assignment->text && formula && breaks_fusion(review, formula))
        return NULL; // its fix does this
    Finding *finding =
        draft_renewal(review, operation, assignment, "though nothing else holds the old one");
    return store_in_place(review, operation, assignment, &finding->edits) ? finding : NULL;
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
    const Ast *assignment = assignment_of(review, operation);
    const Ast *loop = assignment && !assignment->text ? loop_holding(review, assignment) : NULL;
    Edits store = {0};
    if (!loop || !own_scope(review, loop) || !result_size(operation) ||
        !store_in_place(review, operation, assignment, &store) ||
        !is_of_one_round(review, assignment, loop))
        return NULL;
    const char *allocation = allocation_before(review, operation, loop);
    if (!allocation) return NULL;
    for (const Ast *outer; (outer = loop_holding(review, loop)); loop = outer) {
        const char *earlier = allocation_before(review, operation, outer);
        if (!earlier) break;
        allocation = earlier;
    }
    const Ast *statement = with_macros(review, loop);
    if (statement->flags & AST_PARENTHESIZED) return NULL;
    Finding *finding = draft_renewal(review, operation, assignment,
                                     "where one that is made before the loop would do");
    const char *before = format("%s = %s", span_text(child(assignment, 0)->span), allocation);
    insert_before(&finding->edits, statement, before);
    EACH (edit, store) PUSH(finding->edits, edit);
    finding->caveat = format("with `%s` before the loop", before);
    return finding;
}
