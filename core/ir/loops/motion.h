// How the values of a round change from one round to the next. All that can be known ahead is
// computed among the guards.
#pragma once

#include "core/ir/loops/guards.h"
#include "core/ir/loops/round.h"

// How a parameter of the loop gets its value in each round.
typedef struct {
    enum {
        COURSE_CARRIED, // from the round before
        COURSE_KNOWN,   // by its motion
        COURSE_ENDS,   // stays the same, and is `ended` after the round in which `driver` is `stop`
        COURSE_LOADED, // is what `load` gives at the index `driver`
    } kind;
    Motion driver;
    Instruction *stop, *ended;
    const Instruction *load;
} Course;

typedef struct {
    const Round *round;
    Guards *guards;
    Motion *by_id;
    Course *courses;
    InstructionList stores;
} Motions;

// Finds all that can be computed before any check has passed.
Motions find_motions(const Round *round, Guards *guards);
Motion motion_of(const Motions *motions, Instruction *value);
// Returns whether the motion is known. `is_reached` says that the first round is sure to get here,
// given the guards so far.
bool follow_instruction(Motions *motions, Instruction *instruction, bool is_reached);
// Finds whether a parameter is an element that the round before has loaded as it ended.
void follow_loaded(Motions *motions, size_t parameter);
