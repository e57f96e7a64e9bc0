#include "introspect/render/colours.h"

#include "core/syntax/spelling.h"
#include "introspect/account/spot.h"

#define KEYWORDS "function end for in if else while return break continue try catch "

static Coloured token_among(const char *code, const char *keywords) {
    size_t length = measure_name(code);
    if (*code == '%' || *code == '@')
        return (Coloured){*code == '%' ? COLOUR_TEMPORARY : COLOUR_GLOBAL,
                          1 + measure_name(code + 1) + strspn(code + 1, "0123456789")};
    if (length && is_listed(format("%.*s", (int)length, code), keywords))
        return (Coloured){COLOUR_KEYWORD, length};
    if (length > 2 && *code >= 'A' && *code <= 'Z') return (Coloured){COLOUR_TYPE, length};
    if (length) return (Coloured){COLOUR_PLAIN, length};
    if (measure_number(code)) return (Coloured){COLOUR_NUMBER, measure_number(code)};
    return (Coloured){COLOUR_PLAIN, 1};
}

Coloured listing_token(const char *code) {
    return token_among(code,
                       KEYWORDS "define declare dynamic invoke vectorize unroll tile parallel");
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t measure_comment(const char *code) {
    if (!starts_with(code, "#=")) return strcspn(code, "\n");
    size_t length = 2;
    for (int depth = 1; depth && code[length];) {
        int step = starts_with(code + length, "#=") - starts_with(code + length, "=#");
        depth += step;
        length += step ? 2 : 1;
    }
    return length;
}

static size_t measure_string(const char *code) {
    const char *quote = starts_with(code, "\"\"\"") ? "\"\"\"" : format("%c", *code);
    size_t length = strlen(quote);
    while (code[length] && !starts_with(code + length, quote))
        length += code[length] == '\\' && code[length + 1] ? 2 : 1;
    return code[length] ? length + strlen(quote) : length;
}

// `'"'` and `'#'` start no string or comment. Any other `'` may be an adjoint.
static size_t measure_character(const char *code) {
    size_t last = code[0] == '\'' && code[1] == '\\' ? 2 : 1;
    bool is_one = code[0] == '\'' && code[last] && strchr("\"`#", code[last]);
    return is_one && code[last + 1] == '\'' ? last + 2 : 0;
}

Coloured source_token(const char *code) {
    if (*code == '#') return (Coloured){COLOUR_COMMENT, measure_comment(code)};
    if (*code == '"' || *code == '`') return (Coloured){COLOUR_STRING, measure_string(code)};
    if (measure_character(code)) return (Coloured){COLOUR_STRING, measure_character(code)};
    if (*code == '%') return (Coloured){COLOUR_PLAIN, 1};
    return token_among(code, KEYWORDS "elseif finally begin let do const global local struct "
                                      "mutable module macro quote using import export where");
}

const char *colour_name(Colour colour) {
    static const char *const names[] = {
        [COLOUR_PLAIN] = "",        [COLOUR_KEYWORD] = "keyword", [COLOUR_TYPE] = "type",
        [COLOUR_NUMBER] = "number", [COLOUR_TEMPORARY] = "value", [COLOUR_GLOBAL] = "value",
        [COLOUR_STRING] = "string", [COLOUR_COMMENT] = "comment"};
    return names[colour];
}
