// The OpenCL device, reached through the ICD loader. Nothing is loaded before the first use.
#pragma once

#include "core/support/table.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdbool.h>

// clang-format off
#define OPENCL_FUNCTIONS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) X(CreateContext) X(CreateCommandQueue) \
    X(CreateProgramWithSource) X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(SetKernelArg) X(CreateBuffer) X(ReleaseMemObject) X(EnqueueNDRangeKernel) \
    X(EnqueueReadBuffer) X(Finish)
// clang-format on

#define AS_OPENCL_MEMBER(name) __typeof__(cl##name) *name;
typedef struct {
    OPENCL_FUNCTIONS(AS_OPENCL_MEMBER)
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    Map kernels; // by source
} Device;

// A GPU if there is one, and else any device, among those that can run the code. Without one, it
// raises an error that says what to install.
Device *opencl_device(bool needs_double);
// Raises unless the device can hold an array of that size.
void opencl_check_buffer(const Device *device, size_t bytes);
// Builds the source once, and gives its kernel of that name.
cl_kernel opencl_kernel(Device *device, const char *source, const char *name);
// Raises unless the code is CL_SUCCESS.
void opencl_check(cl_int code, const char *action);
