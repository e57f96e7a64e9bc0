// What a type or an abstract value says of an operand's elements and size.
#pragma once

#include "introspect/account/inspection.h"

// Of an array or a lazy broadcast. Any other value is its own element, and has rank 0.
Type *operand_element(Type *type);
size_t operand_rank(Type *type);
bool is_number_type(Type *type);
// Whether it is a subtype of the type that has this name in Base.
bool is_base_type(Type *type, const char *name);
// NULL, and -1, unless it is an array of a known size.
const Shape *known_shape(const AbstractValue *array);
int64_t known_length(const AbstractValue *array);
// The name of a function of Base, given its type. Otherwise NULL.
Name base_function_name(const Type *type);
