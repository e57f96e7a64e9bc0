// Lets a reduction absorb the broadcast that it is given.
#pragma once

#include "core/ir/ir.h"

void mark_fused_reductions(const IrFunction *code);
