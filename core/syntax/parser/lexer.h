// From text to tokens. The lexer keeps a stack of what is open, and knows whether a value or an
// operator comes next, which settles `[1 -2]`, `x'x`, `f (x)`, `a ? b : c` and `a[end]`.
//
// It never looks past the end of a line, so it can go on when more lines arrive. It also goes on
// after an error, so that the end of a wrong statement is still found.
#pragma once

#include "core/syntax/parse.h"
#include "core/syntax/token.h"

typedef enum {
    ENCLOSURE_TOP,
    ENCLOSURE_BLOCK,
    ENCLOSURE_BRACKET,
    ENCLOSURE_STRING,
    ENCLOSURE_COMMENT,
    // These three end with whatever holds them.
    ENCLOSURE_TERNARY,
    ENCLOSURE_MACRO,
    ENCLOSURE_IMPORT,
} EnclosureKind;

typedef struct {
    EnclosureKind kind;
    uint32_t start, end; // of the opening token
    const char *closer;
    bool spaces_separate, commas_separate, ignores_newlines;
    bool in_index;     // `begin` and `end` are names
    bool in_brackets;  // `for` after a value starts a generator
    bool in_generator; // `if` after a value starts a filter
    bool has_commas;   // so `[a, b -c]` has two items
    bool in_header;    // of `function`, `do` or `catch`, which a second value ends
    bool in_signature; // and so does most any operator, as in `macro m() :a end`
    bool is_module;
    bool raw;       // a string without interpolation
    bool documents; // a string that starts a statement
} Enclosure;

typedef enum {
    EXPECT_STATEMENT, // a value or nothing
    EXPECT_VALUE,     // on this line or a later one
    EXPECT_OPERATOR,
} Expectation;

struct Lexer {
    const char *text; // ends with a zero byte
    uint32_t length, position;
    LIST(Enclosure) enclosures;
    TokenList tokens;
    Expectation expects;
    bool spaced;          // blanks precede the position
    bool row_ended;       // so does a line break in square brackets
    bool after_docstring; // the last token closed a string that starts a statement
    bool stops_after_value;
    SyntaxError error; // the first; its span has no source
};

// Adds tokens up to the end of a line of whole statements, and says whether it reached one.
bool lexer_scan_line(Lexer *lexer);
// Ends the input, which is an error if something is still open.
void lexer_finish(Lexer *lexer);

// The rest is shared by lexer.c (layout and brackets), lex_words.c and lex_text.c.

static inline const char *lexer_here(const Lexer *lexer) { return lexer->text + lexer->position; }
static inline Enclosure *lexer_enclosure(const Lexer *lexer) { return &LAST(lexer->enclosures); }

// Adds a token of the next `length` bytes, and moves past them.
Token *lexer_emit(Lexer *lexer, Syntax kind, size_t length, Expectation next);
// Reports the next `length` bytes.
void lexer_fail(Lexer *lexer, size_t length, const char *message);
// Opens an enclosure at the last token.
Enclosure *lexer_open(Lexer *lexer, EnclosureKind kind, const char *closer);
void lexer_open_bracket(Lexer *lexer, Syntax kind, size_t length);
// Closes the enclosures that end with whatever holds them.
void lexer_close_implied(Lexer *lexer);
// Adds the token that is implied between a value and the one that starts here.
void lexer_begin_value(Lexer *lexer, bool can_multiply);
// The kind of the last token, or TOKEN_NEWLINE.
Syntax lexer_previous(const Lexer *lexer);
// Whether no value starts at `text`, after blanks.
bool lexer_ends_expression(const Lexer *lexer, const char *text);

void lex_word(Lexer *lexer, size_t length);
void lex_macro(Lexer *lexer);
// A piece of `using`, `import` or `export`. False when none is here.
bool lex_import(Lexer *lexer);
// A symbol such as `:a`, `:+` or `:(==)` at `text`: its length, or 0.
size_t measure_symbol(const char *text, Name *name);

void lex_open_string(Lexer *lexer, size_t prefix_length);
void lex_in_string(Lexer *lexer);
void lex_character(Lexer *lexer);
// Such a break would join two lines, and let a comment swallow the rest of a file.
void reject_lone_return(Lexer *lexer);
void lex_comment(Lexer *lexer);
void lex_stray_character(Lexer *lexer);
