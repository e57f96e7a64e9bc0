// A copy into a block of a dropped array need not be made. Its readers get a *patch*, which says
// where that block's elements lie, and run in cells that no patch's edge crosses.
//
//     t = [0; x[1:end-1]];  y = x - t   =>   y[1] = x[1] - t[1];  y[2:end] = x[2:end] - x[1:end-1]
//
// `circshift` and concatenations come down to such copies. The patches of one operand never meet.
#pragma once

#include "core/broadcast/driver/work.h"

// Whether both store blocks of one array, and those have no element in common.
bool store_apart(const Work *one, const Work *other);
// What `reader` has in place of `node` if the copy is not made; NULL if a patch cannot say that.
Node *patched_node(Node *node, const Work *reader, const Work *copy);
// Whether `reader` can run in cells, and at little cost, once it has these nodes.
bool can_take_patches(const Work *reader, Nodes nodes);
void launch_in_cells(Kernel *kernel, const Work *work, const Job *job);
