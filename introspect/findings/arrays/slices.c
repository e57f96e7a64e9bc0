// slice-copy: indexing that copies what is read only once. And a slice that is assigned an array
// which was made for it.
#include "core/object/call.h"
#include "introspect/findings/arrays/review.h"
#include "introspect/findings/inferred/inferred.h"
#include "introspect/findings/timing/timing.h"

bool is_copying_index(const Review *review, const Operation *operation) {
    if (!operation_calls(operation, "getindex") || operation->call.count < 3) return false;
    const Ast *node = node_of(review, operation);
    Type *array = operation->call.items[1]->type;
    bool takes_many = false;
    for (size_t i = 2; i < operation->call.count; i++)
        takes_many |= is_array_type(operation->call.items[i]->type) ||
                      is_a(operation->call.items[i], "Colon");
    return node && node->kind == AST_INDEX && takes_many && array->is_concrete &&
           is_array_type(array) && !is_a(operation->result, "AbstractRange");
}

// What is guessed to be an Array may well be a BitArray, or sparse.
static bool may_be_packed(const Review *review, const Operation *slice) {
    return rests_on_guess(review->inspection, slice) &&
           (operand_element(slice->call.items[1]->type) == types.boolean ||
            slices_packed_array(spot_at(slice->span)));
}

// A view by a mask first lists the indices, and a view of bits is read one bit at a time.
static bool view_is_faster(const Review *review, const Operation *slice) {
    if (!slice || !is_copying_index(review, slice) || !*library_function(slice) ||
        destination_term(slice->call.items[1]->type)->kind != TERM_STRIDED ||
        may_be_packed(review, slice))
        return false;
    for (size_t i = 2; i < slice->call.count; i++) {
        Type *index = slice->call.items[i]->type;
        if (!index->is_concrete ||
            (is_array_type(index) && (operand_element(index) == types.boolean ||
                                      operand_rank(index) != 1 || !is_plain_array(index))))
            return false;
    }
    return true;
}

static bool is_contiguous(const Operation *slice) {
    return has_range_indices(slice, 2) &&
           (is_a(slice->call.items[2], "Colon") || is_a(slice->call.items[2], "AbstractUnitRange"));
}

static const Ast *array_under(const Ast *node) {
    node = without_macros(node);
    while (node && node->kind == AST_INDEX) node = without_macros(child(node, 0));
    return node;
}

static bool are_spelled_alike(const Ast *left, const Ast *right) {
    return strcmp(ast_unparse(left), ast_unparse(right)) == 0;
}

static const Ast *target_of(const Review *review, const Operation *store) {
    const Ast *node = node_of(review, store);
    return without_macros(node->kind == AST_ASSIGN ? child(node, 0) : node);
}

// `A[:, j]` and `A[:, j - 1]`, which Julia tells apart by their indices.
static bool differ_in_one_line(const Operation *slice, const Ast *target, const Ast *operand) {
    if (target->children.count != operand->children.count ||
        operand->children.count + 1 != slice->call.count || !has_range_indices(slice, 2))
        return false;
    for (size_t i = 1; i < operand->children.count; i++)
        if (is_a(slice->call.items[i + 1], "Integer") &&
            !are_spelled_alike(child(target, i), child(operand, i)))
            return true;
    return false;
}

bool may_overlap(Review *review, const Ast *operand, const AbstractValue *value,
                 const Operation *store) {
    const Array *read = storage_under(value), *written = storage_under(store->call.items[1]);
    if (read && written) return read->storage == written->storage;
    return operand &&
           are_spelled_alike(array_under(operand), array_under(target_of(review, store)));
}

static bool are_known_apart(const Operation *slice, const Operation *store) {
    ValueList view = {0};
    PUSH(view, base_value("view"));
    for (size_t i = 1; i < slice->call.count && slice->call.items[i]->value; i++)
        PUSH(view, slice->call.items[i]->value);
    Value *destination = store->call.items[1]->value;
    if (!destination || view.count < slice->call.count || !has_range_indices(slice, 2) ||
        !operation_calls(store, "materialize!") || !is_strided(destination->type) ||
        !size_of(slice->result) || !size_of(store->result))
        return false;
    Value *lazy = CALL_BASE("Broadcasted", base_value("identity"),
                            tuple_new(&(Value *){call(view.items, view.count)}, 1));
    return !job_new(destination, expression_of(lazy)).operands[1].overlaps;
}

static bool view_would_be_copied(Review *review, const Operation *slice, const Operation *store) {
    const Ast *operand = node_of(review, slice), *target = target_of(review, store);
    if (!may_overlap(review, operand, slice->call.items[1], store)) return false;
    if (are_spelled_alike(operand, target)) return !has_range_indices(slice, 2);
    bool share_parent =
        target->kind == AST_INDEX && are_spelled_alike(child(target, 0), child(operand, 0));
    return !(share_parent && differ_in_one_line(slice, target, operand)) &&
           !are_known_apart(slice, store);
}

// `store` takes the formula's elements, or is NULL.
static Operations slices_of(Review *review, const Formula *formula, const Operation *store) {
    Operations slices = {0};
    EACH (leaf, formula->leaves) {
        const Operation *slice = input_of(review, leaf.reader, leaf.index);
        // A copy makes neighbours of elements that a stretched operand gives many times.
        if (view_is_faster(review, slice) &&
            (is_contiguous(slice) || fills_formula(formula, slice->result)) &&
            !(store && view_would_be_copied(review, slice, store)))
            PUSH(slices, slice);
    }
    return slices;
}

static void add_view(const Review *review, const Operation *slice, Edits *edits) {
    const Ast *node = node_of(review, slice), *outer = parent_of(review, node);
    bool is_factor = outer && outer->flags & AST_JUXTAPOSED && !(node->flags & AST_PARENTHESIZED);
    replace(edits, node->span,
            format(is_factor ? "(@view %s)" : "@view(%s)", span_text(node->span)));
}

static Finding *draft_views(const Review *review, const Operation *reader, Operations slices) {
    if (!slices.count) return NULL;
    const Operation *first = slices.items[0];
    Finding *finding =
        draft("slice-copy", reader, first, first->span,
              slices.count == 1
                  ? format("this slice is a copy%s, where a view would do", bytes_remark(first))
                  : format("this slice%s and %zu more are copies, where views would do",
                           bytes_remark(first), slices.count - 1));
    finding->is_safe = true;
    EACH (slice, slices) {
        if (slice_index) add_related(finding, slice->span, "is a copy too");
        add_view(review, slice, &finding->edits);
        finding->is_safe &= is_strided(slice->call.items[1]->type);
    }
    return finding;
}

// `children(tree)[:, 2]` takes little beside its call, and `Q[:, 1:r]` beside its `qr`.
static void excuse_slices(const Review *review, Finding *finding, Operations slices) {
    double saved = time_to_make_all(slices), obtaining = 0;
    EACH (slice, slices)
        if (spot_at(slice->span))
            obtaining += time_to_obtain(review->explanation, spot_at(slice->span));
    if (!is_felt(saved, obtaining)) finding->severity = NOTE;
    excuse_if_hidden(review, finding, saved);
}

// The `setindex!` into a slice that takes the formula's result, or NULL.
static const Operation *slice_store_of(const Review *review, const Formula *formula) {
    const Operation *store = reader_of(review, formula->root);
    bool is_store = store && strcmp(library_function(store), "setindex!") == 0 &&
                    store->call.count > 3 && store->inputs[2] == formula->root &&
                    store->call.items[1]->type->is_concrete &&
                    is_array_type(store->call.items[1]->type) && has_range_indices(store, 3) &&
                    node_of(review, store)->kind == AST_INDEX &&
                    !operation_calls(formula->root, "materialize!");
    return is_store ? store : NULL;
}

bool updates_slice(const Review *review, const Formula *formula) {
    return node_of(review, formula->root)->kind == AST_ASSIGN && formula->root->user &&
           operation_calls(formula->root->user, "setindex!") &&
           is_array_type(formula->root->user->call.items[1]->type) &&
           slice_store_of(review, formula);
}

static bool is_updated(const Review *review, const Operation *slice) {
    const Ast *node = node_of(review, slice), *outer = parent_of(review, node);
    return outer && outer->kind == AST_ASSIGN && child(outer, 0) == node;
}

// Julia does not vectorise a loop of several dimensions that reads its destination twice.
bool waits_for_division(Review *review, const Formula *formula, bool takes_views) {
    const Operation *store = formula->root;
    if (!operation_calls(store, "materialize!") || operand_rank(store->call.items[1]->type) < 2)
        return false;
    size_t divisions = 0, reads = 0;
    EACH (part, formula->parts)
        divisions += operation_is_dot(part) && part->call.items[1]->value == base_value("/") &&
                     operand_rank(part->result->type);
    EACH (leaf, formula->leaves) {
        const Operation *maker = input_of(review, leaf.reader, leaf.index);
        const Ast *operand = without_macros(operand_node(review, leaf.reader, leaf.index));
        reads += operand && are_spelled_alike(operand, target_of(review, store)) &&
                 (takes_views || !maker || !is_copying_index(review, maker));
    }
    return divisions > 1 && reads > 1;
}

Finding *sliced_operands(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    if (!formula || updates_slice(review, formula)) return NULL;
    bool stores = operation_calls(operation, "materialize!");
    Operations slices = slices_of(review, formula, stores ? operation : NULL);
    // Only a dot can store into a view.
    if (!stores && slices.count && is_updated(review, slices.items[0])) {
        slices.items++;
        slices.count--;
    }
    Finding *finding = slices.count ? draft_views(review, operation, slices) : NULL;
    if (!finding) return NULL;
    excuse_slices(review, finding, slices);
    finding->is_safe &= is_order_free(review, formula);
    if (waits_for_division(review, formula, true)) finding->severity = NOTE;
    return finding;
}

// `A[:, 2:end]`, whose elements follow each other in memory.
static bool is_one_block(const Operation *slice) {
    size_t i = 2;
    while (i < slice->call.count && is_a(slice->call.items[i], "Colon")) i++;
    if (i < slice->call.count && is_a(slice->call.items[i], "AbstractUnitRange")) i++;
    while (i < slice->call.count && is_a(slice->call.items[i], "Integer")) i++;
    return i == slice->call.count;
}

// Julia iterates over a view of several dimensions more slowly than it makes and reads a copy.
static bool reads_view_well(const Operation *reader, const Operation *slice) {
    const char *name = library_function(reader);
    if (!slice->result->type->is_concrete || !has_range_indices(slice, 2)) return false;
    if (strcmp(name, "diff") == 0) return true;
    if (strcmp(name, "setindex!") == 0)
        return has_range_indices(reader, 3) &&
               (operand_rank(slice->result->type) == 1 || is_one_block(slice));
    return operand_rank(slice->result->type) == 1 && is_contiguous(slice) &&
           is_listed(name, "sum prod mean maximum minimum norm dot");
}

// `z .+ sum(t[1:k])`, where nothing shows the slice to be long beside `z`.
static bool is_beside_other_array(const Review *review, const Operation *slice) {
    const Operation *reduction = reader_of(review, slice), *reader = reduction;
    while (reader && is_a(reader->result, "Number")) reader = reader_of(review, reader);
    return reader && reader != reduction && !operation_calls(reader, "setindex!") &&
           operand_rank(reader->result->type) && !size_of(slice->result) &&
           !is_a(slice->call.items[2], "Colon");
}

Finding *sliced_argument(Review *review, const Operation *operation) {
    const Ast *node = node_of(review, operation);
    bool stores = operation_calls(operation, "setindex!"), is_plain = true;
    Operations slices = {0};
    for (size_t i = first_argument(operation); node && i < operation->call.count; i++) {
        const Operation *slice = input_of(review, operation, i);
        Type *type = operation->call.items[i]->type;
        is_plain &= is_plain_array(type) || is_plain_number(type) ||
                    (!type_mentions_user(type) && is_a(operation->call.items[i], "Function"));
        if (view_is_faster(review, slice) && reads_view_well(operation, slice) &&
            (!stores || (i == 2 && !may_overlap(review, node_of(review, slice),
                                                slice->call.items[1], operation))))
            PUSH(slices, slice);
    }
    Finding *finding = draft_views(review, operation, slices);
    if (!finding) return NULL;
    excuse_slices(review, finding, slices);
    EACH (slice, slices)
        if (is_beside_other_array(review, slice)) finding->severity = NOTE;
    finding->is_safe &= is_plain && is_quiet(review, operation, node);
    if (stores && node->kind == AST_INDEX)
        finding->is_safe &= is_value_unused(review, operation, parent_of(review, node));
    // A script that reads its result once has spent more on making it.
    if (operation->caller && operation_is_top_level(operation) && !operation_is_repeated(operation))
        finding->severity = NOTE;
    return finding;
}

// `x[1:end-1] = x[2:end]`, where a view would be copied too.
Finding *shifted_slice(Review *review, const Operation *store) {
    if (strcmp(library_function(store), "setindex!") != 0 || store->call.count != 4) return NULL;
    const Operation *slice = input_of(review, store, 2);
    Type *array = store->call.items[1]->type;
    if (!node_of(review, store) || !view_is_faster(review, slice) || !type_is_array(array) ||
        slice->call.count != 3 || !is_a(store->call.items[3], "UnitRange") ||
        !is_a(slice->call.items[2], "UnitRange"))
        return NULL;
    const Ast *target = target_of(review, store), *source = child(node_of(review, slice), 0);
    if (target->kind != AST_INDEX || !is_variable(source) ||
        !are_spelled_alike(child(target, 0), source))
        return NULL;
    Finding *finding =
        draft("slice-copy", store, slice, slice->span,
              format("this slice is a copy%s, made only to move elements within `%s`",
                     bytes_remark(slice), span_text(source->span)));
    finding->caveat = format("`copyto!(%s, to, %s, from, count)` moves them in place",
                             span_text(source->span), span_text(source->span));
    excuse_if_once(review, finding);
    return finding;
}

// NULL if it is unknown.
static const Shape *size_of_target(const Operation *store) {
    const Shape *whole = size_of(store->call.items[1]);
    size_t count = store->call.count - 3;
    if (!whole || (count != 1 && count != whole->rank)) return NULL;
    Shape *shape = NEW(Shape, .rank = 0);
    int64_t *size = NEW_ARRAY(int64_t, count);
    for (size_t d = 0; d < count; d++) {
        const AbstractValue *index = store->call.items[3 + d];
        const Shape *own = size_of(index);
        if (is_a(index, "Colon"))
            size[shape->rank++] = count == 1 ? shape_length(*whole) : whole->size[d];
        else if (!own) return NULL;
        else if (own->rank) size[shape->rank++] = own->size[0];
    }
    shape->size = size;
    return shape;
}

static bool reads_its_store(Review *review, const Formula *formula, const Operation *store) {
    EACH (leaf, formula->leaves) {
        const Ast *operand = without_macros(operand_node(review, leaf.reader, leaf.index));
        if (operand && is_a(leaf_value(leaf), "SubArray") &&
            may_overlap(review, operand, leaf_value(leaf), store) &&
            !are_spelled_alike(operand, target_of(review, store)))
            return true;
    }
    return false;
}

// `=` copies bits by the word and merges a block into a sparse matrix at once. A dot would store
// each element by itself.
static bool stores_in_bulk(const Operation *store, const Operation *made) {
    const AbstractValue *array = store->call.items[1];
    return is_bit_array(array->type) ||
           (is_a(array, "SparseMatrixCSC") && operand_rank(made->result->type) > 1);
}

// `a[i] = b .+ c` and `a[i] += b`. An assignment takes any array of the right length, and a dot
// stretches, so the sizes must be the same.
Finding *slice_store(Review *review, const Operation *operation) {
    const Formula *formula = formula_at(review, operation);
    const Operation *store = formula ? slice_store_of(review, formula) : NULL;
    if (!store || !can_dot_root(review, formula) || reads_its_store(review, formula, store))
        return NULL;
    if (stores_in_bulk(store, operation)) return NULL;
    const Shape *target = size_of_target(store), *made = result_size(operation);
    if (target && made && !are_same_size(target, made)) return NULL;
    const Ast *assignment = parent_of(review, node_of(review, store));
    if (assignment->kind != AST_ASSIGN) return NULL;
    Operations slices = assignment->text ? slices_of(review, formula, store) : (Operations){0};
    Finding *finding = draft_views(review, operation, slices);
    if (!finding)
        finding = draft("temporary", operation, operation, operation->span,
                        format("this array%s is made only to be copied", bytes_remark(operation)));
    else
        finding->message =
            format("%s, and `%s=` makes another array", finding->message, assignment->text);
    excuse_if_hidden(review, finding,
                     time_to_make_all(slices) +
                         (double)loop_count(review, formula) * time_to_make(operation));
    if (loop_count(review, formula) > 1) excuse_if_too_long(formula, finding);
    add_dots(review, formula, true, &finding->edits);
    if (!assignment->text) dot_assignment(assignment, &finding->edits);
    Type *array = store->call.items[1]->type;
    finding->is_safe =
        are_same_size(target, made) && is_strided(array) && can_fuse(review, formula, true) &&
        (operand_element(array) == operand_element(operation->result->type) ||
         !may_catch(review)) &&
        is_quiet(review, store, child(assignment, 0)) &&
        // `=` evaluates its indices after its value, and `.=` before.
        (assignment->text || can_swap(review, store, child(assignment, 0), child(assignment, 1))) &&
        is_value_unused(review, operation, assignment);
    return finding;
}
