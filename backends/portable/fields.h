// An inline value as other languages declare it: a struct of those fields that take any room.
#pragma once

#include "core/object/types/layout.h"

typedef struct {
    const char *name;
    Type *type;
    size_t place;      // among the fields that take room
    size_t first_leaf; // among the leaves of the struct
} Field;

typedef LIST(Field) FieldList;
typedef FieldList FieldPath; // outermost first

static inline bool is_aggregate(Type *type) {
    return layout_of(type)->storage == STORED_AS_FIELDS ||
           layout_of(type)->storage == STORED_AS_UNION;
}

// The name of a field, an item of a tuple or a member of a union.
const char *field_name(Type *type, size_t index);
// A union's first is its tag.
FieldList fields_of(Type *aggregate);
FieldPath path_to_leaf(Type *type, size_t leaf);
