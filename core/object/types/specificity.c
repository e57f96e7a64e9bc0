// Orders and joins of types that subtyping alone does not give.
//
// Of two methods, the one whose signature is a subtype wins. Otherwise one wins if it is narrower
// in some argument and wider in none, where `Array` is narrower than `AbstractArray{<:Real}`
// because its family lies deeper.
#include "core/object/error.h"

typedef enum { NEITHER = 0, NARROWER = 1, WIDER = 2, BOTH = NARROWER | WIDER } Order;

static Order compare(Type *left, Type *right);

static bool is_variadic(const Type *tuple) { return type_vararg_of(tuple); }

// NULL past the end.
static Type *parameter_at(const Type *whole, size_t index) {
    const Type *body = type_unwrap(whole);
    size_t count = body->parameters.count;
    if (is_variadic(body) && index + 1 >= count)
        return type_rewrap(LAST(body->parameters)->element, whole);
    return index < count ? type_rewrap(body->parameters.items[index], whole) : NULL;
}

// Where the elements tie, a fixed length wins, and then the longer fixed part.
static Order compare_lengths(const Type *left, const Type *right) {
    if (is_variadic(left) != is_variadic(right)) return is_variadic(left) ? WIDER : NARROWER;
    if (!is_variadic(left) || left->parameters.count == right->parameters.count) return NEITHER;
    return left->parameters.count > right->parameters.count ? NARROWER : WIDER;
}

static Order compare_parameters(const Type *left, const Type *right) {
    const Type *left_body = type_unwrap(left), *right_body = type_unwrap(right);
    size_t left_count = left_body->parameters.count, right_count = right_body->parameters.count;
    unsigned order = NEITHER;
    for (size_t i = 0; i < left_count || i < right_count; i++) {
        Type *mine = parameter_at(left, i), *theirs = parameter_at(right, i);
        if (mine && theirs) order |= compare(mine, theirs);
    }
    return order ? (Order)order : compare_lengths(left_body, right_body);
}

// By the parameters that are values: `AbstractMatrix` is narrower than `AbstractArray{Int}`.
static Order compare_values(const Type *left, const Type *right) {
    unsigned order = NEITHER;
    EACH (mine, type_unwrap(left)->parameters) {
        const Type *theirs = type_unwrap(right)->parameters.items[mine_index];
        if (mine->kind == TYPE_VALUE && theirs->kind == TYPE_VARIABLE) order |= NARROWER;
        if (mine->kind == TYPE_VARIABLE && theirs->kind == TYPE_VALUE) order |= WIDER;
    }
    return (Order)order;
}

// By the parameters that tie others: `Dict{T, Vector{T}}` is narrower than `Dict{<:Real}`.
static Order compare_ties(const Type *left, const Type *right) {
    unsigned order = NEITHER;
    EACH (mine, type_unwrap(left)->parameters) {
        const Type *theirs = type_unwrap(right)->parameters.items[mine_index];
        if ((mine->kind == TYPE_VARIABLE) == (theirs->kind == TYPE_VARIABLE)) continue;
        if (theirs->kind == TYPE_VARIABLE && mine->free_variables.count) order |= NARROWER;
        if (mine->kind == TYPE_VARIABLE && theirs->free_variables.count) order |= WIDER;
    }
    return (Order)order;
}

static Order compare_in_family(const Type *left, const Type *right) {
    if (type_is_tuple(type_unwrap(left))) return compare_parameters(left, right);
    Order order = compare_values(left, right);
    if (order == NARROWER || order == WIDER) return order;
    order = compare_parameters(left, right);
    Order tied = order == BOTH ? compare_ties(left, right) : NEITHER;
    return tied ? tied : order;
}

static Order reverse(Order order) {
    return order == NARROWER || order == WIDER ? (Order)(BOTH ^ order) : order;
}

static Order compare_members(const Type *whole, Type *other) {
    unsigned order = NEITHER;
    EACH (member, type_unwrap(whole)->parameters)
        order |= compare(type_rewrap(member, whole), other);
    return (Order)order;
}

static bool descends_from(const Family *family, const Family *ancestor) {
    while (family != ancestor && family != types.any->family) family = family->supertype->family;
    return family == ancestor;
}

static Order compare(Type *left, Type *right) {
    bool below = is_subtype(left, right), above = is_subtype(right, left);
    if (below && above) return NEITHER;
    if (below || above) return below ? NARROWER : WIDER;
    bool left_is_union = type_unwrap(left)->kind == TYPE_UNION;
    bool right_is_union = type_unwrap(right)->kind == TYPE_UNION;
    if (left_is_union || right_is_union)
        return (Order)((left_is_union ? compare_members(left, right) : NEITHER) |
                       (right_is_union ? reverse(compare_members(right, left)) : NEITHER));
    const Family *mine = type_family(left), *theirs = type_family(right);
    if (!mine || !theirs) return NEITHER;
    if (mine == theirs) return compare_in_family(left, right);
    if (mine == type_family(types.type) && right->is_kind) return NARROWER;
    if (theirs == type_family(types.type) && left->is_kind) return WIDER;
    if (descends_from(mine, theirs)) return NARROWER;
    return descends_from(theirs, mine) ? WIDER : NEITHER;
}

// A `Vararg{T, N}` meets a signature of fixed length only with one `N`, which may narrow the rest.
static Type *with_length_of(Type *signature, const Type *other) {
    const Type *own = type_unwrap(signature), *fixed = type_unwrap(other);
    Type *length = is_variadic(own) && !is_variadic(fixed) ? LAST(own->parameters)->length : NULL;
    if (!length || fixed->parameters.count + 1 < own->parameters.count ||
        signature->kind != TYPE_WHERE)
        return signature;
    if (signature->variable != length)
        return type_where(signature->variable, with_length_of(signature->body, other));
    size_t count = fixed->parameters.count + 1 - own->parameters.count;
    Type *known = type_from_value(box_int((int64_t)count));
    return type_substitute(signature->body, &length, &known, 1);
}

bool signature_is_more_specific(Type *left, Type *right) {
    Order order = is_subtype(left, right) || is_subtype(right, left)
                      ? NEITHER
                      : compare(with_length_of(left, right), with_length_of(right, left));
    return (order ? order : compare(left, right)) == NARROWER;
}

static Type *join_tuples(const Type *left, const Type *right) {
    size_t left_fixed = type_unwrap(left)->parameters.count - is_variadic(type_unwrap(left));
    size_t right_fixed = type_unwrap(right)->parameters.count - is_variadic(type_unwrap(right));
    size_t shared = left_fixed < right_fixed ? left_fixed : right_fixed;
    TypeList elements = {0};
    for (size_t i = 0; i < shared; i++)
        PUSH(elements, type_join(parameter_at(left, i), parameter_at(right, i)));
    Type *rest = types.bottom;
    for (size_t i = shared; i < type_unwrap(left)->parameters.count; i++)
        rest = type_join(rest, parameter_at(left, i));
    for (size_t i = shared; i < type_unwrap(right)->parameters.count; i++)
        rest = type_join(rest, parameter_at(right, i));
    if (rest != types.bottom) PUSH(elements, type_vararg(rest, NULL));
    return type_tuple(elements.items, elements.count);
}

// Keeps the parameters that agree, and frees the rest.
static Type *join_parameters(const Type *left, const Type *right) {
    Type *joined = left->family->wrapper;
    TypeList freed = {0};
    for (size_t i = 0; i < left->parameters.count; i++) {
        Type *parameter = left->parameters.items[i];
        if (parameter == right->parameters.items[i] && !parameter->free_variables.count) {
            joined = type_substitute(joined->body, &joined->variable, &parameter, 1);
        } else {
            PUSH(freed, joined->variable);
            joined = joined->body;
        }
    }
    for (size_t i = freed.count; i-- > 0;) joined = type_where(freed.items[i], joined);
    return joined;
}

Type *type_join(Type *left, Type *right) {
    if (is_subtype(left, right)) return right;
    if (is_subtype(right, left)) return left;
    if (type_unwrap(right)->kind == TYPE_UNION) {
        EACH (member, type_unwrap(right)->parameters)
            left = type_join(left, type_rewrap(member, right));
        return left;
    }
    if (type_unwrap(left)->kind == TYPE_UNION) return type_join(right, left);
    Type *mine = type_unwrap(left), *theirs = type_unwrap(right);
    if (mine->kind != TYPE_DATA || theirs->kind != TYPE_DATA) return types.any;
    if (type_is_tuple(mine) && type_is_tuple(theirs)) return join_tuples(left, right);
    if (is_subtype(left, types.type) && is_subtype(right, types.type)) return types.type;
    while (!descends_from(theirs->family, mine->family)) mine = type_supertype(mine);
    while (theirs->family != mine->family) theirs = type_supertype(theirs);
    return join_parameters(mine, theirs);
}
