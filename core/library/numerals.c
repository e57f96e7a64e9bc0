// Numbers as text, and text as numbers.
#include "core/library/library.h"
#include "core/library/shortest.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COMPACT_DIGITS = 6, LOWEST_PLAIN_EXPONENT = -4, HIGHEST_PLAIN_EXPONENT = 5 };
static const double NEARLY_WHOLE = 0.05;

// The number d.ddd × 10^exponent, with no zero at the end of its digits unless it is zero.
typedef struct {
    char digits[SHORTEST_SIZE];
    int count, exponent;
} Decimal;

static Decimal decimal_from(const char *scientific) {
    Decimal decimal = {0};
    for (; *scientific != 'e'; scientific++)
        if (*scientific != '.') decimal.digits[decimal.count++] = *scientific;
    while (decimal.count > 1 && decimal.digits[decimal.count - 1] == '0')
        decimal.digits[--decimal.count] = '\0';
    decimal.exponent = (int)strtol(scientific + 1, NULL, 10);
    return decimal;
}

static const char *plain_notation(const Decimal *decimal) {
    static const char zeros[] = "00000";
    int whole = decimal->exponent + 1;
    if (whole <= 0) return format("0.%.*s%s", -whole, zeros, decimal->digits);
    if (whole >= decimal->count)
        return format("%s%.*s.0", decimal->digits, whole - decimal->count, zeros);
    return format("%.*s.%s", whole, decimal->digits, decimal->digits + whole);
}

// float_text(x::Float64, single, compact, marker): a finite `x`, with `marker` before any exponent.
BUILTIN(float_text) {
    double number = unbox_float(expect_type_of(arguments[0], types.float64));
    double magnitude = fabs(number);
    if (!isfinite(number)) raise_message("ArgumentError", "only a finite number has digits");
    char scientific[SHORTEST_SIZE];
    shortest_scientific(scientific, magnitude, expect_bool(arguments[1]));
    Decimal decimal = decimal_from(scientific);
    bool misleads = false; // 123456.7 must not be cut to 123457.0
    if (expect_bool(arguments[2]) && decimal.count > COMPACT_DIGITS) {
        snprintf(scientific, sizeof(scientific), "%.*e", COMPACT_DIGITS - 1, magnitude);
        decimal = decimal_from(scientific);
        double fraction =
            fmod(magnitude + NEARLY_WHOLE, pow(10, decimal.exponent + 1 - decimal.count)) -
            NEARLY_WHOLE;
        misleads = decimal.exponent + 1 >= decimal.count && fabs(fraction) > NEARLY_WHOLE;
    }
    const char *sign = signbit(number) ? "-" : "";
    if (!misleads && decimal.exponent >= LOWEST_PLAIN_EXPONENT &&
        decimal.exponent <= HIGHEST_PLAIN_EXPONENT)
        return string_from(format("%s%s", sign, plain_notation(&decimal)));
    return string_from(format("%s%c.%s%s%d", sign, decimal.digits[0],
                              decimal.count > 1 ? decimal.digits + 1 : "0",
                              expect_string(arguments[3])->bytes, decimal.exponent));
}

// unsigned_text(x::UInt64, base, width): at least `width` digits.
BUILTIN(unsigned_text) {
    static const char cased[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    uint64_t number = unbox_bits(expect_type_of(arguments[0], types.uint64));
    int64_t base = expect_int(arguments[1]), width = expect_int(arguments[2]);
    if (base < 2 || base > 62) raise_message("ArgumentError", "a base must be from 2 to 62");
    const char *numerals = base > 36 ? cased : "0123456789abcdefghijklmnopqrstuvwxyz";
    char digits[64];
    int64_t used = 0;
    for (; number; number /= (uint64_t)base)
        digits[63 - used++] = numerals[number % (uint64_t)base];
    Text text = {0};
    if (width > used) text_repeat(&text, "0", (size_t)(width - used));
    text_append_bytes(&text, digits + 64 - used, (size_t)used);
    return string_new(text_string(&text), text.length);
}

// float_printf(x::Float64, conversion::Char code, precision, alternate): C's `%#.*e` and its kin.
BUILTIN(float_printf) {
    double number = unbox_float(expect_type_of(arguments[0], types.float64));
    int64_t conversion = expect_int(arguments[1]), precision = expect_int(arguments[2]);
    if (conversion <= 0 || conversion > 'z' || !strchr("aAeEfFgG", (int)conversion) ||
        precision > INT16_MAX)
        raise_message("ArgumentError", "not a conversion and precision for a float");
    const char *pattern = format("%%%s.*%c", expect_bool(arguments[3]) ? "#" : "", (int)conversion);
    return string_from(format(pattern, (int)precision, number));
}

// float_parse(text, single): a Float64, or nothing unless `text` is one number in range.
BUILTIN(float_parse) {
    const String *text = expect_string(arguments[0]);
    char *end;
    errno = 0;
    double number =
        expect_bool(arguments[1]) ? strtof(text->bytes, &end) : strtod(text->bytes, &end);
    bool has_digits = end != text->bytes;
    end += strspn(end, " \t\n\v\f\r");
    bool out_of_range = errno == ERANGE && (number == 0 || isinf(number));
    if (!has_digits || end != text->bytes + text->length || out_of_range) return nothing_value;
    return box_float(number);
}

void numerals_define_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"float_text", float_text, 4, 4, BUILTIN_PURE},
        {"unsigned_text", unsigned_text, 3, 3, BUILTIN_PURE},
        {"float_printf", float_printf, 4, 4, BUILTIN_PURE},
        {"float_parse", float_parse, 2, 2, BUILTIN_PURE},
    };
    builtins_define(specs, COUNT(specs));
}
