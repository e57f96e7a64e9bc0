// A broadcast in the interpreter, one element at a time. It also finds the exception that a kernel
// only reports as a status.
#pragma once

#include "core/broadcast/plan/job.h"

#include <stdnoreturn.h>

// Computes and stores `count` elements from `first` on, in column-major order from 0.
void evaluate_elements(const Job *job, int64_t first, int64_t count);
// All of them, in place of a kernel.
void evaluate_job(const Job *job);
// Raises `current_error` again, with a note that it came from that element.
noreturn void raise_from_element(const Job *job, int64_t element);
