// The user's syntax as it is written, with what surrounds each node. Macros are not expanded.
#pragma once

#include "core/expand/nodes.h"

typedef struct Spot Spot;
typedef LIST(const Spot *) SpotList;

struct Spot {
    const Ast *node;
    const Spot *outer;    // NULL at the root
    const Spot *function; // the innermost FUNCTION or LAMBDA around it, or NULL
    SpotList parts;       // for the node's children
    SpotList within;      // itself and all inside it, each before its parts
    bool is_under_dot;    // `@.` reaches it
    bool is_under_views;
    bool is_quoted;  // it is data, or the body of a macro
    bool is_foreign; // a macro that we do not know may make anything of it
};

const Spot *spot_of_tree(const Ast *root);
// NULL unless the source is the user's, and parses.
const Spot *spot_of_source(Source *source);
// The outermost node with this span that is no block, or NULL.
const Spot *spot_at(Span span);
// A sign, a name or a number says little alone, so this gives the operation around it. Any other
// span stays.
Span span_with_operands(Span span);

static inline const Spot *spot_part(const Spot *spot, size_t index) {
    return spot->parts.items[index];
}
static inline bool spot_is(const Spot *spot, AstKind kind) {
    return spot && spot->node->kind == kind;
}
// Whether it is part `index` of a node of that kind.
bool spot_is_part(const Spot *spot, AstKind kind, size_t index);
bool spot_holds(const Spot *whole, const Spot *inner);

// Whether the name is one of the words, which single spaces separate. It may be NULL.
bool is_listed(const char *name, const char *words);
// The `f` of `f(x)`, `M.f(x)` and `f.(x)`, or NULL.
Name spot_callee(const Spot *spot);
bool spot_calls(const Spot *spot, const char *words);
// Of a call, without its keywords.
SpotList spot_arguments(const Spot *call);
// The value that the call gives to a keyword, or NULL.
const Spot *spot_keyword(const Spot *call, const char *name);
// Whether it is a call, a comparison or an assignment with a dot, be it that of `@.`.
bool spot_is_dotted(const Spot *spot);
// `:`, or a range written with it.
bool spot_is_range(const Spot *spot);
// Whether anything takes its value, as the function does that ends with it.
bool spot_has_taker(const Spot *spot);

// variables.c
typedef struct {
    Name name;
    const Spot *whole;          // `x::T...`, without the default
    const Spot *type, *initial; // or NULL
    bool is_keyword, is_variadic;
} WrittenParameter;
typedef LIST(WrittenParameter) WrittenParameters;

// The call or tuple that lists a function's parameters, or NULL.
const Spot *function_head(const Spot *function);
// One that has no name, or is destructured, has NULL for it.
WrittenParameters function_parameters(const Spot *function);
bool function_has_parameter(const Spot *function, Name name);
// Whether a `where` of the function introduces the name.
bool function_has_static(const Spot *function, Name name);
// Where the name stands for the variable that it names at `scope`, in the order of the text.
SpotList uses_of_name(const Spot *scope, Name name);
// The `=` or `+=` that gives the name a new value, or NULL.
const Spot *assignment_to(const Spot *use);
// What a plain `=` gives the name, if that is written on its own. Otherwise NULL.
const Spot *assigned_value(const Spot *use);
// The store or the call of a `!` function that changes what the name holds, or NULL.
const Spot *mutation_of(const Spot *use);
// The assignments to a global that stand outside any function of the source.
SpotList global_assignments(Source *source, Name name);
// The ITERATIONs and WHILEs that repeat it within its function, innermost first.
SpotList loops_around(const Spot *spot);
