// Labels become basic blocks and phis; and the calls, checks and polls between them.
#include "backends/llvm/emitter.h"
#include "core/object/error.h"

#include <llvm-c/DebugInfo.h>

typedef struct Label {
    LLVMBasicBlockRef head, end;
} Label;

static void emit_block(Emitter *emitter, const Block *block);

LLVMBasicBlockRef new_block(const Emitter *emitter, const char *name) {
    return LLVMAppendBasicBlockInContext(emitter->context, emitter->unit->function, name);
}

// Blocks are laid out in the order in which they are filled.
static void enter(const Emitter *emitter, LLVMBasicBlockRef block) {
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(emitter->builder));
    LLVMPositionBuilderAtEnd(emitter->builder, block);
}

LLVMBasicBlockRef branch_unlikely(const Emitter *emitter, LLVMValueRef condition,
                                  const char *name) {
    LLVMBasicBlockRef rare = new_block(emitter, name), rest = new_block(emitter, "checked");
    LLVMValueRef branch = LLVMBuildCondBr(emitter->builder, condition, rare, rest);
    LLVMValueRef weights[] = {LLVMMDStringInContext(emitter->context, "branch_weights", 14),
                              llvm_int(emitter, 32, 1), llvm_int(emitter, 32, 2000)};
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(emitter->context, "prof", 4),
                    LLVMMDNodeInContext(emitter->context, weights, COUNT(weights)));
    enter(emitter, rest);
    return rare;
}

static void define(const Emitter *emitter, const Instruction *instruction, LLVMValueRef value) {
    emitter->values[instruction->id] = value;
    if (instruction->name && instruction->type && LLVMIsAInstruction(value))
        LLVMSetValueName2(value, instruction->name, strlen(instruction->name));
}

static void add_phis(const Emitter *emitter, LLVMBasicBlockRef block,
                     const InstructionList *values) {
    LLVMBasicBlockRef current = LLVMGetInsertBlock(emitter->builder);
    LLVMPositionBuilderAtEnd(emitter->builder, block);
    EACH (value, *values)
        define(emitter, value,
               LLVMBuildPhi(emitter->builder, llvm_type(emitter, value->type, value->lanes), ""));
    LLVMPositionBuilderAtEnd(emitter->builder, current);
}

static void feed(const Emitter *emitter, const Instruction *receiver, LLVMValueRef value) {
    LLVMAddIncoming(emitter->values[receiver->id], &value,
                    &(LLVMBasicBlockRef){LLVMGetInsertBlock(emitter->builder)}, 1);
}

// The last operands go to the last receivers.
static void feed_all(const Emitter *emitter, const InstructionList *receivers,
                     const InstructionList *operands, size_t count) {
    for (size_t i = 1; i <= count; i++)
        feed(emitter, receivers->items[receivers->count - i],
             llvm_value(emitter, operands->items[operands->count - i]));
}

static void emit_jump(const Emitter *emitter, const Instruction *jump) {
    const Instruction *target = jump->target;
    const Label *label = &emitter->labels[target->id];
    const InstructionList *receivers =
        jump->op == IR_LEAVE ? &target->results : &target->blocks[0]->parameters;
    if (target->op == IR_FOR) {
        LLVMValueRef counter = llvm_value(emitter, receivers->items[0]);
        feed(emitter, receivers->items[0],
             LLVMBuildNSWAdd(emitter->builder, counter,
                             llvm_int(emitter, 64, (uint64_t)target->step), "next"));
    }
    feed_all(emitter, receivers, &jump->operands, jump->operands.count);
    LLVMBuildBr(emitter->builder, jump->op == IR_LEAVE ? label->end : label->head);
}

static void emit_if(Emitter *emitter, const Instruction *branch) {
    LLVMBasicBlockRef arms[] = {new_block(emitter, "then"), new_block(emitter, "else")};
    LLVMBuildCondBr(emitter->builder, llvm_operand(emitter, branch, 0), arms[0], arms[1]);
    for (size_t i = 0; i < 2; i++) {
        enter(emitter, arms[i]);
        emit_block(emitter, branch->blocks[i]);
    }
}

static void emit_loop(Emitter *emitter, const Instruction *loop, Label *label) {
    const InstructionList *parameters = &loop->blocks[0]->parameters;
    bool is_counted = loop->op == IR_FOR;
    bool is_tail = is_counted && loop->operands.items[0]->op != IR_CONSTANT;
    label->head = new_block(emitter, is_tail ? "tail" : "loop");
    add_phis(emitter, label->head, parameters);
    if (is_counted) feed(emitter, parameters->items[0], llvm_operand(emitter, loop, 0));
    feed_all(emitter, parameters, &loop->operands, parameters->count - is_counted);
    LLVMBuildBr(emitter->builder, label->head);
    enter(emitter, label->head);
    if (is_counted) {
        LLVMBasicBlockRef body = new_block(emitter, is_tail ? "tail.body" : "loop.body");
        LLVMValueRef counter = llvm_value(emitter, parameters->items[0]);
        feed_all(emitter, &loop->results, parameters, loop->results.count);
        LLVMBuildCondBr(emitter->builder,
                        LLVMBuildICmp(emitter->builder, LLVMIntSLT, counter,
                                      llvm_operand(emitter, loop, 1), "more"),
                        body, label->end);
        enter(emitter, body);
    }
    emit_block(emitter, loop->blocks[0]);
}

static void emit_label(Emitter *emitter, const Instruction *instruction) {
    Label *label = &emitter->labels[instruction->id];
    label->end = new_block(emitter, "done");
    add_phis(emitter, label->end, &instruction->results);
    if (instruction->op == IR_IF) emit_if(emitter, instruction);
    else if (instruction->op == IR_BLOCK) emit_block(emitter, instruction->blocks[0]);
    else emit_loop(emitter, instruction, label);
    enter(emitter, label->end);
}

static LLVMValueRef *operands_of(const Emitter *emitter, const Instruction *instruction) {
    LLVMValueRef *operands = NEW_ARRAY(LLVMValueRef, instruction->operands.count + 1);
    EACH (operand, instruction->operands) operands[operand_index] = llvm_value(emitter, operand);
    return operands;
}

static LLVMValueRef call_foreign(const Emitter *emitter, const Foreign *foreign, const Type *result,
                                 LLVMValueRef *arguments, size_t count) {
    PUSH(emitter->unit->foreigns, foreign);
    LLVMTypeRef type =
        result ? llvm_type(emitter, result, 0) : LLVMVoidTypeInContext(emitter->context);
    return build_call(emitter, foreign->name, type, arguments, (unsigned)count);
}

// Where `failed` holds, a kernel returns the test's status, and a method raises for its poll.
static void emit_exit(const Emitter *emitter, const Instruction *test, LLVMValueRef failed) {
    static const Foreign stop = {"raise_stack_or_interrupt", raise_stack_or_interrupt,
                                 EFFECT_THROWS, false};
    LLVMBasicBlockRef failure = branch_unlikely(emitter, failed, "failed"),
                      rest = LLVMGetInsertBlock(emitter->builder);
    LLVMPositionBuilderAtEnd(emitter->builder, failure);
    if (test->operands.count) {
        LLVMBuildRet(emitter->builder, llvm_value(emitter, LAST(test->operands)));
    } else {
        call_foreign(emitter, &stop, NULL, NULL, 0);
        // LLVM keeps the frame off the paths that call nothing only if every other path returns.
        if (test->checks_stack) LLVMBuildBr(emitter->builder, rest);
        else LLVMBuildUnreachable(emitter->builder);
    }
    LLVMPositionBuilderAtEnd(emitter->builder, rest);
}

static LLVMValueRef runtime_global(const Emitter *emitter, const char *name, LLVMTypeRef type) {
    LLVMValueRef global = LLVMGetNamedGlobal(emitter->unit->module, name);
    return global ? global : LLVMAddGlobal(emitter->unit->module, type, name);
}

// A kernel may be on another thread's stack, so its polls see only an interrupt.
static void emit_poll(const Emitter *emitter, const Instruction *poll) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef word = llvm_type(emitter, types.int64, 0),
                pointer = llvm_type(emitter, types.any, 0);
    LLVMValueRef global = runtime_global(emitter, STACK_LIMIT_SYMBOL, word);
    LLVMValueRef limit = LLVMBuildLoad2(builder, word, global, "limit"),
                 level = llvm_int(emitter, 64, UINT64_MAX - 1);
    LLVMSetVolatile(limit, true);
    if (poll->checks_stack && !emitter->function->is_kernel)
        level = LLVMBuildPtrToInt(
            builder, build_intrinsic(emitter, "llvm.addressofreturnaddress", &pointer, 1, NULL, 0),
            word, "stack");
    emit_exit(emitter, poll, LLVMBuildICmp(builder, LLVMIntULT, level, limit, "stop"));
}

static LLVMValueRef emit_value(const Emitter *emitter, const Instruction *instruction) {
    LLVMValueRef *operands = operands_of(emitter, instruction);
    switch (instruction->op) {
    case IR_PRIMITIVE: return emit_primitive(emitter, instruction);
    case IR_SELECT:
        return LLVMBuildSelect(emitter->builder, operands[0], operands[1], operands[2], "chosen");
    case IR_SAME:
        return LLVMBuildICmp(emitter->builder, LLVMIntEQ, operands[0], operands[1], "same");
    case IR_OPAQUE: return LLVMBuildFreeze(emitter->builder, operands[0], "opaque");
    case IR_ADDRESS:
        return LLVMBuildPtrToInt(emitter->builder, operands[0], llvm_type(emitter, types.int64, 0),
                                 "address");
    case IR_LOAD:
    case IR_STORE: return emit_access(emitter, instruction);
    case IR_STACK: return build_words(emitter, instruction->index);
    case IR_FOREIGN:
        return call_foreign(emitter, instruction->foreign, instruction->type, operands,
                            instruction->operands.count);
    default: return emit_vector_operation(emitter, instruction);
    }
}

static void set_origin(const Emitter *emitter, const Origin *origin) {
    if (!emitter->scope) return;
    Unit *unit = emitter->unit;
    if (origin && origin != LAST(unit->origins)) PUSH(unit->origins, origin);
    unsigned line = origin ? (unsigned)unit->origins.count - 1 : 0;
    LLVMSetCurrentDebugLocation2(
        emitter->builder,
        LLVMDIBuilderCreateDebugLocation(emitter->context, line, 0, emitter->scope, NULL));
}

static void emit_instruction(Emitter *emitter, const Instruction *instruction) {
    set_origin(emitter, instruction->origin);
    switch (instruction->op) {
    case IR_IF:
    case IR_BLOCK:
    case IR_LOOP:
    case IR_FOR: emit_label(emitter, instruction); break;
    case IR_LEAVE:
    case IR_REPEAT: emit_jump(emitter, instruction); break;
    case IR_RETURN:
        build_return(emitter, operands_of(emitter, instruction),
                     (unsigned)instruction->operands.count);
        break;
    case IR_UNREACHABLE: LLVMBuildUnreachable(emitter->builder); break;
    case IR_CHECK: emit_exit(emitter, instruction, llvm_operand(emitter, instruction, 0)); break;
    case IR_POLL: emit_poll(emitter, instruction); break;
    case IR_INVOKE: emit_invoke(emitter, instruction); break;
    default: define(emitter, instruction, emit_value(emitter, instruction)); break;
    }
}

static bool needs_call_link(const Instruction *call) {
    bool may_raise = call->op == IR_INVOKE
                         ? call->instance->method->signature != NULL
                         : call->op == IR_FOREIGN && (call->foreign->effects & EFFECT_THROWS) &&
                               !call->foreign->keeps_call_link;
    return may_raise && origin_is_users(call->origin);
}

// Keeps a `CallLink` on the stack while the call runs.
static void emit_with_call_link(Emitter *emitter, const Instruction *call) {
    LLVMTypeRef pointer = llvm_type(emitter, types.any, 0);
    LLVMValueRef global = runtime_global(emitter, CALL_LINK_SYMBOL, pointer),
                 call_link = build_words(emitter, 3);
    LLVMValueRef caller = LLVMBuildLoad2(emitter->builder, pointer, global, "caller");
    store_word(emitter, call_link, 0, caller);
    store_word(emitter, call_link, 1, llvm_value(emitter, ir_pointer(call->origin, "origin")));
    store_word(emitter, call_link, 2, LLVMConstNull(pointer));
    LLVMBuildStore(emitter->builder, call_link, global);
    emit_instruction(emitter, call);
    LLVMBuildStore(emitter->builder, caller, global);
}

static void emit_block(Emitter *emitter, const Block *block) {
    EACH (instruction, block->instructions) {
        emitter->block = block;
        if (needs_call_link(instruction)) emit_with_call_link(emitter, instruction);
        else emit_instruction(emitter, instruction);
    }
}

void emit_body(Emitter *emitter) {
    emitter->labels = NEW_ARRAY(Label, emitter->function->id_count);
    LLVMPositionBuilderAtEnd(emitter->builder, new_block(emitter, "entry"));
    emit_block(emitter, emitter->function->body);
}
