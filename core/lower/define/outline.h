// The methods that one function definition stands for.
//
//     f(a, b = 1; k = 2) = body
//  => kwcall(keywords, f, a, b) = let k = (keywords.k or 2); body end
//     kwcall(keywords, f, a)    = kwcall(keywords, f, a, 1)
//     f(a, b)                   = kwcall((;), f, a, b)
//     f(a)                      = f(a, 1)
//
// Each has only plain, named parameters. Defaults and destructuring have moved into its body.
#pragma once

#include "core/expand/nodes.h"

typedef struct {
    Name name;
    Ast *type;       // or NULL. In a variadic parameter, that of each element
    Ast *local_type; // in place of `type`, where that mentions a local variable
} Parameter;

typedef struct {
    const Ast *definition;
    Span signature_span;
    Ast *callee;                // whose value gets the method; NULL for `(f::T)(x)` and a LAMBDA
    LIST(Parameter) parameters; // the callee first
    LIST(Bounds) variables;     // of `where`, outermost first, if the parameters mention them
    LIST(Bounds) unused_variables;
    bool is_variadic;
    Ast *variadic_count; // the N of `Vararg{T, N}`, or NULL
    Name keywords;       // the named tuple's parameter, in a method of `kwcall`
    bool is_forwarder;
    Ast *return_type, *body;
} Outline;

typedef LIST(Outline *) OutlineList;

// `definition` is a FUNCTION or a LAMBDA. A signature is evaluated at the top level, so a
// parameter's type that mentions one of `locals` is also checked by the body.
OutlineList method_outlines(const Ast *definition, NameList locals);
bool local_types_mention(const Outline *outline, Name name);
