// What an account knows of mutable memory: the sizes of arrays, and the values of fields and
// globals.
//
// The arguments are constants, and so is each array or object whose size or fields follow from
// them. A fact holds until code that may change it has been met. All of these take any inference,
// and know nothing in one that keeps no account.
#pragma once

#include "core/infer/account/abstract_value.h"
#include "core/infer/infer.h"

Foresight *foresight_new(void);
// For code that may or may not run after that which the original has seen.
Foresight *foresight_copy(const Foresight *original);
// The vector may have any length when the code runs.
void foresight_forget_length(Foresight *foresight, const Value *vector);

// What an earlier account knew of the value at a call holds again, for that call to be repeated.
void foresight_renew(Foresight *foresight, const AbstractValue *abstract);

// The array, if it is a constant whose size is still what its header says. Otherwise NULL.
const Array *foreseen_array(const Inference *inference, const Instruction *value);
// These take an instruction that has just been emitted, and give what is known of its value.
Instruction *foresee_read(Inference *inference, Instruction *read); // a FIELD or a GLOBAL
Instruction *foresee_element(Inference *inference, Instruction *read);
Instruction *foresee_new(Inference *inference, Instruction *object);
Instruction *foresee_array_operation(Inference *inference, Instruction *operation);
void foresee_write(Inference *inference, const Instruction *write); // of a field, element or global
// A call of `setfield!` that did not become a write of one field.
void foresee_unresolved_write(Inference *inference, const Instruction *call);
// Code has been met that may change anything.
void foresight_lose_all(Inference *inference);
// The same, of code that changes only streams and vectors of bytes.
void foresight_lose_streams(Inference *inference);

// Compiled code reads a field of a constant when it is compiled, and of an argument when it runs.
Instruction *foresee_constant(Inference *inference, Instruction *constant);
bool is_read_when_run(const Inference *inference, const Instruction *object, size_t index);

// A value for the abstract value, which `foreseen_abstract` gives back.
Instruction *foresee_unknown(Inference *inference, const AbstractValue *abstract);
const AbstractValue *foreseen_abstract(const Inference *inference, Instruction *value);

// Where paths meet: a stand-in for an array of the same type and size, or NULL if that is unknown.
Instruction *foresee_alike(Inference *inference, const Instruction *array);
// It has a size, but no identity.
bool is_stand_in(const Inference *inference, const Instruction *value);
bool are_foreseen_alike(const Inference *inference, const Instruction *left,
                        const Instruction *right);

// For the top level of a file that is not run: the global's value, which may be hollow, or NULL.
Value *foreseen_global(const Foresight *foresight, Binding *binding);
// It is `const`, though it has no value that code could run on.
void foresee_constant_global(Foresight *foresight, Binding *binding);

// A loop is walked again if a pass has changed what the passes before it took for known.
typedef size_t Moment;
Moment foresight_now(const Inference *inference);
bool foresight_has_shrunk(const Inference *inference, Moment entry, Moment pass);
