// Tokens that are made of words: names, keywords, symbols, macros and the parts of an import.
#include "core/syntax/parser/lexer.h"
#include "core/syntax/spelling.h"

#include <string.h>

typedef struct {
    const char *word;
    const char *second; // a word that must follow
    Syntax kind;
    Expectation next;
} Keyword;

static const Keyword keywords[] = {
    {"end", NULL, TOKEN_END, EXPECT_OPERATOR},
    {"if", NULL, TOKEN_IF, EXPECT_VALUE},
    {"elseif", NULL, TOKEN_ELSEIF, EXPECT_VALUE},
    {"else", NULL, TOKEN_ELSE, EXPECT_STATEMENT},
    {"for", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"while", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"function", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"struct", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"mutable", "struct", TOKEN_HEADED, EXPECT_VALUE},
    {"abstract", "type", TOKEN_HEADED, EXPECT_VALUE},
    {"module", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"begin", NULL, TOKEN_BEGIN, EXPECT_STATEMENT},
    {"let", NULL, TOKEN_LET, EXPECT_STATEMENT},
    {"do", NULL, TOKEN_DO, EXPECT_STATEMENT},
    {"try", NULL, TOKEN_TRY, EXPECT_STATEMENT},
    {"catch", NULL, TOKEN_CATCH, EXPECT_STATEMENT},
    {"finally", NULL, TOKEN_FINALLY, EXPECT_STATEMENT},
    {"macro", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"quote", NULL, TOKEN_BEGIN, EXPECT_STATEMENT},
    {"baremodule", NULL, TOKEN_HEADED, EXPECT_VALUE},
    {"primitive", "type", TOKEN_HEADED, EXPECT_VALUE},
    {"using", NULL, TOKEN_IMPORT, EXPECT_VALUE},
    {"import", NULL, TOKEN_IMPORT, EXPECT_VALUE},
    {"export", NULL, TOKEN_IMPORT, EXPECT_VALUE},
    {"public", NULL, TOKEN_IMPORT, EXPECT_VALUE},
    {"return", NULL, TOKEN_PREFIX, EXPECT_VALUE},
    {"const", NULL, TOKEN_PREFIX, EXPECT_VALUE},
    {"global", NULL, TOKEN_PREFIX, EXPECT_VALUE},
    {"local", NULL, TOKEN_PREFIX, EXPECT_VALUE},
    {"true", NULL, TOKEN_WORD, EXPECT_OPERATOR},
    {"false", NULL, TOKEN_WORD, EXPECT_OPERATOR},
    {"break", NULL, TOKEN_WORD, EXPECT_OPERATOR},
    {"continue", NULL, TOKEN_WORD, EXPECT_OPERATOR},
};

static bool is(const char *word, const char *other) { return strcmp(word, other) == 0; }

// Extends `*length` over the keyword's second word.
static const Keyword *find_keyword(Name word, const char *text, size_t *length) {
    for (const Keyword *keyword = keywords; keyword < keywords + COUNT(keywords); keyword++) {
        if (*word != *keyword->word || !is(word, keyword->word)) continue;
        if (!keyword->second) return keyword;
        const char *next = text + *length;
        while (measure_blank(next)) next += measure_blank(next);
        if (intern_bytes(next, measure_name(next)) != intern(keyword->second)) return NULL;
        *length = (size_t)(next - text) + strlen(keyword->second);
        return keyword;
    }
    return NULL;
}

// `in`, `isa` and `where`, and the `for` and `if` of a generator.
static bool lex_word_after_value(Lexer *lexer, Name word, size_t length) {
    bool is_for = is(word, "for") && lexer_enclosure(lexer)->in_brackets;
    if (is_for) lexer_close_implied(lexer);
    Enclosure *enclosure = lexer_enclosure(lexer);
    if (is_for || (is(word, "if") && enclosure->in_generator)) {
        enclosure->in_generator = enclosure->ignores_newlines = true;
        enclosure->spaces_separate = false;
        enclosure->commas_separate = !is_for;
        lexer_emit(lexer, is_for ? TOKEN_GENERATOR_FOR : TOKEN_GENERATOR_IF, length, EXPECT_VALUE);
        return true;
    }
    if (lexer->row_ended || !(is(word, "in") || is(word, "isa") || is(word, "where"))) return false;
    Token *token = lexer_emit(lexer, TOKEN_INFIX, length, EXPECT_VALUE);
    token->name = word;
    token->precedence = is(word, "where") ? PRECEDENCE_WHERE : PRECEDENCE_COMPARISON;
    return true;
}

static void close_block(Lexer *lexer, size_t length) {
    for (; lexer_enclosure(lexer)->kind > ENCLOSURE_BLOCK; lexer->enclosures.count--)
        if (!lexer->error.message)
            lexer_fail(
                lexer, length,
                format("expected `%s`, found `end`%s", lexer_enclosure(lexer)->closer,
                       lexer_here(lexer)[length] == ')' && *lexer_enclosure(lexer)->closer == ')'
                           ? ": index with square brackets, as in `x[end]`"
                           : ""));
    if (lexer_enclosure(lexer)->kind == ENCLOSURE_BLOCK) lexer->enclosures.count--;
    else lexer_fail(lexer, length, "this `end` closes nothing");
}

// In `(return a, b)` the comma belongs to the keyword.
static void claim_commas(Lexer *lexer) {
    Enclosure *holder = lexer_enclosure(lexer);
    while (holder->kind == ENCLOSURE_TERNARY) holder--;
    if (holder->kind != ENCLOSURE_BRACKET || !is(holder->closer, ")")) return;
    for (; holder <= lexer_enclosure(lexer); holder++) holder->commas_separate = false;
}

static void lex_keyword(Lexer *lexer, const Keyword *keyword, size_t length) {
    Syntax kind = keyword->kind;
    bool continues = kind == TOKEN_END || kind == TOKEN_ELSE || kind == TOKEN_ELSEIF ||
                     kind == TOKEN_CATCH || kind == TOKEN_FINALLY;
    if (continues) lexer_close_implied(lexer);
    else if (kind != TOKEN_DO) lexer_begin_value(lexer, false);
    if (kind == TOKEN_END) close_block(lexer, length);
    if (kind == TOKEN_IF && lexer_previous(lexer) == TOKEN_ELSE)
        lexer_fail(lexer, length, "write `elseif`, not `else if`");
    if (is(keyword->word, "return") && lexer_ends_expression(lexer, lexer_here(lexer) + length))
        kind = TOKEN_WORD;
    Expectation next = kind == TOKEN_WORD ? EXPECT_OPERATOR : keyword->next;
    lexer_emit(lexer, kind, length, next)->name = intern(keyword->word);
    if (kind == TOKEN_PREFIX) claim_commas(lexer);
    if (kind == TOKEN_IMPORT) lexer_open(lexer, ENCLOSURE_IMPORT, "")->commas_separate = true;
    else if (!continues && kind != TOKEN_WORD && kind != TOKEN_PREFIX)
        lexer_open(lexer, ENCLOSURE_BLOCK, "end");
    if (kind == TOKEN_END || kind == TOKEN_WORD || kind == TOKEN_PREFIX) return;
    Enclosure *enclosure = lexer_enclosure(lexer);
    enclosure->in_signature = is(keyword->word, "function") || is(keyword->word, "macro") ||
                              is(keyword->word, "primitive");
    enclosure->is_module = strstr(keyword->word, "module");
    enclosure->in_header = enclosure->in_signature || kind == TOKEN_DO || kind == TOKEN_CATCH;
}

// `outer` is a keyword only before a variable in the header of a `for`.
static bool is_outer_keyword(const Lexer *lexer, Name word, size_t length) {
    const Enclosure *enclosure = lexer_enclosure(lexer);
    const char *header = lexer->text + enclosure->start, *next = lexer_here(lexer) + length;
    if (!is(word, "outer") || enclosure->kind != ENCLOSURE_BLOCK ||
        strncmp(header, "for", 3) != 0 || header + strcspn(header, ";\n") < next)
        return false;
    const Token *last = &LAST(lexer->tokens);
    if (last->start != enclosure->start && lexer->text[last->start] != ',') return false;
    while (measure_blank(next)) next += measure_blank(next);
    if ((*next == '$' && !measure_blank(next + 1)) || *next == '(')
        return next > lexer_here(lexer) + length;
    return measure_name(next) && intern_bytes(next, measure_name(next)) != intern("in");
}

// `public` is a keyword only where it starts a statement of a file or a module.
static bool is_public_variable(const Lexer *lexer, Name word, size_t length) {
    if (!is(word, "public")) return false;
    const Enclosure *enclosure = lexer_enclosure(lexer);
    const char *next = lexer_here(lexer) + length;
    while (measure_blank(next)) next += measure_blank(next);
    return lexer->expects != EXPECT_STATEMENT ||
           !(enclosure->kind == ENCLOSURE_TOP || enclosure->is_module) || strchr("(=[.", *next);
}

void lex_word(Lexer *lexer, size_t length) {
    const char *here = lexer_here(lexer);
    Name word = NULL;
    size_t whole = measure_any_name(here, &word);
    bool is_spelled = whole > length;
    if (!is_spelled && lexer->expects == EXPECT_OPERATOR &&
        lex_word_after_value(lexer, word, length))
        return;
    bool is_bound = lexer_enclosure(lexer)->in_index && (is(word, "begin") || is(word, "end"));
    bool is_plain = is_spelled || lexer_previous(lexer) == TOKEN_DOT || is_bound ||
                    is_public_variable(lexer, word, length);
    const Keyword *keyword = is_plain ? NULL : find_keyword(word, here, &length);
    if (keyword) {
        lex_keyword(lexer, keyword, length);
    } else if (!is_spelled && (here[length] == '"' || here[length] == '`')) {
        lex_open_string(lexer, length);
    } else if (!is_spelled && is_outer_keyword(lexer, word, length)) {
        lexer_emit(lexer, TOKEN_PREFIX, length, EXPECT_VALUE)->name = word;
    } else {
        lexer_begin_value(lexer, lexer_previous(lexer) != TOKEN_NAME);
        lexer_emit(lexer, TOKEN_NAME, whole, EXPECT_OPERATOR)->name = word;
    }
}

// An operator, or one of the signs that may be quoted like one.
static size_t measure_sign(const char *text, Name *name) {
    Operator found = read_operator(text);
    if (found.length) *name = found.dotted ? intern(format(".%s", found.name)) : found.name;
    else if (*text == '?' || (*text == '.' && !measure_number(text))) *name = intern_bytes(text, 1);
    else return 0;
    return found.length ? found.length : 1;
}

// A sign, perhaps in parentheses. `(.+)` is no sign, but a function that broadcasts.
static size_t measure_quoted_operator(const char *text, Name *name) {
    if (*text != '(') return measure_sign(text, name);
    size_t length = measure_sign(text + 1, name);
    Operator found = read_operator(text + 1);
    return length && text[length + 1] == ')' && (!found.dotted || found.syntactic) ? length + 2 : 0;
}

size_t measure_symbol(const char *text, Name *name) {
    if (*text != ':' || (text[1] == '$' && (text[2] == '(' || measure_name(text + 2)))) return 0;
    size_t length = measure_any_name(text + 1, name);
    if (!length) length = measure_quoted_operator(text + 1, name);
    return length ? length + 1 : 0;
}

static size_t measure_enclosed_name(const char *text, Name *name) {
    size_t length = *text == '(' ? measure_any_name(text + 1, name) : 0;
    return length && text[length + 1] == ')' ? length + 2 : 0;
}

// `@m`, `@(m)`, `@A.m`, `@.` or `@+`. The name keeps the `@`, and leaves out the modules.
static size_t measure_macro(const char *text, Name *name) {
    const char *last = text + 1;
    while (measure_macro_module(last)) last += measure_macro_module(last) + 1;
    size_t length = measure_any_name(last, name);
    if (!length) length = measure_enclosed_name(last, name);
    if (!length && *last == '.' && last[1] != '.') *name = intern("__dot__"), length = 1;
    if (!length) length = measure_sign(last, name);
    *name = intern(format("@%s", *name));
    return length ? (size_t)(last - text) + length : 0;
}

void lex_macro(Lexer *lexer) {
    lexer_begin_value(lexer, lexer_previous(lexer) == TOKEN_NUMBER);
    Name name = NULL;
    size_t length = measure_macro(lexer_here(lexer), &name);
    if (!length) lexer_fail(lexer, ++length, "a macro's name must follow `@`");
    char next = lexer_here(lexer)[length];
    if (next && strchr("([{", next)) {
        lexer_emit(lexer, TOKEN_MACRO_NAME, length, EXPECT_OPERATOR)->name = name;
        lexer_open_bracket(lexer, TOKEN_OPEN_SUFFIX, 1);
    } else {
        lexer_emit(lexer, TOKEN_MACRO, length, EXPECT_STATEMENT)->name = name;
        // What `@doc` describes may be on the next line. Among statements, statements.c joins it.
        bool may_break = name == intern("@doc") && lexer_enclosure(lexer)->ignores_newlines;
        Enclosure *enclosure = lexer_open(lexer, ENCLOSURE_MACRO, "");
        enclosure->spaces_separate = true;
        enclosure->ignores_newlines = may_break;
    }
}

static size_t measure_imported(const char *text, Name *name) {
    if (*text == '@') return measure_macro(text, name);
    if (*text == ':' && measure_symbol(text, name)) return measure_symbol(text, name);
    size_t length = measure_any_name(text, name);
    return length ? length : measure_quoted_operator(text, name);
}

// Whether the dot here starts the operator `..` of `export ..` or `import A...`.
static bool at_two_dots(const Lexer *lexer) {
    const char *here = lexer_here(lexer);
    return lexer->expects != EXPECT_OPERATOR && strncmp(here, "..", 2) == 0 &&
           lexer_ends_expression(lexer, here + 2);
}

bool lex_import(Lexer *lexer) {
    const char *here = lexer_here(lexer);
    Name name = NULL;
    size_t length = measure_imported(here, &name);
    bool after_name = lexer->expects == EXPECT_OPERATOR;
    if (*here == '.' && !at_two_dots(lexer)) lexer_emit(lexer, TOKEN_DOT, 1, EXPECT_VALUE);
    else if (after_name && *here == ':') lexer_emit(lexer, TOKEN_COLON, 1, EXPECT_VALUE);
    else if (after_name && name == intern("as")) lexer_emit(lexer, TOKEN_AS, length, EXPECT_VALUE);
    else if (!after_name && length && *here != '$')
        lexer_emit(lexer, TOKEN_NAME, length, EXPECT_OPERATOR)->name = name;
    else return false;
    return true;
}
