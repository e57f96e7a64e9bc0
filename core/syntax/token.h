// Tokens, and the rules of the grammar that group them.
#pragma once

#include "core/support/memory.h"
#include "core/support/source.h"

// grammar.js reads this list, so generate the parser again after a change. One spelling can be
// several tokens: `-` is a PREFIX, an INFIX or a NAME. Those marked "implied" have no text.
#define TOKENS(X)                                                                                  \
    X(NAME)                                                                                        \
    X(NUMBER)                                                                                      \
    X(CHARACTER)                                                                                   \
    X(SYMBOL)                                                                                      \
    X(WORD)        /* a keyword that stands alone: `true`, `break`, a bare `return` */             \
    X(OPEN_STRING) /* with its prefix, if any */                                                   \
    X(TEXT)                                                                                        \
    X(CLOSE_STRING)                                                                                \
    X(PREFIX)  /* also `return`, `const`, `global` and `local` */                                  \
    X(INFIX)   /* also a comma outside brackets, and the implied `*` of `2x` */                    \
    X(POSTFIX) /* `'`, `...`, and the comma of `a, = b` */                                         \
    X(QUESTION)                                                                                    \
    X(COLON) /* of `?:` or of `using A: b` */                                                      \
    X(DOT)                                                                                         \
    X(OPEN_ROUND)                                                                                  \
    X(OPEN_SQUARE)                                                                                 \
    X(OPEN_CURLY)                                                                                  \
    X(OPEN_SUFFIX) /* a bracket that touches a value: `f(`, `f.(`, `a[`, `T{` */                   \
    X(CLOSE)       /* any closing bracket; implied after a MACRO's arguments or an IMPORT */       \
    X(COMMA)                                                                                       \
    X(SEMICOLON) /* a whole run of them in square brackets */                                      \
    X(NEWLINE)                                                                                     \
    X(SPACE)      /* implied between the items of `[a b]` or `@m a b` */                           \
    X(MACRO)      /* one whose arguments follow after spaces */                                    \
    X(MACRO_NAME) /* one whose arguments follow in brackets */                                     \
    X(GENERATOR_FOR)                                                                               \
    X(GENERATOR_IF)                                                                                \
    X(BEGIN) /* also `quote` */                                                                    \
    X(IF)                                                                                          \
    X(ELSEIF)                                                                                      \
    X(ELSE)                                                                                        \
    X(HEADED) /* `for`, `while`, `function`, `struct`, `abstract type`, and so on */               \
    X(LET)                                                                                         \
    X(DO)                                                                                          \
    X(TRY)                                                                                         \
    X(CATCH)                                                                                       \
    X(FINALLY)                                                                                     \
    X(END)                                                                                         \
    X(IMPORT) /* also `using` and `export` */                                                      \
    X(AS)                                                                                          \
    X(FINISH) /* implied at the end of a line of statements */

// clang-format off
#define RULES(X) \
    X(LINE) X(BLOCK) X(EXPRESSION) X(CONSEQUENT) X(BRACKETS) X(SUFFIX) X(FIELD) X(GENERATOR) \
    X(CLAUSE) X(STRING) X(MACRO_CALL) X(COMPOUND) X(DO_BLOCK) X(IMPORTS) X(PATH) X(IMPORTED)
// clang-format on

#define AS_TOKEN(name) TOKEN_##name,
#define AS_RULE(name) RULE_##name,
typedef enum { TOKENS(AS_TOKEN) RULES(AS_RULE) } Syntax;

// From loosest to tightest.
typedef enum {
    PRECEDENCE_NONE, // not a binary operator
    PRECEDENCE_DOCUMENT,
    PRECEDENCE_ASSIGNMENT,
    PRECEDENCE_COMMA,
    PRECEDENCE_PAIR,
    PRECEDENCE_CONDITIONAL,
    PRECEDENCE_ARROW,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_PIPE_LEFT,
    PRECEDENCE_PIPE_RIGHT,
    PRECEDENCE_RANGE,
    PRECEDENCE_PLUS,
    PRECEDENCE_TIMES,
    PRECEDENCE_RATIONAL,
    PRECEDENCE_SHIFT,
    PRECEDENCE_WHERE,
    PRECEDENCE_JUXTAPOSITION,
    PRECEDENCE_UNARY,
    PRECEDENCE_POWER,
    PRECEDENCE_DECLARATION,
    PRECEDENCE_LAMBDA, // on its left: the body reaches as far as an assignment does
    PRECEDENCE_ATOM,
} Precedence;

typedef struct {
    Syntax kind;
    Precedence precedence; // of an INFIX
    uint32_t start, end;
    bool dotted;
    Name name; // of a name, symbol, macro, operator, keyword or opening bracket; without a dot
} Token;

typedef LIST(Token) TokenList;

enum { NESTING_LIMIT = 2000, SOURCE_LIMIT = 16 << 20 };
#define NESTING_MESSAGE "the expression nests deeper than the limit of 2,000 levels"
