// Making types, and interning them.
#include "core/object/types/type.h"

#include "core/object/error.h"
#include "core/object/method.h"

#include <stdlib.h>

enum { MAXIMUM_TYPE_DEPTH = 10000, REMEMBERED = 1024 };

struct CoreTypes types;

// The first types are mostly the prelude's, and stay. A weak link to each would slow start-up,
// since the collector runs whenever its table of such links grows.
enum { LASTING_TYPES = 8192 };
static Table lasting, interned = {.is_weak = true};

static bool list_contains(const TypeList *list, const Type *type) {
    EACH (item, *list)
        if (item == type) return true;
    return false;
}

// Notes that `part` occurs in `type`, where `bound`, if not NULL, is not free.
static void absorb(Type *type, const Type *part, const Type *bound) {
    if (!part) return;
    if (part->depth >= type->depth) type->depth = part->depth + 1;
    EACH (variable, part->free_variables)
        if (variable != bound && !list_contains(&type->free_variables, variable))
            PUSH(type->free_variables, variable);
}

// Pairs of variables that stand for each other while two `where` types are compared.
typedef struct Renaming {
    const Type *left, *right;
    const struct Renaming *outer;
} Renaming;

static bool alike(const Type *left, const Type *right, const Renaming *renaming);

static bool parts_alike(const Type *left, const Type *right, const Renaming *renaming) {
    if (left->kind != right->kind || left->parameters.count != right->parameters.count)
        return false;
    for (size_t i = 0; i < left->parameters.count; i++)
        if (!alike(left->parameters.items[i], right->parameters.items[i], renaming)) return false;
    switch (left->kind) {
    case TYPE_DATA: return left->family == right->family;
    case TYPE_VALUE: return values_identical(left->value, right->value);
    case TYPE_VARARG:
        return alike(left->element, right->element, renaming) &&
               alike(left->length, right->length, renaming);
    case TYPE_WHERE:
        return alike(left->variable->lower, right->variable->lower, renaming) &&
               alike(left->variable->upper, right->variable->upper, renaming) &&
               alike(left->body, right->body,
                     &(Renaming){left->variable, right->variable, renaming});
    default: return true;
    }
}

static bool alike(const Type *left, const Type *right, const Renaming *renaming) {
    if (!renaming || !left || !right || !left->free_variables.count) return left == right;
    if (left->kind != TYPE_VARIABLE) return parts_alike(left, right, renaming);
    for (; renaming; renaming = renaming->outer)
        if (renaming->left == left || renaming->right == right)
            return renaming->left == left && renaming->right == right;
    return left == right;
}

static bool matches_key(const void *type, const void *key) { return parts_alike(type, key, NULL); }

// A hash that does not tell variables apart, so that renaming one leaves a `where` type the same.
static uint64_t shape_hash(const Type *type) {
    if (!type) return 0;
    if (!type->free_variables.count) return type->hash;
    uint64_t hash = type->kind;
    EACH (parameter, type->parameters) hash = hash_mix(hash, shape_hash(parameter));
    if (type->kind == TYPE_DATA) return hash_mix(hash, type->family->hash);
    if (type->kind == TYPE_WHERE) return hash_mix(hash, shape_hash(type->body));
    return type->kind == TYPE_VARARG ? hash_mix(hash, shape_hash(type->element)) : hash;
}

static bool data_is_concrete(const Type *type) {
    if (type->family->is_abstract || type->free_variables.count) return false;
    if (!type_is_tuple(type)) return true;
    EACH (element, type->parameters)
        if (!element->is_concrete) return false;
    return true;
}

static void complete(Type *type) {
    EACH (parameter, type->parameters) absorb(type, parameter, NULL);
    if (type->kind == TYPE_VARARG) {
        absorb(type, type->element, NULL);
        absorb(type, type->length, NULL);
    } else if (type->kind == TYPE_WHERE) {
        absorb(type, type->body, type->variable);
        absorb(type, type->variable->lower, NULL);
        absorb(type, type->variable->upper, NULL);
    }
    type->is_concrete = type->kind == TYPE_DATA && data_is_concrete(type);
    if (type->depth > MAXIMUM_TYPE_DEPTH)
        raise_message("ArgumentError", "a type may nest at most %d levels", MAXIMUM_TYPE_DEPTH);
}

// `key` may point at the caller's memory; it is copied only if the type is new.
static Type *intern_type(Type key) {
    EACH (parameter, key.parameters) key.hash = hash_mix(key.hash, parameter->hash);
    Type *type = table_find(&lasting, key.hash, matches_key, &key);
    if (!type) type = table_find(&interned, key.hash, matches_key, &key);
    if (type) return type;
    type = duplicate(&key, sizeof key);
    type->parameters.items = duplicate(key.parameters.items, key.parameters.count * sizeof(Type *));
    complete(type);
    table_insert(lasting.count < LASTING_TYPES ? &lasting : &interned, type->hash, type);
    return type;
}

static bool is_data(const Type *type, const Family *family, Type *const *parameters, size_t count) {
    if (!type || type->family != family || type->parameters.count != count) return false;
    for (size_t i = 0; i < count; i++)
        if (type->parameters.items[i] != parameters[i]) return false;
    return true;
}

// Every tuple and dynamic call comes here, so a small cache stands in front of the table.
Type *type_data(Family *family, Type *const *parameters, size_t count) {
    static Type *recent[REMEMBERED];
    uint64_t hash = family->hash;
    for (size_t i = 0; i < count; i++) hash = 3 * hash + parameters[i]->hash;
    Type **place = &recent[hash % REMEMBERED];
    if (is_data(*place, family, parameters, count)) return *place;
    return *place = intern_type((Type){.header = {types.data_type},
                                       .kind = TYPE_DATA,
                                       .hash = family->hash,
                                       .parameters = {(Type **)parameters, count, count},
                                       .family = family});
}

static Type *tuple_with_repeats(Type *const *elements, size_t fixed, const Type *repeated) {
    Value *length = repeated->length->value;
    if (length->type != types.int64 || unbox_int(length) < 0)
        raise_message("ArgumentError",
                      "the length of a Vararg must be an Int that is not negative");
    if (unbox_int(length) > MAXIMUM_TUPLE_LENGTH)
        raise_message("ArgumentError", "a tuple may have at most %d elements",
                      MAXIMUM_TUPLE_LENGTH);
    TypeList all = {0};
    for (size_t i = 0; i < fixed + (size_t)unbox_int(length); i++)
        PUSH(all, i < fixed ? elements[i] : repeated->element);
    return type_tuple(all.items, all.count);
}

Type *type_tuple(Type *const *elements, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (elements[i] == types.bottom) return types.bottom;
    const Type *last = count ? elements[count - 1] : NULL;
    if (last && last->kind == TYPE_VARARG && last->length && last->length->kind == TYPE_VALUE)
        return tuple_with_repeats(elements, count - 1, last);
    return type_data(types.tuple->family, elements, count);
}

static bool covers(Type *wide, Type *narrow) {
    if (wide == narrow || wide == types.any) return true;
    return !wide->free_variables.count && !narrow->free_variables.count && is_subtype(narrow, wide);
}

static void add_member(TypeList *members, Type *type) {
    if (type->kind == TYPE_UNION || type->kind == TYPE_BOTTOM) {
        EACH (member, type->parameters) add_member(members, member);
        return;
    }
    EACH (member, *members)
        if (covers(member, type)) return;
    size_t kept = 0;
    EACH (member, *members)
        if (!covers(type, member)) members->items[kept++] = member;
    members->count = kept;
    PUSH(*members, type);
}

static int compare_hashes(const void *left, const void *right) {
    const Type *a = *(Type *const *)left, *b = *(Type *const *)right;
    if (a->hash != b->hash) return a->hash < b->hash ? -1 : 1;
    return (uintptr_t)a < (uintptr_t)b ? -1 : 1;
}

Type *type_union(Type *const *members, size_t count) {
    TypeList distinct = {0};
    for (size_t i = 0; i < count; i++) add_member(&distinct, members[i]);
    if (distinct.count <= 1) return distinct.count ? distinct.items[0] : types.bottom;
    qsort((void *)distinct.items, distinct.count, sizeof(Type *), compare_hashes);
    return intern_type(
        (Type){.header = {types.union_type}, .kind = TYPE_UNION, .parameters = distinct});
}

Type *type_where(Type *variable, Type *body) {
    if (body == variable) return variable->upper;
    // A signature keeps an unused variable, since static parameters are found by position.
    bool is_used = list_contains(&body->free_variables, variable);
    if (!is_used && !type_is_tuple(type_unwrap(body))) return body;
    // Variables that are still free tell types apart, in any order.
    uint64_t unbound = 0;
    EACH (other, body->free_variables) unbound += other == variable ? 0 : other->hash;
    EACH (other, variable->upper->free_variables) unbound += other->hash;
    return intern_type(
        (Type){.header = {types.union_all},
               .kind = TYPE_WHERE,
               .hash = hash_mix(shape_hash(body), shape_hash(variable->upper) + unbound),
               .variable = variable,
               .body = body});
}

Type *type_variable(Name name, Type *lower, Type *upper) {
    static uint64_t serial;
    Type *variable = NEW(Type, .header = {types.type_var}, .kind = TYPE_VARIABLE,
                         .hash = hash_mix(TYPE_VARIABLE, ++serial), .name = name, .lower = lower,
                         .upper = upper);
    PUSH(variable->free_variables, variable);
    return variable;
}

Type *type_vararg(Type *element, Type *length) {
    return intern_type((Type){.header = {types.vararg_type},
                              .kind = TYPE_VARARG,
                              .hash = hash_mix(element->hash, length ? length->hash : 0),
                              .element = element,
                              .length = length});
}

Type *type_singleton(Type *type) {
    if (!type->singleton_type) type->singleton_type = type_data(type_family(types.type), &type, 1);
    return type->singleton_type;
}

Type *type_int_tuple(size_t length) {
    static TypeList known;
    while (known.count <= length) {
        Type *rest = type_vararg(types.int64, type_wrap_value(box_int((int64_t)known.count)));
        PUSH(known, type_tuple(&rest, 1));
    }
    return known.items[length];
}

Type *type_array(Type *element, size_t rank) {
    Type *parameters[] = {element, type_from_value(box_int((int64_t)rank))};
    return type_data(types.array_family, parameters, 2);
}

Type *type_wrap_value(Value *value) {
    return intern_type((Type){
        .header = {types.type_var}, .kind = TYPE_VALUE, .hash = value_hash(value), .value = value});
}

Value *type_as_value(Type *parameter) {
    return parameter->kind == TYPE_VALUE ? parameter->value : &parameter->header;
}

Family *family_new(Name name, Module *module, TypeList variables, bool is_abstract) {
    // The hash orders the members of unions, so it must not depend on an address.
    static Map namesakes;
    uintptr_t earlier = (uintptr_t)map_get(&namesakes, name);
    map_put(&namesakes, name, (void *)(earlier + 1));
    Family *family =
        NEW(Family, .name = name, .hash = hash_mix(hash_bytes(name, strlen(name)), earlier),
            .module = module, .variables = variables, .supertype = types.any,
            .initialized = SIZE_MAX, .is_abstract = is_abstract,
            .methods = NEW_ARRAY(MethodTable, 1), .constructors = NEW_ARRAY(MethodTable, 1));
    family->wrapper = type_data(family, variables.items, variables.count);
    for (size_t i = variables.count; i-- > 0;)
        family->wrapper = type_where(variables.items[i], family->wrapper);
    return family;
}

Type *type_unwrap(const Type *type) {
    while (type->kind == TYPE_WHERE) type = type->body;
    return (Type *)type;
}

Type *type_rewrap(Type *part, const Type *whole) {
    if (whole->kind != TYPE_WHERE || !part->free_variables.count) return part;
    return type_where(whole->variable, type_rewrap(part, whole->body));
}

Type *type_vararg_of(const Type *tuple) {
    bool has = tuple->parameters.count && LAST(tuple->parameters)->kind == TYPE_VARARG;
    return has ? LAST(tuple->parameters) : NULL;
}

Family *type_family(const Type *type) {
    type = type_unwrap(type);
    return type->kind == TYPE_DATA ? type->family : NULL;
}

bool type_has_free(const Type *type, const Type *variable) {
    return list_contains(&type->free_variables, variable);
}

bool type_is_tuple(const Type *type) {
    return type->kind == TYPE_DATA && types.tuple && type->family == types.tuple->family;
}

Type *type_singleton_parameter(const Type *type) {
    if (type->kind != TYPE_DATA || type->family != types.type->body->family) return NULL;
    Type *parameter = type->parameters.items[0];
    bool is_type = parameter->kind != TYPE_VARIABLE && parameter->kind != TYPE_VALUE;
    return is_type && !type->free_variables.count ? parameter : NULL;
}

bool type_is_exact(const Type *type) {
    return type->is_concrete ? !type->is_kind : type_singleton_parameter(type) != NULL;
}

TypeList type_members(Type *type) {
    if (type->kind == TYPE_UNION || type->kind == TYPE_BOTTOM) return type->parameters;
    TypeList one = {0};
    PUSH(one, type);
    return one;
}

bool type_mentions_user(const Type *type) {
    if (type->kind == TYPE_DATA && type->family->module != base_module) return true;
    EACH (parameter, type->parameters)
        if (type_mentions_user(parameter)) return true;
    return false;
}

bool type_mentions(Type *type, Type *outer) {
    if (type->kind == TYPE_DATA && is_subtype(type, outer)) return true;
    EACH (parameter, type->parameters)
        if (type_mentions(parameter, outer)) return true;
    return false;
}
