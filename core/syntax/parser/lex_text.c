// Finds the ends of strings, characters and comments. literals.c gives them their values.
#include "core/syntax/parser/lexer.h"
#include "core/syntax/spelling.h"

#include <string.h>

// The length of the character that is `offset` bytes ahead, which must be UTF-8.
static size_t measure_character(Lexer *lexer, size_t offset) {
    const char *at = lexer_here(lexer) + offset;
    int32_t code = 0;
    size_t length = read_character(at, &code);
    if (code > 0 || lexer->error.message) return length;
    uint32_t start = lexer->position + offset;
    lexer->error.span = (Span){NULL, start, start + 1};
    lexer->error.message = format(
        "the text is not UTF-8 (it has the byte 0x%02x): save it as UTF-8", (unsigned char)*at);
    return length;
}

void lex_stray_character(Lexer *lexer) {
    size_t length = measure_character(lexer, 0);
    int32_t code = 0;
    read_character(lexer_here(lexer), &code);
    if (code >= 0x2018 && code <= 0x201f)
        lexer_fail(lexer, length, "this is a curly quote: write a straight `\"` or `'`");
    else if (code == 0xfffd)
        lexer_fail(lexer, length, "this character replaces text that was not UTF-8");
    else if (code >= 0x2010 && code <= 0x2015)
        lexer_fail(lexer, length, "this is a typographic dash: write `-`");
    else if (!lexer->error.message)
        lexer_fail(lexer, length,
                   format("the character U+%04X has no meaning here", (unsigned)code));
    lexer_emit(lexer, TOKEN_NAME, length, EXPECT_OPERATOR);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

void lex_open_string(Lexer *lexer, size_t prefix_length) {
    static const char *const quotes[] = {"\"\"\"", "\"", "```", "`"};
    const char *const *quote = quotes;
    while (!starts_with(lexer_here(lexer) + prefix_length, *quote)) quote++;
    bool documents =
        lexer_enclosure(lexer)->kind <= ENCLOSURE_BLOCK && lexer->expects == EXPECT_STATEMENT;
    // A macro's string multiplies as its name would, in `9.81u"m"`, and so does a command.
    lexer_begin_value(lexer, prefix_length || **quote == '`');
    lexer_emit(lexer, TOKEN_OPEN_STRING, prefix_length + strlen(*quote), EXPECT_VALUE);
    Enclosure *enclosure = lexer_open(lexer, ENCLOSURE_STRING, *quote);
    enclosure->raw = prefix_length || **quote == '`';
    enclosure->documents = documents && !enclosure->raw;
}

static void lex_interpolation(Lexer *lexer) {
    size_t length = measure_name(lexer_here(lexer) + 1);
    if (!length && lexer_here(lexer)[1] != '(')
        lexer_fail(lexer, 1,
                   "a name or `(` must follow `$` in a string: write `\\$` for a dollar sign");
    lexer->position++;
    const char *here = lexer_here(lexer);
    if (length)
        lexer_emit(lexer, TOKEN_NAME, length, EXPECT_VALUE)->name = normal_name(here, length);
    else if (*here == '(') lexer_open_bracket(lexer, TOKEN_OPEN_ROUND, 1);
}

void lex_in_string(Lexer *lexer) {
    Enclosure enclosure = *lexer_enclosure(lexer);
    const char *here = lexer_here(lexer);
    size_t length = 0, available = lexer->length - lexer->position;
    while (length < available && !starts_with(here + length, enclosure.closer) &&
           (enclosure.raw || here[length] != '$')) {
        if (here[length] == '\\' && length + 1 < available) length++;
        length += measure_character(lexer, length);
    }
    if (length) {
        lexer_emit(lexer, TOKEN_TEXT, length, EXPECT_VALUE);
    } else if (*here == '$') {
        lex_interpolation(lexer);
    } else {
        length = strlen(enclosure.closer);
        bool is_prefixed = enclosure.end - enclosure.start > length;
        if (is_prefixed) length += measure_name(here + length) + measure_number(here + length);
        lexer->enclosures.count--;
        lexer_emit(lexer, TOKEN_CLOSE_STRING, length, EXPECT_OPERATOR);
        lexer->after_docstring = enclosure.documents;
    }
}

void lex_character(Lexer *lexer) {
    lexer_begin_value(lexer, false);
    const char *here = lexer_here(lexer);
    size_t length = starts_with(here, "'''") ? 2 : 1;
    while (here[length] && here[length] != '\n' && here[length] != '\'') {
        if (here[length] == '\\' && here[length + 1] && here[length + 1] != '\n') length++;
        length += measure_character(lexer, length);
    }
    if (here[length] == '\'') length++;
    else lexer_fail(lexer, 1, "this `'` has no matching `'`");
    lexer_emit(lexer, TOKEN_CHARACTER, length, EXPECT_OPERATOR);
}

void reject_lone_return(Lexer *lexer) {
    const char *here = lexer_here(lexer);
    if (here[0] == '\r' && !strchr("\r\n", here[1]))
        lexer_fail(lexer, 1, "this line ends in CR alone: save the text with LF or CRLF");
}

void lex_comment(Lexer *lexer) {
    const char *here = lexer_here(lexer);
    uint32_t start = lexer->position;
    lexer->spaced = true;
    if (starts_with(here, "#=")) {
        lexer->position += 2;
        PUSH(lexer->enclosures, ((Enclosure){ENCLOSURE_COMMENT, start, start + 2, .closer = "=#"}));
    } else if (lexer_enclosure(lexer)->kind != ENCLOSURE_COMMENT) {
        while (lexer->position < lexer->length && *lexer_here(lexer) != '\n') {
            reject_lone_return(lexer);
            lexer->position += measure_character(lexer, 0);
        }
    } else if (starts_with(here, "=#")) {
        lexer->position += 2;
        lexer->enclosures.count--;
    } else {
        lexer->position += measure_character(lexer, 0);
    }
}
