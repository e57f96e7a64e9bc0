// The small language that all syntax comes down to: calls, assignments, scopes and jumps.
//
// Every construct has a value, and only one parent, since `resolve` rewrites it in place. One that
// has no span takes the nearest above it.
#pragma once

#include "core/expand/nodes.h"
#include "core/ir/site.h"
#include "core/lower/lower.h"

typedef struct Closure Closure;
typedef struct Context Context;
typedef struct Function Function;
typedef struct Region Region;
typedef struct Construct Construct;
typedef LIST(Construct *) ConstructList;

typedef enum {
    VARIABLE_LOCAL,
    VARIABLE_PARAMETER,
    VARIABLE_STATIC,
    VARIABLE_HELD,  // set once, before every use, so it needs no storage
    VARIABLE_FIXED, // its value, or its box, is known while lowering
} VariableKind;

typedef struct {
    VariableKind kind;
    Name name; // NULL in a temporary
    Function *owner;
    size_t position;    // among the parameters, or the static parameters
    Value *fixed;       // of a VARIABLE_FIXED
    Ast *declared_type; // of `x::T = ...`
    Closure *closure;   // of a local function
    bool is_assigned;   // other than by being passed, or by a method definition
    bool is_captured, is_recursive, needs_box;
    // Where `resolve` has seen it assigned so far.
    Region *declared_in, *assigned_in, *assigned_in_loop;
    size_t assigned_at;
    // How `emit` holds it: as a value, or else in an IR variable.
    Instruction *value;
    size_t slot;
} Variable;

typedef LIST(Variable *) VariableList;

typedef enum {
    CONSTRUCT_CONSTANT,   // constant
    CONSTRUCT_GLOBAL,     // binding
    CONSTRUCT_VARIABLE,   // variable
    CONSTRUCT_CELL,       // variable: its box
    CONSTRUCT_TEMPORARY,  // variable: declares it
    CONSTRUCT_HOLD,       // value; variable
    CONSTRUCT_ASSIGN,     // target, value
    CONSTRUCT_IS_DEFINED, // target
    CONSTRUCT_IS_PRIVATE, // target: whether no closure or handler could see it change
    CONSTRUCT_CALL,       // callee, arguments...; site
    CONSTRUCT_SEQUENCE,   // steps...: the value of the last
    CONSTRUCT_IF,         // condition, then, else
    CONSTRUCT_BLOCK,      // body
    CONSTRUCT_LOOP,       // body, which repeats until it leaves
    CONSTRUCT_LEAVE,      // value; target, a BLOCK or a LOOP
    CONSTRUCT_RETURN,     // value
    CONSTRUCT_TRY,        // body, handler; variable, which holds the exception
    CONSTRUCT_SCOPE,      // body; is_soft, variables
    CONSTRUCT_CLOSURE,    // closure
    // These are gone after `resolve`.
    CONSTRUCT_NAME,           // name
    CONSTRUCT_SPLAT,          // value, in a list of arguments
    CONSTRUCT_DECLARE_LOCAL,  // name
    CONSTRUCT_DECLARE_GLOBAL, // name
    CONSTRUCT_DECLARE_TYPE,   // name, ast
    CONSTRUCT_DEFINE_CONST,   // value; name
    CONSTRUCT_IF_GLOBAL,      // a resolved step, which runs only if the name is global; name
    CONSTRUCT_DEFINITION,     // ast, context; name, if it adds a method to a plain name
} ConstructKind;

struct Construct {
    ConstructKind kind;
    Span span;
    ConstructList parts;
    Name name;
    union {
        Value *constant;
        Binding *binding;
        Variable *variable;
        struct { // of a CALL
            Site *site;
            bool is_loop_step;
        };
        Construct *target;
        Closure *closure;
        struct {
            Ast *ast;
            const Context *context;
        };
        struct {
            VariableList variables;
            bool is_soft; // a loop or a `try`
        };
        struct {
            Instruction *label;
            bool is_left; // some LEAVE targets it
            bool is_threaded;
        };
    };
};

static inline Construct *part(const Construct *construct, size_t index) {
    return construct->parts.items[index];
}

#define CONSTRUCTS(...)                                                                            \
    construct_list((Construct *[]){__VA_ARGS__},                                                   \
                   sizeof((Construct *[]){__VA_ARGS__}) / sizeof(Construct *))
#define CONSTRUCT(kind, ...) construct_new(kind, CONSTRUCTS(__VA_ARGS__))
#define BASE_CONSTRUCT(name, ...) construct_call(construct_base(name), CONSTRUCTS(__VA_ARGS__))
#define BUILTIN_CONSTRUCT(name, ...)                                                               \
    construct_call(construct_builtin(name), CONSTRUCTS(__VA_ARGS__))

ConstructList construct_list(Construct *const *items, size_t count);
ConstructList construct_join(ConstructList first, ConstructList second);
Construct *construct_new(ConstructKind kind, ConstructList parts);
Construct *construct_constant(Value *value);
Construct *construct_nothing(void);
Construct *construct_int(size_t number);
Construct *construct_symbol(Name name);
Construct *construct_global(Module *module, Name name);
Construct *construct_base(const char *name);
Construct *construct_builtin(const char *name);
Construct *construct_named(ConstructKind kind, Name name);
// A NAME that `resolve` looks up, or the global that a `GlobalRef` names.
Construct *construct_for_name(const Ast *name);
Construct *construct_use(Variable *variable);
// A call through `apply` if an argument is a SPLAT.
Construct *construct_call(Construct *callee, ConstructList arguments);
Construct *construct_tuple(ConstructList items);
Construct *construct_scope(Construct *body, bool is_soft);
// `Val{parameter}()`.
Construct *construct_val(Value *parameter);
// `value` as an assignment to a variable of that type converts it.
Construct *construct_convert(Construct *type, Construct *value);
// What follows a `::`, where a skipped name stands for the type of placeholders.
Construct *construct_declared_type(Construct *type);

// A BLOCK or a LOOP, which gets its body from `close_label`. A BLOCK that nothing leaves is
// dropped.
Construct *new_label(ConstructKind kind);
Construct *leave(Construct *label, Construct *value);
Construct *close_label(Construct *label, Construct *body);

// These append to the steps of a sequence.
Variable *hold(ConstructList *steps, Construct *value);
Variable *declare_temporary(ConstructList *steps);
// Holds each argument. The result can be used any number of times, through `use_arguments`.
ConstructList hold_arguments(ConstructList *steps, ConstructList arguments);
ConstructList use_arguments(ConstructList held);
Construct *finish(ConstructList *steps, Construct *value);
