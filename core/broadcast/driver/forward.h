// Forwarding: the readers of an array compute its elements themselves, so that it is not stored.
//
//     t = a .* b;  y = t .+ c   =>   y = a .* b .+ c
//
// Each element is computed by the same operations from the same values, so no bit changes.
#pragma once

#include "core/broadcast/driver/work.h"

typedef LIST(Work *) WorkList;

// What will become of an array after the work that is queued.
typedef enum {
    FUTURE_DROPPED,
    FUTURE_UNKNOWN, // the program still holds it, but may never need it stored
    FUTURE_NEEDED,
} Future;

typedef enum {
    FORWARDED_NOT,
    FORWARDED_FOR_NOW, // nothing in the queue reads its result, but the program may
    FORWARDED_WHOLLY,  // it need never run
} Forwarded;

extern int64_t forwarded_count; // tests read it

// Rewrites the readers among `later`, if that is right and costs less than to run `definition`.
Forwarded forward(Work *definition, WorkList later, Future future);
