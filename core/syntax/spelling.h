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
bool associates_right(Precedence precedence);

size_t measure_name(const char *text);
size_t measure_number(const char *text);
// One blank character other than a line feed.
size_t measure_blank(const char *text);
// One character. `*code` is negative, and the length 1, where the text is not UTF-8.
size_t read_character(const char *text, int32_t *code);

// The name in normal form C, with look-alike characters (`−` and `-`) made one as in Julia.
Name normal_name(const char *bytes, size_t length);
