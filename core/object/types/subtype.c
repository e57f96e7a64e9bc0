// Subtyping, with Julia's rules: parameters are invariant, tuples are covariant, and a variable
// that occurs twice in a tuple and nowhere else stands for one concrete type.
//
// A variable of a `where` on the left stands for every type in its bounds. One on the right is an
// unknown, whose bounds close in as the comparison goes on. Where several members of a union
// hold unknowns, the comparison picks one, and starts again with the next if it then fails.
#include "core/object/error.h"

typedef struct {
    Type *variable, *lower, *upper;
    const Type *body; // of its `where`
    unsigned depth;   // how many parameters enclose its `where`
    unsigned covariant_uses;
    bool is_invariant;
} Unknown;

typedef struct {
    size_t taken, count;
} Choice;

typedef struct {
    LIST(Unknown) unknowns;
    TypeList universals; // never popped, since the bounds of unknowns may keep them
    LIST(Choice) choices;
    unsigned depth;      // how many parameters enclose the types that are being compared
    size_t choices_made; // by this try, which repeats those of the one before
} Context;

typedef enum { IN_BOUND, IN_TUPLE, IN_PARAMETER } Position;

static bool subtype(Context *context, Type *left, Type *right, Position position);

// Pushing may move the unknowns, so they are named by index. Returns -1 for any other type.
static ptrdiff_t unknown_index(const Context *context, const Type *type) {
    if (type->kind != TYPE_VARIABLE) return -1;
    for (size_t i = context->unknowns.count; i-- > 0;)
        if (context->unknowns.items[i].variable == type) return (ptrdiff_t)i;
    return -1;
}

#define UNKNOWN(index) (context->unknowns.items[index])

static bool is_closed(const Type *type) { return !type->free_variables.count; }

// The same `where` can stand on both sides, or twice on one.
static void open_where(const Context *context, const Type *type, Type **variable, Type **body) {
    *variable = type->variable;
    *body = type->body;
    bool is_taken = unknown_index(context, *variable) >= 0;
    EACH (universal, context->universals) is_taken |= universal == *variable;
    if (!is_taken) return;
    // Each renaming is made once, so that it interns no new types later.
    static Map renamings;
    Type *renamed = map_get(&renamings, type);
    if (!renamed) {
        Type *fresh =
            type_variable(type->variable->name, type->variable->lower, type->variable->upper);
        renamed = NEW(Type, .kind = TYPE_WHERE, .variable = fresh,
                      .body = type_substitute(type->body, &type->variable, &fresh, 1));
        map_put(&renamings, type, renamed);
    }
    open_where(context, renamed, variable, body);
}

static bool subtype_for_all(Context *context, Type *left, Type *right, Position position) {
    Type *variable, *body;
    open_where(context, left, &variable, &body);
    PUSH(context->universals, variable);
    if (!subtype(context, body, right, position)) return false;
    // No one T makes `Type{Vector}` a subtype of `Type{<:AbstractArray{T}}`.
    EACH (unknown, context->unknowns)
        if (unknown.depth < context->depth && unknown.is_invariant &&
            type_has_free(unknown.lower, variable))
            return false;
    return true;
}

// Whether it is in a parameter, even of a member of a union that no argument matches.
static bool occurs_invariantly(const Type *type, const Type *variable) {
    if (!type_has_free(type, variable) || type->kind == TYPE_VARIABLE) return false;
    if (type->kind == TYPE_VARARG) return occurs_invariantly(type->element, variable);
    if (type->kind == TYPE_WHERE)
        return occurs_invariantly(type->body, variable) ||
               occurs_invariantly(type->variable->upper, variable);
    if (type->kind == TYPE_DATA && !type_is_tuple(type)) return true;
    EACH (parameter, type->parameters)
        if (occurs_invariantly(parameter, variable)) return true;
    return false;
}

static bool obeys_diagonal_rule(const Unknown *unknown) {
    const Type *lower = unknown->lower;
    return unknown->covariant_uses < 2 || unknown->is_invariant || lower->is_concrete ||
           lower->kind == TYPE_BOTTOM || lower->kind == TYPE_VARIABLE ||
           (lower->kind == TYPE_DATA && !is_closed(lower) && !lower->family->is_abstract) ||
           occurs_invariantly(unknown->body, unknown->variable);
}

static Type *push_unknown(Context *context, const Type *where) {
    Type *variable, *body;
    open_where(context, where, &variable, &body);
    PUSH(context->unknowns,
         ((Unknown){variable, variable->lower, variable->upper, body, context->depth, 0, false}));
    return body;
}

static bool subtype_for_some(Context *context, Type *left, Type *right, Position position) {
    Type *body = push_unknown(context, right);
    bool holds =
        subtype(context, left, body, position) && obeys_diagonal_rule(&LAST(context->unknowns));
    context->unknowns.count--;
    return holds;
}

static void note_use(Unknown *unknown, Position position) {
    unknown->covariant_uses += position == IN_TUPLE;
    unknown->is_invariant |= position == IN_PARAMETER;
}

static bool raise_lower_bound(Context *context, ptrdiff_t index, Type *type, Position position) {
    note_use(&UNKNOWN(index), position);
    // `f(x::T)` binds T to DataType for a type, unless the bound asks for more.
    Type *named = position == IN_TUPLE ? type_singleton_parameter(type) : NULL;
    if (named && UNKNOWN(index).upper == types.any) type = named->header.type;
    if (!subtype(context, type, UNKNOWN(index).upper, IN_BOUND)) return false;
    Type *lower = UNKNOWN(index).lower;
    if (lower == UNKNOWN(index).upper || lower == type) return true;
    UNKNOWN(index).lower = lower == types.bottom ? type : type_union((Type *[]){lower, type}, 2);
    return true;
}

static bool drop_upper_bound(Context *context, ptrdiff_t index, Type *type, Position position) {
    note_use(&UNKNOWN(index), position);
    if (!subtype(context, UNKNOWN(index).lower, type, IN_BOUND)) return false;
    if (!is_subtype(UNKNOWN(index).upper, type)) UNKNOWN(index).upper = type;
    return true;
}

static bool attempt(Context *context, Type *left, Type *right, Position position) {
    size_t size = context->unknowns.count * sizeof(Unknown);
    if (!size || (is_closed(left) && is_closed(right)))
        return subtype(context, left, right, position);
    Unknown saved[context->unknowns.count];
    memcpy(saved, context->unknowns.items, size);
    if (subtype(context, left, right, position)) return true;
    memcpy(context->unknowns.items, saved, size);
    return false;
}

static size_t choose(Context *context, size_t count) {
    if (count == 1) return 0;
    if (context->choices_made == context->choices.count)
        PUSH(context->choices, ((Choice){0, count}));
    return context->choices.items[context->choices_made++].taken;
}

// Prepares the next try, or returns false if none is left.
static bool change_last_choice(Context *context) {
    context->unknowns.count = context->universals.count = context->choices_made = 0;
    for (; context->choices.count; context->choices.count--)
        if (++LAST(context->choices).taken < LAST(context->choices).count) return true;
    return false;
}

// Bare variables go last, so that `Vector{Int} <: Union{T, Vector{T}}` prefers T to be Int.
static bool subtype_of_member(Context *context, Type *left, const Type *right, Position position) {
    Type *open[right->parameters.count];
    size_t count = 0;
    EACH (member, right->parameters) {
        if (member->kind == TYPE_VARIABLE) continue;
        if (!is_closed(member) && context->unknowns.count) open[count++] = member;
        else if (attempt(context, left, member, position)) return true;
    }
    EACH (member, right->parameters) {
        if (member->kind != TYPE_VARIABLE) continue;
        if (context->unknowns.count) open[count++] = member;
        else if (attempt(context, left, member, position)) return true;
    }
    return count && attempt(context, left, open[choose(context, count)], position);
}

// The members are alternatives, so a variable that each uses once is used once.
static bool all_members_below(Context *context, const Type *left, Type *right, Position position) {
    size_t count = context->unknowns.count;
    unsigned before[count + 1], most[count + 1];
    for (size_t i = 0; i < count; i++) before[i] = most[i] = UNKNOWN(i).covariant_uses;
    EACH (member, left->parameters) {
        for (size_t i = 0; i < count; i++) UNKNOWN(i).covariant_uses = before[i];
        if (!subtype(context, member, right, position)) return false;
        for (size_t i = 0; i < count; i++)
            if (UNKNOWN(i).covariant_uses > most[i]) most[i] = UNKNOWN(i).covariant_uses;
    }
    for (size_t i = 0; i < count; i++) UNKNOWN(i).covariant_uses = most[i];
    return true;
}

static bool equal(Context *context, Type *left, Type *right);

static bool pin(Context *context, ptrdiff_t index, Type *type) {
    UNKNOWN(index).is_invariant = true;
    if (UNKNOWN(index).lower == UNKNOWN(index).upper)
        return equal(context, type, UNKNOWN(index).lower);
    if (!subtype(context, UNKNOWN(index).lower, type, IN_BOUND) ||
        !subtype(context, type, UNKNOWN(index).upper, IN_BOUND))
        return false;
    UNKNOWN(index).lower = UNKNOWN(index).upper = type;
    return true;
}

static bool parameters_equal(Context *context, const Type *left, const Type *right) {
    for (size_t i = 0; i < left->parameters.count; i++)
        if (!equal(context, left->parameters.items[i], right->parameters.items[i])) return false;
    return true;
}

static bool equal_inside(Context *context, Type *left, Type *right) {
    ptrdiff_t left_index = unknown_index(context, left),
              right_index = unknown_index(context, right);
    if (right_index > left_index) return pin(context, right_index, left);
    if (left_index >= 0) return pin(context, left_index, right);
    if (is_closed(left) && is_closed(right) && (left->is_concrete || right->is_concrete))
        return false;
    bool left_is_nominal = left->kind == TYPE_DATA && !type_is_tuple(left);
    bool right_is_nominal = right->kind == TYPE_DATA && !type_is_tuple(right);
    if (left_is_nominal && right_is_nominal)
        return left->family == right->family && parameters_equal(context, left, right);
    if ((left_is_nominal && right->kind == TYPE_WHERE) ||
        (right_is_nominal && left->kind == TYPE_WHERE))
        return false;
    return subtype(context, left, right, IN_PARAMETER) &&
           subtype(context, right, left, IN_PARAMETER);
}

static bool equal(Context *context, Type *left, Type *right) {
    if (left == right) return true;
    context->depth++;
    bool holds = equal_inside(context, left, right);
    context->depth--;
    return holds;
}

// The number of elements of the left tuple past the right one's fixed ones.
static Type *surplus_length(const Type *left_rest, size_t surplus) {
    if (!left_rest) return type_wrap_value(box_int((int64_t)surplus));
    if (left_rest->length && !surplus) return left_rest->length;
    return type_variable(intern("N"), types.bottom, types.any);
}

// `NTuple{N, Int} <: Tuple{Int, Int}` for an unknown N, as when two parameters must be equal.
static bool subtype_of_fixed(Context *context, const Type *left, const Type *right) {
    size_t fixed = left->parameters.count - 1;
    const Type *rest = LAST(left->parameters);
    if (right->parameters.count < fixed ||
        !equal(context, surplus_length(NULL, right->parameters.count - fixed), rest->length))
        return false;
    EACH (element, right->parameters) {
        Type *own = element_index < fixed ? left->parameters.items[element_index] : rest->element;
        if (!subtype(context, own, element, IN_PARAMETER)) return false;
    }
    return true;
}

static bool subtype_tuple(Context *context, const Type *left, const Type *right,
                          Position position) {
    Type *left_rest = type_vararg_of(left), *right_rest = type_vararg_of(right);
    if (left_rest && !right_rest && left_rest->length &&
        unknown_index(context, left_rest->length) >= 0)
        return subtype_of_fixed(context, left, right);
    size_t left_count = left->parameters.count - (left_rest != NULL);
    size_t right_count = right->parameters.count - (right_rest != NULL);
    if (left_count < right_count || (!right_rest && (left_rest || left_count > right_count)))
        return false;
    if (position != IN_PARAMETER) position = IN_TUPLE;
    for (size_t i = 0; i < left_count; i++) {
        Type *expected = i < right_count ? right->parameters.items[i] : right_rest->element;
        if (!subtype(context, left->parameters.items[i], expected, position)) return false;
    }
    // Twice, as the diagonal rule must see that there can be several.
    for (int i = 0; left_rest && i < 2; i++)
        if (!subtype(context, left_rest->element, right_rest->element, position)) return false;
    if (!right_rest || !right_rest->length) return true;
    return equal(context, surplus_length(left_rest, left_count - right_count), right_rest->length);
}

static bool subtype_data(Context *context, Type *left, Type *right, Position position) {
    const Family *type_of_types = types.type->body->family;
    if (left->family == type_of_types && right->is_kind) {
        const Type *named = left->parameters.items[0];
        return named->kind != TYPE_VARIABLE && named->header.type == right;
    }
    if (right->family == type_of_types && left->is_kind) {
        ptrdiff_t index = unknown_index(context, right->parameters.items[0]);
        return index >= 0 && UNKNOWN(index).upper == types.any;
    }
    const Family *ancestor = left->family;
    while (ancestor != right->family) {
        if (ancestor == types.any->family) return false;
        ancestor = ancestor->supertype->family;
    }
    if (type_is_tuple(left)) return subtype_tuple(context, left, right, position);
    if (!right->parameters.count) return true;
    while (left->family != right->family) left = type_supertype(left);
    return parameters_equal(context, left, right);
}

// `Tuple{Union{A,B}}` is `Union{Tuple{A},Tuple{B}}`. Returns NULL if no element is a union.
static Type *distributed(const Type *tuple) {
    EACH (element, tuple->parameters) {
        if (element->kind != TYPE_UNION) continue;
        size_t count = tuple->parameters.count;
        Type **elements = duplicate(tuple->parameters.items, count * sizeof(Type *));
        TypeList cases = {0};
        EACH (member, element->parameters) {
            elements[element_index] = member;
            PUSH(cases, type_tuple(elements, count));
        }
        return NEW(Type, .kind = TYPE_UNION, .parameters = cases);
    }
    return NULL;
}

static bool subtype(Context *context, Type *left, Type *right, Position position) {
    ptrdiff_t left_index = unknown_index(context, left),
              right_index = unknown_index(context, right);
    if (left == right || left == types.bottom || right == types.any) return true;
    check_stack();
    if (right_index > left_index) return raise_lower_bound(context, right_index, left, position);
    if (left_index >= 0) return drop_upper_bound(context, left_index, right, position);
    if (left->kind == TYPE_UNION) return all_members_below(context, left, right, position);
    if (left->kind == TYPE_WHERE) return subtype_for_all(context, left, right, position);
    if (right->kind == TYPE_UNION && subtype_of_member(context, left, right, position)) return true;
    Type *cases = right->kind == TYPE_UNION && type_is_tuple(left) ? distributed(left) : NULL;
    if (cases) return all_members_below(context, cases, right, position);
    if (left->kind == TYPE_VARIABLE) return subtype(context, left->upper, right, position);
    if (right->kind == TYPE_VARIABLE) return subtype(context, left, right->lower, position);
    if (right->kind == TYPE_WHERE) return subtype_for_some(context, left, right, position);
    return left->kind == TYPE_DATA && right->kind == TYPE_DATA &&
           subtype_data(context, left, right, position);
}

enum { USUAL_VARIABLES = 8, REMEMBERED = 1024 };

#define NEW_CONTEXT()                                                                              \
    {                                                                                              \
        .unknowns = {(Unknown[USUAL_VARIABLES]){{0}}, 0, USUAL_VARIABLES},                         \
        .universals = {(Type *[USUAL_VARIABLES]){0}, 0, USUAL_VARIABLES}, .choices = {             \
            (Choice[USUAL_VARIABLES]){{0}},                                                        \
            0,                                                                                     \
            USUAL_VARIABLES                                                                        \
        }                                                                                          \
    }

bool is_subtype(Type *left, Type *right) {
    if (left == right || right == types.any) return true;
    // The interpreter asks the same few questions over and over.
    static struct {
        const Type *left, *right;
        bool holds;
    } recent[REMEMBERED];
    size_t place = (left->hash ^ right->hash >> 16) % REMEMBERED;
    if (recent[place].left == left && recent[place].right == right) return recent[place].holds;
    Context context = NEW_CONTEXT();
    bool holds;
    do holds = subtype(&context, left, right, IN_BOUND);
    while (!holds && change_last_choice(&context));
    recent[place].left = left;
    recent[place].right = right;
    return recent[place].holds = holds;
}

static Type *solution(const Unknown *unknown) {
    bool is_decided =
        unknown->lower != unknown->variable->lower || unknown->lower == unknown->upper;
    // Arguments of different types leave it open, where the diagonal rule lets them through.
    if (unknown->covariant_uses > 1 && !unknown->is_invariant && unknown->lower->kind == TYPE_UNION)
        return NULL;
    return is_decided && is_closed(unknown->lower) ? unknown->lower : NULL;
}

// No one T makes `Vector` a subtype of `AbstractArray{T}`.
static bool is_pinned_to_universal(const Context *context, const Unknown *unknown) {
    EACH (universal, context->universals)
        if (unknown->is_invariant && type_has_free(unknown->lower, universal)) return true;
    return false;
}

static bool solve(Context *context, Type *arguments, Type *signature) {
    while (signature->kind == TYPE_WHERE) signature = push_unknown(context, signature);
    if (!subtype(context, arguments, signature, IN_BOUND)) return false;
    EACH (unknown, context->unknowns)
        if (!obeys_diagonal_rule(&unknown) || is_pinned_to_universal(context, &unknown))
            return false;
    return true;
}

bool signature_matches(Type *arguments, Type *signature, TypeList *bindings) {
    Context context = NEW_CONTEXT();
    while (!solve(&context, arguments, signature))
        if (!change_last_choice(&context)) return false;
    if (bindings)
        EACH (unknown, context.unknowns) PUSH(*bindings, solution(&unknown));
    return true;
}
