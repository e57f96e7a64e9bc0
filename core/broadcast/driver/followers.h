// Several reductions of the same long arrays, in one pass over memory.
//
//     low = minimum(x);  high = maximum(x)
//
// The program waits for the first answer before it asks for the second. So a kernel remembers the
// reduction that *followed* it last time, and works that out in its own pass. The totals are used
// if the same question then comes, with nothing stored in between.
#pragma once

#include "core/broadcast/driver/work.h"

extern int64_t followed_count; // tests read it

// As `run_reduction`.
bool reduce_with_followers(Kernel *kernel, const Job *job, Tree *partials);
// While there is one, the queue must hear of each array that is touched or dropped.
bool has_recent_reduction(void);
// The array's elements may change; with NULL, any array's.
void forget_reductions_of(const Array *array);
