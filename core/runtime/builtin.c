// Calling builtins, and the builtin form of each primitive operation.
#include "core/runtime/builtins.h"
#include "core/runtime/interpreter.h"

static void define(BuiltinSpec spec, int primitive) {
    Family *family = family_new(intern(spec.name), base_module, (TypeList){0}, false);
    Builtin *builtin = NEW(Builtin, {family->wrapper}, spec, primitive);
    family->supertype = types.builtin;
    family->is_function = true;
    family->builtin = &builtin->header;
    binding_define(module_binding(base_module, intern(spec.name)), &builtin->header);
}

void builtins_define(const BuiltinSpec *specs, size_t count) {
    for (size_t i = 0; i < count; i++) define(specs[i], -1);
}

void define_primitive_builtins(void) {
    for (int i = 0; i < PRIMITIVE_COUNT; i++) {
        int count = (int)primitives[i].operands + (primitives[i].result == RESULT_GIVEN);
        define((BuiltinSpec){primitives[i].name, NULL, count, count, BUILTIN_PURE}, i);
    }
}

static Value *call_primitive(Primitive primitive, Value **arguments) {
    const PrimitiveInfo *info = &primitives[primitive];
    Type *given = info->result == RESULT_GIVEN ? expect_type(*arguments++) : NULL;
    Type *operands[3] = {arguments[0]->type};
    for (size_t i = 1; i < info->operands; i++) operands[i] = arguments[i]->type;
    Type *result = primitive_result_type(primitive, given, operands);
    if (!result)
        raise_message("ArgumentError", "%s cannot take a %s", info->name,
                      type_text(operands[info->operands - 1]));
    uint64_t bits[3] = {0};
    for (size_t i = 0; i < info->operands; i++) bits[i] = unbox_bits(arguments[i]);
    return box_bits(result, primitive_evaluate(primitive, result, operands[0], bits));
}

bool builtin_accepts(const Builtin *builtin, size_t count) {
    return count >= (size_t)builtin->spec.minimum && count <= (size_t)builtin->spec.maximum;
}

Value *call_builtin(Value *callee, Value **arguments, size_t count) {
    const Builtin *builtin = (const Builtin *)callee;
    if (!builtin_accepts(builtin, count))
        raise_message("ArgumentError", "%s: too %s arguments", builtin->spec.name,
                      count < (size_t)builtin->spec.minimum ? "few" : "many");
    if (builtin->primitive >= 0) return call_primitive((Primitive)builtin->primitive, arguments);
    return builtin->spec.function(arguments, count);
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

Array *expect_array(Value *argument) {
    return (Array *)(type_is_array(argument->type) ? argument
                                                   : expect_type_of(argument, types.array));
}

Type *expect_type(Value *argument) {
    return (Type *)(value_is_type(argument) ? argument : expect_type_of(argument, types.type));
}

Value *expect_tuple(Value *argument) {
    return type_is_tuple(argument->type) ? argument : expect_type_of(argument, types.tuple);
}
