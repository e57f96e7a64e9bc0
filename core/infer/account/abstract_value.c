#include "core/infer/account/abstract_value.h"

#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/types/layout.h"

const Datum *datum_of_value(Value *value) {
    return NEW(Datum, .type = dispatch_type(value), .value = value);
}

const Datum *datum_of_type(Type *type) {
    Type *named = type_singleton_parameter(type);
    return NEW(Datum, .type = type,
               .value = named               ? &named->header
                        : type->is_concrete ? layout_of(type)->instance
                                            : NULL);
}

const Datum *datum_of_parts(Type *type, DatumList parts) {
    ValueList fields = {0};
    EACH (part, parts)
        if (part->value) PUSH(fields, part->value);
    bool is_whole = type->is_concrete && fields.count == parts.count;
    return NEW(Datum, type, is_whole ? struct_new(type, fields.items, fields.count) : NULL, parts);
}

const Datum *datum_part(const Datum *whole, size_t index) {
    if (index < whole->parts.count) return whole->parts.items[index];
    Value *field = whole->value ? field_peek(whole->value, index) : NULL;
    return field ? datum_of_value(field) : datum_of_type(type_fields(whole->type)->items[index]);
}

const Datum *datum_at_site(const Datum *datum, Value *site) {
    if (!site || !type_is_broadcasted(datum->type) || !datum->type->is_concrete) return datum;
    if (datum->value) return datum_of_value(site_attach(datum->value, site));
    if (datum_part(datum, BROADCASTED_SITE)->type == types.handle) return datum;
    Datum *placed = NEW(Datum, .type = datum->type);
    for (size_t i = 0; i < BROADCASTED_SITE; i++) PUSH(placed->parts, datum_part(datum, i));
    PUSH(placed->parts, datum_of_value(site));
    return placed;
}

DatumList base_call(const char *function, const Datum *first) {
    DatumList call = {0};
    PUSH(call, datum_of_value(base_value(function)));
    if (first) PUSH(call, first);
    return call;
}

DatumList call_without_callee(DatumList call) {
    return (DatumList){call.items + 1, call.count - 1, call.count - 1};
}

Instance *datum_dispatch(DatumList call) {
    if (!call.count) return NULL;
    TypeList given = {0};
    EACH (datum, call) {
        if (!type_is_exact(datum->type)) return NULL;
        PUSH(given, datum->type);
    }
    Value *callee = call.items[0]->value;
    return callee && is_builtin(callee) ? NULL : dispatch(given.items, given.count);
}

DatumList call_of_types(const Instance *instance) {
    DatumList call = {0};
    EACH (type, instance->arguments->parameters) PUSH(call, datum_of_type(type));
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

static bool holds_hollow_within(const Value *value, int depth) {
    if (!value || value_is_type(value)) return false;
    if (type_is_array(value->type)) return is_hollow((const Array *)value);
    if (!depth || !layout_of(value->type)->data_has_pointers) return false;
    for (size_t i = 0; i < field_count(value); i++)
        if (holds_hollow_within(field_peek(value, i), depth - !!value->type->family->is_mutable))
            return true;
    return false;
}

// Mutable objects can form a circle.
bool holds_hollow(const Value *value) { return holds_hollow_within(value, 3); }
