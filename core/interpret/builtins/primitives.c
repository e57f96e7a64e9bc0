// Calling builtins, and the builtin form of each primitive operation.
#include "core/interpret/builtins.h"
#include "core/interpret/interpreter.h"
#include "core/object/pending.h"

void define_primitive_builtins(void) {
    for (int i = 0; i < PRIMITIVE_COUNT; i++) {
        int count = (int)primitives[i].operands + (primitives[i].result == RESULT_GIVEN);
        builtin_define((BuiltinSpec){primitives[i].name, NULL, count, count, BUILTIN_PURE}, i);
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

Value *call_builtin(Value *callee, Value **arguments, size_t count) {
    const Builtin *builtin = (const Builtin *)callee;
    if (!builtin_accepts(builtin, count))
        raise_message("ArgumentError", "%s: too %s arguments", builtin->spec.name,
                      count < (size_t)builtin->spec.minimum ? "few" : "many");
    if (builtin->primitive >= 0) return call_primitive((Primitive)builtin->primitive, arguments);
    Purity purity = builtin->spec.purity;
    if (purity == BUILTIN_PURE || purity == BUILTIN_DISCREET || purity == BUILTIN_CALLS)
        return builtin->spec.function(arguments, count);
    for (size_t i = 0; i < count; i++) promote(arguments[i]);
    Fence fence = fence_open(false);
    Value *result = builtin->spec.function(arguments, count);
    fence_close(fence);
    return result;
}
