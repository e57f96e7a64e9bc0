// The steps that stage.c takes to describe a broadcast.
#pragma once

#include "introspect/account/inspection.h"

// stage_spans.c
// `destination` may be NULL.
void find_spans(const Inspection *inspection, Stage *stage, const AbstractValue *destination);

// stage_plan.c
// The value that a job may take for an operand, or NULL. `indices` has the unknown ones so far.
Value *operand_value(const AbstractValue *abstract, AbstractValues *indices);
// Each finds what the values that are known allow.
void find_shapes(Stage *stage);
void find_plan(Stage *loop, const AbstractValue *destination, bool reduces);
