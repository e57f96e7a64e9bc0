// The steps that stage.c takes to describe a broadcast.
#pragma once

#include "introspect/inspection.h"

// stage_spans.c
// `destination` may be NULL.
void find_spans(const Inspection *inspection, Stage *stage, const Datum *destination);

// stage_plan.c
// Each finds what the values that are known allow.
void find_shapes(Stage *stage);
void find_plan(Stage *loop, const Datum *destination, bool reduces);
