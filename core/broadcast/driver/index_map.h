// Slices, shifts, transposes and reshapes of an array that has not been stored become the same
// views of the operands that define it.
//
//     t = a .+ b';  t[2:end, :]   =>   a[2:end, :] .+ b'[2:end, :]
#pragma once

#include "core/broadcast/driver/work.h"

// Appends the nodes of `definition`, which fills a buffer, as they are seen through `reader`, an
// operand in that buffer. Returns false if strides cannot say where they lie.
bool map_nodes(const Work *definition, const Operand *reader, Nodes *mapped);
