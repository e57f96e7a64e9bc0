// Inference of one method or one call, with the type that it finds for each instruction.
#pragma once

#include "core/infer/account/abstract_value.h"
#include "core/infer/infer.h"
#include "core/ir/site.h"

// What inference finds for the call.
const AbstractValue *abstract_predict(AbstractValues call);

// One instruction of a method, as inference saw it.
typedef struct {
    const Instruction *lowered;
    InstructionList operands;
    Instruction *value;
} Annotation;

// A method's lowered code, with all that inference found for it.
typedef struct {
    LIST(Annotation *) annotations; // in the order of the code
    Type **types;                   // by lowered id, or NULL where nothing runs
    Instruction *result;            // NULL if inference failed
    Map data;                       // from typed instructions
} Survey;

Survey *survey_method(const Instance *instance, AbstractValues call);
const AbstractValue *survey_abstract(Survey *survey, const Instruction *typed);
// NULL unless it is a call that the types decide.
Instance *annotation_callee(const Annotation *annotation);
