// What the parts of expansion share.
#pragma once

#include "core/expand/expand.h"
#include "core/expand/expression.h"
#include "core/expand/nodes.h"

#define VALUES(...)                                                                                \
    value_list((Value *[]){__VA_ARGS__}, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *))
#define EXPRESSION(head, ...) expression_new(intern(head), VALUES(__VA_ARGS__), NULL)

// rewrite.c
ValueList value_list(Value *const *items, size_t count);
// The argument at that position from 0, or `nothing` if there is none.
Value *argument_at(const Value *expression, size_t position);
// NULL unless the value is a symbol.
Name symbol_name(const Value *value);
Value *base_reference(const char *name);
// The expression with other arguments. It is the same one if they are the same.
Value *with_arguments(Value *expression, ValueList arguments);
typedef Value *Rewrite(Value *value, const void *context);
Value *map_arguments(Value *expression, Rewrite *rewrite, const void *context);

// macro_table.c
typedef struct {
    Expander *expand;
    bool is_late;
} BuiltinMacro;
// The macro that the callee of a MACRO names, or NULL if it names nothing.
Value *find_macro(const Ast *callee, Module *module);
// NULL unless the macro is written in C.
const BuiltinMacro *as_builtin_macro(Value *macro);
// The expansion of a call whose macro is written in C, skipped or missing.
Ast *expand_without_function(Value *macro, Ast *call, Module *module);
// Whether the macro is a function, which takes and gives expressions.
bool is_macro_function(Value *macro);

// macro_calls.c
typedef struct {
    Module *module;    // in which the code will run
    Span place;        // of the outermost call
    bool is_recursive; // what a macro gives is expanded too
} Expansion;
Value *expand_expression(Value *expression, const Expansion *expansion);

// hygiene.c: what the result of a macro of `module` means to the macro's caller.
Value *resolve_hygiene(Value *expression, Module *module);

// quote.c: the code that builds a quoted expression, with each `$` filled in.
Value *unquoted(Value *quoted);

// hints.c: the node, with the hint that its FORM or its body holds turned into a flag.
Ast *settle_form(Ast *node);

// The macros that are written in C. core/prelude/macros/macros.jl holds what their expansions call.
// macros_syntax.c: `@.`, `@view`, `@kwdef`, hints and the like.
void define_syntax_macros(void);
// macros_report.c: `@show`, `@time`, `@test`, `@info` and the like.
void define_reporting_macros(void);

// places.c: gives spans to what a macro has made of `call`.
Ast *placed_at_call(Ast *tree, Span call);
