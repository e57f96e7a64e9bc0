// The small language that all syntax comes down to: calls, assignments, scopes and jumps.
//
// Every term has a value. A term belongs to one parent, since `resolve` rewrites it in place.
// A term with no span takes that of the nearest term above it.
#pragma once

#include "core/expand/nodes.h"
#include "core/ir/site.h"
#include "core/lower/lower.h"

typedef struct Closure Closure;
typedef struct Context Context;
typedef struct Function Function;
typedef struct Region Region;
typedef struct Term Term;
typedef LIST(Term *) TermList;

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
    TERM_CONSTANT,   // constant
    TERM_GLOBAL,     // binding
    TERM_VARIABLE,   // variable
    TERM_CELL,       // variable: its box
    TERM_TEMPORARY,  // variable: declares it
    TERM_HOLD,       // value; variable
    TERM_ASSIGN,     // target, value
    TERM_IS_DEFINED, // target
    TERM_CALL,       // callee, arguments...; site
    TERM_SEQUENCE,   // steps...: the value of the last
    TERM_IF,         // condition, then, else
    TERM_BLOCK,      // body
    TERM_LOOP,       // body, which repeats until it leaves
    TERM_LEAVE,      // value; target, a BLOCK or a LOOP
    TERM_RETURN,     // value
    TERM_TRY,        // body, handler; variable, which holds the exception
    TERM_SCOPE,      // body; is_soft, variables
    TERM_CLOSURE,    // closure
    // These are gone after `resolve`.
    TERM_NAME,           // name
    TERM_SPLAT,          // value, in a list of arguments
    TERM_DECLARE_LOCAL,  // name
    TERM_DECLARE_GLOBAL, // name
    TERM_DECLARE_TYPE,   // name, ast
    TERM_DEFINE_CONST,   // value; name
    TERM_IF_GLOBAL,      // a resolved step, which runs only if the name is global; name
    TERM_DEFINITION,     // ast, context; name, if it adds a method to a plain name
} TermKind;

struct Term {
    TermKind kind;
    Span span;
    TermList parts;
    Name name;
    union {
        Value *constant;
        Binding *binding;
        Variable *variable;
        Site *site;
        Term *target;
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
        };
    };
};

static inline Term *part(const Term *term, size_t index) { return term->parts.items[index]; }

#define TERMS(...)                                                                                 \
    term_list((Term *[]){__VA_ARGS__}, sizeof((Term *[]){__VA_ARGS__}) / sizeof(Term *))
#define TERM(kind, ...) term_new(kind, TERMS(__VA_ARGS__))
#define BASE_TERM(name, ...) term_call(term_base(name), TERMS(__VA_ARGS__))
#define BUILTIN_TERM(name, ...) term_call(term_builtin(name), TERMS(__VA_ARGS__))

TermList term_list(Term *const *items, size_t count);
TermList term_join(TermList first, TermList second);
Term *term_new(TermKind kind, TermList parts);
Term *term_constant(Value *value);
Term *term_nothing(void);
Term *term_int(size_t number);
Term *term_symbol(Name name);
Term *term_global(Module *module, Name name);
Term *term_base(const char *name);
Term *term_builtin(const char *name);
Term *term_named(TermKind kind, Name name);
// A NAME that `resolve` looks up, or the global that a `GlobalRef` names.
Term *term_for_name(const Ast *name);
Term *term_use(Variable *variable);
// A call through `apply` if an argument is a SPLAT.
Term *term_call(Term *callee, TermList arguments);
Term *term_tuple(TermList items);
Term *term_scope(Term *body, bool is_soft);
// `Val{parameter}()`.
Term *term_val(Value *parameter);
// `value` as an assignment to a variable of that type converts it.
Term *term_convert(Term *type, Term *value);

// A BLOCK or a LOOP, which gets its body from `close_label`. A BLOCK that nothing leaves is
// dropped.
Term *new_label(TermKind kind);
Term *leave(Term *label, Term *value);
Term *close_label(Term *label, Term *body);

// These append to the steps of a sequence.
Variable *hold(TermList *steps, Term *value);
Variable *declare_temporary(TermList *steps);
// Holds each argument. The result can be used any number of times, through `use_arguments`.
TermList hold_arguments(TermList *steps, TermList arguments);
TermList use_arguments(TermList held);
Term *finish(TermList *steps, Term *value);
