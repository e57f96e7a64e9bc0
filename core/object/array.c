// Arrays and their memory.
#include "core/object/error.h"
#include "core/object/types/layout.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CACHE_LINE = 64, ALIGNED_FROM = 64, PAGE = 4096, HUGE_PAGES_FROM = 4 << 20 };

static noreturn void raise_invalid_size(void) {
    raise_message("ArgumentError", "invalid Array dimensions: a size is negative or overflows");
}

static char *round_up(char *address, uintptr_t alignment) {
    return address + (-(uintptr_t)address & (alignment - 1));
}

static void check_fits_memory(size_t bytes) {
    if (bytes / PAGE > (size_t)sysconf(_SC_PHYS_PAGES)) raise_new("OutOfMemoryError", NULL, 0);
}

static char *allocate_elements(const Layout *element, int64_t count) {
    int64_t total;
    if (__builtin_mul_overflow(count, (int64_t)element->size, &total)) raise_invalid_size();
    size_t bytes = (size_t)total;
    if (bytes >= HUGE_PAGES_FROM) check_fits_memory(bytes);
    if (element->witness >= 0) return allocate(bytes);
    if (bytes < ALIGNED_FROM) return allocate_bytes(bytes);
    char *data = round_up(allocate_bytes(bytes + CACHE_LINE), CACHE_LINE);
    // The first touch of a large array costs far less in huge pages.
    if (bytes >= HUGE_PAGES_FROM) madvise(round_up(data, PAGE), bytes - PAGE, MADV_HUGEPAGE);
    return data;
}

static Array *new_header(Type *type, const int64_t *size) {
    size_t rank = (size_t)unbox_int(type->parameters.items[1]->value);
    if (rank > MAXIMUM_RANK)
        raise_message("ArgumentError", "an array may have at most %d dimensions", MAXIMUM_RANK);
    Array *array = allocate(sizeof(Array) + rank * sizeof(int64_t));
    array->header.type = type;
    array->length = 1;
    for (size_t i = 0; i < rank; i++) {
        if (size[i] < 0 || __builtin_mul_overflow(array->length, size[i], &array->length))
            raise_invalid_size();
        array->size[i] = size[i];
    }
    array->capacity = array->length;
    return array;
}

static size_t element_size(const Array *array) {
    return layout_of(array_element_type(array))->size;
}

// Gives the array a block of its own for `total` elements, of which `front` lie before its data.
static void give_storage(Array *array, int64_t front, int64_t total) {
    enum { BLOCK_HEADER = 16 };
    size_t size = element_size(array);
    array->storage = allocate_elements(layout_of(array_element_type(array)), total);
    array->end = array->storage + (size_t)total * size;
    array->data = array->storage + (size_t)front * size;
    array->is_shared = false;
    if (total) program_bytes += BLOCK_HEADER + (((size_t)total * size + 15) & ~(size_t)15);
}

static void move_to_new_storage(Array *vector, int64_t front, int64_t total) {
    Array moved = *vector; // an interrupt must leave the vector as it was
    give_storage(&moved, front, total);
    move_elements(moved.data, vector->data, (size_t)vector->length, element_size(vector));
    *vector = moved;
}

Array *array_new(Type *type, const int64_t *size) {
    enum { VECTOR_HEADER = 32, MATRIX_HEADER = 48 };
    Array *array = new_header(type, size);
    give_storage(array, 0, array->length);
    program_bytes += array_rank(array) > 1 ? MATRIX_HEADER : VECTOR_HEADER;
    return array;
}

Array *array_reshape(Array *array, const int64_t *size, size_t rank) {
    Array *reshaped = new_header(type_array(array_element_type(array), rank), size);
    if (reshaped->length != array->length)
        raise_message("DimensionMismatch", "the new size must keep the length of the array");
    reshaped->data = array->data;
    reshaped->storage = array->storage;
    reshaped->end = array->data + (size_t)array->length * element_size(array);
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
    size_t size = element_size(vector);
    return !size || (size_t)count <= (size_t)(vector->end - vector->data) / size;
}

// The capacity never shrinks, so a view or a running loop cannot be left outside the storage.
void array_resize(Array *vector, int64_t length) {
    if (length < 0) raise_message("ArgumentError", "new length must be ≥ 0");
    if (length > vector->capacity && !has_room(vector, length))
        move_to_new_storage(vector, 0,
                            length / 2 > vector->capacity ? length : 2 * vector->capacity + 4);
    else if (length > vector->length)
        clear_references(vector, vector->length, length - vector->length);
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
    vector->data += bytes;
    vector->length = vector->size[0] = vector->length - count;
    if (vector->length > vector->capacity) vector->capacity = vector->length;
    if (count < 0) clear_references(vector, 0, -count);
}
