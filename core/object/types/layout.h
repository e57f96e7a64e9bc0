// Where the parts of a value lie, in memory and in compiled code.
//
// An immutable value is stored inline, with C's alignment, and compiled code holds each of its
// leaves in a register. A union of a few such types is a tag followed by all of its members side
// by side. Anything else is one leaf: a pointer to an object.
#pragma once

#include "core/object/value.h"

enum { MAXIMUM_LEAVES = 64 }; // of a struct that is stored inline
enum { MAXIMUM_SPLIT = 4 };   // members of a union that is stored with a tag

typedef struct {
    Type *type; // a primitive type, or Any for a pointer
    size_t offset;
} Leaf;

typedef enum {
    STORED_AS_POINTER,
    STORED_AS_SCALAR,
    STORED_AS_FIELDS,
    STORED_AS_UNION, // leaf 0 is a UInt8 that counts members from 1; 0 also means the first
} Storage;

typedef struct {
    Type *type;
    size_t offset;     // in the data of the object, or of the union
    size_t first_leaf; // among the leaves of the whole
} Part;

struct Layout {
    // As a field, an element or a variable.
    Storage storage;
    size_t size, alignment;
    LIST(Leaf) leaves;
    ptrdiff_t witness; // a leaf that is zero only while the value is undefined, or -1
    Value *instance;   // the only value of the type, if there is only one

    // As an object.
    LIST(Part) parts; // fields, or the members of a union
    LIST(size_t) pointer_offsets;
    size_t data_size;
    bool data_has_pointers;
    bool is_bits; // Julia's isbitstype
};

const Layout *compute_layout(Type *type);
static inline const Layout *layout_of(Type *type) {
    return type->layout ? type->layout : compute_layout(type);
}

bool layout_has_pointers(const Layout *layout);
size_t leaf_size(Leaf leaf);

// The member that a stored union holds.
const Part *layout_member_at(const Layout *layout, const void *address);
// Reads a value that is stored as `type`. Returns NULL if it is undefined.
Value *layout_load(Type *type, const void *address);
void layout_store(Type *type, void *address, Value *value);

// Compiled code takes and returns each leaf in a word of its own. These return the next word.
uint64_t *layout_spill(Type *type, Value *value, uint64_t *words);
const uint64_t *layout_gather(Type *type, const uint64_t *words, Value **value);
