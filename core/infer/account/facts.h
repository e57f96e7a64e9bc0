// What the parts of an account share, and what one account of a file hands to the next.
#pragma once

#include "core/infer/account/foresight.h"

// A change has a key: the vector, the field of one object or the global that it changes, or, where
// the object is not known, the vector's type or the field of the whole family.
typedef struct {
    const void *key;
    const void *object; // a value, the instruction that makes one, or NULL
} Change;

// What holds of code, whatever its values.
typedef struct {
    Map reaches, has_loops, open_branches, texts; // by instance
    Map busy_loops;                               // lowered ones that do more than compute
} Learned;

struct Foresight {
    LIST(Change) events; // a Moment counts them. That an object is made is one, with no key
    Map changed_at, made_at;
    Map stored;    // for the key of a field or a global, all that it may hold
    Map constants; // objects and bindings that compiled code looks into when it is compiled
    Learned *learned;
    Map vague, unknowns;
    Map culprits; // for a value of unknown type, the one from which that comes
};

void note_change(Inference *inference, const void *key, const void *object);
void note_making(Inference *inference, const void *object);
Instruction *note_made(Inference *inference, Value *object);
// Since the object was made, or ever if that is NULL.
bool is_changed(const Foresight *foresight, const Value *object, const void *key);
bool may_be_lost(const Foresight *foresight, const Value *object);
// NULL unless there is foresight, and the value is a constant.
Value *foreseen_constant(const Inference *inference, const Instruction *value);
bool may_be_lost_stream(const Foresight *foresight, Type *type, const Value *object);
bool keeps_field(const Foresight *foresight, const Value *object, size_t index);
void note_resize(Inference *inference, const Instruction *vector);
void note_element_stores(Inference *inference, const Instruction *array);
