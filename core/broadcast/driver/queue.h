// Large loops that cannot fail and have no side effect wait here until the program touches one of
// their arrays (see pending.h), or a round of its loop ends. By then the nursery has said which
// arrays it has dropped, and those can be forwarded to their readers and never stored. So loops
// fuse across operators, statements and calls, in every tier, on their real sizes and strides.
#pragma once

#include "core/broadcast/driver/work.h"

// Returns false if it was a reduction, and has failed.
bool queue_submit(Work *work);
