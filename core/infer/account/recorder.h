// What account.c, callees.c, harmless.c and text.c share.
#pragma once

#include "core/infer/account/account.h"
#include "core/infer/account/facts.h"
#include "core/infer/internal.h"

struct Account {
    CallRecord *top, *current;
    const Instruction *lowered; // of the call that comes next
    unsigned quiet;             // inside a callee that leads to nothing
    unsigned harmless;          // inside a callee whose gaps change nothing
    size_t calls_left, depth;
    Map printed; // for a type, whether printing it may run the user's code
    Map entered; // the user's methods that lead to nothing, and have been followed once
};

static inline bool is_users_instance(const Instance *instance) {
    return instance->method->lambda->module != base_module;
}

// account.c
// Gives the present record a gap, behind which anything may change.
void leave_gap(Inference *inference, Gap gap);

// callees.c
// `resolve_call`, with no records of what it meets.
Instruction *resolve_quietly(Inference *inference, Instruction *const *operands, size_t count);
// For a call with operands of unknown types. NULL unless its function has just one method.
Instruction *follow_only_method(Inference *inference, Instruction *const *operands, size_t count);

// harmless.c
// False if the call's unknown types may let it change anything. Otherwise notes what it does
// change.
bool pass_harmless(Inference *inference, Instruction *const *operands, size_t count);
// Notes what a call changes that takes the value of a missing name.
void pass_missing(Inference *inference, Instruction *const *operands, size_t count);
// Whether the call only gives a broadcast's result its type, so that no gap under it does harm.
bool only_narrows(Instruction *const *operands, size_t count);

// text.c
// NULL unless it is the library's work on text or a stream.
Instruction *pass_text(Inference *inference, Instruction *const *operands, size_t count);
