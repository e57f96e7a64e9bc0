// What inferred code has relied on, so that a new method retires only what it could change.
//
// Each instance and each hot loop has a Reliance. All that is cached for broadcasts shares one.
#pragma once

#include "core/object/types/type.h"

typedef struct Reliance {
    bool is_broken;
    LIST(struct Reliance *) dependents;
} Reliance;

// That of the work in progress. NULL stands for the shared one.
extern Reliance *current_reliance;

// Runs the work with that as the current one, however it ends.
void run_relying(Reliance *reliance, void (*work)(void *context), void *context);
// The current one breaks if this one does. NULL is again the shared one.
void rely_on(Reliance *reliance);
// The dependent breaks when a method is added that takes these arguments.
void rely_on_dispatch(Reliance *dependent, Type *arguments);
void break_reliance_on(const MethodTable *table, Type *signature);
// For when all code is retired.
void forget_reliances(void);
