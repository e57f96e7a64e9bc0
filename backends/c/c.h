// Portable code as C11 that needs only libm, or as OpenCL C.
#pragma once

#include "backends/portable/code.h"
#include "backends/portable/sample.h"

extern const Platform c_platform, opencl_platform;

// The language is that of the code's platform. With a `sample` for the last, C gets a `main`.
Code c_code(PortableList portables, const Sample *sample);
// The first line of OpenCL C that has a `double`.
#define OPENCL_DOUBLE_PRAGMA "#pragma OPENCL EXTENSION cl_khr_fp64 : enable"
