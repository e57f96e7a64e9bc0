// The syntax tree. Every node is a kind and a list of children, much like Julia's `Expr`.
//
// Parentheses leave no node: `(a)` is `a` with AST_PARENTHESIZED set, and its span leaves the
// parentheses out, while its parent's span takes them in. An optional child that is absent is an
// AST_EMPTY node, so positions are fixed. Names are in Unicode normal form C.
#pragma once

#include "core/support/memory.h"
#include "core/support/source.h"

#define AST_KINDS(X)                                                                               \
    X(EMPTY)         /* an absent part */                                                          \
    X(NAME)          /* text; operators too, and `begin` and `end` in an index. DOTTED: `.+`. */   \
                     /* value: the module of a `GlobalRef`, or NULL */                             \
    X(LITERAL)       /* literal, bits. A minus sign that belongs to the number is folded in */     \
    X(STRING)        /* text, length: escapes and indentation are resolved */                      \
    X(SYMBOL)        /* text: `:name`, `:+`, `:(==)` */                                            \
    X(INTERPOLATION) /* parts... of "a $b" */                                                      \
    X(CALL)          /* callee, arguments..., [PARAMETERS]. See the flags. A `do` block is a   */  \
                     /* LAMBDA in first place. `a + b + c` and `a * b * c` are one call each,  */  \
                     /* unless dotted. `x'` calls the NAME `'`. `<:` and `>:` are calls too    */  \
    X(PARAMETERS)    /* items... after the `;` of a call or tuple */                               \
    X(KEYWORD)       /* name, value: `k = v` in a call, PARAMETERS or a tuple */                   \
    X(SPLAT)         /* value... */                                                                \
    X(COMPARISON)    /* operand, NAME, operand, NAME, operand...: two operators or more */         \
    X(AND)           /* left, right. May be DOTTED */                                              \
    X(OR)            /* left, right. May be DOTTED */                                              \
    X(ASSIGN)        /* target, value. May be DOTTED. text: "+" for `+=`, NULL for `=` */          \
    X(DECLARATION)   /* value or EMPTY, type: `x::T`, `::T` */                                     \
    X(WHERE)         /* body, variables...: NAME, CALL of `<:` or `>:`, or COMPARISON */           \
    X(CURLY)         /* type, parameters... */                                                     \
    X(FIELD)         /* value, NAME: `a.b`, `Base.:+` */                                           \
    X(INDEX)         /* value, indices...: `a[i]`, and so `Float32[1, 2]` */                       \
    X(TUPLE)         /* items..., [PARAMETERS] */                                                  \
    X(VECTOR)        /* items...: `[a, b]` */                                                      \
    X(CONCATENATION) /* type or EMPTY, items...: joins along `bits`, which is 0 for spaces and */  \
                     /* n for n semicolons. Tighter joins are nested, with an EMPTY type and   */  \
                     /* the flag ROW: `[1 2; 3]` is (1: (0: 1 2) 3)                            */  \
    X(COMPREHENSION) /* type or EMPTY, GENERATOR */                                                \
    X(GENERATOR)     /* body, CLAUSE...: one clause for each `for`, outermost first */             \
    X(CLAUSE)        /* filter or EMPTY, ITERATION... */                                           \
    X(ITERATION)     /* target, iterable */                                                        \
    X(BLOCK)         /* statements...: `begin`, `(a; b)`, and every body */                        \
    X(IF)            /* condition, then, else or EMPTY: also `elseif` and `?:` */                  \
    X(FOR)           /* body, ITERATION... */                                                      \
    X(WHILE)         /* condition, body */                                                         \
    X(LET)           /* body, bindings... */                                                       \
    X(TRY)           /* body, catch variable, catch body, else body, finally body; or EMPTY */     \
    X(BREAK)                                                                                       \
    X(CONTINUE)                                                                                    \
    X(RETURN)   /* value or EMPTY */                                                               \
    X(FUNCTION) /* signature, body: long or short form. The signature is a CALL, perhaps  */       \
                /* inside DECLARATION and WHERE. `function f end` is NAME, EMPTY          */       \
    X(LAMBDA)   /* TUPLE of parameters (perhaps inside DECLARATION and WHERE), body */             \
    X(STRUCT)   /* header, BLOCK. May be MUTABLE */                                                \
    X(ABSTRACT) /* header */                                                                       \
    X(CONST)    /* ASSIGN, or a field */                                                           \
    X(GLOBAL)   /* names or assignments... */                                                      \
    X(LOCAL)    /* names or assignments... */                                                      \
    X(MODULE)   /* NAME, BLOCK */                                                                  \
    X(USING)    /* PATH...; with SELECTIVE, the first is the module: `using A: b, c` */            \
    X(IMPORT)   /* the same */                                                                     \
    X(PATH)     /* NAME...; `bits` counts the leading dots. text: the name after `as` */           \
    X(EXPORT)   /* NAME... */                                                                      \
    X(MACRO)    /* arguments..., as the macro takes them: PARAMETERS or a DO block first. */       \
                /* callee; text: "time" for `@time` and `Base.@time`, "." for `@.`. */             \
                /* `@m k=v x` has an ASSIGN argument. `r"a"i` is `@r_str "a" "i"` */               \
    X(MACRO_DEFINITION) /* signature, body. The name has no `@`. `macro m end`: NAME, EMPTY */     \
    X(QUOTE)            /* code: `:(a + b)`, and `quote` with a BLOCK */                           \
    X(DOLLAR)      /* value: `$x` outside a string. `$f(x)` is a CALL of a DOLLAR. It may also */  \
                   /* stand for the NAME of a FIELD, MODULE, PATH, EXPORT or `catch` */            \
    X(DOCUMENTED)  /* STRING or INTERPOLATION, definition */                                       \
    X(FORM)        /* arguments...; text: the head of an `Expr` that has no node of its own */     \
    X(UNSUPPORTED) /* text: valid Julia outside the subset, such as "macro definitions" */         \
    X(VALUE)       /* value: no syntax, but what a macro has put in its place */                   \
    X(TOPLEVEL)    /* statements... of a source */

#define AS_AST_KIND(kind) AST_##kind,
typedef enum { AST_KINDS(AS_AST_KIND) } AstKind;

typedef enum {
    AST_DOTTED = 1 << 0,     // `f.(x)` and `x .+ y` (whose callee is a plain NAME), `.=`, `.&&`
    AST_OPERATOR = 1 << 1,   // a CALL written infix, prefix or postfix; a FUNCTION with `=`; `?:`
    AST_JUXTAPOSED = 1 << 2, // `2x`: an OPERATOR call of `*`, whose callee has an empty span
    AST_PARENTHESIZED = 1 << 3,
    AST_MUTABLE = 1 << 4,
    AST_SELECTIVE = 1 << 5,
    AST_ROW = 1 << 6,
    AST_SILENCED = 1 << 7,  // a child of TOPLEVEL that a `;` follows
    AST_ENDS_LINE = 1 << 8, // a child of TOPLEVEL that is the last on its line
    AST_OUTER = 1 << 9,     // an ITERATION of `for outer i`
    AST_QUOTED = 1 << 10,   // a constant in a `QuoteNode`: `:3.0`
    // Not written as such: the TUPLE and BLOCK of `x -> y`, the BLOCK of `(a; b)`, the dot of the
    // CALL `.+(a, b)`, and the callee, which is Base's, of a command or a very large integer.
    AST_IMPLIED = 1 << 11,
    AST_DO = 1 << 12,        // a CALL or MACRO whose first argument is a `do` block
    AST_ELSEIF = 1 << 13,    // an IF
    AST_LONG_FORM = 1 << 14, // a LAMBDA written with `function`
    AST_BARE = 1 << 15,      // a MODULE
    AST_REWRITTEN = 1 << 20, // made from an `Expr` that differs from the text at its span
} AstFlag;

typedef enum {
    LITERAL_BOOL,
    LITERAL_INT64,
    LITERAL_UINT8,
    LITERAL_UINT16,
    LITERAL_UINT32,
    LITERAL_UINT64,
    LITERAL_FLOAT32,
    LITERAL_FLOAT64,
    LITERAL_CHAR, // as Julia holds it: UTF-8 bytes from the top of 32 bits
} LiteralKind;

typedef struct Ast Ast;
typedef LIST(Ast *) AstList;

struct Ast {
    AstKind kind;
    unsigned flags;
    Span span;
    AstList children;
    const char *text; // a Name, except in a STRING
    size_t length;
    LiteralKind literal;
    uint64_t bits;
    void *value; // a run-time Value
    Ast *callee; // of a MACRO: the NAME `@time`, the FIELD `Base.@time`, or what an `Expr` held
};

Ast *ast_new(AstKind kind, Span span);
// Whether the node is a FORM only because its arguments do not suit its head.
bool ast_is_malformed(const Ast *node);
// A `$x` or an `escape` that stands among the children where only a NAME can be lowered, or NULL.
const Ast *ast_unfilled_name(const Ast *node);
// The node as Julia prints an expression, for `@show`, `@assert` and `@test`.
const char *ast_unparse(const Ast *node);
// Prints the tree as code into `source`, and returns a copy in which each node that had no span has
// that of its text there. A NAME is printed without its module, and `#12#t` as `t`.
Ast *ast_with_spans(const Ast *tree, Source *source);
// The tree as an S-expression, for tests.
const char *ast_dump(const Ast *node);

// A compact encoding, in which the build embeds the prelude.
void ast_encode(Text *out, const Ast *node);
Ast *ast_decode(const char *bytes, Source *source);
