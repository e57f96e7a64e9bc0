// The compiler that `main` hands to the core: LLVM, linked into the process by ORC.
#pragma once

#include "core/interpret/compiler.h"

extern const Compiler llvm_compiler;
