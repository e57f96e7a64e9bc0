// The lexer's loop: layout, brackets, separators and operators.
#include "core/syntax/parser/lexer.h"

#include "core/syntax/spelling.h"

#include <string.h>

Lexer *lexer_new(void) {
    Lexer *lexer = NEW(Lexer, .text = "");
    PUSH(lexer->enclosures, ((Enclosure){ENCLOSURE_TOP, .closer = ""}));
    return lexer;
}

Token *lexer_emit(Lexer *lexer, Syntax kind, size_t length, Expectation next) {
    uint32_t start = lexer->position;
    lexer->position += length;
    PUSH(lexer->tokens, ((Token){.kind = kind, .start = start, .end = lexer->position}));
    lexer->expects = next;
    if (length) lexer->spaced = lexer->row_ended = lexer->after_docstring = false;
    return &LAST(lexer->tokens);
}

static void fail_at(Lexer *lexer, uint32_t start, uint32_t end, const char *message) {
    if (!lexer->error.message) lexer->error = (SyntaxError){message, {NULL, start, end}, false};
}

void lexer_fail(Lexer *lexer, size_t length, const char *message) {
    fail_at(lexer, lexer->position, lexer->position + length, message);
}

Syntax lexer_previous(const Lexer *lexer) {
    return lexer->tokens.count ? LAST(lexer->tokens).kind : TOKEN_NEWLINE;
}

Enclosure *lexer_open(Lexer *lexer, EnclosureKind kind, const char *closer) {
    Enclosure enclosure = kind == ENCLOSURE_TERNARY ? *lexer_enclosure(lexer) : (Enclosure){0};
    enclosure.kind = kind;
    enclosure.in_header = enclosure.in_signature = false;
    enclosure.closer = closer;
    enclosure.start = LAST(lexer->tokens).start;
    enclosure.end = LAST(lexer->tokens).end;
    if (kind != ENCLOSURE_BLOCK) {
        enclosure.in_index = lexer_enclosure(lexer)->in_index;
        enclosure.in_brackets = kind == ENCLOSURE_BRACKET || lexer_enclosure(lexer)->in_brackets;
    }
    if (lexer->enclosures.count > NESTING_LIMIT)
        fail_at(lexer, enclosure.start, enclosure.end, NESTING_MESSAGE);
    PUSH(lexer->enclosures, enclosure);
    return lexer_enclosure(lexer);
}

static void fail_unclosed(Lexer *lexer) {
    const Enclosure *enclosure = lexer_enclosure(lexer);
    if (lexer->error.message) return;
    fail_at(lexer, enclosure->start, enclosure->end,
            format("this `%.*s` has no matching `%s`", (int)(enclosure->end - enclosure->start),
                   lexer->text + enclosure->start, enclosure->closer));
}

static void close_implied_enclosure(Lexer *lexer) {
    if (lexer_enclosure(lexer)->kind == ENCLOSURE_TERNARY) fail_unclosed(lexer);
    lexer->enclosures.count--;
    lexer_emit(lexer, TOKEN_CLOSE, 0, EXPECT_OPERATOR);
}

void lexer_close_implied(Lexer *lexer) {
    while (lexer_enclosure(lexer)->kind >= ENCLOSURE_TERNARY) close_implied_enclosure(lexer);
}

static void emit_infix(Lexer *lexer, size_t length, const char *name, Precedence precedence) {
    Token *token = lexer_emit(lexer, TOKEN_INFIX, length, EXPECT_VALUE);
    token->name = intern(name);
    token->precedence = precedence;
}

static void leave_header(Enclosure *enclosure) {
    enclosure->in_header = enclosure->in_signature = false;
}

static void end_header(Lexer *lexer) {
    leave_header(lexer_enclosure(lexer));
    lexer_emit(lexer, TOKEN_NEWLINE, 0, EXPECT_STATEMENT);
}

static void separate_by_space(Lexer *lexer) {
    Enclosure *enclosure = lexer_enclosure(lexer);
    if (enclosure->kind == ENCLOSURE_MACRO) enclosure->ignores_newlines = false;
    lexer_emit(lexer, TOKEN_SPACE, 0, EXPECT_VALUE);
}

void lexer_begin_value(Lexer *lexer, bool can_multiply) {
    if (lexer->expects != EXPECT_OPERATOR) return;
    if (lexer_enclosure(lexer)->in_header) end_header(lexer);
    else if (lexer->row_ended) lexer_emit(lexer, TOKEN_NEWLINE, 0, EXPECT_VALUE);
    else if (lexer->spaced && lexer_enclosure(lexer)->spaces_separate) separate_by_space(lexer);
    else if (lexer->spaced && lexer->after_docstring) emit_infix(lexer, 0, "", PRECEDENCE_DOCUMENT);
    else if (!lexer->spaced && can_multiply && lexer_previous(lexer) != TOKEN_CLOSE_STRING)
        emit_infix(lexer, 0, "*", PRECEDENCE_JUXTAPOSITION);
}

static bool blank_at(const char *text) { return strchr("\n#", *text) || measure_blank(text); }

static const char *skip_blanks(const char *text) {
    for (size_t step = measure_blank(text); step; step = measure_blank(text)) text += step;
    return text;
}

bool lexer_ends_expression(const Lexer *lexer, const char *text) {
    text = skip_blanks(text);
    while (text[0] == '#' && text[1] == '=') {
        const char *close = text + 2;
        while (*close && *close != '\n' && strncmp(close, "=#", 2) != 0) close++;
        text = *close == '=' ? skip_blanks(close + 2) : close;
    }
    if (!*text || strchr("\n#,;)]}", *text)) return true;
    if (*text == ':') return blank_at(text + 1);
    Name word = intern_bytes(text, measure_name(text));
    if (word == intern("end")) return !lexer_enclosure(lexer)->in_index;
    return word == intern("else") || word == intern("elseif") || word == intern("catch") ||
           word == intern("finally");
}

// Whether what is here touches the value before it.
static bool touches_value(const Lexer *lexer) {
    return lexer->expects == EXPECT_OPERATOR && !lexer->spaced;
}

static bool lex_newline(Lexer *lexer) {
    if (lexer->expects != EXPECT_VALUE)
        while (lexer_enclosure(lexer)->kind >= ENCLOSURE_TERNARY &&
               !lexer_enclosure(lexer)->ignores_newlines)
            close_implied_enclosure(lexer);
    const Enclosure *enclosure = lexer_enclosure(lexer);
    if (lexer->expects == EXPECT_VALUE || enclosure->ignores_newlines ||
        enclosure->kind == ENCLOSURE_BRACKET) {
        lexer->row_ended = lexer->expects == EXPECT_OPERATOR && !enclosure->ignores_newlines;
        lexer->spaced = true;
        lexer->position++;
        return false;
    }
    leave_header(lexer_enclosure(lexer));
    lexer_emit(lexer, enclosure->kind == ENCLOSURE_TOP ? TOKEN_FINISH : TOKEN_NEWLINE, 1,
               EXPECT_STATEMENT);
    return enclosure->kind == ENCLOSURE_TOP;
}

void lexer_open_bracket(Lexer *lexer, Syntax kind, size_t length) {
    bool is_quoted =
        lexer_previous(lexer) == TOKEN_PREFIX && LAST(lexer->tokens).name == intern(":");
    const char *bracket = lexer_here(lexer) + length - 1;
    Token *token = lexer_emit(lexer, kind, length, EXPECT_VALUE);
    token->name = intern_bytes(bracket, 1);
    token->dotted = length > 1;
    const char *closer = *bracket == '(' ? ")" : "}";
    Enclosure *enclosure = lexer_open(lexer, ENCLOSURE_BRACKET, *bracket == '[' ? "]" : closer);
    enclosure->commas_separate = true;
    enclosure->spaces_separate = *bracket == '[' || kind == TOKEN_OPEN_CURLY;
    enclosure->ignores_newlines = !enclosure->spaces_separate;
    enclosure->in_index =
        (enclosure->in_index && !is_quoted) || (*bracket == '[' && kind == TOKEN_OPEN_SUFFIX);
}

// Whether the last value is `2`, `(2)` or `(-2)`, which a bracket multiplies and does not call.
static bool follows_number(const Lexer *lexer) {
    if (lexer_previous(lexer) != TOKEN_CLOSE) return lexer_previous(lexer) == TOKEN_NUMBER;
    const Token *first = lexer->tokens.items, *token = &LAST(lexer->tokens);
    if (token - first < 2 || token[-1].kind != TOKEN_NUMBER) return false;
    token -= 2;
    if (token > first && token->kind == TOKEN_PREFIX && token->name == intern("-")) token--;
    return token->kind == TOKEN_OPEN_ROUND && (token == first || token[-1].name != intern("$"));
}

static void lex_open(Lexer *lexer, Syntax kind) {
    bool multiplies = kind == TOKEN_OPEN_ROUND && follows_number(lexer);
    if (touches_value(lexer) && !multiplies) kind = TOKEN_OPEN_SUFFIX;
    else lexer_begin_value(lexer, multiplies);
    lexer_open_bracket(lexer, kind, 1);
}

static void lex_close(Lexer *lexer) {
    lexer_close_implied(lexer);
    const Enclosure *enclosure = lexer_enclosure(lexer);
    char bracket = *lexer_here(lexer);
    if (enclosure->kind != ENCLOSURE_BRACKET && !lexer->error.message)
        lexer_fail(lexer, 1, format("this `%c` closes nothing", bracket));
    else if (bracket != *enclosure->closer && !lexer->error.message)
        lexer_fail(lexer, 1, format("expected `%s`, found `%c`", enclosure->closer, bracket));
    if (enclosure->kind == ENCLOSURE_BRACKET) lexer->enclosures.count--;
    lexer_emit(lexer, TOKEN_CLOSE, 1, EXPECT_OPERATOR);
}

static void lex_comma(Lexer *lexer) {
    if (lexer_enclosure(lexer)->kind == ENCLOSURE_MACRO && lexer->expects == EXPECT_STATEMENT)
        close_implied_enclosure(lexer);
    const char *next = skip_blanks(lexer_here(lexer) + 1);
    Enclosure *enclosure = lexer_enclosure(lexer);
    if (enclosure->kind == ENCLOSURE_BRACKET)
        enclosure->has_commas = enclosure->ignores_newlines = true;
    if (enclosure->commas_separate) lexer_emit(lexer, TOKEN_COMMA, 1, EXPECT_VALUE);
    else if (read_operator(next).name == intern("="))
        lexer_emit(lexer, TOKEN_POSTFIX, 1, EXPECT_OPERATOR)->name = intern(",");
    else emit_infix(lexer, 1, ",", PRECEDENCE_COMMA);
}

static void lex_semicolon(Lexer *lexer) {
    lexer_close_implied(lexer);
    Enclosure *enclosure = lexer_enclosure(lexer);
    bool bracketed = enclosure->kind == ENCLOSURE_BRACKET;
    enclosure->commas_separate = bracketed;
    enclosure->in_generator = false;
    leave_header(enclosure);
    lexer_emit(lexer, TOKEN_SEMICOLON,
               enclosure->spaces_separate ? strspn(lexer_here(lexer), ";") : 1,
               bracketed ? EXPECT_VALUE : EXPECT_STATEMENT);
}

static void require_spaces(Lexer *lexer) {
    if (!lexer->spaced || !blank_at(lexer_here(lexer) + 1))
        lexer_fail(lexer, 1, "`?` and `:` need spaces around them in `a ? b : c`");
}

static void lex_question(Lexer *lexer) {
    require_spaces(lexer);
    lexer_emit(lexer, TOKEN_QUESTION, 1, EXPECT_VALUE);
    lexer_open(lexer, ENCLOSURE_TERNARY, ":");
}

// The `:` of `a ? b : c`, which also ends a macro call in `b`.
static bool lex_alternative(Lexer *lexer) {
    const Enclosure *enclosure = lexer_enclosure(lexer);
    if (lexer->expects != EXPECT_OPERATOR) return false;
    if (lexer->spaced && blank_at(lexer_here(lexer) + 1) && !lexer->error.message)
        while (enclosure->kind == ENCLOSURE_MACRO) enclosure--;
    if (enclosure->kind != ENCLOSURE_TERNARY) return false;
    while (lexer_enclosure(lexer) != enclosure) close_implied_enclosure(lexer);
    require_spaces(lexer);
    lexer->enclosures.count--;
    lexer_emit(lexer, TOKEN_COLON, 1, EXPECT_VALUE);
    return true;
}

static void emit_operator(Lexer *lexer, Syntax kind, Operator found) {
    bool ends_value = kind == TOKEN_NAME || kind == TOKEN_POSTFIX;
    Token *token =
        lexer_emit(lexer, kind, found.length, ends_value ? EXPECT_OPERATOR : EXPECT_VALUE);
    token->name = found.name;
    token->dotted = found.dotted;
    token->precedence = found.precedence;
}

static void lex_colon_value(Lexer *lexer) {
    Name name = NULL;
    size_t length = measure_symbol(lexer_here(lexer), &name);
    const char *next = lexer_here(lexer) + 1;
    bool quotes = (*next && strchr("([{\"'`@$", *next)) || measure_number(next);
    if (length) lexer_emit(lexer, TOKEN_SYMBOL, length, EXPECT_OPERATOR)->name = name;
    else emit_operator(lexer, quotes ? TOKEN_PREFIX : TOKEN_NAME, operator_named(":"));
}

static void reject_foreign_operator(Lexer *lexer, Operator found) {
    const char *text = lexer_here(lexer) + found.dotted;
    if (strncmp(text, "**", 2) == 0)
        lexer_fail(lexer, found.length + 1,
                   "`**` is not an operator: write a power with `^` or `.^`");
    if (strncmp(text, "~=", 2) == 0)
        lexer_fail(lexer, found.length + 1, "`~=` is not an operator: write `!=` or `.!=`");
}

// Python's `if x > 1:` would be a range that ends on the next line.
static void reject_block_colon(Lexer *lexer) {
    const char *next = skip_blanks(lexer_here(lexer) + 1);
    bool ends_line = *next == '\n' || (next[0] == '#' && next[1] != '=');
    if (ends_line && lexer_enclosure(lexer)->kind == ENCLOSURE_BLOCK)
        lexer_fail(lexer, 1,
                   "a line cannot end in `:`: a block needs no colon, and ends with `end`");
}

// `[a -b]` has two items, and `[a - b]` and `[a-b]` have one.
static bool starts_item(const Lexer *lexer, Operator found) {
    const Enclosure *enclosure = lexer_enclosure(lexer);
    bool is_sign = (found.unary && !strchr(found.name, ':')) || found.name == intern(":");
    if (found.dotted && strchr("&~", *found.name)) is_sign = *found.name == '~';
    return is_sign && lexer->spaced && enclosure->spaces_separate && !enclosure->has_commas &&
           !blank_at(lexer_here(lexer) + found.length);
}

static bool is_infix(const Lexer *lexer, Operator found) {
    if (lexer->expects != EXPECT_OPERATOR || !found.precedence || lexer->row_ended) return false;
    bool relates_types = found.unary && strchr(found.name, ':');
    return lexer_enclosure(lexer)->in_signature ? relates_types : !starts_item(lexer, found);
}

static bool is_prefix(const Lexer *lexer, Operator found) {
    bool names_function =
        lexer_previous(lexer) == TOKEN_HEADED && lexer_enclosure(lexer)->in_signature;
    if (names_function && lexer_here(lexer)[found.length] == '(' && found.name != intern("$"))
        return false;
    if (found.dotted && strpbrk(found.name, "&:")) return false;
    const char *next = skip_blanks(lexer_here(lexer) + found.length);
    return found.unary && *next != '=' && !lexer_ends_expression(lexer, next);
}

static void lex_operator(Lexer *lexer, Operator found) {
    reject_foreign_operator(lexer, found);
    if (found.name == intern(":=") && !is_infix(lexer, found)) found = operator_named(":");
    bool is_colon = found.name == intern(":");
    if (is_colon && lex_alternative(lexer)) return;
    if (found.name == intern("...")) {
        emit_operator(lexer, TOKEN_POSTFIX, found);
    } else if (is_infix(lexer, found)) {
        if (is_colon) reject_block_colon(lexer);
        emit_operator(lexer, TOKEN_INFIX, found);
    } else {
        lexer_begin_value(lexer, strstr("√∛∜", found.name) != NULL);
        if (is_colon) lex_colon_value(lexer);
        else if (is_prefix(lexer, found)) emit_operator(lexer, TOKEN_PREFIX, found);
        else // The grammar refuses an INFIX here.
            emit_operator(lexer, found.syntactic ? TOKEN_INFIX : TOKEN_NAME, found);
    }
}

static void lex_number(Lexer *lexer, size_t length) {
    const char *last = lexer_here(lexer) + length - 1;
    Operator next = read_operator(last);
    if (next.dotted && !lexer->error.message)
        lexer_fail(
            lexer, length + next.length - 1,
            format("the dot could belong to the number or to `.%s`: add a space", next.name));
    if (*last == '.' && (measure_name(last + 1) || last[1] == '('))
        lexer_fail(lexer, length, "a number that ends in a dot cannot multiply: add `0` or `*`");
    lexer_begin_value(lexer, false);
    lexer_emit(lexer, TOKEN_NUMBER, length, EXPECT_OPERATOR);
}

static void lex_dot(Lexer *lexer) {
    char next = lexer_here(lexer)[1];
    if (!touches_value(lexer)) lexer_fail(lexer, 1, "a `.` must touch the value before it");
    if (next == '\'') lexer_fail(lexer, 2, "`.'` is not an operator: write `'` or `transpose`");
    if (next == '(') lexer_open_bracket(lexer, TOKEN_OPEN_SUFFIX, 2);
    else lexer_emit(lexer, TOKEN_DOT, 1, EXPECT_STATEMENT);
}

static void lex_apostrophe(Lexer *lexer) {
    const char *here = lexer_here(lexer);
    size_t length = 1 + measure_operator_suffix(here + 1);
    if (touches_value(lexer))
        lexer_emit(lexer, TOKEN_POSTFIX, length, EXPECT_OPERATOR)->name = normal_name(here, length);
    else lex_character(lexer);
}

static void lex_spelled(Lexer *lexer) {
    const char *here = lexer_here(lexer);
    size_t name = measure_name(here), number = measure_number(here);
    Operator found = name || number ? (Operator){0} : read_operator(here);
    if (name) lex_word(lexer, name);
    else if (number) lex_number(lexer, number);
    else if (found.length) lex_operator(lexer, found);
    else if (*here == '.') lex_dot(lexer);
    else lex_stray_character(lexer);
}

static void lex_token(Lexer *lexer) {
    switch (*lexer_here(lexer)) {
    case '(': lex_open(lexer, TOKEN_OPEN_ROUND); break;
    case '[': lex_open(lexer, TOKEN_OPEN_SQUARE); break;
    case '{': lex_open(lexer, TOKEN_OPEN_CURLY); break;
    case ')':
    case ']':
    case '}': lex_close(lexer); break;
    case ',': lex_comma(lexer); break;
    case ';': lex_semicolon(lexer); break;
    case '?': lex_question(lexer); break;
    case '@': lex_macro(lexer); break;
    case '\'': lex_apostrophe(lexer); break;
    case '"':
    case '`': lex_open_string(lexer, 0); break;
    default: lex_spelled(lexer);
    }
}

bool lexer_scan_line(Lexer *lexer) {
    while (lexer->position < lexer->length) {
        const char *here = lexer_here(lexer);
        EnclosureKind inside = lexer_enclosure(lexer)->kind;
        if (lexer->stops_after_value && inside == ENCLOSURE_TOP &&
            lexer->expects == EXPECT_OPERATOR)
            return false;
        if (inside == ENCLOSURE_STRING) {
            lex_in_string(lexer);
        } else if (inside == ENCLOSURE_COMMENT || *here == '#') {
            lex_comment(lexer);
        } else if (*here == '\n') {
            if (lex_newline(lexer)) return true;
        } else if (measure_blank(here)) {
            reject_lone_return(lexer);
            lexer->position += measure_blank(here);
            lexer->spaced = true;
        } else if (inside != ENCLOSURE_IMPORT || !lex_import(lexer)) {
            lex_token(lexer);
        }
    }
    return false;
}

void lexer_finish(Lexer *lexer) {
    bool was_valid = !lexer->error.message;
    if (lexer->expects != EXPECT_VALUE) lexer_close_implied(lexer);
    while (lexer_enclosure(lexer)->kind >= ENCLOSURE_TERNARY) lexer->enclosures.count--;
    if (lexer->enclosures.count > 1) fail_unclosed(lexer);
    else if (lexer->expects == EXPECT_VALUE)
        fail_at(lexer, LAST(lexer->tokens).start, LAST(lexer->tokens).end,
                "the input ends where a value must follow");
    if (was_valid) lexer->error.is_incomplete = lexer->error.message != NULL;
    lexer_emit(lexer, TOKEN_FINISH, 0, EXPECT_STATEMENT);
}

bool input_is_complete(Lexer *lexer, const Text *input) {
    // A statement past the limit is still followed to its end, so that none of it runs, within
    // reason.
    if (input->length - lexer->position > SOURCE_LIMIT || input->length > INT32_MAX) return true;
    if (lexer->tokens.count > 1) {
        lexer->tokens.items[0] = LAST(lexer->tokens);
        lexer->tokens.count = 1;
    }
    lexer->text = text_string(input);
    lexer->length = (uint32_t)input->length;
    while (lexer_scan_line(lexer)) lexer->tokens.count = 0;
    return lexer->enclosures.count == 1 && lexer->expects != EXPECT_VALUE;
}
