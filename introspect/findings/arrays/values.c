// What the account knows of calls, and of the types, sizes and memory of their operands.
#include "core/object/types/layout.h"
#include "introspect/account/stage.h"
#include "introspect/findings/arrays/review.h"

bool is_a(const AbstractValue *abstract, const char *type) {
    return is_base_type(abstract->type, type);
}

size_t first_argument(const Operation *operation) {
    return operation->call.items[0]->type == keyword_call->type && operation->call.count > 2 ? 3
                                                                                             : 1;
}

const char *library_function(const Operation *operation) {
    Name name = base_function_name(operation->call.items[first_argument(operation) - 1]->type);
    bool is_users = operation->instance && is_users_method(operation->instance->method);
    return name && !is_users ? name : "";
}

size_t keyword_count(const Operation *operation) {
    if (first_argument(operation) == 1) return 0;
    Type *keywords = operation->call.items[1]->type;
    return keywords->is_concrete ? type_fields(keywords)->count : SIZE_MAX;
}

const AbstractValue *keyword_of(const Operation *operation, const char *name) {
    if (first_argument(operation) == 1 || !operation->call.items[1]->type->is_concrete) return NULL;
    ptrdiff_t index = type_field_index(operation->call.items[1]->type, intern(name));
    return index < 0 ? NULL : abstract_part(operation->call.items[1], (size_t)index);
}

bool is_plain_number(Type *type) {
    return type->is_concrete && is_number_type(type) && !type_mentions_user(type) &&
           layout_of(type)->is_bits;
}

bool is_bit_array(Type *type) { return is_base_type(type, "BitArray"); }

static bool is_wrapper(Type *type) {
    return type->is_concrete && type->family->module == base_module &&
           is_listed(type->family->name, "SubArray Adjoint Transpose ReshapedArray");
}

bool is_plain_array(Type *type) {
    if (!type->is_concrete || !is_array_type(type) || type_mentions_user(type) ||
        !is_plain_number(operand_element(type)) || !operand_rank(type))
        return false;
    if (is_wrapper(type)) return is_plain_array(type_fields(type)->items[0]);
    return type_is_array(type) || is_bit_array(type) || is_base_type(type, "AbstractRange");
}

bool is_strided(Type *type) {
    return is_plain_array(type) && destination_term(type)->kind == TERM_STRIDED;
}

static const Shape *stretched_together(const Shape *left, const Shape *right) {
    if (!left || !right) return NULL;
    size_t rank = left->rank > right->rank ? left->rank : right->rank;
    int64_t *size = NEW_ARRAY(int64_t, rank + 1);
    for (size_t d = 0; d < rank; d++) {
        int64_t first = shape_extent(*left, d), second = shape_extent(*right, d);
        if (first != second && first != 1 && second != 1) return NULL;
        size[d] = first == 1 ? second : first;
    }
    return NEW(Shape, rank, size);
}

const Shape *size_of(const AbstractValue *abstract) {
    Type *type = abstract->type;
    const Shape *shape = NEW(Shape, .rank = 0);
    if (type_is_broadcasted(type) && type->is_concrete) {
        const AbstractValue *operands = abstract_part(abstract, BROADCASTED_OPERANDS);
        for (size_t i = 0; i < operands->type->parameters.count; i++)
            shape = stretched_together(shape, size_of(abstract_part(operands, i)));
        return shape;
    }
    if (is_a(abstract, "Number") || is_a(abstract, "Ref") || is_a(abstract, "Val")) return shape;
    if (!type->is_concrete || !is_array_type(type)) return NULL;
    if (!type_is_array(type) && type_mentions_user(type)) return NULL;
    Value *value = operand_value(abstract, &(AbstractValues){0});
    if (!value || !(type_is_array(type) || is_plain_array(type))) return NULL;
    Shape known = shape_of_operand(destination_term(type), value);
    return NEW(Shape, known.rank, known.size);
}

const Shape *result_size(const Operation *operation) {
    bool is_of_dots =
        operation_calls(operation, "materialize") || operation_calls(operation, "materialize!");
    return size_of(is_of_dots && operation->call.count > 1 ? operation->call.items[1]
                                                           : operation->result);
}

bool are_same_size(const Shape *left, const Shape *right) {
    if (!left || !right || left->rank != right->rank) return false;
    for (size_t d = 0; d < left->rank; d++)
        if (left->size[d] != right->size[d]) return false;
    return true;
}

int64_t result_bytes(const Operation *operation) {
    Type *type = operation->result->type;
    const Shape *size = type->is_concrete && is_array_type(type) ? result_size(operation) : NULL;
    return size ? array_bytes(destination_term(type), shape_length(*size)) : -1;
}

const char *bytes_remark(const Operation *operation) {
    int64_t bytes = result_bytes(operation);
    return bytes <= 0 ? "" : format(" (%s)", bytes_text(bytes));
}

const Array *storage_under(const AbstractValue *array) {
    while (is_wrapper(array->type)) array = abstract_part(array, 0);
    return type_is_array(array->type) ? (const Array *)array->value : NULL;
}

// A stand-in is hollow too, but may be any array of its size.
static bool has_identity(const Review *review, const Array *array) {
    return array && (!is_hollow(array) || map_get(&review->allocations, array->storage));
}

bool are_proved_apart(const Review *review, const AbstractValue *left, const AbstractValue *right) {
    const Array *first = storage_under(left), *second = storage_under(right);
    return has_identity(review, first) && has_identity(review, second) &&
           first->storage != second->storage;
}

bool has_range_indices(const Operation *operation, size_t first) {
    bool has_range = false;
    for (size_t i = first; i < operation->call.count; i++) {
        const AbstractValue *index = operation->call.items[i];
        bool is_range = is_a(index, "AbstractRange") || is_a(index, "Colon");
        if (!is_range && !is_a(index, "Integer")) return false;
        has_range |= is_range;
    }
    return has_range;
}
