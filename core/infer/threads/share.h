// Offers each loop under `Threads.@threads` to the pool, where no result can depend on that.
//
//     loop { body }   =>   if !run_shared_loop(part, footprints) { loop { body } }
#pragma once

#include "core/ir/ir.h"

// In flat IR that has been simplified, and has been through no other loop pass.
void share_threaded_loops(IrFunction *function, unsigned vector_bits);
