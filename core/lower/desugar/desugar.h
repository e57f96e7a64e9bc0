// From syntax to constructs. Names stay names, and function definitions stay syntax, until
// `resolve`.
#pragma once

#include "core/lower/construct.h"

// What `begin` and `end` refer to.
typedef struct {
    Variable *array;
    ConstructList earlier; // the held indices before this one
    bool is_only;
} IndexPlace;

typedef struct Labels Labels;

// What the syntax around an expression means for it.
struct Context {
    Module *module;
    Family *constructing; // what `new` makes
    const IndexPlace *index;
    bool is_in_function;
    bool is_generated; // lowered while a program runs, which must see its closures
    bool may_define;   // a top-level statement that names `eval` or its kin: see evaluators.h
    Variable *return_type;
    const struct LoopLabels *loop;
    struct Cleanup *cleanup; // the innermost `finally` of this function
    const Labels *labels;    // that `@goto` can reach
};

// desugar.c
Construct *desugar(const Context *context, Ast *node);
// `if @generated`
bool is_generator_site(const Ast *node);
// An item may be a splat.
Construct *desugar_item(const Context *context, Ast *item);
ConstructList desugar_items(const Context *context, AstList items);
// The `:b` of `a.b`.
Construct *field_key(const Context *context, const Ast *field);
Construct *desugar_body(const Context *context, Ast *body, Ast *return_type);

// calls.c
typedef struct {
    AstList positional, keywords;
} Arguments;
Arguments split_arguments(AstList items);
// Whether a call of `callee` on these arguments is a power with a literal integer exponent.
bool is_literal_power(const Ast *callee, AstList arguments);
// At the top level, what follows `value` runs in the latest world.
Construct *then_latest_world(const Context *context, Construct *value);
Construct *desugar_call(const Context *context, Ast *node);
// The keywords are evaluated before the arguments.
Construct *call_with_keywords(const Context *context, Construct *callee, ConstructList arguments,
                              AstList keywords, Site *site);
Construct *desugar_tuple(const Context *context, Ast *node);
Value *empty_named_tuple(void);
// Comparisons `first` to `last` of a chain, joined by `&&`. `operands` are those held already.
Construct *desugar_comparisons(const Context *context, Ast *chain, size_t first, size_t last,
                               Variable **operands);

// dots.c
bool is_dotted(const Ast *node);
Construct *desugar_dots(const Context *context, Ast *node);
Construct *desugar_dotted_assignment(const Context *context, Ast *node);

// assign.c
// A variable, field or element whose parts have been evaluated, so it can be read and written.
typedef struct {
    Ast *node;
    Variable *object;
    ConstructList indices;
} Place;
Place hold_place(const Context *context, ConstructList *steps, Ast *node);
// Calls a function of Base, such as `dotview`, on an indexed place.
Construct *index_place(const Place *place, const char *function);
Construct *read_place(const Context *context, const Place *place);
Construct *desugar_assignment(const Context *context, Ast *node, bool is_constant);
// Declares the variables of `target` in the current scope, and assigns to it.
void bind_locals(const Context *context, ConstructList *steps, Ast *target, Variable *value);
// Assigns as `=` does, declaring nothing.
void assign_target(const Context *context, ConstructList *steps, Ast *target, Variable *value);
Construct *desugar_declaration(const Context *context, Ast *node);

// control.c
Construct *desugar_for(const Context *context, Ast *node);
Construct *desugar_while(const Context *context, Ast *node);
Construct *desugar_let(const Context *context, Ast *node);
Construct *desugar_try(const Context *context, Ast *node);
Construct *desugar_jump(const Context *context, Ast *node);

// simd.c
typedef struct SimdSums SimdSums;
// NULL if the FOR has none.
SimdSums *find_simd_sums(const Ast *loop);
// These three go around the loop and its body, in this order. The last ends the steps of the first.
ConstructList open_simd_sums(SimdSums *simd, Variable *collection);
Construct *simd_round(const SimdSums *simd, Construct *body);
Construct *close_simd_sums(const SimdSums *simd, ConstructList steps);

// goto.c
// Whether it is a label, or a BLOCK or IF that holds one.
bool holds_label(const Ast *node);
Construct *desugar_labelled(const Context *context, Ast *node);
Construct *desugar_goto(const Context *context, Ast *node);

// forms.c
Construct *desugar_form(const Context *context, Ast *node);

// arrays.c
Construct *desugar_concatenation(const Context *context, Ast *node);
Ast *generator_call(Ast *generator);
