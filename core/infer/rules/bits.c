// `reinterpret` of plain-bits values, as shifts and ors of the numbers that they are made of.
#include "core/infer/internal.h"
#include "core/interpret/builtins.h"
#include "core/object/types/layout.h"

static Type *unsigned_like(const Type *type) {
    Type *by_size[] = {types.uint8, types.uint16, types.uint32, types.uint64};
    return by_size[__builtin_ctz(type->family->bytes)];
}

Instruction *infer_bits(Inference *inference, Instruction *value) {
    Primitive cast =
        scalar_kind(value->type) == SCALAR_FLOAT ? PRIMITIVE_CAST_BITS : PRIMITIVE_CAST_NUMBER;
    return infer_primitive(inference, cast, unsigned_like(value->type), &value);
}

void infer_scalars(Inference *inference, Instruction *value, InstructionList *scalars) {
    if (scalar_kind(value->type)) PUSH(*scalars, value);
    for (size_t i = 0; i < type_fields(value->type)->count; i++)
        infer_scalars(inference, infer_field(inference, value, i), scalars);
}

// The scalar of `type` that starts at byte `start` of the packed `scalars`.
static Instruction *extract(Inference *inference, const InstructionList *scalars, size_t start,
                            Type *type) {
    Type *word = unsigned_like(type);
    Instruction *bits = ir_constant(box_bits(word, 0));
    size_t offset = 0;
    EACH (scalar, *scalars) {
        size_t from = offset;
        offset += scalar->type->family->bytes;
        if (offset <= start || from >= start + type->family->bytes) continue;
        Instruction *piece = infer_bits(inference, scalar);
        Instruction *dropped =
            ir_constant(box_bits(piece->type, from < start ? 8 * (start - from) : 0));
        piece = infer_binary(inference, PRIMITIVE_SHR_INT, piece->type, piece, dropped);
        piece = infer_primitive(inference, PRIMITIVE_CAST_NUMBER, word, &piece);
        Instruction *raised = ir_constant(box_bits(word, from > start ? 8 * (from - start) : 0));
        bits = infer_binary(inference, PRIMITIVE_OR_INT, word, bits,
                            infer_binary(inference, PRIMITIVE_SHL_INT, word, piece, raised));
    }
    return infer_primitive(
        inference, scalar_kind(type) == SCALAR_FLOAT ? PRIMITIVE_CAST_BITS : PRIMITIVE_CAST_NUMBER,
        type, &bits);
}

static Instruction *assemble(Inference *inference, const InstructionList *scalars, size_t start,
                             Type *type) {
    if (scalar_kind(type)) return extract(inference, scalars, start, type);
    InstructionList fields = {0};
    EACH (field, *type_fields(type)) {
        PUSH(fields, assemble(inference, scalars, start, field));
        start += packed_size(field);
    }
    return infer_new(inference, type, fields.items, fields.count);
}

RULE(rule_reinterpret_bits) {
    Type *to = named_type(arguments[0]), *from = arguments[1]->type;
    if (!to || !layout_of(to)->is_bits || !layout_of(from)->is_bits ||
        packed_size(to) != packed_size(from))
        return NULL;
    InstructionList scalars = {0};
    infer_scalars(inference, arguments[1], &scalars);
    return assemble(inference, &scalars, 0, to);
}

void define_bits_rules(void) {
    static const Knowledge rules[] = {
        {"reinterpret_bits", rule_reinterpret_bits, NULL},
    };
    knowledge_define(rules, COUNT(rules));
}
