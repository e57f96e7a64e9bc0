// Type inference and inlining, in one pass from lowered IR to typed IR.
//
// It runs a method abstractly, emitting typed IR as it goes. What it knows of a value is the
// instruction that makes it: a constant, a `new` whose fields it can see, or just a type. A call is
// resolved when the types of all its arguments are exact, or small unions, which are split. Any
// other call stays dynamic, so inference is never wrong, only vague.
//
// In typed IR a value may flow into a place of a wider type with no CONVERT.
#pragma once

#include "core/ir/ir.h"

// What is known of an instance.
struct Inferred {
    Type *result;
    IrFunction *code; // NULL when only the interpreter can run it
    size_t cost;
    bool is_recursive, holds_try, holds_loop;
    bool is_settled;        // a caller's constants can tell no more of its types; see replay.c
    bool is_self_contained; // as pure, but it may store too
    bool is_pure;           // outside of raising, it only reads and computes
    unsigned array_work;    // barriers.c's own
    Map open_branches;      // of a user's method: each lowered IF that can go either way
    Type *formula;          // formulas.c's own
    // While a cycle of calls is being solved: the depth of its outermost instance, from 1.
    size_t cycle;
};

size_t typed_cost(const IrFunction *typed);
bool typed_is_pure(const IrFunction *typed);

// Whether inference looks into no more calls while an interrupt waits. What it has found by then
// is true but vague, and is kept, so this is only for a process that compiles nothing.
extern bool interrupts_end_inference;
// In all instances so far, with those that were dead.
extern size_t instructions_inferred;

const Inferred *infer_instance(Instance *instance);
// Arguments that are not exact give Any.
// With a NULL `callee`, the first of `arguments` is the callee's type.
Type *infer_return_type(Value *callee, TypeList arguments);

typedef struct Account Account;
typedef struct Foresight Foresight;

// The state of one function under construction.
typedef struct {
    Builder builder;
    unsigned threaded_loops; // around this point. Another thread can call nothing, so inline it
    bool is_for_kernel;      // inline all that is pure, whatever its size
    bool inlines_formulas;   // they have been joined already; see formulas.h
    bool is_cold;            // what follows leads only to a throw
    bool wants_constants;    // a rule has been met that may do otherwise with a caller's constants
    struct Activation *activation;
    const struct Fact *facts;
    Account *account;     // or NULL; see account.h
    Map *open_branches;   // or NULL: gets each IF of the outermost method that can go either way
    Foresight *foresight; // with an account
    // Told the operands and the value of each instruction of the outermost method, on every pass
    // over it, unless it leads only to a throw.
    void (*observe)(void *observer, const Instruction *lowered, InstructionList operands,
                    Instruction *value);
    void *observer;
} Inference;

// Builds a typed function. `body` adds the parameters, emits the code, and returns the result.
// Returns NULL if that raises.
IrFunction *infer_function(Name name, Instruction *(*body)(Inference *inference, void *context),
                           void *context);
// The same for a result that no cache keeps, so that nothing is retired when it goes out of date.
IrFunction *infer_once(Name name, Instruction *(*body)(Inference *inference, void *context),
                       void *context);

// These emit code and return its value. Once the code cannot go on, that is a value of type Union{}
// and they emit nothing more.
Instruction *infer_parameter(Inference *inference, Type *type, Name name);
Instruction *infer_call(Inference *inference, Instruction *const *operands, size_t count);
#define INFER_CALL(inference, ...)                                                                 \
    infer_call(inference, (Instruction *[]){__VA_ARGS__},                                          \
               sizeof((Instruction *[]){__VA_ARGS__}) / sizeof(Instruction *))
Instruction *infer_inline(Inference *inference, const Instance *instance,
                          Instruction *const *operands, size_t count);
// `arm` emits the code for when the condition is `truth`.
typedef Instruction *Arm(Inference *inference, bool truth, void *context);
Instruction *infer_if(Inference *inference, Instruction *condition, Arm *arm, void *context);
// The constant for a name of Base.
Instruction *base_constant(const char *name);

void define_inference_builtins(void);
void define_value_rules(void);
