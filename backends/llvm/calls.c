// Calls between compiled functions. A method or a kernel takes and returns its leaves in registers,
// as C would. One that is not compiled yet, and anything else, is reached through its `Entry`.
#include "backends/llvm/emitter.h"

typedef struct {
    const Instruction *invoke;
    LLVMValueRef *arguments, *results;
} Call;

static LLVMValueRef load_of_instance(const Emitter *emitter, const Instance *instance,
                                     size_t offset) {
    LLVMValueRef field = llvm_value(emitter, ir_pointer((const char *)instance + offset, NULL));
    return LLVMBuildLoad2(emitter->builder, LLVMTypeOf(field), field,
                          instance->method->lambda->name);
}

// The entry is read at each call, since it changes when the callee is compiled.
static void call_entry(const Emitter *emitter, const Call *call) {
    const Instruction *invoke = call->invoke;
    size_t count = invoke->operands.count > invoke->results.count ? invoke->operands.count
                                                                  : invoke->results.count;
    LLVMValueRef words = build_words(emitter, count + 1),
                 instance = llvm_value(emitter, ir_pointer(invoke->instance, "instance"));
    for (size_t i = 0; i < invoke->operands.count; i++)
        store_word(emitter, words, i, call->arguments[i]);
    LLVMTypeRef pointers[] = {LLVMTypeOf(words), LLVMTypeOf(words)};
    LLVMBuildCall2(emitter->builder,
                   LLVMFunctionType(LLVMVoidTypeInContext(emitter->context), pointers, 2, false),
                   load_of_instance(emitter, invoke->instance, offsetof(Instance, entry)),
                   (LLVMValueRef[]){words, instance}, 2, "");
    EACH (result, invoke->results)
        call->results[result_index] =
            load_word(emitter, words, result_index, llvm_type(emitter, result->type, 0));
}

static void call_native(const Emitter *emitter, const Call *call, LLVMValueRef callee) {
    const Instruction *invoke = call->invoke;
    unsigned count = (unsigned)invoke->operands.count, results = (unsigned)invoke->results.count;
    LLVMTypeRef inputs[count + 1], outputs[results + 1];
    for (unsigned i = 0; i < count; i++) inputs[i] = LLVMTypeOf(call->arguments[i]);
    EACH (result, invoke->results) outputs[result_index] = llvm_type(emitter, result->type, 0);
    LLVMTypeRef type =
        LLVMFunctionType(result_type(emitter, outputs, results), inputs, count, false);
    LLVMValueRef value = LLVMBuildCall2(emitter->builder, type, callee, call->arguments, count, "");
    for (unsigned i = 0; i < results; i++)
        call->results[i] =
            results == 1 ? value : LLVMBuildExtractValue(emitter->builder, value, i, "");
}

// For a callee that may not have been compiled by the time of the call.
static void call_either(const Emitter *emitter, const Call *call, LLVMValueRef native) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMBasicBlockRef arms[2], end = new_block(emitter, "called");
    arms[0] = branch_unlikely(emitter, LLVMBuildIsNull(builder, native, "is_cold"), "cold");
    arms[1] = LLVMGetInsertBlock(builder);
    call_native(emitter, call, native);
    LLVMBuildBr(builder, end);
    Call cold = *call;
    cold.results = NEW_ARRAY(LLVMValueRef, call->invoke->results.count + 1);
    LLVMPositionBuilderAtEnd(builder, arms[0]);
    call_entry(emitter, &cold);
    LLVMBuildBr(builder, end);
    LLVMMoveBasicBlockAfter(end, arms[1]);
    LLVMPositionBuilderAtEnd(builder, end);
    for (size_t i = 0; i < call->invoke->results.count; i++) {
        LLVMValueRef values[] = {cold.results[i], call->results[i]};
        call->results[i] = LLVMBuildPhi(builder, LLVMTypeOf(values[0]), "");
        LLVMAddIncoming(call->results[i], values, arms, 2);
    }
}

static void call_method(const Emitter *emitter, const Call *call) {
    const Instance *instance = call->invoke->instance;
    if (instance == emitter->function->instance) {
        call_native(emitter, call, emitter->unit->function);
        return;
    }
    LLVMValueRef native = load_of_instance(emitter, instance, offsetof(Instance, native));
    if (instance->native) call_native(emitter, call, native);
    else call_either(emitter, call, native);
}

void emit_invoke(const Emitter *emitter, const Instruction *invoke) {
    Call call = {invoke, NEW_ARRAY(LLVMValueRef, invoke->operands.count + 1),
                 NEW_ARRAY(LLVMValueRef, invoke->results.count + 1)};
    EACH (operand, invoke->operands) call.arguments[operand_index] = llvm_value(emitter, operand);
    if (invoke->instance->method->signature || invoke->instance->is_kernel)
        call_method(emitter, &call);
    else call_entry(emitter, &call);
    EACH (result, invoke->results) emitter->values[result->id] = call.results[result_index];
}
