// The size of an array that a loop makes, as code that can run before the loop.
//
//     for …; d = x' .- x; q = diff(d, dims = 1)    =>    similar(x, length(x) - 1, length(x))
//
// The account proves that the size stays the same. This only finds words for it, in the sizes of
// other arrays, so that the program is still right when its author changes a number.
#include "introspect/findings/arrays/review.h"

#include <inttypes.h>

// size(array, dimension + 1) + offset, or length(range) + offset. With neither, the offset alone.
typedef struct {
    Name array;
    Type *type;
    size_t dimension;
    const char *range; // that indexes the array, or NULL
    int64_t offset;
    int64_t value; // of the whole, in the account
} Extent;

typedef struct {
    Review *review;
    const Ast *loop;
    const Operation *caller;
} Search;

static const Extent *extent_of_result(const Search *search, const Operation *operation, size_t d);

bool is_set_before(const Review *review, const Ast *loop, Name name) {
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

static bool is_steady(const Search *search, Name name) {
    return !binds(search->loop, name) && is_set_before(search->review, search->loop, name);
}

static const Extent *extent_of_variable(const Search *search, const Ast *name,
                                        const AbstractValue *array, size_t d) {
    Review *review = search->review;
    if (is_steady(search, name->text) && size_of(array))
        return NEW(Extent, name->text, array->type, d, .value = size_of(array)->size[d]);
    if (!binds(search->loop, name->text)) return NULL;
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
    if (is_array_type(type) && d >= operand_rank(type)) return NEW(Extent, .offset = 1, .value = 1);
    const Operation *input = input_of(search->review, reader, index);
    if (input) return extent_of_result(search, input, d);
    const Ast *node = operand_node(search->review, reader, index);
    bool is_variable = node && node->kind == AST_NAME && is_plain_array(type);
    return is_variable ? extent_of_variable(search, node, reader->call.items[index], d) : NULL;
}

static const Extent *shifted(const Extent *extent, int64_t offset) {
    if (!extent) return NULL;
    Extent *moved = duplicate(extent, sizeof(Extent));
    moved->offset += offset;
    moved->value += offset;
    return moved;
}

static bool is_integer(const Ast *node) {
    return node->kind == AST_LITERAL && node->literal == LITERAL_INT64;
}

// Whether it is arithmetic on integers that gives the same before the loop as in it.
static bool is_steady_number(const Search *search, const Operation *user, const Ast *node) {
    if (node->kind == AST_NAME) {
        if (is_steady(search, node->text)) return true;
        Module *module = module_of(search->review, user);
        return module && !ast_is_name(node, "end") && !ast_is_name(node, "begin") &&
               !binds(scope_of(search->review, node), node->text) &&
               binding_resolve(module_binding(module, node->text))->is_constant;
    }
    if (node->kind != AST_CALL) return is_integer(node);
    const Operation *operation = last_call_at(search->review, node, search->caller);
    if (!operation || operation->result->type != types.int64 ||
        !is_listed(library_function(operation), "+ - *"))
        return false;
    for (size_t i = 1; i < node->children.count; i++)
        if (!is_steady_number(search, user, child(node, i))) return false;
    return true;
}

static bool are_steady_integers(const Search *search, const Operation *operation) {
    const Ast *node = node_of(search->review, operation);
    for (size_t i = 1; i < node->children.count; i++)
        if (node->children.count != operation->call.count ||
            operation->call.items[i]->type != types.int64 ||
            !is_steady_number(search, operation, child(node, i)))
            return false;
    return node->kind == AST_CALL;
}

// `2:n-1` has a length of its own, and that of `:` or `2:end-1` follows the array's.
static const Extent *extent_of_slice(const Search *search, const Operation *slice, size_t d) {
    const Ast *node = node_of(search->review, slice);
    if (node->kind != AST_INDEX || !is_plain_array(slice->call.items[1]->type) ||
        node->children.count != operand_rank(slice->call.items[1]->type) + 1 ||
        node->children.count + 1 != slice->call.count || !has_range_indices(slice, 2))
        return NULL;
    size_t along = 0;
    for (; is_a(slice->call.items[along + 2], "Integer") || d--; along++) {
    }
    const Ast *index = child(node, along + 1);
    const Extent *whole = extent_of_operand(search, slice, 1, along);
    if (ast_is_name(index, ":")) return whole;
    const Operation *range = input_of(search->review, slice, along + 2);
    if (whole && range && ast_is_call_of(index, ":", 2) && size_of(range->result) &&
        are_steady_integers(search, range))
        return NEW(Extent, whole->array, whole->type, along, span_text(index->span),
                   .value = size_of(range->result)->size[0]);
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
    if (is_listed(name, "getindex maybeview view")) return extent_of_slice(search, operation, d);
    if (is_listed(name, "adjoint transpose") && d < 2)
        return extent_of_operand(search, operation, 1, 1 - d);
    if (is_listed(name, "copy circshift reverse cumsum zero"))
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
    const char *measured = extent->range ? extent->range : extent->array;
    const char *size = extent->range || operand_rank(extent->type) == 1
                           ? format("length(%s)", measured)
                           : format("size(%s, %zu)", extent->array, extent->dimension + 1);
    return extent->offset ? format("%s - %" PRId64, size, -extent->offset) : size;
}

const char *allocation_before(Review *review, const Operation *root, const Ast *loop) {
    if (is_listed(library_function(root), "zeros ones"))
        return are_steady_integers(&(Search){review, loop, root->caller}, root)
                   ? span_text(root->span)
                   : NULL;
    const Shape *size = result_size(root);
    Type *element = operand_element(root->result->type);
    const Extent *model = NULL;
    Text extents = {0};
    bool is_alike = true;
    for (size_t d = 0; d < size->rank; d++) {
        const Extent *extent = extent_of_result(&(Search){review, loop, root->caller}, root, d);
        if (!extent || extent->value != size->size[d] || (extent->array && extent->offset > 0))
            return NULL;
        if (!model && extent->array) model = extent;
        is_alike &= model && extent->array == model->array && extent->dimension == d &&
                    !extent->offset && !extent->range;
        text_format(&extents, ", %s", extent_text(extent));
    }
    if (!model || !is_strided(model->type) || !can_call(review, root, "similar")) return NULL;
    // `similar(x')` is a row vector, where the dots make a matrix.
    is_alike &= operand_rank(model->type) == size->rank && type_is_array(model->type);
    if (!is_alike && (!can_call(review, root, "size") || !can_call(review, root, "length")))
        return NULL;
    return format("similar(%s%s%s)", model->array,
                  element == operand_element(model->type) ? "" : format(", %s", type_text(element)),
                  is_alike ? "" : text_string(&extents));
}
