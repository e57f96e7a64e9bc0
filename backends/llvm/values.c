// Types, constants and calls in LLVM's terms.
#include "backends/llvm/emitter.h"

LLVMTypeRef llvm_type(const Emitter *emitter, const Type *type, unsigned lanes) {
    if (lanes) return LLVMVectorType(llvm_type(emitter, type, 0), lanes);
    if (type == types.any)
        return LLVMPointerTypeInContext(emitter->context, emitter->unit->target->address_space);
    if (type == types.float64) return LLVMDoubleTypeInContext(emitter->context);
    if (type == types.float32) return LLVMFloatTypeInContext(emitter->context);
    return LLVMIntTypeInContext(emitter->context, scalar_width(type));
}

LLVMValueRef llvm_int(const Emitter *emitter, unsigned bits, uint64_t number) {
    return LLVMConstInt(LLVMIntTypeInContext(emitter->context, bits), number, false);
}

LLVMValueRef constant_splat(LLVMValueRef constant, unsigned lanes) {
    if (!lanes) return constant;
    LLVMValueRef copies[lanes];
    for (unsigned i = 0; i < lanes; i++) copies[i] = constant;
    return LLVMConstVector(copies, lanes);
}

static LLVMValueRef llvm_constant(const Emitter *emitter, const Instruction *constant) {
    LLVMTypeRef type = llvm_type(emitter, constant->type, 0);
    if (constant->type == types.any)
        return LLVMConstIntToPtr(llvm_int(emitter, 64, (uintptr_t)constant->constant), type);
    return LLVMConstBitCast(
        llvm_int(emitter, scalar_width(constant->type), unbox_bits(constant->constant)), type);
}

// An undefined value is zero, since it may reach a mask or a branch whose result does not matter.
LLVMValueRef llvm_value(const Emitter *emitter, const Instruction *value) {
    if (value->op == IR_UNDEFINED)
        return LLVMConstNull(llvm_type(emitter, value->type, value->lanes));
    if (value->op == IR_CONSTANT)
        return constant_splat(llvm_constant(emitter, value), value->lanes);
    return emitter->values[value->id];
}

LLVMValueRef llvm_operand(const Emitter *emitter, const Instruction *instruction, size_t index) {
    return llvm_value(emitter, instruction->operands.items[index]);
}

LLVMValueRef build_shuffle(const Emitter *emitter, LLVMValueRef left, LLVMValueRef right,
                           unsigned first, unsigned step, unsigned lanes) {
    LLVMValueRef picks[lanes];
    for (unsigned i = 0; i < lanes; i++) picks[i] = llvm_int(emitter, 32, first + i * step);
    if (!right) right = LLVMGetPoison(LLVMTypeOf(left));
    return LLVMBuildShuffleVector(emitter->builder, left, right, LLVMConstVector(picks, lanes), "");
}

LLVMValueRef build_splat(const Emitter *emitter, LLVMValueRef value, unsigned lanes) {
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), lanes));
    LLVMValueRef first =
        LLVMBuildInsertElement(emitter->builder, empty, value, llvm_int(emitter, 64, 0), "");
    return build_shuffle(emitter, first, NULL, 0, 0, lanes);
}

LLVMValueRef build_ramp(const Emitter *emitter, LLVMValueRef first, LLVMValueRef step,
                        unsigned lanes) {
    LLVMValueRef counts[lanes];
    for (unsigned i = 0; i < lanes; i++) counts[i] = llvm_int(emitter, 64, i);
    LLVMValueRef offsets = LLVMBuildMul(emitter->builder, build_splat(emitter, step, lanes),
                                        LLVMConstVector(counts, lanes), "");
    return LLVMBuildAdd(emitter->builder, build_splat(emitter, first, lanes), offsets, "");
}

LLVMValueRef build_intrinsic(const Emitter *emitter, const char *name, LLVMTypeRef *overloads,
                             size_t overload_count, LLVMValueRef *arguments, unsigned count) {
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMValueRef callee =
        LLVMGetIntrinsicDeclaration(emitter->unit->module, id, overloads, overload_count);
    return LLVMBuildCall2(emitter->builder, LLVMGlobalGetValueType(callee), callee, arguments,
                          count, "");
}

void add_attribute(LLVMValueRef function, const char *name, uint64_t value) {
    add_attribute_at(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex, name, value);
}

void add_attribute_at(LLVMValueRef function, LLVMAttributeIndex place, const char *name,
                      uint64_t value) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, place, LLVMCreateEnumAttribute(context, kind, value));
}

LLVMValueRef build_call(const Emitter *emitter, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count) {
    LLVMTypeRef parameters[count + 1];
    for (unsigned i = 0; i < count; i++) parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMModuleRef module = emitter->unit->module;
    LLVMValueRef callee = LLVMGetNamedFunction(module, name);
    // The user's function may have the name of one of ours, and gives way.
    if (callee == emitter->unit->function) {
        const char *other = format("%s.method", name);
        LLVMSetValueName2(callee, other, strlen(other));
        callee = NULL;
    }
    if (!callee) add_attribute(callee = LLVMAddFunction(module, name, type), "nounwind", 0);
    return LLVMBuildCall2(emitter->builder, type, callee, arguments, count, "");
}

LLVMTypeRef result_type(const Emitter *emitter, LLVMTypeRef *leaves, unsigned count) {
    if (count > 1) return LLVMStructTypeInContext(emitter->context, leaves, count, false);
    return count ? leaves[0] : LLVMVoidTypeInContext(emitter->context);
}

void build_return(const Emitter *emitter, LLVMValueRef *leaves, unsigned count) {
    if (count > 1) LLVMBuildAggregateRet(emitter->builder, leaves, count);
    else if (count) LLVMBuildRet(emitter->builder, leaves[0]);
    else LLVMBuildRetVoid(emitter->builder);
}

LLVMValueRef build_words(const Emitter *emitter, size_t count) {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(emitter->context);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(emitter->unit->function);
    LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
    LLVMValueRef words = LLVMBuildAlloca(
        builder, LLVMArrayType2(llvm_type(emitter, types.int64, 0), count), "words");
    if (count > SUM_LANES) LLVMSetAlignment(words, LANES_OFFSET);
    LLVMDisposeBuilder(builder);
    return words;
}
