#include "core/infer/tier.h"
#include "core/infer/infer.h"
void compile_instance(Instance *instance) { instance->is_uncompilable = true; }
Value *call_compiled(Instance *instance, Value **arguments) { (void)instance; return arguments[0]; }
const Instruction *run_hot_loop(Frame *frame, Instruction *loop, bool only) { (void)frame, (void)loop, (void)only; return NULL; }
void enter_interpreter(uint64_t *words, Instance *instance) { (void)words, (void)instance; }
Type *infer_return_type(Value *callee, TypeList arguments) { (void)callee, (void)arguments; return types.any; }
