// Runs a job on the OpenCL device, by the kernel that `@code_opencl` shows.
#pragma once

#include "core/broadcast/plan/job.h"

// It is a `JobRunner`. It raises an UnsupportedError for code that a device cannot take.
bool opencl_run_job(const Job *job);
