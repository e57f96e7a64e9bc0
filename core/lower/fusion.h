// Lets a reduction absorb the broadcast that it is given.
#pragma once

#include "core/ir/ir.h"

bool is_global_named(const Instruction *value, const char *name);
// Whether it is a lowered call of the function of Base with that name.
bool calls_base(const Instruction *call, const char *name);
void mark_fused_reductions(const IrFunction *code);
