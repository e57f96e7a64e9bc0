// The elementwise work that one loop could do.
//
//     o .= 2x + sin.(y) .* sum(z)     parts: .=, +, *, .*, sin.     leaves: 2, x, y, sum(z)
//
// An operator whose array is stretched by a dot starts a formula of its own, since the outer loop
// would repeat its work.
#include "introspect/findings/arrays/review.h"

static bool has_loop(const CallRecord *record) {
    EACH (inner, record->inner)
        if (has_loop(inner)) return true;
    return record->array_operation && array_operation_is_loop(record->array_operation);
}

// With two arrays, `*` is a product of matrices, which a dot would change.
bool is_undotted(const Review *review, const Operation *operation) {
    const char *name = library_function(operation);
    if (!is_listed(name, "+ - * / \\") || !operation->record) return false;
    const Ast *node = node_of(review, operation);
    if (!node || (node->kind != AST_CALL && node->kind != AST_ASSIGN)) return false;
    if (node->kind == AST_CALL && node->children.count != operation->call.count) return false;
    size_t arrays = 0;
    EACH (abstract, operation->call) {
        if (is_array_type(abstract->type)) arrays++;
        else if (abstract_index && !is_a(abstract, "Number")) return false;
    }
    bool divides_by_array = (*name == '/' && is_array_type(LAST(operation->call)->type)) ||
                            (*name == '\\' && is_array_type(operation->call.items[1]->type));
    return (strchr("+-", *name) || arrays == 1) && arrays && !divides_by_array &&
           has_loop(operation->record);
}

static bool is_lazy_dot(const Operation *operation) {
    return operation_is_dot(operation) && type_is_broadcasted(operation->result->type) &&
           !operation_overload(operation);
}

static bool runs_dots(const Operation *operation) {
    const Operation *dot = operation->inputs[operation->call.count - 1];
    return is_listed(library_function(operation), "materialize materialize!") && dot &&
           is_lazy_dot(dot) &&
           (operation_is_deferred(operation) || (operation->record && has_loop(operation->record)));
}

static bool has_as_many(const Operation *loop, const AbstractValue *operand) {
    const Shape *whole = result_size(loop), *part = size_of(operand);
    if (whole && part) return shape_length(*whole) == shape_length(*part);
    Type *result = loop->result->type;
    if (!result->is_concrete || !is_array_type(result) || !operand->type->is_concrete) return true;
    return operand_rank(result) == operand_rank(operand->type) && !is_a(operand, "RowVector");
}

bool fills_formula(const Formula *formula, const AbstractValue *operand) {
    return has_as_many(formula->root, operand);
}

static bool is_absorbed(const Review *review, const Operation *operation) {
    const Operation *reader = reader_of(review, operation);
    if (!reader) return false;
    if (is_undotted(review, reader)) return true;
    if (!is_lazy_dot(reader) || !is_undotted(review, operation)) return false;
    while (reader && is_lazy_dot(reader)) reader = reader->user;
    return reader && runs_dots(reader) && has_as_many(reader, operation->result);
}

static bool is_loop(const Review *review, const Operation *operation) {
    return runs_dots(operation) || is_undotted(review, operation);
}

static void gather(Review *review, Formula *formula, const Operation *part) {
    PUSH(formula->parts, part);
    size_t first = runs_dots(part) ? part->call.count - 1 : 1 + (size_t)operation_is_dot(part);
    for (size_t i = first; i < part->call.count; i++) {
        const Operation *input = input_of(review, part, i);
        bool is_part =
            input && (is_lazy_dot(input) || (is_loop(review, input) && is_absorbed(review, input) &&
                                             !operation_calls(input, "materialize!")));
        if (is_part) gather(review, formula, input);
        else PUSH(formula->leaves, ((Input){part, i}));
    }
}

const Formula *formula_at(Review *review, const Operation *operation) {
    if (!operation || !is_loop(review, operation) || !node_of(review, operation)) return NULL;
    if (!operation_calls(operation, "materialize!") && is_absorbed(review, operation)) return NULL;
    Formula *formula = NEW(Formula, .root = operation);
    gather(review, formula, operation);
    return formula;
}

static bool is_plain_operand(const AbstractValue *operand) {
    return is_plain_array(operand->type) || is_plain_number(operand->type) ||
           is_a(operand, "Val") || operand->value == base_value("^");
}

bool is_order_free(Review *review, const Formula *formula) {
    const Operation *root = formula->root;
    EACH (leaf, formula->leaves)
        if (!is_plain_operand(leaf_value(leaf))) return false;
    EACH (part, formula->parts)
        if (is_made_up(part->span) || (operation_is_dot(part) && !dot_is_pure(part))) return false;
    // An index that comes twice would see what was stored for it before.
    if (operation_calls(root, "materialize!") && !is_strided(root->call.items[1]->type) &&
        !is_bit_array(root->call.items[1]->type))
        return false;
    const Ast *node = node_of(review, root);
    if (node->kind != AST_ASSIGN) return is_quiet(review, root, node);
    return is_quiet(review, root, child(node, 0)) && is_quiet(review, root, child(node, 1));
}

// The one variable that all the arrays under the part are, or NULL.
static Name sole_array(Review *review, const Formula *formula, const Operation *part) {
    Name name = NULL;
    EACH (leaf, formula->leaves) {
        const Operation *outer = leaf.reader;
        while (outer && outer != part) outer = outer->user;
        if (!outer || !is_array_type(leaf_value(leaf)->type)) continue;
        const Ast *node = operand_node(review, leaf.reader, leaf.index);
        if (!node || node->kind != AST_NAME || (name && name != node->text)) return NULL;
        name = node->text;
    }
    return name;
}

// `+` raises for sizes that its dotted form would stretch.
static bool sizes_agree(Review *review, const Formula *formula, const Operation *operator) {
    if (!is_listed(library_function(operator), "+ -") || operator->call.count == 2) return true;
    if (sole_array(review, formula, operator)) return true;
    for (size_t i = 2; i < operator->call.count; i++)
        if (!are_same_size(size_of(operator->call.items[1]), size_of(operator->call.items[i])))
            return false;
    return true;
}

// Whether storing the formula's elements can fail after the first.
static bool may_stop_halfway(const Formula *formula) {
    const Operation *root = formula->root;
    EACH (part, formula->parts)
        if (operation_is_dot(part) && dot_may_raise(part)) return true;
    Type *made = root->result->type;
    if (!is_plain_array(made) || scalar_kind(operand_element(made)) != SCALAR_FLOAT) return true;
    EACH (leaf, formula->leaves) {
        Type *type = leaf_value(leaf)->type;
        if (is_array_type(type)) type = operand_element(type);
        if (is_plain_number(type) && !is_subtype(type, (Type *)base_value("Real"))) return true;
    }
    return false;
}

bool can_fuse(Review *review, const Formula *formula, bool is_stored) {
    if (!is_order_free(review, formula)) return false;
    if (is_stored && may_stop_halfway(formula) && may_catch(review)) return false;
    // With sizes unknown, a matrix may be a stretched row, whose work would be repeated.
    Type *made = formula->root->result->type;
    if (!is_plain_array(made) || (!result_size(formula->root) && operand_rank(made) > 1 &&
                                  !sole_array(review, formula, formula->root)))
        return false;
    EACH (part, formula->parts)
        if (is_undotted(review, part) && !sizes_agree(review, formula, part)) return false;
    return true;
}
