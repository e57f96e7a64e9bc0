// What inference knows about the builtins on arrays and strings.
#include "core/infer/account/foresight.h"
#include "core/infer/internal.h"

static bool is_array(const Instruction *value) {
    return value->type->is_concrete && type_is_array(value->type) &&
           value->type->parameters.items[1]->kind == TYPE_VALUE;
}

Instruction *infer_extent(Inference *inference, Instruction *array, size_t dimension) {
    const Array *known = foreseen_array(inference, array);
    if (known) return ir_int(dimension ? known->size[dimension - 1] : known->length);
    Instruction *value = EMIT(&inference->builder, IR_EXTENT, types.int64, array);
    value->index = dimension;
    return value;
}

RULE(rule_array_length) {
    return is_array(arguments[0]) ? infer_extent(inference, arguments[0], 0) : NULL;
}

Instruction *infer_address(Inference *inference, Instruction *array, size_t field) {
    if (!is_array(array)) return NULL;
    const char *known = (const char *)foreseen_array(inference, array);
    if (known && !is_stand_in(inference, array))
        return ir_constant(box_bits(types.uint64, *(const uint64_t *)(known + field)));
    Instruction *instruction = EMIT(&inference->builder, IR_ADDRESS, types.uint64, array);
    instruction->index = field;
    return instruction;
}

RULE(rule_array_id) { return infer_address(inference, arguments[0], offsetof(Array, storage)); }

RULE(rule_array_start) { return infer_address(inference, arguments[0], offsetof(Array, data)); }

RULE(rule_array_size) {
    if (!is_array(arguments[0])) return NULL;
    size_t rank = (size_t)unbox_int(arguments[0]->type->parameters.items[1]->value);
    InstructionList extents = {0};
    // A vector's size is its length, and saying so lets one check of bounds serve for both.
    for (size_t d = 1; d <= rank; d++)
        PUSH(extents, infer_extent(inference, arguments[0], rank == 1 ? 0 : d));
    return infer_tuple(inference, extents.items, rank);
}

Instruction *infer_element(Inference *inference, Instruction *array, Instruction *index) {
    Type *element = array->type->parameters.items[0];
    Instruction *read = EMIT(&inference->builder, IR_ELEMENT, element, array, index);
    return settle(inference, foresee_element(inference, read));
}

Instruction *infer_store(Inference *inference, Instruction *const *operands) {
    foresee_write(inference, ir_emit(&inference->builder, IR_SET_ELEMENT, NULL, operands, 3));
    return operands[0];
}

RULE(rule_array_load) {
    if (!is_array(arguments[0]) || arguments[1]->type != types.int64) return NULL;
    if (arguments[0]->type->parameters.items[0] == types.bottom) return NULL;
    Instruction *index =
        infer_binary(inference, PRIMITIVE_SUB_INT, types.int64, arguments[1], ir_int(1));
    return infer_element(inference, arguments[0], index);
}

RULE(rule_array_store) {
    if (!is_array(arguments[0]) || arguments[2]->type != types.int64) return NULL;
    Instruction *value =
        checked_argument(inference, arguments, count, 1, arguments[0]->type->parameters.items[0]);
    Instruction *index =
        infer_binary(inference, PRIMITIVE_SUB_INT, types.int64, arguments[2], ir_int(1));
    if (is_dead(inference)) return never();
    return infer_store(inference, (Instruction *[]){arguments[0], index, value});
}

RULE(rule_string_length) {
    return arguments[0]->type == types.string ? infer_extent(inference, arguments[0], 0) : NULL;
}

RULE(rule_string_byte) {
    if (arguments[0]->type != types.string || arguments[1]->type != types.int64) return NULL;
    require(inference,
            INFER_CALL(inference, base_constant("in_bounds"), arguments[1],
                       infer_extent(inference, arguments[0], 0)),
            arguments - 1, 3);
    Instruction *index =
        infer_binary(inference, PRIMITIVE_SUB_INT, types.int64, arguments[1], ir_int(1));
    return is_dead(inference)
               ? never()
               : EMIT(&inference->builder, IR_ELEMENT, types.uint8, arguments[0], index);
}

RULE(rule_array_new) {
    return named_type(arguments[0])
               ? dynamic_call(inference, named_type(arguments[0]), arguments - 1, count + 1)
               : NULL;
}

RULE(rule_array_reshape) {
    if (!is_array(arguments[0]) || !type_is_tuple(arguments[1]->type) ||
        !arguments[1]->type->is_concrete)
        return NULL;
    Type *type =
        type_array(arguments[0]->type->parameters.items[0], arguments[1]->type->parameters.count);
    return dynamic_call(inference, type, arguments - 1, count + 1);
}

RULE(rule_gives_first) {
    return dynamic_call(inference, arguments[0]->type, arguments - 1, count + 1);
}

void define_array_rules(void) {
    static const Knowledge rules[] = {
        {"array_length", rule_array_length, &types.int64},
        {"array_size", rule_array_size, NULL},
        {"array_load", rule_array_load, NULL},
        {"array_store!", rule_array_store, NULL},
        {"array_new", rule_array_new, NULL},
        {"array_reshape", rule_array_reshape, NULL},
        {"array_copy!", rule_gives_first, NULL},
        {"array_resize!", rule_gives_first, NULL},
        {"array_isassigned", NULL, &types.boolean},
        {"array_shift!", rule_gives_first, NULL},
        {"array_start", rule_array_start, &types.uint64},
        {"array_id", rule_array_id, &types.uint64},
        {"count_bits", NULL, &types.int64},
        {"string_length", rule_string_length, &types.int64},
        {"string_byte", rule_string_byte, &types.uint8},
        {"string_slice", NULL, &types.string},
        {"string_concat", NULL, &types.string},
        {"string_from_bytes", NULL, &types.string},
    };
    knowledge_define(rules, COUNT(rules));
}
