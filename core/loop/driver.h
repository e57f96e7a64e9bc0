// Runs a broadcast: checks shapes and overlaps, then interprets it or runs its kernel.
#pragma once

void define_broadcast_builtins(void);
