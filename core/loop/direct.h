// Lets a compiled method check a broadcast's shapes in line and call its kernel directly.
#pragma once

#include <stdbool.h>

// While they are not allowed, every broadcast goes through the driver. Calls nest in pairs.
void allow_direct_calls(bool allowed);

void define_direct_rules(void);
