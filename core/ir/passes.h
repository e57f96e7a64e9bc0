// Passes that serve methods and kernels alike. Each is one file.
#pragma once

#include "core/ir/ir.h"

// Typed IR to flat IR.
IrFunction *flatten(const IrFunction *typed);
// Removes what nothing needs, at any level but the lowered one. Returns whether it removed any.
bool remove_dead_code(IrFunction *function);
// Skips the fields of new objects that are only read, in typed IR with no dead code. Returns
// whether it skipped any.
bool forward_fields(IrFunction *function);
// In typed IR with no dead code. Returns whether it dropped any.
bool drop_unread_variables(IrFunction *function);
// Folds, shares repeated work and turns small branches into selections, in flat IR. Returns
// whether it changed anything.
bool simplify(IrFunction *function);
// Replaces all code that can only raise with a CHECK that has no status yet.
void extract_checks(IrFunction *function);
// The same function, in which each block ends by leaving its own IF, and each LOOP ends in an IF
// that only repeats it (then) or leaves it (else). There is no BLOCK, and one RETURN at the end.
IrFunction *structure_exits(const IrFunction *function);

// Adds a poll of the stack to each path that holds an INVOKE.
void poll_before_calls(IrFunction *function);
// Returns whether it has written out any.
bool unroll_short_loops(IrFunction *function);
// That, and then gives each innermost loop its stretch.
void speed_up_loops(IrFunction *function, unsigned vector_bits);
// A copy with no vector wider than `register_lanes`.
const IrFunction *split_vectors(const IrFunction *function);

// Whether it is safe to run where the program would not have.
bool can_speculate(const Instruction *instruction);
// Roughly, in additions. A loop counts as a few iterations.
size_t block_cost(const Block *block);
// The folded form of an operation, or NULL. It may emit simpler ones.
Instruction *fold_primitive(Builder *builder, Primitive primitive, Type *result,
                            Instruction *const *operands);
Instruction *fold_select(Builder *builder, Instruction *condition, Instruction *then,
                         Instruction *otherwise);
// Stops the process if a pass has broken the function.
void verify_after(const IrFunction *function, const char *pass);
