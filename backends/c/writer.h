// What the parts of the C writer share.
#pragma once

#include "backends/c/c.h"

// How tightly an expression binds. Operators whose order readers do not know by heart share a
// level, and get parentheses wherever they meet.
typedef enum { CHOICE, LOGIC, COMPARISON, BITWISE, SUM, PRODUCT, UNARY, ATOM } Precedence;

typedef struct {
    const char *text;
    Precedence precedence;
    const char *symbol; // of its outermost binary operator, or NULL
} Phrase;

// What is known of a value.
typedef struct {
    Name name;      // once it has a variable
    bool is_inline; // it is written where it is used
    bool is_index;  // it cannot overflow
    unsigned uses;
} Usage;

typedef struct {
    const Portable *portable;
    bool is_opencl;
    Namer namer;
    NameList globals; // which no variable may hide
    Usage *usage;     // by id
    Code structs, helpers;
    Map defined; // the names of structs by type, and of helpers by what they do
    bool needs_math, needs_double, multiplies;
} Writer;

// types.c
bool is_reserved_in_c(const char *word);
// As a variable holds it.
const char *c_type(Writer *writer, Type *type);
// As an array or an argument of a kernel holds it. It defines a struct on first use.
const char *stored_type(Writer *writer, Type *type);
// ".position.x"
const char *member_path(Type *type, size_t leaf);
// With no cast: C converts it wherever its type is known.
Phrase c_number(Writer *writer, Type *type, uint64_t bits);

// expressions.c
void plan_expressions(Writer *writer, const IrFunction *function);
// The value where it is used, and the computation that defines it.
Phrase use(Writer *writer, const Instruction *value);
Phrase computation(Writer *writer, const Instruction *instruction);
Phrase condition(Writer *writer, const Instruction *value, bool truth);
const char *element_text(Writer *writer, const Instruction *access);
bool mentions(const Writer *writer, const Instruction *value, const Instruction *variable);

// operations.c
const char *c_spelling(Primitive primitive);
const char *opencl_spelling(Primitive primitive);
const char *enclosed(Phrase phrase, Precedence least);
Phrase operation(Writer *writer, const Instruction *instruction);

// nesting.c
// Reshapes the function so that most jumps stand where C would go on anyway.
void nest_jumps(IrFunction *function);

// statements.c
Code c_statements(Writer *writer, const IrFunction *function);

// standalone.c
Code c_main(Writer *writer, const Sample *sample);
