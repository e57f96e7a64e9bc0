// The size of an array that a loop makes, as code that can run before the loop.
//
//     for …; d = x' .- x; q = diff(d, dims = 1)    =>    similar(x, length(x) - 1, length(x))
//
// The account proves that the size stays the same. This only finds words for it, in the sizes of
// other arrays, so that the program is still right when its author changes a number.
#include "introspect/findings/arrays/review.h"

#include <inttypes.h>

// size(array, dimension + 1) + offset. With no array, the offset alone.
typedef struct {
    Name array;
    Type *type;
    size_t dimension;
    int64_t offset;
} Extent;

typedef struct {
    Review *review;
    const Ast *loop;
    const Operation *caller;
} Search;

static const Extent *extent_of_result(const Search *search, const Operation *operation, size_t d);

static bool is_set_before(const Review *review, const Ast *loop, Name name) {
    const Ast *scope = scope_of(review, loop);
    for (const Ast *inner = loop; inner != scope; inner = parent_of(review, inner)) {
        const Ast *block = parent_of(review, inner);
        EACH (statement, block->children)
            if (block->kind == AST_BLOCK && statement->span.end <= inner->span.start &&
                statement->kind == AST_ASSIGN && !(statement->flags & AST_DOTTED)) {
                NameList names = {0};
                ast_collect_targets(child(statement, 0), &names);
                if (names_contain(names, name)) return true;
            }
    }
    return scope->kind == AST_FUNCTION && ast_mentions(child(scope, 0), name);
}

static const Extent *extent_of_variable(const Search *search, const Ast *name, Type *type,
                                        size_t d) {
    Review *review = search->review;
    if (!binds(search->loop, name->text))
        return is_set_before(review, search->loop, name->text) ? NEW(Extent, name->text, type, d, 0)
                                                               : NULL;
    Variable variable = variable_in(review, scope_of(review, name), name->text);
    const Ast *assignment =
        variable.targets.count == 1 ? parent_of(review, variable.targets.items[0]) : NULL;
    if (!assignment || assignment->kind != AST_ASSIGN || assignment->text ||
        assignment->span.end > name->span.start ||
        !span_contains(parent_of(review, assignment)->span, name->span) ||
        !is_sole_owner(review, &variable, search->loop))
        return NULL;
    const Operation *maker =
        last_call_at(review, without_macros(child(assignment, 1)), search->caller);
    return maker ? extent_of_result(search, maker, d) : NULL;
}

static const Extent *extent_of_operand(const Search *search, const Operation *reader, size_t index,
                                       size_t d) {
    Type *type = reader->call.items[index]->type;
    if (is_array_type(type) && d >= rank_of(type)) return NEW(Extent, .offset = 1);
    const Operation *input = input_of(search->review, reader, index);
    if (input) return extent_of_result(search, input, d);
    const Ast *node = operand_node(search->review, reader, index);
    bool is_variable = node && node->kind == AST_NAME && is_plain_array(type);
    return is_variable ? extent_of_variable(search, node, type, d) : NULL;
}

static const Extent *shifted(const Extent *extent, int64_t offset) {
    return extent ? NEW(Extent, extent->array, extent->type, extent->dimension,
                        extent->offset + offset)
                  : NULL;
}

static bool is_integer(const Ast *node) {
    return node->kind == AST_LITERAL && node->literal == LITERAL_INT64;
}

// Only `:` and `2:end-1` have a length that follows the array's.
static const Extent *extent_of_slice(const Search *search, const Operation *slice, size_t d) {
    const Ast *node = node_of(search->review, slice);
    if (node->kind != AST_INDEX || !is_plain_array(slice->call.items[1]->type) ||
        node->children.count != rank_of(slice->call.items[1]->type) + 1 ||
        node->children.count + 1 != slice->call.count || !has_range_indices(slice, 2))
        return NULL;
    size_t along = 0;
    for (; is_a(slice->call.items[along + 2], "Integer") || d--; along++) {
    }
    const Ast *index = child(node, along + 1);
    const Extent *whole = extent_of_operand(search, slice, 1, along);
    if (ast_is_name(index, ":")) return whole;
    if (!ast_is_call_of(index, ":", 2) || !is_integer(child(index, 1))) return NULL;
    const Ast *last = child(index, 2);
    int64_t dropped = (int64_t)child(index, 1)->bits - 1;
    if (ast_is_call_of(last, "-", 2) && is_integer(child(last, 2))) {
        dropped += (int64_t)child(last, 2)->bits;
        last = child(last, 1);
    }
    return ast_is_name(last, "end") ? shifted(whole, -dropped) : NULL;
}

// That of any operand which is not stretched.
static const Extent *extent_of_elementwise(const Search *search, const Operation *part, size_t d) {
    const Shape *whole = result_size(part);
    const Extent *constant = NULL;
    for (size_t i = operation_is_dot(part) ? 2 : 1; whole && i < part->call.count; i++) {
        const Shape *own = size_of(part->call.items[i]);
        if (!own || !own->rank || shape_extent(*own, d) != shape_extent(*whole, d)) continue;
        const Extent *extent = extent_of_operand(search, part, i, d);
        if (extent && extent->array) return extent;
        if (extent) constant = extent;
    }
    return constant;
}

static const Extent *extent_of_result(const Search *search, const Operation *operation, size_t d) {
    const char *name = library_function(operation);
    size_t last = operation->call.count - 1;
    if (operation_is_dot(operation) || is_undotted(search->review, operation) ||
        strcmp(name, "materialize") == 0)
        return extent_of_elementwise(search, operation, d);
    if (is_one_of(name, "getindex maybeview view")) return extent_of_slice(search, operation, d);
    if (is_one_of(name, "adjoint transpose") && d < 2)
        return extent_of_operand(search, operation, 1, 1 - d);
    if (is_one_of(name, "copy circshift reverse cumsum zero"))
        return extent_of_operand(search, operation, first_argument(operation), d);
    if (strcmp(name, "*") == 0 && last == 2) return extent_of_operand(search, operation, d + 1, d);
    const AbstractValue *dims = keyword_of(operation, "dims");
    if (strcmp(name, "diff") != 0 || (dims && (!dims->value || dims->type != types.int64)))
        return NULL;
    return shifted(extent_of_operand(search, operation, last, d),
                   -(d + 1 == (dims ? (size_t)unbox_int(dims->value) : 1)));
}

static const char *extent_text(const Extent *extent) {
    if (!extent->array) return format("%" PRId64, extent->offset);
    const char *size = rank_of(extent->type) == 1
                           ? format("length(%s)", extent->array)
                           : format("size(%s, %zu)", extent->array, extent->dimension + 1);
    return extent->offset ? format("%s - %" PRId64, size, -extent->offset) : size;
}

const char *allocation_before(Review *review, const Formula *formula, const Ast *loop) {
    const Operation *root = formula->root;
    const Shape *size = result_size(root);
    Type *element = element_of(root->result->type);
    const Extent *model = NULL;
    Text extents = {0};
    bool is_alike = true;
    for (size_t d = 0; d < size->rank; d++) {
        const Extent *extent = extent_of_result(&(Search){review, loop, root->caller}, root, d);
        // A range that is empty is no shorter for having its ends further apart.
        if (!extent || !size->size[d] || (extent->array && extent->offset > 0)) return NULL;
        if (!model && extent->array) model = extent;
        is_alike &=
            model && extent->array == model->array && extent->dimension == d && !extent->offset;
        text_format(&extents, ", %s", extent_text(extent));
    }
    if (!model || !is_strided(model->type) || !can_call(review, root, "similar")) return NULL;
    is_alike &= rank_of(model->type) == size->rank;
    if (!is_alike && (!can_call(review, root, "size") || !can_call(review, root, "length")))
        return NULL;
    return format("similar(%s%s%s)", model->array,
                  element == element_of(model->type) ? "" : format(", %s", type_text(element)),
                  is_alike ? "" : text_string(&extents));
}
