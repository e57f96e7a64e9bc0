// What is known of a value without running the code that makes it.
//
// A datum's value may be a stand-in for the result of a loop that has not run. That has a type and
// a size but no elements, so never pass a datum's value to code that could read them.
#pragma once

#include "core/infer/infer.h"
#include "core/ir/site.h"

typedef struct Datum Datum;
typedef LIST(const Datum *) DatumList;

struct Datum {
    Type *type;
    Value *value;    // or NULL
    DatumList parts; // its fields, where inference saw it being made
};

const Datum *datum_of_value(Value *value);
const Datum *datum_of_type(Type *type);
// The type must be concrete.
const Datum *datum_part(const Datum *whole, size_t index);
const Datum *datum_at_site(const Datum *datum, Value *site);
// The start of a call of a function of Base. `first` may be NULL.
DatumList base_call(const char *function, const Datum *first);
// The method that a call reaches, with the callee first. NULL unless the types decide on one.
Instance *datum_dispatch(DatumList call);
// What inference finds for the call.
const Datum *datum_predict(DatumList call);

// One instruction of a method, as inference saw it.
typedef struct {
    const Instruction *lowered;
    InstructionList operands;
    Instruction *value;
} Sighting;

// A method's lowered code, with all that inference found for it.
typedef struct {
    LIST(Sighting *) sightings; // in the order of the code
    Type **types;               // by lowered id, or NULL where nothing runs
    Instruction *result;        // NULL if inference failed
    Map data;                   // from typed instructions
} Survey;

Survey *survey_method(const Instance *instance, DatumList call);
const Datum *survey_datum(Survey *survey, const Instruction *typed);
// NULL unless it is a call that the types decide.
Instance *sighting_callee(const Sighting *sighting);
// The instance's argument types, as a call.
DatumList call_of_types(const Instance *instance);
