// Lets a compiled method check a broadcast's shapes in line and call its kernel directly.
#pragma once

void define_direct_rules(void);
// A part of the above.
void define_direct_reduction_rules(void);
