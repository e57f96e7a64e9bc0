// Values as flat IR holds them: a list of leaves, in the order of layout.h.
#pragma once

#include "core/ir/ir.h"
#include "core/object/types/layout.h"

typedef struct {
    Type *type;
    InstructionList leaves;
} Held;

// Where a value is stored: at `offset` into element `index` of the memory at `pointer`.
typedef struct {
    Instruction *pointer, *index;
    Access access; // `leaf` is that of the value's first leaf
} Place;

// In the data of an object.
Place place_in_object(Instruction *object, size_t offset, MemoryRegion region);
Place place_of_element(Instruction *data, Instruction *index, Type *element, MemoryRegion region);
Held held_load(Builder *builder, Type *type, Place place);
void held_store(Builder *builder, Held value, Place place);
// Stores pointers and 64-bit numbers in the frame, and gives their address.
Instruction *emit_words(Builder *builder, InstructionList leaves);

Held held_constant(Value *constant);
Held held_undefined(Type *type);
// A field of an inline value, or a member of a union.
Held held_part(Held whole, const Part *part);
// The same value, held as a wider or a narrower type.
Held held_convert(Builder *builder, Held value, Type *type);
Instruction *held_isa(Builder *builder, Held value, Type *tested);
// For a value that was loaded from memory, and whose layout has a witness.
Instruction *held_is_undefined(Builder *builder, Held value);
void held_require_defined(Builder *builder, Held value);

#define FOREIGN(function, effects)                                                                 \
    NEW(Foreign, #function, (void (*)(void))(function), effects, false)
Instruction *emit_foreign(Builder *builder, const Foreign *foreign, Type *result,
                          Instruction *const *arguments, size_t count);
#define EMIT_FOREIGN(builder, function, effects, result, ...)                                      \
    emit_foreign(builder, FOREIGN(function, effects), result, (Instruction *[]){__VA_ARGS__},      \
                 sizeof((Instruction *[]){__VA_ARGS__}) / sizeof(Instruction *))
