// Whether a kernel can do what `@schedule` asks of it.
#pragma once

#include "core/broadcast/nest/kernel.h"

// Raises an ArgumentError with the reason if the kernel cannot do as its plan asks.
void require_schedule_holds(const Kernel *kernel, const char *source);
// The kernel for a job under a schedule. It may mark more operands to be copied first.
Kernel *scheduled_kernel(Job *job);
