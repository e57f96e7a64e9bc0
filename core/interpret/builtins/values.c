// Builtins that make, take apart and compare values.
#include "core/interpret/builtins.h"
#include "core/object/error.h"
#include "core/object/module.h"
#include "core/object/nursery.h"
#include "core/object/types/layout.h"

BUILTIN(builtin_typeof) { return &arguments[0]->type->header; }

BUILTIN(builtin_dispatch_type) { return &dispatch_type(arguments[0])->header; }

BUILTIN(builtin_isa) { return box_bool(value_isa(arguments[0], expect_type(arguments[1]))); }

BUILTIN(builtin_typeassert) { return expect_type_of(arguments[0], expect_type(arguments[1])); }

BUILTIN(builtin_identical) { return box_bool(values_identical(arguments[0], arguments[1])); }

BUILTIN(builtin_objectid) { return box_bits(types.uint64, value_hash(arguments[0])); }

BUILTIN(builtin_select_value) { return arguments[expect_bool(arguments[0]) ? 1 : 2]; }

BUILTIN(builtin_tuple) { return tuple_new(arguments, count); }

BUILTIN(builtin_new_struct) {
    Value *object = struct_new(expect_type(arguments[0]), arguments + 1, count - 1);
    for (size_t i = 1; i < count && promotes_fields(object->type); i++) promote(arguments[i]);
    return object;
}

BUILTIN(builtin_nfields) { return box_int((int64_t)field_count(arguments[0])); }

ptrdiff_t find_field(Type *type, Value *key) {
    if (key->type == types.symbol) return type_field_index(type, ((Symbol *)key)->name);
    if (key->type != types.int64) return -1;
    uint64_t index = (uint64_t)unbox_int(key) - 1;
    return index < type_fields(type)->count ? (ptrdiff_t)index : -1;
}

static size_t expect_field(Value *object, Value *key) {
    ptrdiff_t index = find_field(object->type, key);
    if (index >= 0) return (size_t)index;
    if (key->type == types.int64) raise_new("BoundsError", (Value *[]){object, key}, 2);
    expect_symbol(key);
    raise_new("FieldError", (Value *[]){&object->type->header, key}, 2);
}

static Binding *binding_of(Value *module, Value *name) {
    return module_binding((Module *)module, expect_symbol(name));
}

BUILTIN(builtin_getfield) {
    if (arguments[0]->type == types.module)
        return binding_get(binding_of(arguments[0], arguments[1]));
    return field_get(arguments[0], expect_field(arguments[0], arguments[1]));
}

BUILTIN(builtin_setfield) {
    Value *object = arguments[0];
    if (object->type == types.module) {
        binding_assign(binding_of(object, arguments[1]), arguments[2]);
        return arguments[2];
    }
    if (!object->type->family->is_mutable)
        raise_message("ErrorException", "setfield!: immutable struct of type %s cannot be changed",
                      object->type->family->name);
    size_t index = expect_field(object, arguments[1]);
    Type *declared = type_fields(object->type)->items[index];
    if (!value_isa(arguments[2], declared)) raise_type_error("setfield!", declared, arguments[2]);
    promote(arguments[2]);
    field_set(object, index, arguments[2]);
    return arguments[2];
}

// part_of_base(name, own::NamedTuple, exports::Symbol...)
BUILTIN(builtin_part_of_base) {
    Module *module = module_new(expect_symbol(arguments[0]), base_module);
    module->is_part_of_base = true;
    Value *own = expect_type_of(arguments[1], types.named_tuple);
    for (size_t i = 0; i < type_fields(own->type)->count; i++)
        binding_define(module_binding(module, type_field_name(own->type, i)), field_get(own, i));
    for (size_t i = 2; i < count; i++)
        module_binding(module, expect_symbol(arguments[i]))->is_exported = true;
    return &module->header;
}

BUILTIN(builtin_isdefined) {
    if (arguments[0]->type == types.module)
        return box_bool(binding_peek(binding_of(arguments[0], arguments[1])));
    ptrdiff_t index = find_field(arguments[0]->type, arguments[1]);
    return box_bool(index >= 0 && field_peek(arguments[0], (size_t)index));
}

BUILTIN(builtin_index_tuple) {
    int64_t length = expect_int(arguments[0]);
    if (length < 0 || length > MAXIMUM_TUPLE_LENGTH)
        raise_message("ArgumentError", "a tuple has from 0 to %d elements", MAXIMUM_TUPLE_LENGTH);
    ValueList items = {0};
    for (int64_t i = 1; i <= length; i++) PUSH(items, box_int(i));
    return tuple_new(items.items, items.count);
}

BUILTIN(builtin_tuple_slice) {
    Value *tuple = expect_tuple(arguments[0]);
    ValueList items = {0};
    for (int64_t i = expect_int(arguments[1]); i <= expect_int(arguments[2]); i++)
        PUSH(items, field_get(tuple, expect_field(tuple, box_int(i))));
    return tuple_new(items.items, items.count);
}

size_t packed_size(Type *type) {
    const Layout *layout = layout_of(type);
    if (layout->storage == STORED_AS_SCALAR) return layout->size;
    size_t size = 0;
    EACH (part, layout->parts) size += packed_size(part.type);
    return size;
}

static Type *expect_bits(Type *type) {
    if (!layout_of(type)->is_bits)
        raise_message("ArgumentError", "`reinterpret` needs plain bits, not %s", type_text(type));
    return type;
}

static void pack(Text *bytes, const Value *value) {
    if (value->type->family->scalar)
        text_append_bytes(bytes, value_data(value), value->type->family->bytes);
    for (size_t i = 0; i < field_count(value); i++) pack(bytes, field_get(value, i));
}

static Value *unpack(Type *type, const char **bytes) {
    if (type->family->scalar) {
        *bytes += type->family->bytes;
        return layout_load(type, *bytes - type->family->bytes);
    }
    ValueList fields = {0};
    EACH (field, *type_fields(type)) PUSH(fields, unpack(field, bytes));
    return struct_new(type, fields.items, fields.count);
}

BUILTIN(builtin_packed_size) {
    return box_int((int64_t)packed_size(expect_bits(expect_type(arguments[0]))));
}

BUILTIN(builtin_reinterpret_bits) {
    Type *to = expect_bits(expect_type(arguments[0])), *from = expect_bits(arguments[1]->type);
    if (packed_size(to) != packed_size(from))
        raise_message("ArgumentError", "%s has %zu bytes without padding, and %s has %zu",
                      type_text(to), packed_size(to), type_text(from), packed_size(from));
    Text packed = {0};
    pack(&packed, arguments[1]);
    return unpack(to, &(const char *){text_string(&packed)});
}

void define_value_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"typeof", builtin_typeof, 1, 1, BUILTIN_PURE},
        {"dispatch_type", builtin_dispatch_type, 1, 1, BUILTIN_PURE},
        {"isa", builtin_isa, 2, 2, BUILTIN_PURE},
        {"typeassert", builtin_typeassert, 2, 2, BUILTIN_PURE},
        {"===", builtin_identical, 2, 2, BUILTIN_PURE},
        {"objectid", builtin_objectid, 1, 1, BUILTIN_PURE},
        {"select_value", builtin_select_value, 3, 3, BUILTIN_PURE},
        {"tuple", builtin_tuple, 0, ANY_COUNT, BUILTIN_PURE},
        {"new_struct", builtin_new_struct, 1, ANY_COUNT, BUILTIN_DISCREET},
        {"shared_struct", builtin_new_struct, 1, ANY_COUNT, BUILTIN_PURE},
        {"nfields", builtin_nfields, 1, 1, BUILTIN_PURE},
        {"getfield", builtin_getfield, 2, 2, BUILTIN_DISCREET},
        {"setfield!", builtin_setfield, 3, 3, BUILTIN_DISCREET},
        {"isdefined", builtin_isdefined, 2, 2, BUILTIN_DISCREET},
        {"part_of_base", builtin_part_of_base, 2, ANY_COUNT, BUILTIN_EFFECTFUL},
        {"index_tuple", builtin_index_tuple, 1, 1, BUILTIN_PURE},
        {"tuple_slice", builtin_tuple_slice, 3, 3, BUILTIN_PURE},
        {"packed_size", builtin_packed_size, 1, 1, BUILTIN_PURE},
        {"reinterpret_bits", builtin_reinterpret_bits, 2, 2, BUILTIN_PURE},
    };
    builtins_define(specs, COUNT(specs));
}
