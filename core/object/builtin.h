// Functions written in C. Each is a constant of Base that takes no further methods.
//
// A builtin checks its arguments, since a program can name it. Inference knows the few that make
// and take apart values. For the rest it assumes any result and any effect, so the prelude
// asserts the type: `float_digits(x)::String`.
#pragma once

#include "core/object/value.h"

// `arguments` leaves out the callee.
typedef Value *BuiltinFunction(Value **arguments, size_t count);

// Opens the definition of one.
#define BUILTIN(name)                                                                              \
    static Value *name(__attribute__((unused)) Value **arguments,                                  \
                       __attribute__((unused)) size_t count)

enum { ANY_COUNT = -1 };

typedef enum {
    BUILTIN_EFFECTFUL,
    BUILTIN_PURE, // depends only on immutable arguments, so inference may call it on constants
    // Effectful, but it promotes what it keeps (nursery.h) and awaits each array whose elements it
    // touches (pending.h). It needs no fence, and nor does one that is pure or only calls.
    BUILTIN_DISCREET,
    BUILTIN_ACTS_OUTSIDE,  // on files or the process, which `check` must not let it
    BUILTIN_CALLS,         // calls a function that it is given
    BUILTIN_WATCHES,       // the same, as a command, and so behind a fence
    BUILTIN_EVALUATES,     // runs text or an expression
    BUILTIN_CHANGES_WORLD, // its caller goes on in the latest world, so is never compiled
} Purity;

typedef struct {
    const char *name;
    BuiltinFunction *function;
    int minimum, maximum; // arguments
    Purity purity;
} BuiltinSpec;

typedef struct {
    Value header;
    BuiltinSpec spec;
    int primitive; // a row of primitives.h, or -1
} Builtin;

static inline bool is_builtin(const Value *value) { return value->type->family->builtin; }

static inline bool builtin_runs_code(const Builtin *builtin) {
    return builtin->spec.purity >= BUILTIN_CALLS;
}

void builtin_define(BuiltinSpec spec, int primitive);
void builtins_define(const BuiltinSpec *specs, size_t count);
bool builtin_accepts(const Builtin *builtin, size_t count);

// These raise a TypeError unless the argument is of the kind that they name.
Value *expect_type_of(Value *argument, Type *type);
int64_t expect_int(Value *argument);
bool expect_bool(Value *argument);
String *expect_string(Value *argument);
Name expect_symbol(Value *argument);
static inline Array *expect_array(Value *argument) {
    return (Array *)(type_is_array(argument->type) ? argument
                                                   : expect_type_of(argument, types.array));
}
Type *expect_type(Value *argument);
Value *expect_tuple(Value *argument);
