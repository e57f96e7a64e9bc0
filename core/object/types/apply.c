// Filling in the parameters of a type, and what follows from them: its supertype and its fields.
#include "core/object/error.h"
#include "core/object/lacking.h"
#include "core/object/types/layout.h"

static bool can_be_parameter(Value *value) {
    if (value->type == types.symbol || layout_of(value->type)->is_bits) return true;
    if (!type_is_tuple(value->type)) return false;
    for (size_t i = 0; i < field_count(value); i++)
        if (!can_be_parameter(field_get(value, i))) return false;
    return true;
}

Type *type_from_value(Value *parameter) {
    if (value_is_type(parameter) || parameter->type == types.type_var ||
        parameter->type == types.vararg_type)
        return (Type *)parameter;
    if (!can_be_parameter(parameter)) raise_type_error("a type's parameter", types.type, parameter);
    return type_wrap_value(parameter);
}

typedef struct {
    Type *const *variables, *const *replacements;
    size_t count;
} Substitution;

static Type *substitute(Type *type, const Substitution *substitution);

static Type *replacement_of(const Type *variable, const Substitution *substitution) {
    for (size_t i = 0; i < substitution->count; i++)
        if (substitution->variables[i] == variable) return substitution->replacements[i];
    return NULL;
}

static bool mentions(const Substitution *substitution, const Type *variable) {
    for (size_t i = 0; i < substitution->count; i++) {
        if (!substitution->replacements[i]) continue;
        if (substitution->variables[i] == variable) return true;
        EACH (used, substitution->replacements[i]->free_variables)
            if (used == variable) return true;
    }
    return false;
}

// The bound variable is renamed only if it would capture or its bounds change, since every type
// over a new variable stays interned.
static Type *substitute_where(Type *type, const Substitution *substitution) {
    Type *old = type->variable;
    Type *lower = substitute(old->lower, substitution);
    Type *upper = substitute(old->upper, substitution);
    if (lower == old->lower && upper == old->upper && !mentions(substitution, old))
        return type_where(old, substitute(type->body, substitution));
    Type *fresh = type_variable(old->name, lower, upper);
    Type *body = type_substitute(type->body, &old, &fresh, 1);
    return type_where(fresh, substitute(body, substitution));
}

static Type *substitute(Type *type, const Substitution *substitution) {
    if (!type) return NULL;
    bool is_affected = false;
    EACH (variable, type->free_variables) is_affected |= !!replacement_of(variable, substitution);
    if (!is_affected) return type;
    if (type->kind == TYPE_VARIABLE) return replacement_of(type, substitution);
    if (type->kind == TYPE_WHERE) return substitute_where(type, substitution);
    if (type->kind == TYPE_VARARG)
        return type_vararg(substitute(type->element, substitution),
                           substitute(type->length, substitution));
    TypeList parts = {0};
    EACH (parameter, type->parameters) PUSH(parts, substitute(parameter, substitution));
    if (type->kind == TYPE_UNION) return type_union(parts.items, parts.count);
    if (type_is_tuple(type)) return type_tuple(parts.items, parts.count);
    return type_data(type->family, parts.items, parts.count);
}

Type *type_substitute(Type *type, Type *const *variables, Type *const *replacements, size_t count) {
    return substitute(type, &(Substitution){variables, replacements, count});
}

static Type *expect_member(const char *context, Type *parameter) {
    if (parameter->kind == TYPE_VALUE || parameter->kind == TYPE_VARARG)
        raise_type_error(context, types.type, type_as_value(parameter));
    return parameter;
}

static Type *apply_tuple(TypeList elements) {
    for (size_t i = 0; i < elements.count; i++)
        if (elements.items[i]->kind == TYPE_VARARG && i + 1 < elements.count)
            raise_message("ErrorException", "Vararg may only come last in a Tuple");
    return type_tuple(elements.items, elements.count);
}

static Type *apply_vararg(const Type *head, TypeList parameters) {
    size_t given = head != types.vararg;
    if (head->length || given + parameters.count > 2)
        raise_message("ErrorException", "too many parameters for Vararg");
    Type *element = given || !parameters.count ? head->element : parameters.items[0];
    Type *length = given + parameters.count == 2 ? LAST(parameters) : NULL;
    return type_vararg(expect_member("Vararg", element), length);
}

static void check_bounds(const Type *head, Type *parameter, const Substitution *earlier) {
    const Type *variable = head->variable;
    Type *lower = substitute(variable->lower, earlier);
    Type *upper = substitute(variable->upper, earlier);
    if (parameter->kind == TYPE_VARARG) expect_member("a type's parameter", parameter);
    if (parameter->free_variables.count || lower->free_variables.count ||
        upper->free_variables.count)
        return;
    if (is_subtype(lower, parameter) && is_subtype(parameter, upper)) return;
    const Family *family = type_family(head);
    Type *bounded = type_variable(variable->name, lower, upper);
    Type *expected = type_where(bounded, type_singleton(bounded));
    raise_type_error(format("%s, in %s", family ? family->name : "Union", variable->name), expected,
                     type_as_value(parameter));
}

// `struct C{T} <: A{T}` takes only the T that A takes.
static void check_inherited_bounds(Type *type) {
    while (type->kind == TYPE_DATA && type->family->supertype->free_variables.count) {
        type = type_supertype(type);
        const Type *head = type->family->wrapper;
        Substitution earlier = {type->family->variables.items, type->parameters.items, 0};
        for (; head->kind == TYPE_WHERE; head = head->body, earlier.count++)
            check_bounds(head, type->parameters.items[earlier.count], &earlier);
    }
}

Type *type_apply(Value *head, Value *const *parameters, size_t count) {
    TypeList given = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(given, type_from_value(placeholder_as_type(parameters[i])));
    if (is_placeholder(head)) return head->type;
    Type *type = (Type *)head;
    if (count && is_surrogate_type(head))
        return type_data(type_family(type), (Type *[]){apply_tuple(given)}, 1);
    if (head->type == types.vararg_type) return apply_vararg(type, given);
    if (!value_is_type(head)) raise_type_error("Type{...}", types.union_all, head);
    if (type == types.tuple) return apply_tuple(given);
    if (type == types.union_type) {
        EACH (member, given) expect_member("Union", member);
        return type_union(given.items, given.count);
    }
    if (count && type->kind != TYPE_WHERE) raise_type_error("Type{...}", types.union_all, head);
    TypeList variables = {0};
    EACH (parameter, given) {
        if (type->kind != TYPE_WHERE)
            raise_message("ErrorException", "too many parameters for %s", type_text((Type *)head));
        check_bounds(type, parameter,
                     &(Substitution){variables.items, given.items, variables.count});
        PUSH(variables, type->variable);
        type = type->body;
    }
    type = type_substitute(type, variables.items, given.items, count);
    check_inherited_bounds(type);
    return type;
}

static Type *instantiate(const Type *type, Type *declared) {
    const TypeList *variables = &type->family->variables;
    return type_substitute(declared, variables->items, type->parameters.items, variables->count);
}

Type *type_supertype(Type *type) {
    if (type->kind == TYPE_WHERE) return type_where(type->variable, type_supertype(type->body));
    if (type->kind != TYPE_DATA) return types.any;
    // A declaration may mention its own type before it has set the supertype.
    if (!type->supertype || type->supertype == types.any)
        type->supertype = instantiate(type, type->family->supertype);
    return type->supertype;
}

// The names of a well-formed NamedTuple type, or NULL.
static Value *named_tuple_names(const Type *type) {
    if (type->family != type_family(types.named_tuple)) return NULL;
    const Type *names = type->parameters.items[0], *values = type->parameters.items[1];
    if (names->kind != TYPE_VALUE || !type_is_tuple(names->value->type)) return NULL;
    EACH (name, names->value->type->parameters)
        if (name != types.symbol) return NULL;
    bool agree = type_is_tuple(values) && values->parameters.count == field_count(names->value);
    return agree ? names->value : NULL;
}

const TypeList *type_fields(Type *type) {
    if (type->fields) return type->fields;
    if (type_is_tuple(type)) return type->fields = &type->parameters;
    if (named_tuple_names(type)) return type->fields = &type->parameters.items[1]->parameters;
    TypeList *fields = NEW_ARRAY(TypeList, 1);
    EACH (declared, type->family->field_types) PUSH(*fields, instantiate(type, declared));
    if (fields->count) type->fields = fields;
    return fields;
}

Name type_field_name(Type *type, size_t index) {
    Value *names = named_tuple_names(type);
    if (names) return ((Symbol *)field_get(names, index))->name;
    return type_is_tuple(type) ? NULL : type->family->field_names.items[index];
}

ptrdiff_t type_field_index(Type *type, Name name) {
    size_t count = type_fields(type)->count;
    for (size_t i = 0; i < count; i++)
        if (type_field_name(type, i) == name) return (ptrdiff_t)i;
    return -1;
}
