// What inspections have seen at each place of the user's text: the way from syntax to types.
#pragma once

#include "introspect/account/operands.h"
#include "introspect/account/spot.h"

// A call that is written at the place, or one of the method that is defined there.
typedef struct {
    const Operation *operation;
    const Inspection *inspection;
} SeenCall;
typedef LIST(SeenCall) SeenCalls;

// A zeroed one is empty.
typedef struct {
    Table places;
} CallsByPlace;

void add_seen_calls(CallsByPlace *seen, const Inspection *inspection);
// Drops its loops, and the library's calls that lead to none of the user's. They are most of it.
void keep_only_seen_calls(Inspection *inspection);
SeenCalls calls_at(const CallsByPlace *seen, const Spot *spot);

typedef struct {
    const AbstractValue *value; // of an exact type
    SeenCall call;
} SeenValue;
typedef LIST(SeenValue) SeenValues;

// What an argument of a call, or the array of an index, has been.
SeenValues operand_values(const CallsByPlace *seen, const Spot *operand);
SeenValues parameter_values(const CallsByPlace *seen, const Spot *function, Name name);
// The most rounds that an ITERATION is known to make, or -1.
int64_t known_rounds(const CallsByPlace *seen, const Spot *loop);
