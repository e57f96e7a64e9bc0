#pragma once

#include "core/ir/ir.h"

// A copy of typed IR, with the barriers of barrier.h.
const IrFunction *with_barriers(const IrFunction *typed);
