// Teaching inference about a builtin, and the operations from which such a rule is made.
#pragma once

#include "core/infer/infer.h"

// Returns the call's value, or NULL when it does not apply. The call then goes to the builtin
// itself, which also raises any error. `arguments` leaves out the callee, which is `arguments[-1]`.
typedef Instruction *Rule(Inference *inference, Instruction *const *arguments, size_t count);

#define RULE(name)                                                                                 \
    static Instruction *name(__attribute__((unused)) Inference *inference,                         \
                             Instruction *const *arguments, __attribute__((unused)) size_t count)

typedef struct {
    const char *name;
    Rule *rule;
    Type **result; // when no rule applies; NULL for Any
} Knowledge;

void knowledge_define(const Knowledge *rows, size_t count);

// A value of which only the type is known.
Instruction *infer_unknown(Inference *inference, Type *type);
Instruction *infer_field(Inference *inference, Instruction *object, size_t index);
Instruction *infer_tuple(Inference *inference, Instruction *const *items, size_t count);
// Appends the numbers that a plain-bits value is made of.
void infer_scalars(Inference *inference, Instruction *value, InstructionList *scalars);
// Goes on only where `condition` holds; elsewhere, makes `call`, which raises.
void require(Inference *inference, Instruction *condition, Instruction *const *call, size_t count);
// A call that dispatches as it runs, and is known to give a `type`.
Instruction *dynamic_call(Inference *inference, Type *type, Instruction *const *operands,
                          size_t count);
