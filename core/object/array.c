// Arrays and their memory.
#include "core/object/error.h"
#include "core/object/types/layout.h"
#include "core/platform/system.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, ALIGNED_FROM = 64, HUGE_PAGES_FROM = 4 << 20 };

static noreturn void raise_invalid_size(void) {
    raise_message("ArgumentError", "invalid Array dimensions: a size is negative or overflows");
}

static char *round_up(char *address, uintptr_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

static void check_fits_memory(size_t bytes) {
    if (bytes > physical_memory()) raise_new("OutOfMemoryError", NULL, 0);
}

char *allocate_plain_storage(size_t bytes) {
    if (bytes < ALIGNED_FROM) return allocate_bytes(bytes);
    if (bytes >= HUGE_PAGES_FROM) check_fits_memory(bytes);
    char *data = round_up(allocate_bytes(bytes + CACHE_LINE), CACHE_LINE);
    // The first touch of a large array costs far less in huge pages.
    if (bytes >= HUGE_PAGES_FROM) prefer_huge_pages(data, bytes);
    return data;
}

static const Layout *element_layout(const Type *type) {
    return layout_of(type->parameters.items[0]);
}

static char *allocate_storage(const Type *type, size_t bytes) {
    if (element_layout(type)->witness < 0) return allocate_plain_storage(bytes);
    if (bytes >= HUGE_PAGES_FROM) check_fits_memory(bytes);
    return allocate(bytes);
}

static size_t bytes_for(const Type *type, int64_t count) {
    int64_t bytes;
    if (__builtin_mul_overflow(count, (int64_t)element_layout(type)->size, &bytes))
        raise_invalid_size();
    return (size_t)bytes;
}

static int64_t length_of(const Type *type, const int64_t *size) {
    size_t rank = array_type_rank(type);
    if (rank > MAXIMUM_RANK)
        raise_message("ArgumentError", "an array may have at most %d dimensions", MAXIMUM_RANK);
    int64_t length = 1;
    for (size_t i = 0; i < rank; i++)
        if (size[i] < 0 || __builtin_mul_overflow(length, size[i], &length)) raise_invalid_size();
    return length;
}

size_t storage_bytes(const Type *type, const int64_t *size) {
    return bytes_for(type, length_of(type, size));
}

Array *array_over(Type *type, const int64_t *size, char *storage) {
    int64_t length = length_of(type, size);
    Array *array = allocate(sizeof(Array) + array_type_rank(type) * sizeof(int64_t));
    array->header.type = type;
    array->length = array->capacity = length;
    array->data = array->storage = storage;
    array->end = storage + bytes_for(type, length);
    for (size_t i = 0; i < array_type_rank(type); i++) array->size[i] = size[i];
    return array;
}

static size_t element_size(const Array *array) { return element_layout(array->header.type)->size; }

// Gives the vector a block of its own for `total` elements, of which `front` lie before its data.
static void move_to_new_storage(Array *vector, int64_t front, int64_t total) {
    Array moved = *vector; // an interrupt must leave the vector as it was
    size_t bytes = bytes_for(vector->header.type, total);
    moved.storage = allocate_storage(vector->header.type, bytes);
    moved.end = moved.storage + bytes;
    moved.data = moved.storage + (size_t)front * element_size(vector);
    moved.is_shared = false;
    moved.owner = NULL;
    count_storage(&moved);
    move_elements(moved.data, vector->data, (size_t)vector->length, element_size(vector));
    *vector = moved;
}

Array *array_new(Type *type, const int64_t *size) {
    Array *array = array_over(type, size, allocate_storage(type, storage_bytes(type, size)));
    count_new_array(array, array_rank(array));
    return array;
}

Array *array_reshape(Array *array, const int64_t *size, size_t rank) {
    Array *reshaped = array_over(type_array(array_element_type(array), rank), size, array->data);
    if (reshaped->length != array->length)
        raise_message("DimensionMismatch", "the new size must keep the length of the array");
    reshaped->storage = array->storage;
    reshaped->owner = array->owner ? array->owner : array;
    reshaped->is_shared = array->is_shared = true;
    return reshaped;
}

Array *vector_new(Type *element, Value *const *items, size_t count) {
    Array *vector = array_new(type_array(element, 1), &(int64_t){(int64_t)count});
    for (size_t i = 0; i < count; i++) array_set(vector, (int64_t)i, items[i]);
    return vector;
}

char *array_address(const Array *array, int64_t index) {
    return array->data + (size_t)index * element_size(array);
}

Value *array_get(const Array *array, int64_t index) {
    Value *item = layout_load(array_element_type(array), array_address(array, index));
    if (!item) raise_new("UndefRefError", NULL, 0);
    return item;
}

void array_set(Array *array, int64_t index, Value *item) {
    layout_store(array_element_type(array), array_address(array, index), item);
}

static void clear_references(Array *vector, int64_t first, int64_t count) {
    if (layout_of(array_element_type(vector))->witness >= 0)
        memset(array_address(vector, first), 0, (size_t)count * element_size(vector));
}

// Whether the storage has room for so many elements from the data on.
static bool has_room(const Array *vector, int64_t count) {
    size_t bytes;
    return !__builtin_mul_overflow((size_t)count, element_size(vector), &bytes) &&
           bytes <= (size_t)(vector->end - vector->data);
}

// The capacity never shrinks, so a view or a running loop cannot be left outside the storage.
// Compiled code does the same in line where there is room; see core/ir/passes/resize.h.
void array_resize(Array *vector, int64_t length) {
    if (length < 0) raise_message("ArgumentError", "new length must be ≥ 0");
    if (length > vector->capacity && !has_room(vector, length))
        move_to_new_storage(vector, 0,
                            length / 2 > vector->capacity ? length : 2 * vector->capacity + 4);
    else if (length > vector->length)
        clear_references(vector, vector->length, length - vector->length);
    else if (!vector->is_shared) clear_references(vector, length, vector->length - length);
    if (length > vector->capacity) vector->capacity = length;
    vector->length = vector->size[0] = length;
}

// Room at either end is in proportion to the capacity, so each element is seldom moved.
void array_shift(Array *vector, int64_t count) {
    int64_t spare = vector->capacity + llabs(count) + 4;
    ptrdiff_t bytes = count * (ptrdiff_t)element_size(vector);
    if (-bytes > vector->data - vector->storage) {
        move_to_new_storage(vector, spare, spare + vector->capacity + vector->capacity / 2);
    } else if (count > 0 && !has_room(vector, vector->capacity + count)) {
        // Moving would part it from the arrays that share its elements.
        if (vector->is_shared) vector->capacity -= count;
        else move_to_new_storage(vector, 0, spare + vector->capacity);
    }
    if (count > 0 && !vector->is_shared) clear_references(vector, 0, count);
    vector->data += bytes;
    vector->length = vector->size[0] = vector->length - count;
    if (vector->length > vector->capacity) vector->capacity = vector->length;
    if (count < 0) clear_references(vector, 0, -count);
}
