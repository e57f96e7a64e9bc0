// A vector loop stores a small struct one field at a time. Together those stores fill consecutive
// memory, so they become one store of their lanes in turn.
#include "backends/llvm/emitter.h"

static bool is_field_store(const Instruction *store) {
    if (store->op != IR_STORE || !store->lanes || store->operands.count != 3) return false;
    Instruction *const *operands = store->operands.items;
    return store->access->region == REGION_OPERAND && !operands[0]->lanes && !operands[1]->lanes &&
           operands[2]->type != types.boolean && operands[2]->type != types.any;
}

// Unrolling gives each store its own copy of the same sum.
static bool is_same_index(const Instruction *left, const Instruction *right) {
    if (ir_same_value(left, right)) return true;
    return left->op == IR_PRIMITIVE && left->primitive == PRIMITIVE_ADD_INT &&
           right->op == IR_PRIMITIVE && right->primitive == PRIMITIVE_ADD_INT &&
           ir_same_value(left->operands.items[0], right->operands.items[0]) &&
           ir_same_value(left->operands.items[1], right->operands.items[1]);
}

static bool is_sibling(const Instruction *store, const Instruction *other) {
    return is_field_store(other) && other->operands.items[0] == store->operands.items[0] &&
           is_same_index(other->operands.items[1], store->operands.items[1]) &&
           scalar_width(other->operands.items[2]->type) ==
               scalar_width(store->operands.items[2]->type);
}

InstructionList stores_of_struct(const Block *block, const Instruction *store) {
    InstructionList stores = {0}, none = {0};
    if (!is_field_store(store)) return none;
    size_t bytes = scalar_width(store->operands.items[2]->type) / 8,
           fields = store->access->stride / bytes;
    if (fields < 2 || fields > WIDEST_INTERLEAVE) return none;
    EACH (other, block->instructions) {
        if (other->op == IR_LOAD && stores.count % fields) return none;
        if (!is_sibling(store, other)) continue;
        if (other->access->offset != stores.count * bytes) return none;
        PUSH(stores, other);
    }
    return stores.count == fields ? stores : none;
}

LLVMValueRef build_interleaved(const Emitter *emitter, InstructionList stores) {
    unsigned lanes = stores.items[0]->lanes, fields = (unsigned)stores.count;
    LLVMTypeRef type = LLVMTypeOf(llvm_operand(emitter, stores.items[0], 2));
    LLVMValueRef parts[WIDEST_INTERLEAVE], picks[fields * lanes];
    for (unsigned k = 0; k < WIDEST_INTERLEAVE; k++)
        parts[k] = k < fields
                       ? LLVMBuildBitCast(emitter->builder,
                                          llvm_operand(emitter, stores.items[k], 2), type, "")
                       : LLVMGetPoison(type);
    if (fields > 2) {
        parts[0] = build_shuffle(emitter, parts[0], parts[1], 0, 1, 2 * lanes);
        parts[1] = build_shuffle(emitter, parts[2], parts[3], 0, 1, 2 * lanes);
    }
    for (unsigned i = 0; i < fields * lanes; i++)
        picks[i] = llvm_int(emitter, 32, i % fields * lanes + i / fields);
    return LLVMBuildShuffleVector(emitter->builder, parts[0], parts[1],
                                  LLVMConstVector(picks, fields * lanes), "");
}
