// The intersection of two types, found by unifying their variables.
//
//     Array{T, 1} where T  ∩  AbstractArray{Int, N} where N  =  Array{Int, 1}
//
// The answer is exact. Where unifying cannot give that, there is none.
#include "core/object/error.h"

typedef struct {
    TypeList variables, values; // a value is NULL while its variable is open
    bool is_undecided;
} Unifier;

static Type *meet(Unifier *unifier, Type *left, Type *right);

static bool is_closed(const Type *type) { return !type->free_variables.count; }

static ptrdiff_t position_in(TypeList list, const Type *type) {
    EACH (item, list)
        if (item == type) return (ptrdiff_t)item_index;
    return -1;
}

static Type *resolved(const Unifier *unifier, Type *type) {
    for (;;) {
        Type *next = type_substitute(type, unifier->variables.items, unifier->values.items,
                                     unifier->variables.count);
        if (next == type) return type;
        type = next;
    }
}

// The body, over variables of the unifier's own, whose bounds it may change.
static Type *opened(Unifier *unifier, Type *type) {
    while (type->kind == TYPE_WHERE) {
        Type *old = type->variable, *fresh = type_variable(old->name, old->lower, old->upper);
        PUSH(unifier->variables, fresh);
        PUSH(unifier->values, NULL);
        type = type_substitute(type->body, &old, &fresh, 1);
    }
    return type;
}

static bool give_up(Unifier *unifier) {
    unifier->is_undecided = true;
    return false;
}

static bool fits_bounds(Unifier *unifier, const Type *variable, Type *type) {
    Type *lower = resolved(unifier, variable->lower), *upper = resolved(unifier, variable->upper);
    if (is_closed(type) && is_closed(lower) && is_closed(upper))
        return is_subtype(lower, type) && is_subtype(type, upper);
    if (type->kind != TYPE_VARIABLE) return meet(unifier, type, upper) != types.bottom;
    if (type->lower == types.bottom) type->lower = lower;
    type->upper = meet(unifier, type->upper, upper);
    return type->upper != types.bottom;
}

static bool bind(Unifier *unifier, Type *variable, Type *type) {
    ptrdiff_t position = position_in(unifier->variables, variable);
    if (position < 0) return give_up(unifier);
    if (type_has_free(type, variable) || !fits_bounds(unifier, variable, type)) return false;
    unifier->values.items[position] = type;
    return true;
}

static bool equate(Unifier *unifier, Type *left, Type *right) {
    left = resolved(unifier, left);
    right = resolved(unifier, right);
    if (left == right) return true;
    if (right->kind == TYPE_VARIABLE) return bind(unifier, right, left);
    if (left->kind == TYPE_VARIABLE) return bind(unifier, left, right);
    if (left->kind == TYPE_VALUE || right->kind == TYPE_VALUE) return false;
    if (is_closed(left) && is_closed(right))
        return is_subtype(left, right) && is_subtype(right, left);
    if (left->kind != TYPE_DATA || right->kind != TYPE_DATA) return give_up(unifier);
    if (left->family != right->family) return false;
    if (type_vararg_of(left) || type_vararg_of(right))
        return meet(unifier, left, right) != types.bottom;
    if (left->parameters.count != right->parameters.count) return false;
    EACH (parameter, left->parameters)
        if (!equate(unifier, parameter, right->parameters.items[parameter_index])) return false;
    return true;
}

static size_t fixed_length(const Type *tuple) {
    return tuple->parameters.count - (type_vararg_of(tuple) != NULL);
}

// What follows the fixed elements of `longer`, of which `shorter` has `surplus` fewer. NULL if
// nothing.
static Type *meet_tails(Unifier *unifier, Type *longer, Type *shorter, size_t surplus) {
    if (!shorter) return surplus ? types.bottom : NULL;
    if (!longer) {
        Type *length = type_wrap_value(box_int((int64_t)surplus));
        return !shorter->length || equate(unifier, shorter->length, length) ? NULL : types.bottom;
    }
    if (shorter->length && surplus) give_up(unifier);
    if (shorter->length && longer->length) equate(unifier, longer->length, shorter->length);
    Type *element = meet(unifier, longer->element, shorter->element);
    if (element == types.bottom) return NULL;
    return type_vararg(element, longer->length ? longer->length : shorter->length);
}

static Type *meet_tuples(Unifier *unifier, const Type *left, const Type *right) {
    if (fixed_length(left) < fixed_length(right) ||
        (fixed_length(left) == fixed_length(right) && type_vararg_of(left) &&
         !type_vararg_of(right)))
        return meet_tuples(unifier, right, left);
    size_t shared = fixed_length(right), count = fixed_length(left);
    Type *rest = type_vararg_of(right);
    Type *tail = meet_tails(unifier, type_vararg_of(left), rest, count - shared);
    if (tail == types.bottom) return tail;
    TypeList elements = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(elements, meet(unifier, left->parameters.items[i],
                            i < shared ? right->parameters.items[i] : rest->element));
    if (tail) PUSH(elements, tail);
    return type_tuple(elements.items, elements.count);
}

// A variable that stands for an element of a tuple.
static Type *meet_variable(Unifier *unifier, Type *variable, Type *other) {
    if (other->kind == TYPE_VARIABLE || other->is_concrete)
        return bind(unifier, variable, other) ? other : types.bottom;
    variable->upper = meet(unifier, variable->upper, other);
    return variable->upper == types.bottom ? types.bottom : variable;
}

// NULL unless the family of `lower` descends from that of `upper`.
static Type *meet_descendant(Unifier *unifier, Type *lower, Type *upper) {
    Type *ancestor = lower;
    for (; ancestor->family != upper->family; ancestor = type_supertype(ancestor))
        if (ancestor == types.any) return NULL;
    return equate(unifier, ancestor, upper) ? lower : types.bottom;
}

static Type *meet_data(Unifier *unifier, Type *left, Type *right) {
    if (left->kind != TYPE_DATA || right->kind != TYPE_DATA) return types.bottom;
    if (type_is_tuple(left) && type_is_tuple(right)) return meet_tuples(unifier, left, right);
    // Neither of `DataType` and `Type{<:Real}` descends from the other, and yet they overlap.
    unifier->is_undecided |=
        (left->is_kind && right->family == type_family(types.type) && !is_closed(right)) ||
        (right->is_kind && left->family == type_family(types.type) && !is_closed(left));
    Type *shared = meet_descendant(unifier, left, right);
    if (!shared) shared = meet_descendant(unifier, right, left);
    return shared ? shared : types.bottom;
}

static Type *meet(Unifier *unifier, Type *left, Type *right) {
    check_stack();
    left = resolved(unifier, left);
    right = resolved(unifier, right);
    if (left == right || right == types.any || left == types.bottom) return left;
    if (left == types.any || right == types.bottom) return right;
    if (is_closed(left) && is_closed(right)) {
        Type *shared = type_intersection(left, right);
        unifier->is_undecided |= !shared;
        return shared ? shared : types.bottom;
    }
    left = opened(unifier, left);
    right = opened(unifier, right);
    if (right->kind == TYPE_VARIABLE) return meet_variable(unifier, right, left);
    if (left->kind == TYPE_VARIABLE) return meet_variable(unifier, left, right);
    unifier->is_undecided |= left->kind == TYPE_UNION || right->kind == TYPE_UNION;
    return meet_data(unifier, left, right);
}

static bool bounds_another(const Type *variable, TypeList others) {
    EACH (other, others)
        if (type_has_free(other->upper, variable) || type_has_free(other->lower, variable))
            return true;
    return false;
}

// With a `where` for each variable that is still open, in the order in which they were declared.
static Type *closed(const Unifier *unifier, Type *type) {
    EACH (variable, unifier->variables) {
        variable->lower = resolved(unifier, variable->lower);
        variable->upper = resolved(unifier, variable->upper);
    }
    type = resolved(unifier, type);
    for (size_t i = unifier->variables.count; i-- > 0;) {
        Type *variable = unifier->variables.items[i];
        if (!type_has_free(type, variable) || bounds_another(variable, type->free_variables))
            continue;
        type = type_where(variable, type);
        i = unifier->variables.count;
    }
    return type;
}

static Type *intersect_members(Type *whole, Type *other) {
    TypeList parts = {0};
    EACH (member, type_unwrap(whole)->parameters) {
        PUSH(parts, type_intersection(type_rewrap(member, whole), other));
        if (!LAST(parts)) return NULL;
    }
    return type_union(parts.items, parts.count);
}

static Type *intersect(Type *left, Type *right) {
    if (is_subtype(left, right)) return left;
    if (is_subtype(right, left)) return right;
    if (type_unwrap(left)->kind == TYPE_UNION) return intersect_members(left, right);
    if (type_unwrap(right)->kind == TYPE_UNION) return intersect_members(right, left);
    if (left->kind == TYPE_VALUE || right->kind == TYPE_VALUE) return types.bottom;
    Unifier unifier = {0};
    Type *mine = opened(&unifier, left), *theirs = opened(&unifier, right);
    Type *shared = closed(&unifier, meet_data(&unifier, mine, theirs));
    bool is_exact = !unifier.is_undecided && is_closed(shared) && is_subtype(shared, left) &&
                    is_subtype(shared, right);
    return is_exact ? shared : NULL;
}

Type *type_intersection(Type *left, Type *right) {
    enum { REMEMBERED = 256 };
    // A constructor that completes its type asks the same each time that the interpreter runs it.
    static struct {
        Type *left, *right, *shared;
    } recent[REMEMBERED];
    size_t place = (left->hash ^ right->hash >> 16) % REMEMBERED;
    if (recent[place].left == left && recent[place].right == right) return recent[place].shared;
    Type *shared = intersect(left, right);
    recent[place].left = left;
    recent[place].right = right;
    return recent[place].shared = shared;
}
