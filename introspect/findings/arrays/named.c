// temporary: a variable that only carries an array from one dotted statement to the next.
//
//     t = x .* y          =>    o .= (x .* y) .+ 1
//     o .= t .+ 1
//
// The name may be worth its cost to the author, so the fix is never made unasked.
#include "introspect/findings/arrays/review.h"

enum { MOST_ARRAYS = 7 }; // beyond which Julia's one loop is slow

// The statements that a store could take in.
typedef struct {
    Review *review;
    const Operation *store;
    const Ast *statement, *scope; // of the store
    Operations makers;
    Edits removals;
    size_t arrays, slow_steps;
    bool moves_under_dot; // `@.` would dot calls that have none
} Chain;

static const Ast *statement_of(const Review *review, const Ast *node) {
    const Ast *outer = parent_of(review, node);
    if (outer && without_macros(outer) == node) return statement_of(review, outer);
    return outer && outer->kind == AST_BLOCK ? node : NULL;
}

static bool is_naming(const Ast *statement) {
    return statement->kind == AST_ASSIGN && !statement->text && !(statement->flags & AST_DOTTED) &&
           child(statement, 0)->kind == AST_NAME;
}

// Whether the value would be the same at the store, with only other names set on the way.
static bool can_move(const Chain *chain, const Ast *naming) {
    bool is_after = false;
    EACH (statement, parent_of(chain->review, chain->statement)->children) {
        if (statement == chain->statement) break;
        is_after |= statement == naming;
        if (is_after &&
            (!is_naming(statement) || ast_mentions(child(naming, 1), child(statement, 0)->text) ||
             !is_quiet(chain->review, chain->store, child(statement, 1))))
            return false;
    }
    return is_after;
}

// The assignment that gives the operand its value, if nothing else sees that; or NULL.
static const Ast *naming_of(const Chain *chain, const Ast *operand) {
    if (!operand || operand->kind != AST_NAME) return NULL;
    Variable variable = variable_in(chain->review, chain->scope, operand->text);
    if (variable.targets.count != 1 || variable.reads.count != 1) return NULL;
    const Ast *naming = parent_of(chain->review, variable.targets.items[0]);
    return can_move(chain, naming) ? naming : NULL;
}

// Julia would copy such an operand, and spare nothing.
static bool reads_other_part(const Chain *chain, const Formula *formula) {
    EACH (leaf, formula->leaves) {
        const AbstractValue *value = leaf_value(leaf);
        bool are_whole = type_is_array(value->type) && type_is_array(chain->store->result->type);
        if (is_array_type(value->type) && !are_whole &&
            may_overlap(chain->review, operand_node(chain->review, leaf.reader, leaf.index), value,
                        chain->store))
            return true;
    }
    return false;
}

// A loop that can join `reader`, and whose array no fix moves out of the loop around it; or NULL.
static const Formula *joinable(const Chain *chain, const Formula *reader, const Ast *naming) {
    Review *review = chain->review;
    const Operation *maker =
        last_call_at(review, without_macros(child(naming, 1)), chain->store->caller);
    const Formula *formula = formula_at(review, maker);
    bool can_join = formula && !operation_calls(maker, "materialize!") &&
                    can_dot_root(review, formula) && fills_formula(reader, maker->result) &&
                    !is_saving_hidden(review, maker, time_to_make(maker)) &&
                    is_order_free(review, formula) && !reads_other_part(chain, formula) &&
                    !hoisted_allocation(review, maker);
    return can_join ? formula : NULL;
}

// With what parts it from the next statement, unless that is a comment.
static Span with_separator(Span statement) {
    statement.end += (uint32_t)strspn(statement.source->text + statement.end, "; \t\r\n");
    return statement;
}

static bool is_slow_step(const Operation *part) {
    const char *name = operation_is_dot(part) ? base_function_name(part->call.items[1]->type)
                                              : library_function(part);
    return is_listed(name, "/ inv sqrt");
}

// Gives the edits that put each named array's formula in its place.
static Edits take_in(Chain *chain, const Formula *reader) {
    Edits edits = {0};
    EACH (part, reader->parts) chain->slow_steps += is_slow_step(part);
    EACH (leaf, reader->leaves) {
        const Ast *operand = operand_node(chain->review, leaf.reader, leaf.index);
        const Ast *naming = naming_of(chain, operand);
        const Formula *formula = naming ? joinable(chain, reader, naming) : NULL;
        chain->arrays += !formula && is_array_type(leaf_value(leaf)->type);
        if (!formula) continue;
        PUSH(chain->makers, formula->root);
        chain->moves_under_dot |= is_under_macro(chain->review, operand, ".");
        replace(&chain->removals, with_separator(naming->span), "");
        Edits inner = take_in(chain, formula);
        add_dots(chain->review, formula, false, &inner);
        replace(&edits, operand->span, format("(%s)", rewritten(child(naming, 1)->span, inner)));
    }
    return edits;
}

Finding *named_operands(Review *review, const Operation *operation) {
    const Formula *formula =
        operation_calls(operation, "materialize!") ? formula_at(review, operation) : NULL;
    if (!formula || is_saving_hidden(review, operation, time_to_make(operation)) ||
        !is_order_free(review, formula))
        return NULL;
    const Ast *node = node_of(review, operation);
    Chain chain = {review, operation, statement_of(review, node), .scope = scope_of(review, node)};
    if (!chain.statement || !chain.scope) return NULL;
    Edits edits = take_in(&chain, formula);
    // Two divisions hide the cost of an array.
    if (!chain.makers.count || chain.slow_steps > 1 || chain.arrays > MOST_ARRAYS) return NULL;
    const Operation *first = chain.makers.items[0];
    Finding *finding =
        draft("temporary", operation, first, first->span,
              format("this array%s is named only to be read by one loop", bytes_remark(first)));
    EACH (maker, chain.makers)
        if (maker_index) add_related(finding, maker->span, "so is this");
    add_related(finding, operation->span, "could compute it in its own loop");
    excuse_if_once(review, finding);
    if (chain.moves_under_dot) return finding;
    finding->edits = chain.removals;
    EACH (edit, edits) PUSH(finding->edits, edit);
    return finding;
}
