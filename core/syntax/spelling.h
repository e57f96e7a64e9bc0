// How names, operators and numbers are spelled. All text here ends with a zero byte, and a
// function that measures something gives 0 where the text does not start with one.
#pragma once

#include "core/syntax/token.h"

typedef struct {
    Name name;     // without the dot
    size_t length; // in the source, with the dot
    Precedence precedence;
    bool dotted;
    bool unary;
    bool syntactic; // names no function, like `=` and `&&`
} Operator;

// The longest operator that starts the text.
Operator read_operator(const char *text);
// The operator or word (`in`, `isa`) that is exactly `name`, or one of length 0.
Operator operator_named(const char *name);
// The same, or one of the signs `?`, `.` and `'`, which only the lexer tells from punctuation.
Operator sign_named(const char *name);
// Unlike `$x`, `&x` and `::T`, a use of it before an operand is a call.
bool is_unary_function(Operator found);
// How many operands one infix call takes: `a + b + c` and `a:b:c` are single calls.
size_t most_operands(Name name);
bool associates_right(Precedence precedence);

size_t measure_name(const char *text);
// Also one that is spelled `var"a b"`.
size_t measure_any_name(const char *text, Name *name);
// The `A` of `@A.m`.
size_t measure_macro_module(const char *text);
// The marks and subscripts of `+₁`.
size_t measure_operator_suffix(const char *text);
size_t measure_number(const char *text);
// One blank character other than a line feed.
size_t measure_blank(const char *text);
// One character. `*code` is negative, and the length 1, where the text is not UTF-8.
size_t read_character(const char *text, int32_t *code);

// The name in normal form C, with look-alike characters (`−` and `-`) made one as in Julia.
Name normal_name(const char *bytes, size_t length);
