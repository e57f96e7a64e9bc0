// The rules for the driver's builtins in an inference that keeps an account.
#pragma once

#include "core/infer/rules/rules.h"

// `call` is the builtin and its arguments.
Instruction *foresee_broadcast(Inference *inference, Instruction *const *call);
Instruction *foresee_reduction(Inference *inference, Instruction *const *call);
