#include "core/infer/account/abstract_value.h"

#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/types/layout.h"

// Most are functions and types, which every record of a call would hold anew.
const AbstractValue *abstract_of_value(Value *value) {
    enum { RECENT = 1021 };
    static const AbstractValue *recent[RECENT];
    const AbstractValue **shared = &recent[(uintptr_t)value % RECENT];
    if (*shared && (*shared)->value == value) return *shared;
    const AbstractValue *abstract =
        NEW(AbstractValue, .type = dispatch_type(value), .value = value);
    if (layout_of(abstract->type)->instance) *shared = abstract;
    return abstract;
}

const AbstractValue *abstract_of_type(Type *type) {
    Type *named = type_singleton_parameter(type);
    return NEW(AbstractValue, .type = type,
               .value = named               ? &named->header
                        : type->is_concrete ? layout_of(type)->instance
                                            : NULL);
}

const AbstractValue *abstract_of_parts(Type *type, AbstractValues parts) {
    ValueList fields = {0};
    EACH (part, parts)
        if (part->value) PUSH(fields, part->value);
    bool is_whole = type->is_concrete && fields.count == parts.count;
    return NEW(AbstractValue, type, is_whole ? struct_new(type, fields.items, fields.count) : NULL,
               parts);
}

const AbstractValue *abstract_part(const AbstractValue *whole, size_t index) {
    if (index < whole->parts.count) return whole->parts.items[index];
    Value *field = whole->value ? field_peek(whole->value, index) : NULL;
    return field ? abstract_of_value(field)
                 : abstract_of_type(type_fields(whole->type)->items[index]);
}

const AbstractValue *abstract_at_site(const AbstractValue *abstract, Value *site) {
    if (!site || !type_is_broadcasted(abstract->type) || !abstract->type->is_concrete)
        return abstract;
    if (abstract->value) return abstract_of_value(site_attach(abstract->value, site));
    if (abstract_part(abstract, BROADCASTED_SITE)->type == types.handle) return abstract;
    AbstractValue *placed = NEW(AbstractValue, .type = abstract->type);
    for (size_t i = 0; i < BROADCASTED_SITE; i++) PUSH(placed->parts, abstract_part(abstract, i));
    PUSH(placed->parts, abstract_of_value(site));
    return placed;
}

AbstractValues base_call(const char *function, const AbstractValue *first) {
    AbstractValues call = {0};
    PUSH(call, abstract_of_value(base_value(function)));
    if (first) PUSH(call, first);
    return call;
}

AbstractValues call_without_callee(AbstractValues call) {
    return (AbstractValues){call.items + 1, call.count - 1, call.count - 1};
}

Instance *abstract_dispatch(AbstractValues call) {
    if (!call.count) return NULL;
    TypeList given = {0};
    EACH (abstract, call) {
        if (!type_is_exact(abstract->type)) return NULL;
        PUSH(given, abstract->type);
    }
    Value *callee = call.items[0]->value;
    return callee && is_builtin(callee) ? NULL : dispatch(given.items, given.count);
}

AbstractValues call_of_types(const Instance *instance) {
    AbstractValues call = {0};
    EACH (type, instance->arguments->parameters) PUSH(call, abstract_of_type(type));
    return call;
}

// Its own header stands for its storage, which has no end.
Array *hollow_array(Type *type, const int64_t *size) {
    size_t rank = (size_t)unbox_int(type->parameters.items[1]->value);
    Array *array = allocate(sizeof(Array) + rank * sizeof(int64_t));
    *array = (Array){{type}, (char *)array, .length = 1, .storage = (char *)array};
    for (size_t d = 0; d < rank; d++) array->length *= array->size[d] = size[d];
    return array;
}

bool is_hollow(const Array *array) { return array->storage && !array->end; }

Array *stand_in_for(const Array *array) {
    Array *stand_in = hollow_array(array->header.type, array->size);
    stand_in->is_shared = true;
    return stand_in;
}

bool array_is_stand_in(const Array *array) { return is_hollow(array) && array->is_shared; }

// Mutable objects can form a circle.
enum { MOST_MUTABLE = 3 };

static bool holds(const Value *value, bool (*is_sought)(const Array *array), int depth) {
    if (!value || value_is_type(value)) return false;
    if (type_is_array(value->type)) return is_sought((const Array *)value);
    if (!depth || !layout_of(value->type)->data_has_pointers) return false;
    for (size_t i = 0; i < field_count(value); i++)
        if (holds(field_peek(value, i), is_sought, depth - !!value->type->family->is_mutable))
            return true;
    return false;
}

bool holds_hollow(const Value *value) { return holds(value, is_hollow, MOST_MUTABLE); }

bool holds_stand_in(const Value *value) { return holds(value, array_is_stand_in, MOST_MUTABLE); }
