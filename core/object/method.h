// Methods, and dispatch on the types of all arguments.
//
// Throughout the runtime, `arguments[0]` is the callee. A call with keywords is
// `kwcall(named_tuple, f, arguments...)`, and such methods are filed in the table of `f`.
#pragma once

#include "core/object/module.h"
#include "core/object/worlds/reliance.h"
#include "core/support/source.h"

typedef struct IrFunction IrFunction;
typedef struct Inferred Inferred;
typedef struct Instance Instance;

// The code of a method, or of a top-level statement.
typedef struct Lambda {
    Name name;
    Module *module;
    Span span, signature_span; // of the definition, and of `f(x::T) where T` in it
    size_t parameter_count;    // the callee's included
    bool is_variadic;          // the last parameter is a tuple of the remaining arguments
    bool is_inline, is_noinline;
    bool is_inferred;           // at least once
    bool is_forwarder;          // only supplies default or keyword arguments to another method
    NameList static_parameters; // outermost `where` first
    IrFunction *code;           // read it with `lambda_code`
    IrFunction *(*lower)(struct Lambda *lambda);
    void *lower_context;
    // Gives the code of each instance of a generated method, in place of `code`. It may raise.
    IrFunction *(*generate)(const Instance *instance);
    void *generate_context;
} Lambda;

typedef struct Method {
    Type *signature; // a tuple type that starts with the callee's, under its `where`s
    Lambda *lambda;
    World world;             // the first that has it
    struct Method *replaced; // what earlier worlds have in its place, or NULL
} Method;

// Takes the leaves of the arguments in `words`, and leaves those of the result there.
typedef void Entry(uint64_t *words, Instance *instance);

// A method with the exact types of its arguments: what dispatch finds, and what is compiled.
struct Instance {
    Entry *entry;         // compiled code, or a way into the interpreter
    void (*native)(void); // the compiled code, which takes its leaves as C would; or NULL
    Method *method;
    Type *arguments;        // a tuple type
    TypeList static_values; // NULL where a static parameter is undecided
    uint64_t stamp;         // under which dispatch last confirmed this choice
    uint32_t heat;
    bool is_compiled, is_uncompilable;
    bool is_kernel; // it stands for one, and has `native` code once it has run
    Inferred *inferred;
    Reliance reliance; // once it is broken, dispatch makes a new instance
    Value *shortcut;   // a builtin that the interpreter may call in its place
};

typedef LIST(Method *) MethodList;

struct MethodTable {
    MethodList methods; // of the latest world
    Map by_signature;
    bool has_where;      // so some signature may equal one that is written otherwise
    bool is_extended;    // some method is not the prelude's
    bool is_consulted;   // dispatch has chosen among its methods
    bool is_compiled_in; // inference has relied on the set of methods
    // Adds the methods that wait for first use. It is cleared before it runs.
    void (*load)(MethodTable *table);
    void *load_context;
    LIST(const char *) awaited; // names of types in Base, with which more methods will come
};

extern Value *keyword_call; // `kwcall`

// A new generic function with no methods.
Value *function_new(Name name, Module *module);
IrFunction *lambda_code(Lambda *lambda);
// The code of its method, or what that generates for it.
IrFunction *instance_code(const Instance *instance);
// NULL if dispatch left that static parameter open.
Type *instance_static(const Instance *instance, size_t index);

// Adds a method, or replaces the one with the same signature, from that world on.
void method_add(Type *signature, Lambda *lambda, World world);
// Is told of each method of the user's, unless it is NULL.
extern void (*on_method_added)(Method *method);
// Every method that a callee of this dispatch type may reach, without those for keywords.
MethodList methods_of(Type *callee);
// NULL unless there is just one.
Method *sole_method_of(Type *callee);
// Whether one of those is not the prelude's. It loads none.
bool is_extended(Type *function);
typedef LIST(MethodTable *) MethodTableList;
// The loaded tables that a call consults: the callee's, and those of its supertypes.
MethodTableList method_tables(Type *callee);
// Of the types of a call's arguments, the one whose tables hold its methods.
Type *filing_callee(Type *const *parameters, size_t count);

// What the method takes at this position, where 0 is the callee, or NULL past its last parameter.
Type *method_parameter(const Method *method, size_t position);

const char *method_signature_text(const Method *method); // "sin(x::Float64)"
const char *method_text(const Method *method); // "sin(x::Float64) @ prelude/numbers/math.jl:12"

// NULL when no method matches or the best is ambiguous.
Instance *dispatch(Type *const *argument_types, size_t count);
// The same, noting that a new method for these arguments must break the reliance.
Instance *dispatch_for_compiler(Reliance *reliance, Type *const *argument_types, size_t count);
Instance *dispatch_as_for_compiler(Reliance *reliance, Type *declared, Type *arguments);
// Retires all, and takes its typed code from each, since others may keep it. No code may be
// running.
void forget_instances(void);
// For `invoke`: the method that the tuple type `declared` reaches, called with a subtype of it.
Instance *dispatch_as(Type *declared, Type *arguments);
// The matching methods that no other matching method beats: several when a call is ambiguous.
MethodList best_methods(Type *const *argument_types, size_t count);
// Whether a method that matches belongs to a later world than the current one.
bool is_too_new(Type *const *argument_types, size_t count);
// The methods to show when such a call fails: those that are ambiguous, or else all, nearest first.
MethodList closest_methods(Type *const *argument_types, size_t count);
