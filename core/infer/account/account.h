// The account of a call: all that inference meets on its way through it.
//
//     f(x) = diff(x) .* 2      f ─┬─ diff ─ … ─ broadcast, of 9 elements
//                                 └─ materialize ─ … ─ broadcast, of 9 elements
//
// Inference runs on what is known of the arguments, sizes included, and enters every callee that
// can lead to an array operation or to a call that it cannot resolve: the user's methods, closures
// and the prelude alike. Each such call is a gap, with its reason. So whatever loop runs is in the
// account, or lies under a gap.
#pragma once

#include "core/infer/account/foresight.h"
#include "core/ir/array_operation.h"
#include "core/ir/ir.h"

typedef enum {
    GAP_NONE,
    GAP_UNKNOWN_TYPE, // of an operand, so the method is chosen as the code runs
    GAP_RAISES,       // no run gets past it
    GAP_STREAM,       // it reads or writes values that may have code of their own
    GAP_RUNS_CODE,    // a builtin calls what inference cannot see, as `eval` does
    GAP_TOO_LONG,     // the account has reached its limit
} Gap;

typedef struct CallRecord {
    const Instruction *lowered; // NULL where a builtin makes the call, and at the root
    AbstractValues call;        // the callee and the arguments, as they were at that moment
    const AbstractValue *result;
    const ArrayOperation *array_operation; // or NULL
    Gap gap;
    const Instruction
        *culprit;            // the typed value from which an operand's unknown or vague type comes
    const Instruction *loop; // lowered: the innermost around it in its own method, or NULL
    Instance *instance;      // where the types do not choose it: an only method, or by `invoke`
    bool is_followed;
    bool is_ruled_out;               // it stands in a branch that the known values do not take
    LIST(struct CallRecord *) inner; // in the order of the code
} CallRecord;

// Whether it is the read of a global that nothing defines, such as a lacking package's.
bool is_missing_name(const Instruction *culprit);

const CallRecord *account_of(AbstractValues call);
// For a program that is not run. One foresight carries the globals from each part to the next.
const CallRecord *account_of_statement(const IrFunction *code, Foresight *foresight);
const CallRecord *account_of_call(AbstractValues call, Foresight *foresight);
// The instance's types need not be exact.
const CallRecord *account_of_method(const Instance *instance, Foresight *foresight);
