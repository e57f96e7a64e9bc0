#include "backends/portable/code.h"

#include "backends/portable/fields.h"
#include "core/library/shortest.h"
#include "core/object/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

enum { LINE_WIDTH = 92 };

void code_add(Code *code, const Origin *origin, const char *pattern, ...) {
    check_stack(); // a `main` may hold millions of values
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    PUSH(*code, ((CodeLine){.text = text_string(&text), .origin = origin}));
}

void code_append(Code *code, Code lines, const char *indent) {
    EACH (line, lines) {
        check_stack();
        if (*line.text) line.text = format("%s%s", indent, line.text);
        PUSH(*code, line);
    }
}

void code_add_list(Code *code, const char *opening, NameList items, const char *closing) {
    const char *line = opening;
    EACH (item, items) {
        const char *comma = item_index + 1 < items.count ? "," : "";
        if (item_index && strlen(line) + strlen(item) > LINE_WIDTH) {
            code_add(code, NULL, "%s", line);
            line = "       ";
        }
        line = format("%s%s%s%s", line, item_index ? " " : "", item, comma);
    }
    code_add(code, NULL, "%s%s", line, closing);
}

const char *code_text(Code code) {
    Text text = {0};
    EACH (line, code) text_format(&text, "%s\n", line.text);
    return text_string(&text);
}

const char *joined(NameList items, const char *separator) {
    Text text = {0};
    EACH (item, items) {
        check_stack();
        text_format(&text, "%s%s", item_index ? separator : "", item);
    }
    return text_string(&text);
}

static void append_character(Text *text, int32_t character) {
    enum { SMALL_ALPHA = 0x3b1, SUBSCRIPT_ZERO = 0x2080 };
    static const char *const greek[] = {
        "alpha", "beta",   "gamma",   "delta", "epsilon", "zeta",    "eta",  "theta", "iota",
        "kappa", "lambda", "mu",      "nu",    "xi",      "omicron", "pi",   "rho",   "sigma",
        "sigma", "tau",    "upsilon", "phi",   "chi",     "psi",     "omega"};
    uint32_t letter = (uint32_t)(utf8proc_tolower(character) - SMALL_ALPHA);
    uint32_t digit = (uint32_t)(character - SUBSCRIPT_ZERO);
    if (letter < COUNT(greek))
        text_format(text, "%c%s",
                    character < SMALL_ALPHA ? toupper(*greek[letter]) : *greek[letter],
                    greek[letter] + 1);
    else if (digit < 10) text_format(text, "%u", digit);
    else if (character >= 0x80) text_format(text, "u%04x", character);
    else if (isalnum(character)) text_format(text, "%c", character);
    else if (text->length && text->bytes[text->length - 1] != '_') text_append(text, "_");
}

const char *identifier(const char *name) {
    Text text = {0};
    while (*name) {
        int32_t character;
        utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)name, -1, &character);
        append_character(&text, length > 0 ? character : '_');
        name += length > 0 ? length : 1;
    }
    const char *word = text_string(&text);
    int length = (int)text.length - (text.length && word[text.length - 1] == '_');
    return format("%s%.*s", isalpha(*word) ? "" : "v", length, word);
}

Name claim(Namer *namer, const char *name) {
    const char *stem = identifier(name);
    if (namer->is_reserved && namer->is_reserved(stem)) stem = format("%s_", stem);
    Name first = intern(stem), word = first;
    uintptr_t uses = (uintptr_t)map_get(&namer->uses, first);
    const char *gap = isdigit(stem[strlen(stem) - 1]) ? "_" : "";
    while (map_get(&namer->uses, word) || (namer->is_reserved && namer->is_reserved(word)))
        word = intern(format("%s%s%zu", stem, gap, ++uses));
    map_put(&namer->uses, word, (void *)1);
    if (uses) map_put(&namer->uses, first, (void *)uses);
    return word;
}

const char *suggested_name(const Instruction *value, const char *fallback) {
    if (value->op != IR_LOAD) return value->name ? value->name : fallback;
    NameList words = {0};
    PUSH(words, value->operands.items[0]->name);
    FieldPath path = path_to_leaf(value->access->element, value->access->leaf);
    EACH (field, path) PUSH(words, field.name);
    if (!path.count) PUSH(words, "i");
    return joined(words, ".");
}

uint64_t literal_bits(const Instruction *literal) {
    return literal->op == IR_CONSTANT ? unbox_bits(literal->constant) : 0;
}

double float_from_bits(const Type *type, uint64_t bits) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {bits};
    return type == types.float64 ? number.wide : number.narrow;
}

int64_t signed_from_bits(const Type *type, uint64_t bits) {
    unsigned spare = 64 - scalar_width(type);
    return (int64_t)(bits << spare) >> spare;
}

const char *float_text(const Type *type, double number) {
    enum { SMALLEST_PLAIN = -5, LARGEST_PLAIN = 15 };
    char text[SHORTEST_SIZE];
    shortest_scientific(text, number, type == types.float32);
    const char *mark = strchr(text, 'e'), *point = strchr(text, '.');
    int exponent = (int)strtol(mark + 1, NULL, 10), decimals = point ? (int)(mark - point) - 1 : 0;
    if (exponent < SMALLEST_PLAIN || exponent > LARGEST_PLAIN)
        return format("%.*s%se%d", (int)(mark - text), text, point ? "" : ".0", exponent);
    return format("%.*f", decimals > exponent ? decimals - exponent : 1, strtod(text, NULL));
}
