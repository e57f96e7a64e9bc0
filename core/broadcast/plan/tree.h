// A `Broadcasted` as a flat list of terms, worked out once for each type.
//
//     sin.(x .+ 1)    0: sin(1)   1: +(2, 3)   2: x   3: 1
//
// A term's position is its place in that list. Values, sites, layouts and origins all refer to
// terms by position, so nothing that is cached holds a name or a size.
#pragma once

#include "core/ir/ir.h"
#include "core/ir/site.h"

typedef enum {
    TERM_CALL,
    TERM_SCALAR,  // is its own element
    TERM_STRIDED, // lies in a dense array: an Array, or a view, transpose or wrapper of one
    TERM_BITS,    // a BitArray
    TERM_INDEXED, // is read by its own `getindex`
} TermKind;

typedef struct Term {
    TermKind kind;
    size_t position;
    Type *type; // of the operand, or of a call's function
    size_t rank;
    bool is_wrapper; // strided through a type of the user's, so two elements may be one
    struct Term *parent;
    size_t place; // among the parent's operands
    LIST(struct Term *) operands;
    Type *element;    // inferred; set by `tree_element_type`
    Instance *cached; // the interpreter's last dispatch
} Term;

typedef struct {
    Type *type;
    LIST(Term *) terms;
    Type *element; // set by `tree_element_type`
    bool is_pure;  // the same
    uint64_t heat;
    Table kernels;
    Table fusions; // the trees that it has grown into, by taking in others
    // Of a job that stored its elements, and of one that reduced them. Each may be NULL.
    const struct Plan *latest_plan, *latest_reduction;
} Tree;

Tree *tree_of(Type *broadcasted);
// A term for the destination of a broadcast, or for an operand on its own.
const Term *destination_term(Type *type);
// Whether it is a scalar that a division or a shift would like to know when compiling.
bool term_is_divisor(const Term *term);
// Whether the call is a `.&&` or a `.||`; `decisive` gets the left value that skips the right side.
bool term_short_circuits(const Term *term, bool *decisive);

// A tree with the values of one `Broadcasted`.
typedef struct {
    Tree *tree;
    Value **values;     // by position: an operand, or a call's function. NULL if only typed
    const Site **sites; // by position: of calls, or NULL
} Expression;

Expression expression_of(Value *broadcasted);
Expression expression_without_values(Tree *tree);
// Whether any of its calls was written with a dot.
bool expression_has_dot(const Expression *expression);
// Whether the term is written as a literal, or as the name of a constant.
bool expression_is_constant(const Expression *expression, const Term *term);
// Where the term was written, or nowhere.
Span expression_span(const Expression *expression, const Term *term);
// The term's text, or a description when it has none.
const char *expression_text(const Expression *expression, const Term *term);
