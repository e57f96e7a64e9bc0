#include "core/object/builtin.h"

#include "core/object/error.h"

void builtin_define(BuiltinSpec spec, int primitive) {
    Family *family = family_new(intern(spec.name), base_module, (TypeList){0}, false);
    Builtin *builtin = NEW(Builtin, {family->wrapper}, spec, primitive);
    family->supertype = types.builtin;
    family->is_function = true;
    family->builtin = &builtin->header;
    binding_define(module_binding(base_module, intern(spec.name)), &builtin->header);
}

void builtins_define(const BuiltinSpec *specs, size_t count) {
    for (size_t i = 0; i < count; i++) builtin_define(specs[i], -1);
}

bool builtin_accepts(const Builtin *builtin, size_t count) {
    return count >= (size_t)builtin->spec.minimum && count <= (size_t)builtin->spec.maximum;
}

Value *expect_type_of(Value *argument, Type *type) {
    if (!value_isa(argument, type)) raise_type_error("typeassert", type, argument);
    return argument;
}

int64_t expect_int(Value *argument) { return unbox_int(expect_type_of(argument, types.int64)); }

bool expect_bool(Value *argument) {
    if (argument->type != types.boolean) raise_not_boolean(argument);
    return unbox_bool(argument);
}

String *expect_string(Value *argument) { return (String *)expect_type_of(argument, types.string); }

Name expect_symbol(Value *argument) {
    return ((Symbol *)expect_type_of(argument, types.symbol))->name;
}

Type *expect_type(Value *argument) {
    return (Type *)(value_is_type(argument) ? argument : expect_type_of(argument, types.type));
}

Value *expect_tuple(Value *argument) {
    return type_is_tuple(argument->type) ? argument : expect_type_of(argument, types.tuple);
}
