// Portable code as an MLIR module, in one of two sets of dialects.
#pragma once

#include "backends/portable/code.h"
#include "backends/portable/sample.h"

// func, scf, memref, arith and math; and llvm alone.
extern const Platform mlir_scf_platform, mlir_llvm_platform;

// The dialects are those of the code's platform. With a `sample` for the last, it has a `main`.
Code mlir_code(PortableList portables, const Sample *sample);
