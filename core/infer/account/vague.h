// Values whose type the account knows, though compiled code would not: what a global that is not
// `const` or an abstract field holds, and all that is computed from that. The account goes on with
// such a value, and blames the read that it came from. Inside a callee its type is known again.
#pragma once

#include "core/infer/infer.h"

// The value, marked with the read that is to blame. `culprit` may be NULL.
Instruction *as_vague(Inference *inference, Instruction *value, const Instruction *culprit);
// NULL unless the value is vague.
const Instruction *vague_culprit(const Inference *inference, const Instruction *value);
// For a value whose type is unknown to the account too: the value from which that comes.
const Instruction *unknown_culprit(const Inference *inference, const Instruction *value);
void blame(Inference *inference, const Instruction *value, const Instruction *culprit);
// The value as a callee sees it.
Instruction *without_vagueness(const Inference *inference, Instruction *value);
