// What is known of a value without running the code that makes it.
//
// An abstract value's value may be, or hold, a hollow array, in the place of one that has not been
// made. That has a type and a size but no elements, so never pass it to code that could read them.
#pragma once

#include "core/object/method.h"

typedef struct AbstractValue AbstractValue;
typedef LIST(const AbstractValue *) AbstractValues;

struct AbstractValue {
    Type *type;
    Value *value;         // or NULL
    AbstractValues parts; // its fields, where inference saw it being made
};

const AbstractValue *abstract_of_value(Value *value);
const AbstractValue *abstract_of_type(Type *type);
// It has a value if all the parts do.
const AbstractValue *abstract_of_parts(Type *type, AbstractValues parts);
// The type must be concrete.
const AbstractValue *abstract_part(const AbstractValue *whole, size_t index);
const AbstractValue *abstract_at_site(const AbstractValue *abstract, Value *site);

// The start of a call of a function of Base. `first` may be NULL.
AbstractValues base_call(const char *function, const AbstractValue *first);
// The arguments, as a call of the first of them.
AbstractValues call_without_callee(AbstractValues call);
// The method that a call reaches, with the callee first. NULL unless the types decide on one.
Instance *abstract_dispatch(AbstractValues call);
// The instance's argument types, as a call.
AbstractValues call_of_types(const Instance *instance);

Array *hollow_array(Type *type, const int64_t *size);
bool is_hollow(const Array *array);
// Whether the value is a hollow array, or has one among its fields.
bool holds_hollow(const Value *value);

// A hollow array that stands for any of several of this type and size, so may be any other array.
Array *stand_in_for(const Array *array);
bool array_is_stand_in(const Array *array);
bool holds_stand_in(const Value *value);
