// Spares `A[mask] .= x` its list of positions.
#pragma once

#include "core/ir/ir.h"

void mark_masked_assignments(const IrFunction *code);
