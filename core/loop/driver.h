// Runs a broadcast: checks shapes and overlaps, then interprets it or runs its kernel.
#pragma once

#include "core/loop/job.h"

// Runs a job elsewhere. It returns false, with nothing changed, to leave the job undone: a
// broadcast then runs here, and so raises its error, and a reduction makes its operand first.
typedef bool JobRunner(const Job *job);
// Sends every job to `runner`, or to none if that is NULL. Returns the one before.
JobRunner *driver_redirect(JobRunner *runner);

void define_broadcast_builtins(void);
