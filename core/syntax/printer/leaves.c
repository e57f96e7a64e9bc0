// Prints names, constants and line numbers.
#include "core/syntax/printer/printer.h"
#include "core/syntax/spelling.h"

#include <ctype.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

const char *(*embedded_value_text)(void *value);

static bool reads_as(const char *text, double value, bool single) {
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == value;
}

// Trying each precision finds the fewest digits that give the value back. Above a power of two the
// floats lie twice as far apart, so digits that are rounded up may do where the nearest do not.
static const char *finite_float_text(double value, bool single) {
    const long double raised = value * (1 + ((single ? FLT_EPSILON : DBL_EPSILON) / 8.0L));
    long double shown = value;
    int decimals = 0;
    for (int tries = 1; !reads_as(format("%.*Le", decimals, shown), value, single); tries++) {
        shown = tries % 2 ? raised : value;
        decimals = tries / 2;
    }
    const char *scientific = format("%.*Le", decimals, shown);
    const char *marker = strchr(scientific, 'e');
    int exponent = (int)strtol(marker + 1, NULL, 10);
    if (exponent >= -4 && exponent < 6)
        return format("%.*Lf%s", decimals > exponent ? decimals - exponent : 1, shown,
                      single ? "f0" : "");
    return format("%.*s%s%c%d", (int)(marker - scientific), scientific, decimals ? "" : ".0",
                  single ? 'f' : 'e', exponent);
}

static const char *float_text(double value, bool single) {
    if (isfinite(value)) return finite_float_text(value, single);
    return format("%s%s%s", value < 0 ? "-" : "", isnan(value) ? "NaN" : "Inf", single ? "32" : "");
}

// A code point that cannot be seen. Its digits must not run into the byte `next`.
static const char *invisible_text(int32_t code, char next) {
    static const char controls[] = "\a\b\033\f\n\r\t\v", letters[] = "abefnrtv";
    if (!code) return next >= '0' && next <= '7' ? "\\x00" : "\\0";
    const char *control = code < ' ' ? strchr(controls, code) : NULL;
    if (control) return format("\\%c", letters[control - controls]);
    if (code < 0x80) return format("\\x%02x", (unsigned)code);
    int digits = (code > 0xffff ? 4 : 2) * (isxdigit((unsigned char)next) ? 2 : 1);
    return format("\\%c%0*x", code > 0xffff ? 'U' : 'u', digits, (unsigned)code);
}

// Like `read_character`, but it takes surrogates and codes past U+10FFFF, as Julia's strings do.
static size_t read_code_point(const char *text, int32_t *code) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (*bytes != 0xed && (*bytes < 0xf4 || *bytes > 0xf7)) return read_character(text, code);
    size_t length = *bytes == 0xed ? 3 : 4;
    *code = *bytes & 0x0f;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return read_character(text, code);
        *code = *code << 6 | (bytes[i] & 0x3f);
    }
    return length;
}

// The bytes are followed by a zero byte.
static void print_text(Printer out, const char *bytes, size_t length, const char *special) {
    for (size_t at = 0, step = 0; at < length; at += step) {
        int32_t code = 0;
        step = read_code_point(bytes + at, &code);
        utf8proc_category_t category = code < 0 ? UTF8PROC_CATEGORY_CN : utf8proc_category(code);
        if (code < 0) put(out, format("\\x%02x", (unsigned char)bytes[at]));
        else if (category == UTF8PROC_CATEGORY_CN || category > UTF8PROC_CATEGORY_ZS)
            put(out, invisible_text(code, bytes[at + step]));
        else if (strchr(special, bytes[at])) put(out, format("\\%c", code));
        else text_append_bytes(&out.page->text, bytes + at, step);
    }
}

void print_escaped(Printer out, const char *bytes, size_t length) {
    print_text(out, bytes, length, "\\\"$");
}

static void print_in_quotes(Printer out, const char *bytes, size_t length) {
    put(out, "\"");
    print_escaped(out, bytes, length);
    put(out, "\"");
}

static void print_character(Printer out, uint64_t bits) {
    char bytes[5] = {(char)(bits >> 24), (char)(bits >> 16), (char)(bits >> 8), (char)bits};
    put(out, "'");
    print_text(out, bytes, 1 + strlen(bytes + 1), "\\'");
    put(out, "'");
}

static void print_literal(Printer out, const Ast *node) {
    union {
        uint64_t bits;
        double wide;
        float narrow;
    } number = {node->bits};
    switch (node->literal) {
    case LITERAL_BOOL: put(out, node->bits ? "true" : "false"); break;
    case LITERAL_INT64: put(out, format("%" PRId64, (int64_t)node->bits)); break;
    case LITERAL_FLOAT32: put(out, float_text(number.narrow, true)); break;
    case LITERAL_FLOAT64: put(out, float_text(number.wide, false)); break;
    case LITERAL_CHAR: print_character(out, node->bits); break;
    default: put(out, format("0x%0*" PRIx64, 2 << (node->literal - LITERAL_UINT8), node->bits));
    }
}

bool is_identifier(Name name) {
    return *name && !name[measure_name(name)] && strcmp(name, "true") != 0 &&
           strcmp(name, "false") != 0;
}

bool is_operator(Name name) { return !measure_name(name) && sign_named(name).length; }

bool is_valid_name(Name name) {
    return is_operator(name) ? !sign_named(name).syntactic : is_identifier(name);
}

bool needs_quoting_brackets(Name name) {
    static const char *const names[] = {":", "::", ":=", "=", "==", "===", "=>"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(name, names[i]) == 0) return true;
    return false;
}

// `#12#t` => `t`
static Name without_hygiene(Name name) {
    size_t digits = *name == '#' ? strspn(name + 1, "0123456789") : 0;
    bool is_renamed = digits && name[digits + 1] == '#' && name[digits + 2];
    return is_renamed ? without_hygiene(name + digits + 2) : name;
}

void print_name(Printer out, Name name) {
    if (out.style == CODE_LISTED) name = without_hygiene(name);
    if (is_valid_name(name)) {
        put(out, name);
        return;
    }
    put(out, "var");
    print_in_quotes(out, name, strlen(name));
}

void print_quoted_symbol(Printer out, Name name) {
    if (needs_quoting_brackets(name)) {
        put(out, format(":(%s)", name));
    } else if (is_identifier(name) || (is_operator(name) && *name != '\'')) {
        put(out, format(":%s", name));
    } else {
        put(out, "Symbol(");
        print_in_quotes(out, name, strlen(name));
        put(out, ")");
    }
}

// `A.b`, `A.:+` or `A.:(==)`
static void print_global(Printer out, const Form *form, bool names_macro) {
    Name name = form->name;
    bool is_qualified = out.style != CODE_LISTED;
    bool quotes = is_qualified && !is_identifier(name) && *name != '@';
    bool encloses = quotes && (!is_operator(name) || needs_quoting_brackets(name));
    if (is_qualified)
        put(out, format("%s.", form->value ? embedded_value_text(form->value) : "Core"));
    if (quotes) put(out, encloses ? ":(" : ":");
    if (names_macro && *name == '@') put(out, "@"), name++;
    print_name(out, name);
    if (encloses) put(out, ")");
}

void print_macro_name(Printer out, const Form *form) {
    size_t start = out.page->text.length;
    const Form *last = form_is_of(form, ".", 2) ? form_argument(form, 1) : form;
    if (form->kind == FORM_GLOBAL) {
        print_global(out, form, true);
    } else if (form->kind == FORM_SYMBOL && *form->name == '@') {
        put(out, "@");
        print_name(out, form->name + 1);
    } else if (last != form && (last->kind == FORM_QUOTED || form_is_of(last, "quote", 1))) {
        const Form *module = form_argument(form, 0);
        bool is_path = module->kind == FORM_SYMBOL || module->kind == FORM_GLOBAL ||
                       form_is_of(module, ".", 2);
        print_enclosed(freely(out), module, !is_path);
        put(out, ".");
        print_macro_name(out, form_argument(last, 0));
    } else {
        print_form(freely(out), form);
    }
    note_extent(out, form, start);
}

static void print_constant(Printer out, const Ast *node) {
    if (node->kind == AST_LITERAL) print_literal(out, node);
    else if (node->kind == AST_STRING) print_in_quotes(out, node->text, node->length);
    else put(out, embedded_value_text(node->value));
}

static void print_quote_node(Printer out, const Form *form) {
    const Form *inner = form_argument(form, 0);
    if (inner->kind == FORM_SYMBOL) print_quoted_symbol(out, inner->name);
    else if (is_plain(out) && inner->kind == FORM_CONSTANT) print_form(out, inner);
    else print_constructor(out, form);
}

void print_leaf(Printer out, const Form *form) {
    switch (form->kind) {
    case FORM_SYMBOL: print_name(out, form->name); break;
    case FORM_GLOBAL: print_global(out, form, false); break;
    case FORM_QUOTED: print_quote_node(out, form); break;
    case FORM_CONSTANT: print_constant(out, form->constant); break;
    case FORM_LINE:
        put(out, format("#= %s%s%" PRId64 " =#", form->name ? form->name : "line",
                        form->name ? ":" : " ", form->line));
        break;
    default: put(out, "nothing");
    }
}
