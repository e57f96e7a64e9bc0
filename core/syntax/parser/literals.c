// The values of numbers, characters and strings.
#include "core/syntax/parser/convert.h"
#include "core/syntax/spelling.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

static Ast *make_literal(LiteralKind literal, uint64_t bits, Span span) {
    return NEW(Ast, .kind = AST_LITERAL, .span = span, .literal = literal, .bits = bits);
}

static Ast *make_string(const Text *text, size_t skipped, Span span) {
    Ast *string = ast_with_text(AST_STRING, span, text_string(text) + skipped);
    string->length = text->length - skipped;
    return string;
}

static Ast *make_plain_string(const char *text, Span span) {
    return NEW(Ast, .kind = AST_STRING, .span = span, .text = text, .length = strlen(text));
}

// A macro makes an integer of more than 64 bits from its digits.
static Ast *make_wide_integer(const char *macro, const char *text, Span span) {
    return ast_flagged(implied_macro_call(macro, make_plain_string(text, span)), AST_IMPLIED);
}

static bool fits_int128(const char *text) {
    const char *limit = *text == '-' ? "170141183460469231731687303715884105728"
                                     : "170141183460469231731687303715884105727";
    const char *digits = text + strspn(text, "+-0");
    return strlen(digits) == strlen(limit) ? strcmp(digits, limit) <= 0
                                           : strlen(digits) < strlen(limit);
}

// The type is the narrowest that holds as many digits as were written.
static Ast *convert_unsigned(Converter *converter, const char *text, Span span) {
    const char *digits = text + 2;
    size_t digit_bits = text[1] == 'x' ? 4 : 1 + (2 * (text[1] == 'o'));
    char *end = NULL;
    errno = 0;
    uint64_t value = strtoull(digits, &end, 1 << digit_bits);
    if (!*digits || *end) convert_fail(converter, span, "this number lacks digits of its base");
    size_t width = ((strlen(digits) - 1) * digit_bits) + 1;
    bool is_big = width + (text[1] == 'o' && *digits > '3' ? 2 : 0) > 128;
    if (errno || width > 64)
        return make_wide_integer(is_big ? "@big_str" : "@uint128_str", text, span);
    LiteralKind literal = LITERAL_UINT8;
    for (size_t bits = 8; bits < 64 && (width > bits || value >> bits); bits *= 2) literal++;
    return make_literal(literal, value, span);
}

static Ast *convert_float(Converter *converter, char *text, Span span) {
    char *single = strchr(text, 'x') ? NULL : strchr(text, 'f');
    if (single) *single = 'e';
    errno = 0;
    union {
        double wide;
        float narrow;
        uint64_t wide_bits;
        uint32_t narrow_bits;
    } number;
    double value =
        single ? (number.narrow = strtof(text, NULL)) : (number.wide = strtod(text, NULL));
    if (isinf(value))
        convert_fail(converter, span, "this number is too large for its floating-point type");
    return single ? make_literal(LITERAL_FLOAT32, number.narrow_bits, span)
                  : make_literal(LITERAL_FLOAT64, number.wide_bits, span);
}

Ast *convert_number(Converter *converter, Span span) {
    char *text = allocate(span.end - span.start + 1), *out = text;
    for (const char *at = span.source->text + span.start; at < span.source->text + span.end; at++) {
        if (*at == "−"[0]) *out++ = '-';
        else if (isascii(*at) && *at != '_') *out++ = *at;
    }

    if (strpbrk(text, "xob") && !strpbrk(text, "pP"))
        return convert_unsigned(converter, text + (*text == '+'), span);
    if (strpbrk(text, ".eEfpP")) return convert_float(converter, text, span);
    errno = 0;
    long long value = strtoll(text, NULL, 10);
    if (errno) return make_wide_integer(fits_int128(text) ? "@int128_str" : "@big_str", text, span);
    return ast_integer(value, span);
}

// Reads at most `most` digits into `*value`, and returns what follows them.
static const char *read_digits(const char *at, int base, size_t most, uint32_t *value) {
    char digits[9] = {0};
    size_t count = 0;
    for (; count < most && isxdigit((unsigned char)at[count]); count++) digits[count] = at[count];
    char *end = NULL;
    *value = (uint32_t)strtoul(digits, &end, base);
    return at + (end - digits);
}

// Appends what the escape at `at` stands for, and returns what follows it.
static const char *append_escape(Converter *converter, Text *out, const char *at) {
    static const char letters[] = "abefnrtv\\\"'$`", meanings[] = "\a\b\033\f\n\r\t\v\\\"'$`";
    const char *simple = at[1] ? strchr(letters, at[1]) : NULL;
    if (simple) {
        text_append_bytes(out, meanings + (simple - letters), 1);
        return at + 2;
    }
    bool is_unicode = at[1] == 'u' || at[1] == 'U', is_hexadecimal = is_unicode || at[1] == 'x';
    const char *digits = at + 1 + is_hexadecimal;
    size_t most = is_hexadecimal ? 2U << (is_unicode + (at[1] == 'U')) : 3;
    uint32_t code = 0;
    const char *end = read_digits(digits, is_hexadecimal ? 16 : 8, most, &code);
    if (end == digits || code > (is_unicode ? 0x10ffff : 0xff)) {
        uint32_t start = (uint32_t)(at - converter->source->text);
        convert_fail(converter, (Span){converter->source, start, start + 1},
                     "this is not a valid escape: write `\\\\` for a backslash");
    }
    uint8_t bytes[4] = {(uint8_t)code};
    size_t length = is_unicode ? (size_t)utf8proc_encode_char((int32_t)code, bytes) : 1;
    text_append_bytes(out, (const char *)bytes, length);
    return end;
}

static size_t measure_line_break(const char *at) {
    if (at[0] == '\r') return at[1] == '\n' ? 2 : 1;
    return at[0] == '\n';
}

// Appends text with its escapes resolved, and `indent` bytes dropped from each line that has them.
static void append_unescaped(Converter *converter, Text *out, const char *at, const char *end,
                             size_t indent) {
    while (at < end) {
        if (measure_line_break(at)) {
            text_append(out, "\n");
            at += measure_line_break(at);
            if (strspn(at, " \t") >= indent) at += indent;
        } else if (*at == '\\' && measure_line_break(at + 1)) {
            at += 1 + measure_line_break(at + 1);
            at += strspn(at, " \t");
        } else if (*at == '\\') {
            at = append_escape(converter, out, at);
        } else {
            text_append_bytes(out, at++, 1);
        }
    }
}

Ast *convert_character(Converter *converter, Span span) {
    Text text = {0};
    const char *source = span.source->text;
    append_unescaped(converter, &text, source + span.start + 1, source + span.end - 1, 0);
    // A letter with a separate accent is the one character that it shows.
    if (text.length > 1 && count_characters(text.bytes, text.length) > 1 &&
        strlen(text.bytes) == text.length) {
        Name composed = normal_name(text.bytes, text.length);
        text = (Text){0};
        text_append(&text, composed);
    }
    if (!text.length || text.length > 4 || count_characters(text.bytes + 1, text.length - 1))
        convert_fail(converter, span, "single quotes hold one character: write a string in `\"`");
    uint64_t bits = 0;
    for (size_t i = 0; i < text.length; i++)
        bits |= (uint64_t)(uint8_t)text.bytes[i] << (24 - (8 * i));
    return make_literal(LITERAL_CHAR, bits, span);
}

// Whether a backslash joins the line that starts here to the one above.
static bool is_continued(const char *line) {
    const char *end = line - (line[-2] == '\r' ? 2 : 1), *start = end;
    while (start[-1] == '\\') start--;
    return (end - start) % 2;
}

// The length of the blanks that start every line but the first, the empty and the continued ones.
static size_t common_indent(const char *source, const Node *string) {
    const char *model = NULL;
    size_t indent = 0;
    EACH (part, string->children) {
        if (part->kind != TOKEN_TEXT) continue;
        for (const char *at = source + part->start + 1; at <= source + part->end; at++) {
            if (measure_line_break(at - 1) != 1 || measure_line_break(at)) continue;
            if (source[string->start] == '"' && is_continued(at)) continue;
            if (!model) indent = strspn(model = at, " \t");
            size_t shared = 0;
            while (shared < indent && at[shared] == model[shared]) shared++;
            indent = shared;
        }
    }
    return indent;
}

// Backslashes escape only in a run that ends at a quote.
static Ast *convert_raw(const char *source, const Node *string, size_t quotes, Span span) {
    const char *at = source + string->token->end, *closer = source + LAST(string->children)->start;
    size_t indent = quotes == 3 ? common_indent(source, string) : 0;
    bool opens = quotes == 3 && measure_line_break(at);
    Text text = {0};
    while (at < closer) {
        size_t run = strspn(at, "\\");
        text_repeat(&text, "\\", at[run] == *closer ? run / 2 : run);
        at += run;
        at += strncmp(at, "\r\n", 2) == 0;
        if (at < closer) text_append_bytes(&text, at++, 1);
        if (at[-1] == '\n' && strspn(at, " \t") >= indent) at += indent;
    }
    return make_string(&text, opens, span);
}

// r"a"i => @r_str "a" "i"    `ls` => @cmd "ls"
static Ast *convert_string_macro(Converter *converter, const Node *string, Span span) {
    const char *source = span.source->text, *opener = source + span.start;
    uint32_t length = (uint32_t)measure_name(opener),
             quotes = string->token->end - span.start - length;
    Ast *text = convert_raw(source, string, quotes, span);
    if (!length) return implied_macro_call("@cmd", text);
    const char *name =
        format("@%s_%s", normal_name(opener, length), opener[length] == '"' ? "str" : "cmd");
    Span prefix = {span.source, span.start, span.start + length};
    Span suffix = {span.source, LAST(string->children)->start + quotes, span.end};
    Ast *call = ast_macro_call(ast_with_text(AST_NAME, prefix, intern(name)), span);
    text->span = (Span){span.source, prefix.end, suffix.start};
    PUSH(call->children, text);
    if (measure_number(span_text(suffix))) PUSH(call->children, convert_number(converter, suffix));
    else if (suffix.end > suffix.start)
        PUSH(call->children, make_plain_string(span_text(suffix), suffix));
    return call;
}

Ast *convert_string(Converter *converter, const Node *string) {
    const char *source = converter->source->text;
    Span span = node_span(converter, string);
    if (source[span.start] != '"') return convert_string_macro(converter, string, span);
    bool triple = string->token->end - span.start == 3, interpolates = false;
    size_t indent = triple ? common_indent(source, string) : 0;
    Ast *result = ast_new(AST_INTERPOLATION, span);
    EACH (part, string->children) {
        if (part->kind == TOKEN_TEXT) {
            Text text = {0};
            append_unescaped(converter, &text, source + part->start, source + part->end, indent);
            bool opens = triple && part->start == string->token->end &&
                         measure_line_break(source + part->start);
            if (text.length > opens)
                PUSH(result->children, make_string(&text, opens, node_span(converter, part)));
        } else if (part->kind == TOKEN_NAME || part->kind == RULE_BRACKETS) {
            if (part->kind == RULE_BRACKETS && part->children.count != 3)
                convert_fail(converter, node_span(converter, part), "`$(...)` holds one value");
            Ast *value = convert(converter, part);
            if (value->kind == AST_STRING) value = AST(AST_INTERPOLATION, value->span, value);
            PUSH(result->children, value);
            interpolates = true;
        }
    }
    if (interpolates) return result;
    result = result->children.count ? result->children.items[0] : make_string(&(Text){0}, 0, span);
    result->span = span;
    return result;
}
