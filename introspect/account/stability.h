// Why inference cannot give a value one concrete type.
#pragma once

#include "introspect/account/inspection.h"

typedef struct {
    const char *cause;  // a clause, or NULL if all is stable
    Span span;          // where the cause is read, or nowhere
    const char *remedy; // or NULL
    Span declaration;   // of the global or the field, or nowhere
    bool is_capture;
} Instability;

// NULL and Union{} are stable.
bool is_unstable(const Type *type);
// The first global or captured variable of unknown type that the method reads, however deep, or
// else why its result is unstable.
Instability method_instability(Instance *instance);
// What goes wrong in the term itself, or else in its operands.
Instability term_instability(const Stage *stage, const Term *term);
// Why the type of a value of typed IR is not known.
Instability value_instability(const Instruction *typed);
Instability reassigned_capture(const char *name, Span span);
// For one unstable instruction. NULL for a value that is harmless, such as that of `iterate`.
const char *lowered_cause(const Survey *survey, const Instruction *lowered);
const char *typed_cause(const Instruction *typed);
