// What the parts of the LLVM emitter share.
#pragma once

#include "backends/llvm/unit.h"

typedef struct {
    Unit *unit;
    const IrFunction *function;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    const Block *block;    // that holds the current instruction
    LLVMValueRef *values;  // by id
    struct Label *labels;  // by id
    LLVMMetadataRef scope; // of the debug information, or NULL
} Emitter;

// values.c
LLVMTypeRef llvm_type(const Emitter *emitter, const Type *type, unsigned lanes);
LLVMValueRef llvm_value(const Emitter *emitter, const Instruction *value);
LLVMValueRef llvm_operand(const Emitter *emitter, const Instruction *instruction, size_t index);
LLVMValueRef llvm_int(const Emitter *emitter, unsigned bits, uint64_t number);
// The constant in each of `lanes` lanes, or itself when there are none.
LLVMValueRef constant_splat(LLVMValueRef constant, unsigned lanes);
LLVMValueRef build_splat(const Emitter *emitter, LLVMValueRef value, unsigned lanes);
LLVMValueRef build_ramp(const Emitter *emitter, LLVMValueRef first, LLVMValueRef step,
                        unsigned lanes);
// Lanes `first`, `first + step`, ... of the two vectors laid end to end.
LLVMValueRef build_shuffle(const Emitter *emitter, LLVMValueRef left, LLVMValueRef right,
                           unsigned first, unsigned step, unsigned lanes);
LLVMValueRef build_intrinsic(const Emitter *emitter, const char *name, LLVMTypeRef *overloads,
                             size_t overload_count, LLVMValueRef *arguments, unsigned count);
// Declares the function on first use, with the types of these arguments.
LLVMValueRef build_call(const Emitter *emitter, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count);
void add_attribute(LLVMValueRef function, const char *name, uint64_t value);
// Parameters count from 1.
void add_attribute_at(LLVMValueRef function, LLVMAttributeIndex place, const char *name,
                      uint64_t value);
// How a function returns these leaves.
LLVMTypeRef result_type(const Emitter *emitter, LLVMTypeRef *leaves, unsigned count);
void build_return(const Emitter *emitter, LLVMValueRef *leaves, unsigned count);
// Room in the stack frame.
LLVMValueRef build_words(const Emitter *emitter, size_t count);

// operations.c
LLVMValueRef emit_primitive(const Emitter *emitter, const Instruction *instruction);
LLVMValueRef emit_vector_operation(const Emitter *emitter, const Instruction *instruction);

// memory.c
LLVMValueRef emit_access(const Emitter *emitter, const Instruction *access);
// A leaf in the word buffer of an `Entry`.
LLVMValueRef load_word(const Emitter *emitter, LLVMValueRef words, size_t index, LLVMTypeRef type);
void store_word(const Emitter *emitter, LLVMValueRef words, size_t index, LLVMValueRef value);

// interleave.c
enum { WIDEST_INTERLEAVE = 4 }; // fields of a struct that is moved as whole vectors
// The stores, `store` among them, that write whole consecutive structs. Empty if there are none.
InstructionList stores_of_struct(const Block *block, const Instruction *store);
// Their values, as memory will hold them.
LLVMValueRef build_interleaved(const Emitter *emitter, InstructionList stores);

// calls.c
void emit_invoke(const Emitter *emitter, const Instruction *invoke);

// control.c
LLVMBasicBlockRef new_block(const Emitter *emitter, const char *name);
// Returns the empty block for when the condition holds, and goes on where it does not.
LLVMBasicBlockRef branch_unlikely(const Emitter *emitter, LLVMValueRef condition, const char *name);
void emit_body(Emitter *emitter);
