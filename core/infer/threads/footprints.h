// Finds what the rounds of a flat loop may touch, and emits the numbers that say so ahead of it.
#pragma once

#include "core/infer/threads/independence.h"
#include "core/ir/loops/guards.h"

typedef struct {
    const Instruction *loop;
    Guards *guards;
    Instruction *first; // the value of each of the loop's Int parameters in round 0
    Footprints footprints;
    InstructionList numbers;
    Map inside, ahead;
} Survey;

Survey survey_new(const Instruction *loop, Guards *guards, Instruction *first);
// What stands ahead of the loop for a value that no round changes; else NULL.
Instruction *value_ahead(Survey *survey, Instruction *value);
// Returns false if a round may do anything but compute, load, store elements and raise.
bool find_footprints(Survey *survey);
