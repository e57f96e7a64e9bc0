// Builtins that make and inspect types.
#include "core/interpret/builtins.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

static Type *expect_type_or_variable(Value *argument) {
    return argument->type == types.type_var ? (Type *)argument : expect_type(argument);
}

// Also the parts of a type that `type_parameters` hands out.
static Type *expect_type_node(Value *argument) {
    return argument->type == types.vararg_type ? (Type *)argument
                                               : expect_type_or_variable(argument);
}

static Type *expect_nominal(Value *argument) {
    Type *type = expect_type(argument);
    if (!type_family(type))
        raise_message("ArgumentError", "%s is not one struct or abstract type", type_text(type));
    return type;
}

static Value *tuple_of_types(TypeList list) {
    ValueList items = {0};
    EACH (type, list) PUSH(items, type_as_value(type));
    return tuple_new(items.items, items.count);
}

BUILTIN(builtin_subtype) {
    return box_bool(is_subtype(expect_type(arguments[0]), expect_type(arguments[1])));
}

BUILTIN(builtin_apply_type) { return &type_apply(arguments[0], arguments + 1, count - 1)->header; }

BUILTIN(builtin_type_var) {
    return &type_variable(expect_symbol(arguments[0]), expect_type_or_variable(arguments[1]),
                          expect_type_or_variable(arguments[2]))
                ->header;
}

BUILTIN(builtin_type_where) {
    Type *variable = (Type *)expect_type_of(arguments[0], types.type_var);
    return &type_where(variable, expect_type_or_variable(arguments[1]))->header;
}

BUILTIN(builtin_supertype) { return &type_supertype(expect_nominal(arguments[0]))->header; }

BUILTIN(builtin_type_join) {
    return &type_join(expect_type(arguments[0]), expect_type(arguments[1]))->header;
}

// type_intersection(A, B): nothing if it is not known exactly.
BUILTIN(builtin_type_intersection) {
    Type *shared = type_intersection(expect_type(arguments[0]), expect_type(arguments[1]));
    return shared ? &shared->header : nothing_value;
}

// type_parts(T): what a type, a variable or a Vararg is made of, as Julia's fields have it.
BUILTIN(builtin_type_parts) {
    Type *type = expect_type_node(arguments[0]);
    switch (type->kind) {
    case TYPE_WHERE: return tuple_new((Value *[]){&type->variable->header, &type->body->header}, 2);
    case TYPE_VARIABLE:
        return tuple_new(
            (Value *[]){symbol_new(type->name), &type->lower->header, &type->upper->header}, 3);
    case TYPE_VARARG:
        return tuple_of_types(
            (TypeList){(Type *[]){type->element, type->length}, 1 + !!type->length, 2});
    default: return tuple_of_types(type->parameters);
    }
}

static Type *with_definite_fields(Value *argument) {
    Type *type = type_unwrap(expect_nominal(argument));
    bool is_open = type->parameters.count && LAST(type->parameters)->kind == TYPE_VARARG;
    if (type->family->is_abstract || is_open)
        raise_message("ArgumentError", "%s has no definite number of fields", type_text(type));
    return type;
}

static size_t expect_field_of(Type *type, Value *key) {
    ptrdiff_t index = find_field(type, key);
    if (index >= 0) return (size_t)index;
    raise_new(key->type == types.symbol ? "FieldError" : "BoundsError",
              (Value *[]){&type->header, key}, 2);
}

BUILTIN(builtin_fieldcount) {
    const Type *type = type_unwrap(expect_nominal(arguments[0]));
    if (type->family == type_family(types.named_tuple) &&
        type->parameters.items[0]->kind == TYPE_VALUE)
        return box_int((int64_t)field_count(type->parameters.items[0]->value));
    return box_int((int64_t)type_fields(with_definite_fields(arguments[0]))->count);
}

// The type of item `index` of a tuple type that ends in a Vararg, or NULL for any other type.
static Type *open_tuple_item(const Type *type, Value *index) {
    const TypeList *items = &type->parameters;
    if (!type_is_tuple(type) || !items->count || LAST(*items)->kind != TYPE_VARARG ||
        index->type != types.int64 || unbox_int(index) < 1)
        return NULL;
    size_t position = (size_t)unbox_int(index) - 1;
    return position + 1 < items->count ? items->items[position] : LAST(*items)->element;
}

BUILTIN(builtin_fieldtype) {
    Type *item = open_tuple_item(type_unwrap(expect_nominal(arguments[0])), arguments[1]);
    if (item) return type_as_value(type_rewrap(item, (Type *)arguments[0]));
    Type *type = with_definite_fields(arguments[0]);
    Type *field = type_fields(type)->items[expect_field_of(type, arguments[1])];
    return type_as_value(type_rewrap(field, (Type *)arguments[0]));
}

BUILTIN(builtin_fieldname) {
    Type *type = with_definite_fields(arguments[0]);
    Name name = type_field_name(type, expect_field_of(type, arguments[1]));
    return name ? symbol_new(name) : arguments[1];
}

static Family *family_of(Value *value) {
    return value_is_type(value) ? type_family((Type *)value) : NULL;
}

BUILTIN(builtin_isconcretetype) {
    return box_bool(value_is_type(arguments[0]) && ((Type *)arguments[0])->is_concrete);
}

BUILTIN(builtin_isabstracttype) {
    return box_bool(family_of(arguments[0]) && family_of(arguments[0])->is_abstract);
}

BUILTIN(builtin_ismutabletype) {
    const Family *family = family_of(arguments[0]);
    return box_bool(family && (family->is_mutable || family->is_opaque));
}

BUILTIN(builtin_isbitstype) {
    return box_bool(value_is_type(arguments[0]) && layout_of((Type *)arguments[0])->is_bits);
}

BUILTIN(builtin_type_name) { return symbol_new(type_family(expect_nominal(arguments[0]))->name); }

BUILTIN(builtin_type_wrapper) {
    return &type_family(expect_nominal(arguments[0]))->wrapper->header;
}

BUILTIN(builtin_type_parameters) {
    return tuple_of_types(type_unwrap(expect_nominal(arguments[0]))->parameters);
}

BUILTIN(builtin_union_members) { return tuple_of_types(type_members(expect_type(arguments[0]))); }

BUILTIN(builtin_type_text) { return string_from(type_text(expect_type_node(arguments[0]))); }

BUILTIN(builtin_type_text_unaliased) {
    return string_from(type_text_unaliased(expect_type_node(arguments[0])));
}

void define_type_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"<:", builtin_subtype, 2, 2, BUILTIN_PURE},
        {"apply_type", builtin_apply_type, 1, ANY_COUNT, BUILTIN_PURE},
        {"type_var", builtin_type_var, 3, 3, BUILTIN_PURE},
        {"type_where", builtin_type_where, 2, 2, BUILTIN_PURE},
        {"supertype", builtin_supertype, 1, 1, BUILTIN_PURE},
        {"type_join", builtin_type_join, 2, 2, BUILTIN_PURE},
        {"type_intersection", builtin_type_intersection, 2, 2, BUILTIN_PURE},
        {"type_parts", builtin_type_parts, 1, 1, BUILTIN_PURE},
        {"fieldcount", builtin_fieldcount, 1, 1, BUILTIN_PURE},
        {"fieldtype", builtin_fieldtype, 2, 2, BUILTIN_PURE},
        {"fieldname", builtin_fieldname, 2, 2, BUILTIN_PURE},
        {"isconcretetype", builtin_isconcretetype, 1, 1, BUILTIN_PURE},
        {"isabstracttype", builtin_isabstracttype, 1, 1, BUILTIN_PURE},
        {"ismutabletype", builtin_ismutabletype, 1, 1, BUILTIN_PURE},
        {"isbitstype", builtin_isbitstype, 1, 1, BUILTIN_PURE},
        {"type_name", builtin_type_name, 1, 1, BUILTIN_PURE},
        {"type_wrapper", builtin_type_wrapper, 1, 1, BUILTIN_PURE},
        {"type_parameters", builtin_type_parameters, 1, 1, BUILTIN_PURE},
        {"union_members", builtin_union_members, 1, 1, BUILTIN_PURE},
        {"type_text", builtin_type_text, 1, 1, BUILTIN_EFFECTFUL},
        {"type_text_unaliased", builtin_type_text_unaliased, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
}
