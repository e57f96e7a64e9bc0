// Arrays and their memory.
#include "core/runtime/error.h"
#include "core/runtime/layout.h"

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

Array *array_new(Type *type, const int64_t *size) {
    Array *array = new_header(type, size);
    array->data = allocate_elements(layout_of(array_element_type(array)), array->length);
    return array;
}

Array *array_reshape(const Array *array, const int64_t *size, size_t rank) {
    Array *reshaped = new_header(type_array(array_element_type(array), rank), size);
    if (reshaped->length != array->length)
        raise_message("DimensionMismatch", "the new size must keep the length of the array");
    reshaped->data = array->data;
    return reshaped;
}

Array *vector_new(Type *element, Value *const *items, size_t count) {
    Array *vector = array_new(type_array(element, 1), &(int64_t){(int64_t)count});
    for (size_t i = 0; i < count; i++) array_set(vector, (int64_t)i, items[i]);
    return vector;
}

char *array_address(const Array *array, int64_t index) {
    return array->data + (size_t)index * layout_of(array_element_type(array))->size;
}

Value *array_get(const Array *array, int64_t index) {
    Value *item = layout_load(array_element_type(array), array_address(array, index));
    if (!item) raise_new("UndefRefError", NULL, 0);
    return item;
}

void array_set(Array *array, int64_t index, Value *item) {
    layout_store(array_element_type(array), array_address(array, index), item);
}

// The capacity never shrinks, so a view or a running kernel cannot be left outside the data.
void array_resize(Array *vector, int64_t length) {
    if (length < 0) raise_message("ArgumentError", "new length must be ≥ 0");
    const Layout *element = layout_of(array_element_type(vector));
    if (length > vector->capacity) {
        int64_t capacity = length / 2 > vector->capacity ? length : 2 * vector->capacity + 4;
        char *data = allocate_elements(element, capacity);
        move_elements(data, vector->data, (size_t)vector->length, element->size);
        vector->data = data;
        vector->capacity = capacity;
    } else if (length > vector->length && element->witness >= 0) {
        memset(array_address(vector, vector->length), 0,
               (size_t)(length - vector->length) * element->size);
    }
    vector->length = vector->size[0] = length;
}
