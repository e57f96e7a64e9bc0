// What the two halves of the printer share: print.c lays out statements, and spell.c expressions.
#pragma once

#include "core/ir/print.h"

// How tightly an expression holds together.
typedef enum {
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_SHIFT,
    BINDS_PREFIX,
    BINDS_ATOM
} Binds;

typedef struct {
    const char *text;
    Binds binds;
} Spelling;

// An integer as terms and a constant, so that `i0 + (i - 1) + 1` can be written `i0 + i`.
typedef struct {
    const char *terms; // or NULL
    int64_t constant;
} Sum;

typedef struct {
    Spelling spelling; // its name, or the expression itself once that is nested in its user
    size_t position, uses;
    const Instruction *last_user;
    const Block *block;
    bool is_nested;
    Sum sum;           // of a loop's counter, and of an addition of integers
    const char *label; // where a jump to it lands, once one has been printed
} Printed;

typedef struct {
    const IrFunction *function;
    IrStyle style;
    Printed *values;       // by id
    InstructionList order; // by position
    Map names;
    size_t numbered, labelled;
    IrLines lines;
} Printer;

const char *spell_function_name(Name name);
// Gives the value a name on first use.
const char *spell_value(Printer *printer, const Instruction *value);
const char *spell_values(Printer *printer, const InstructionList *values, size_t first);
// An operand, in parentheses if it is an operation.
const char *spell_atom(Printer *printer, const Instruction *user, size_t index);
// The right side of an instruction that has no blocks, or the statement if it has no value.
Spelling spell_operation(Printer *printer, const Instruction *instruction);
// Whether the operand is part of the instruction's text. A kernel's own bookkeeping is not.
bool shows_operand(const Printer *printer, const Instruction *instruction, size_t index);
