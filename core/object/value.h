// Values. Each is an object on the heap: its type, then its data as layout.h places it.
// Only mutable objects have an identity, so compare with `values_identical`, never with `==`.
#pragma once

#include "core/object/types/type.h"

#include <string.h>

typedef LIST(Value *) ValueList;

typedef struct {
    Value header;
    int64_t length;
    char bytes[]; // followed by a zero byte
} String;

typedef struct {
    Value header;
    Name name;
} Symbol;

// Dense and column-major. Reshaped arrays share their storage.
typedef struct Array {
    Value header;
    char *data;
    int64_t length;
    int64_t capacity;    // elements from `data` on that are safe to touch
    char *storage, *end; // of the block in which the data lies
    bool is_shared;      // another array may have the same storage
    // The nursery's. A reshaped array is as young as its `owner`, which is NULL in any other.
    bool is_young;
    uint16_t size_class;
    uint32_t reached_in;
    struct Array *owner, *next_spare;
    Value *wrapper; // the last BitArray that was made around it, or NULL
    int64_t size[];
} Array;

// A pointer to a C structure, which the language passes around and cannot look into.
typedef struct {
    Value header;
    const char *kind;
    void *pointer;
} Handle;

enum { MAXIMUM_RANK = 32, MAXIMUM_TUPLE_LENGTH = 1 << 24 };

extern Value *nothing_value;

static inline void *value_data(const Value *value) { return (void *)(value + 1); }

static inline bool value_is_type(const Value *value) { return value->type->is_kind; }

// The type that dispatch sees: `Type{Int}` for `Int`, and `typeof` for what is not a type.
static inline Type *dispatch_type(Value *value) {
    return value_is_type(value) ? type_singleton((Type *)value) : value->type;
}

bool value_isa(Value *value, Type *type);
bool values_identical(const Value *left, const Value *right); // ===
uint64_t value_hash(const Value *value);                      // agrees with ===

// An object with zeroed data.
Value *value_allocate(Type *type);
// A value of a primitive type, from the low bytes of `bits`.
Value *box_bits(Type *type, uint64_t bits);
Value *box_int(int64_t number);
Value *box_float(double number);
Value *box_bool(bool truth);
// The bytes of a primitive value, zero-extended.
uint64_t unbox_bits(const Value *value);
static inline int64_t unbox_int(const Value *value) { return *(int64_t *)value_data(value); }
static inline double unbox_float(const Value *value) { return *(double *)value_data(value); }
static inline bool unbox_bool(const Value *value) { return *(uint8_t *)value_data(value); }

String *string_allocate(size_t length); // the caller fills in the bytes
Value *string_new(const char *bytes, size_t length);
static inline Value *string_from(const char *string) { return string_new(string, strlen(string)); }
Value *symbol_new(Name name);
// `kind` is a string literal, which `handle_pointer` checks.
Value *handle_new(const char *kind, const void *pointer);
void *handle_pointer(Value *handle, const char *kind);

Value *tuple_new(Value *const *items, size_t count);
Value *int_tuple_new(const int64_t *items, size_t count);
// Raises unless each value is of its field's type. Later fields stay undefined.
Value *struct_new(Type *type, Value *const *fields, size_t count);
size_t field_count(const Value *value);
// Indices count from 0. `field_get` raises UndefRefError.
Value *field_get(const Value *value, size_t index);
Value *field_peek(const Value *value, size_t index); // NULL while undefined
void field_set(Value *value, size_t index, Value *item);

// `type` is a concrete `Array{T, N}`. Numbers start uninitialised.
Array *array_new(Type *type, const int64_t *size);
// The parts of `array_new`. The first raises unless the size is valid.
size_t storage_bytes(const Type *type, const int64_t *size);
char *allocate_plain_storage(size_t bytes);
Array *array_over(Type *type, const int64_t *size, char *storage);
Array *array_reshape(Array *array, const int64_t *size, size_t rank);
Array *vector_new(Type *element, Value *const *items, size_t count);
static inline Type *array_element_type(const Array *array) {
    return array->header.type->parameters.items[0];
}
static inline size_t array_type_rank(const Type *type) {
    return (size_t)unbox_int(type->parameters.items[1]->value);
}
static inline size_t array_rank(const Array *array) { return array_type_rank(array->header.type); }
// Indices count from 0 and are not checked. The item must be of the element type.
char *array_address(const Array *array, int64_t index);
Value *array_get(const Array *array, int64_t index);
void array_set(Array *array, int64_t index, Value *item);
void array_resize(Array *vector, int64_t length);
// Drops that many elements from the front, or with a negative count adds some, which are not set.
void array_shift(Array *vector, int64_t count);

// What Julia would allocate for the arrays, strings and mutable objects that the program has made.
extern uint64_t program_bytes;
static inline size_t counted_block(size_t bytes) { return 16 + ((bytes + 15) & ~(size_t)15); }
static inline size_t counted_object(size_t bytes) { return (bytes + 15) & ~(size_t)15; }
static inline size_t counted_header(size_t rank) { return rank > 1 ? 48 : 32; }
static inline void count_storage(const Array *array) {
    size_t bytes = (size_t)(array->end - array->storage);
    if (array->capacity || bytes) program_bytes += counted_block(bytes);
}
static inline void count_new_array(const Array *array, size_t rank) {
    count_storage(array);
    program_bytes += counted_header(rank);
}
