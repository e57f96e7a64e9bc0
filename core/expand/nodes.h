// Building and searching syntax trees, for macros and for the syntax that stands for other syntax.
//
// Trees are never changed, so they may share nodes. A node built here has no span, and takes that
// of the nearest node above it.
#pragma once

#include "core/object/module.h"
#include "core/syntax/build.h"
#include "core/syntax/definitions.h"

#include <stdnoreturn.h>

// Flags that macros leave for the later passes.
enum {
    AST_VIEW = 1 << 16,       // an INDEX under `@view`
    AST_MAYBE_VIEW = 1 << 17, // an INDEX under `@views`
    AST_INLINE = 1 << 18,     // a FUNCTION or LAMBDA
    AST_NOINLINE = 1 << 19,
    AST_ENCODED = 1 << 21,  // a VALUE that points to a prelude method's encoded body
    AST_SIMD = 1 << 22,     // a FOR
    AST_THREADED = 1 << 23, // the same
};

static inline Ast *child(const Ast *node, size_t index) { return node->children.items[index]; }
// NULL for an EMPTY child.
Ast *optional_child(const Ast *node, size_t index);
AstList children_from(const Ast *node, size_t first);

#define ASTS(...) ast_list((Ast *[]){__VA_ARGS__}, sizeof((Ast *[]){__VA_ARGS__}) / sizeof(Ast *))
#define NODE(kind, ...) ast_node(kind, ASTS(__VA_ARGS__))
#define FORM_NODE(head, arguments) ast_form(head, (Span){0}, arguments)
#define BASE_CALL(name, ...) NODE(AST_CALL, ast_base(name), __VA_ARGS__)

AstList ast_list(Ast *const *items, size_t count);
AstList ast_join(AstList first, AstList second);
Ast *ast_node(AstKind kind, AstList children);
Ast *ast_empty(void);
Ast *ast_name(Name name);
// A name that no program can write, and that no other call returns.
Name hidden_name(void);
Ast *ast_value(Value *value);
Ast *ast_string(const char *text);
Ast *ast_symbol(Name name);
// A name in Base, whatever the program has called by that name.
Ast *ast_base(const char *name);
// Raises an UnsupportedError when it is reached. `what` is plural, as in "macro definitions".
Ast *ast_unsupported(const char *what);
Ast *ast_copy(const Ast *node);
Ast *ast_marked(const Ast *node, unsigned flags);
// The node with each child rewritten. It is the same node if no child changes.
Ast *ast_map(Ast *node, Ast *(*rewrite)(Ast *node, void *context), void *context);

// The module that a `GlobalRef` names, and for any other node `here`.
Module *module_of_name(const Ast *node, Module *here);
// The global that a NAME stands for in that module.
Binding *binding_of_name(const Ast *name, Module *here);

bool ast_is_form(const Ast *node, const char *head);
bool ast_is_name(const Ast *node, const char *name);
bool ast_is_call_of(const Ast *node, const char *name, size_t argument_count);
bool ast_mentions(const Ast *node, Name name);
// Adds each NAME in the tree to `names`, once.
void ast_collect_names(const Ast *node, NameList *names);
// Adds the variables that an assignment to `target` sets.
void ast_collect_targets(const Ast *target, NameList *names);
bool names_contain(NameList names, Name name);

// One variable of a `where` or of a type's declaration. An absent bound is NULL.
typedef struct {
    Name name;
    Ast *lower, *upper;
} Bounds;
Bounds ast_bounds(const Ast *variable);

noreturn void raise_syntax(const Ast *node, const char *pattern, ...) PRINTF_LIKE(2);
