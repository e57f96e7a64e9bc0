// The runtime's own builtins, by area. docs/prelude.md lists them.
#pragma once

#include "core/object/builtin.h"

void define_primitive_builtins(void);
void define_value_builtins(void);
void define_type_builtins(void);
void define_array_builtins(void);
void define_string_builtins(void);
void define_call_builtins(void);
void define_reflection_builtins(void);
void define_size_builtins(void);
void define_lane_builtins(void);

// The position from 0 of the field that an Int or a Symbol names, or -1.
ptrdiff_t find_field(Type *type, Value *key);
// The size of a plain-bits type without its padding.
size_t packed_size(Type *type);
// The T of a `Lanes{T}`, or NULL for any other type.
Type *lane_type(const Type *lanes);
size_t lanes_size(const Type *lanes);
