// Source text under construction: its lines, identifiers and numbers.
#pragma once

#include "core/ir/ir.h"

typedef struct {
    const char *text;
    const Origin *origin; // or NULL
    bool starts_function; // one of those that were asked for
} CodeLine;

typedef LIST(CodeLine) Code;

void code_add(Code *code, const Origin *origin, const char *pattern, ...) PRINTF_LIKE(3);
void code_append(Code *code, Code lines, const char *indent);
// `opening`, the items between commas, and `closing`, on as many lines as it takes.
void code_add_list(Code *code, const char *opening, NameList items, const char *closing);
const char *code_text(Code code);
const char *joined(NameList items, const char *separator);

// The words in use in one scope.
typedef struct {
    bool (*is_reserved)(const char *word); // may be NULL
    Map uses;
} Namer;

// The name in ASCII letters, digits and underscores: `α.re` gives `alpha_re`.
const char *identifier(const char *name);
// An identifier like `name` that the namer has not given before.
Name claim(Namer *namer, const char *name);
// The user's name for the value, or its array's for an element, or else `fallback`.
const char *suggested_name(const Instruction *value, const char *fallback);

// An undefined value is zero.
uint64_t literal_bits(const Instruction *literal);
double float_from_bits(const Type *type, uint64_t bits);
int64_t signed_from_bits(const Type *type, uint64_t bits);
// The fewest digits that give the finite number back, always with a point.
const char *float_text(const Type *type, double number);
