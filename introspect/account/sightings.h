// What inspections have seen at each place of the user's text: the way from syntax to types.
#pragma once

#include "introspect/account/inspection.h"
#include "introspect/account/spot.h"

// A call that is written at the place, or one of the method that is defined there.
typedef struct {
    const Operation *operation;
    const Inspection *inspection;
} Sighting;
typedef LIST(Sighting) SightingList;

// A zeroed one is empty.
typedef struct {
    Table places;
} Sightings;

void add_sightings(Sightings *seen, const Inspection *inspection);
SightingList sightings_at(const Sightings *seen, const Spot *spot);

typedef struct {
    const AbstractValue *value; // of an exact type
    Sighting sighting;
} SeenValue;
typedef LIST(SeenValue) SeenValues;

// What an argument of a call, or the array of an index, has been.
SeenValues operand_values(const Sightings *seen, const Spot *operand);
SeenValues parameter_values(const Sightings *seen, const Spot *function, Name name);
// The most rounds that an ITERATION is known to make, or -1.
int64_t known_rounds(const Sightings *seen, const Spot *loop);

// operands.c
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
