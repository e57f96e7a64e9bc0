// What is known of a value without running the code that makes it.
//
// A datum's value may be, or hold, a hollow array: a stand-in for one that has not been made. That
// has a type and a size but no elements, so never pass it to code that could read them.
#pragma once

#include "core/object/method.h"

typedef struct Datum Datum;
typedef LIST(const Datum *) DatumList;

struct Datum {
    Type *type;
    Value *value;    // or NULL
    DatumList parts; // its fields, where inference saw it being made
};

const Datum *datum_of_value(Value *value);
const Datum *datum_of_type(Type *type);
// It has a value if all the parts do.
const Datum *datum_of_parts(Type *type, DatumList parts);
// The type must be concrete.
const Datum *datum_part(const Datum *whole, size_t index);
const Datum *datum_at_site(const Datum *datum, Value *site);

// The start of a call of a function of Base. `first` may be NULL.
DatumList base_call(const char *function, const Datum *first);
// The arguments, as a call of the first of them.
DatumList call_without_callee(DatumList call);
// The method that a call reaches, with the callee first. NULL unless the types decide on one.
Instance *datum_dispatch(DatumList call);
// The instance's argument types, as a call.
DatumList call_of_types(const Instance *instance);

Array *hollow_array(Type *type, const int64_t *size);
bool is_hollow(const Array *array);
// Whether the value is a hollow array, or has one among its fields.
bool holds_hollow(const Value *value);
