// Makes expressions that no text gives, as a careless macro would.
#pragma once

#include "core/object/value.h"

// A copy in which a few parts have another head, or have lost, gained or wrapped an argument.
Value *reshaped(Value *expression, unsigned *seed);
