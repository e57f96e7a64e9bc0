// Portable code as LLVM IR for OpenCL and CUDA devices, and as PTX.
#pragma once

#include "backends/llvm/listing.h"
#include "backends/portable/portable.h"

extern const Platform spir_platform, cuda_platform;

const Target *spir_target(void);
// Raises an ArgumentError, which lists the processors, unless it knows this one. NULL is the
// default.
const Target *cuda_target(const char *cpu);
// The code with its math as calls of the device's library, ready for a unit of such a target.
const IrFunction *device_function(const Portable *portable);

// One module, with libdevice linked in if it is installed, and else a remark that says so.
MachineLines ptx_lines(FunctionList functions, const ListingStyle *style);
