#include "core/infer/account/foresight.h"

#include "core/infer/internal.h"
#include "core/ir/array_operation.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

// A change has a key: the vector, the field of one object or the global that it changes, or, where
// the object is not known, the vector's type or the field of the whole family.
typedef struct {
    const void *key;
    const Value *object; // or NULL
} Change;

struct Foresight {
    LIST(Change) events; // a Moment counts them. That an object is made is one, with no key
    Map changed_at, made_at;
    Map constants, present, unknowns;
};

static const char everything, every_global, every_stream;

Foresight *foresight_new(void) { return NEW_ARRAY(Foresight, 1); }

Moment foresight_now(const Inference *inference) {
    return inference->foresight ? inference->foresight->events.count : 0;
}

static Moment moment_of(const Map *moments, const void *key) {
    return (Moment)(uintptr_t)map_get(moments, key);
}

static void note_change(Inference *inference, const void *key, const Value *object) {
    Foresight *foresight = inference->foresight;
    PUSH(foresight->events, ((Change){key, object}));
    map_put(&foresight->changed_at, key, (void *)(uintptr_t)foresight->events.count);
}

static Instruction *note_made(Inference *inference, Value *object) {
    Foresight *foresight = inference->foresight;
    PUSH(foresight->events, ((Change){0}));
    map_put(&foresight->made_at, object, (void *)(uintptr_t)foresight->events.count);
    return ir_constant(object);
}

static bool is_changed(const Foresight *foresight, const Value *object, const void *key) {
    return moment_of(&foresight->changed_at, key) > moment_of(&foresight->made_at, object);
}

bool foresight_has_shrunk(const Inference *inference, Moment entry, Moment pass) {
    const Foresight *foresight = inference->foresight;
    for (Moment later = pass; later < foresight_now(inference); later++) {
        Change change = foresight->events.items[later];
        bool is_new = change.key && moment_of(&foresight->made_at, change.object) <= pass;
        for (Moment earlier = entry; is_new && earlier < pass; earlier++)
            is_new = foresight->events.items[earlier].key != change.key;
        if (is_new) return true;
    }
    return false;
}

void foresight_lose_all(Inference *inference) { note_change(inference, &everything, NULL); }

void foresight_lose_streams(Inference *inference) {
    note_change(inference, &every_stream, NULL);
    note_change(inference, type_array(types.uint8, 1), NULL);
}

static bool keeps_size(const Foresight *foresight, const Value *array) {
    if (array_rank((const Array *)array) != 1) return true;
    return !is_changed(foresight, array, array) && !is_changed(foresight, array, array->type) &&
           !is_changed(foresight, array, &everything) &&
           !(array_is_stand_in((const Array *)array) &&
             is_changed(foresight, array, array->type->parameters.items));
}

static const void *key_of_field(const Value *object, size_t index) {
    return (const char *)object + 1 + index;
}

static const void *key_of_family(const Type *type, size_t index) {
    return type->family->field_names.items + index;
}

static bool keeps_field(const Foresight *foresight, const Value *object, size_t index) {
    if (!object->type->family->is_mutable) return true;
    if (is_changed(foresight, object, &every_stream) &&
        is_subtype(object->type, (Type *)base_value("IO")))
        return false;
    return !is_changed(foresight, object, key_of_field(object, index)) &&
           !is_changed(foresight, object, key_of_family(object->type, index)) &&
           !is_changed(foresight, object, &everything);
}

static Value *constant_of(const Inference *inference, const Instruction *value) {
    return inference->foresight && value && value->op == IR_CONSTANT ? value->constant : NULL;
}

const Array *foreseen_array(const Inference *inference, const Instruction *value) {
    const Value *array = constant_of(inference, value);
    bool is_known = array && type_is_array(array->type) && keeps_size(inference->foresight, array);
    return is_known ? (const Array *)array : NULL;
}

Instruction *foresee_vaguely(Inference *inference, Instruction *vague, Instruction *present) {
    map_put(&inference->foresight->present, vague, present);
    return vague;
}

Instruction *foreseen_value(const Inference *inference, Instruction *value) {
    Instruction *present =
        inference->foresight ? map_get(&inference->foresight->present, value) : NULL;
    return present ? foreseen_value(inference, present) : value;
}

Instruction *foresee_constant(Inference *inference, Instruction *constant) {
    if (inference->foresight)
        map_put(&inference->foresight->constants, constant->constant, constant);
    return constant;
}

bool is_read_when_run(const Inference *inference, const Instruction *object, size_t index) {
    return constant_of(inference, object) && object->type->family->module != base_module &&
           !object->type->family->is_closure &&
           !type_is_exact(type_fields(object->type)->items[index]) &&
           !map_get(&inference->foresight->constants, object->constant);
}

static Value *value_read_by(const Inference *inference, const Instruction *read) {
    const Foresight *foresight = inference->foresight;
    if (read->op == IR_GLOBAL) {
        if (is_changed(foresight, NULL, binding_resolve(read->binding)) ||
            is_changed(foresight, NULL, &every_global))
            return NULL;
        // After a gap this is a guess, and the account says what it has missed in any case.
        bool is_kept = !is_changed(foresight, NULL, &everything);
        return is_kept || !type_is_exact(read->type) ? binding_peek(read->binding) : NULL;
    }
    Value *object = constant_of(inference, read->operands.items[0]);
    return object && keeps_field(foresight, object, read->index) ? field_peek(object, read->index)
                                                                 : NULL;
}

Instruction *foresee_read(Inference *inference, Instruction *read) {
    Value *value = inference->foresight ? value_read_by(inference, read) : NULL;
    if (!value) return read;
    if (type_is_exact(read->type) || is_split_union(read->type)) return ir_constant(value);
    return foresee_vaguely(inference, read, ir_constant(value));
}

// Arrays of any rank may share their elements.
static const void *key_of_elements(const Type *array) {
    return &array->parameters.items[0]->parameters;
}

static bool holds_objects(const Type *array) {
    return type_is_array(array) && array->is_concrete &&
           layout_has_pointers(layout_of(array->parameters.items[0]));
}

static Instruction *element_constant(const Array *array, int64_t index) {
    Value *element = layout_load(array_element_type(array), array_address(array, index));
    return element ? ir_constant(element) : NULL;
}

Instruction *foresee_element(Inference *inference, Instruction *read) {
    enum { MOST_COMPARED = 10000 };
    const Array *array = foreseen_array(inference, read->operands.items[0]);
    if (!array || is_hollow(array) || !read->type->is_concrete || !array->length ||
        !holds_objects(array->header.type) || is_changed(inference->foresight, NULL, &everything) ||
        is_changed(inference->foresight, NULL, key_of_elements(array->header.type)))
        return read;
    const Value *index = constant_of(inference, read->operands.items[1]);
    if (index) {
        bool is_inside = (uint64_t)unbox_int(index) < (uint64_t)array->length;
        Instruction *element = is_inside ? element_constant(array, unbox_int(index)) : NULL;
        return element ? element : read;
    }
    Instruction *first = element_constant(array, 0);
    for (int64_t i = 0; i < array->length; i++)
        if (i == MOST_COMPARED || !are_foreseen_alike(inference, first, element_constant(array, i)))
            return read;
    return foresee_alike(inference, first);
}

static void note_stores(Inference *inference, const Instruction *array) {
    const Array *known = is_stand_in(inference, array) ? NULL : foreseen_array(inference, array);
    if (holds_objects(array->type) && !(known && is_hollow(known)))
        note_change(inference, key_of_elements(array->type), NULL);
}

void foresee_write(Inference *inference, const Instruction *write) {
    if (!inference->foresight) return;
    if (write->op == IR_SET_GLOBAL) {
        note_change(inference, binding_resolve(write->binding), NULL);
        return;
    }
    const Instruction *object = write->operands.items[0];
    if (write->op == IR_SET_ELEMENT) {
        note_stores(inference, object);
        return;
    }
    const Value *known = constant_of(inference, object);
    note_change(inference,
                known ? key_of_field(known, write->index)
                      : key_of_family(object->type, write->index),
                known);
}

void foresee_unresolved_write(Inference *inference, const Instruction *call) {
    if (call->operands.count < 2) return;
    if (is_subtype(types.module, call->operands.items[1]->type))
        note_change(inference, &every_global, NULL);
    if (call->operands.items[1]->type != types.module) foresight_lose_all(inference);
}

Instruction *foresee_new(Inference *inference, Instruction *object) {
    if (!inference->foresight) return object;
    ValueList fields = {0};
    EACH (operand, object->operands)
        if (constant_of(inference, operand)) PUSH(fields, operand->constant);
    if (fields.count < object->operands.count) return object;
    return note_made(inference, struct_new(object->type, fields.items, fields.count));
}

// The extents of a constant size that an array can have, or NULL.
static const int64_t *foreseen_size(const Inference *inference, const Instruction *operation) {
    const Value *size =
        constant_of(inference, operation->operands.items[operation->array_operation->shape]);
    if (!size || !operation->type->is_concrete || !type_is_array(operation->type)) return NULL;
    size_t rank = (size_t)unbox_int(operation->type->parameters.items[1]->value);
    if (size->type != type_int_tuple(rank)) return NULL;
    const int64_t *extents = value_data(size);
    int64_t length = 1;
    for (size_t d = 0; d < rank; d++)
        if (extents[d] < 0 || __builtin_mul_overflow(length, extents[d], &length)) return NULL;
    return extents;
}

static void note_resize(Inference *inference, const Instruction *vector) {
    const Value *known = constant_of(inference, vector);
    if (!vector->type->is_concrete) {
        foresight_lose_all(inference);
    } else if (known && !is_stand_in(inference, vector)) {
        note_change(inference, known, known);
        note_change(inference, vector->type->parameters.items, known);
    } else {
        note_change(inference, vector->type, NULL);
    }
}

Instruction *foresee_array_operation(Inference *inference, Instruction *operation) {
    const ArrayOperation *kind = operation->array_operation;
    Instruction *target = operation->operands.items[kind->target];
    if (kind->kind == ARRAY_RESIZE) note_resize(inference, target);
    if (kind->kind == ARRAY_COPY) note_stores(inference, target);
    if (kind->kind == ARRAY_RESIZE || kind->kind == ARRAY_COPY)
        return target->type == operation->type ? target : operation;
    bool is_reshape = kind->kind == ARRAY_RESHAPE;
    const int64_t *size =
        is_reshape || kind->kind == ARRAY_ALLOCATE ? foreseen_size(inference, operation) : NULL;
    if (!size) return operation;
    Array *array = hollow_array(operation->type, size);
    const Array *shared = is_reshape ? foreseen_array(inference, target) : NULL;
    if (shared && shared->length == array->length) {
        array->data = shared->data;
        array->storage = shared->storage;
        array->end = shared->end;
    }
    return note_made(inference, &array->header);
}

Instruction *foresee_alike(Inference *inference, const Instruction *array) {
    const Array *known = foreseen_array(inference, array);
    if (!known) return NULL;
    return note_made(inference, &stand_in_for(known)->header);
}

bool is_stand_in(const Inference *inference, const Instruction *value) {
    return constant_of(inference, value) && type_is_array(value->type) &&
           array_is_stand_in((const Array *)value->constant);
}

bool are_foreseen_alike(const Inference *inference, const Instruction *left,
                        const Instruction *right) {
    const Array *first = foreseen_array(inference, left),
                *second = foreseen_array(inference, right);
    return first && second && left->type == right->type &&
           memcmp(first->size, second->size, array_rank(first) * sizeof(int64_t)) == 0;
}

// Mutable objects can form a circle, so only a few are looked into.
static const AbstractValue *abstract_now(const Foresight *foresight, Value *value, int depth) {
    check_stack();
    Type *type = value->type;
    if (type_is_array(type))
        return keeps_size(foresight, value) ? abstract_of_value(value) : abstract_of_type(type);
    if (!foresight->changed_at.pairs.count || type->family->is_opaque ||
        !(type->family->is_mutable || layout_of(type)->data_has_pointers))
        return abstract_of_value(value);
    if (!depth) return abstract_of_type(type);
    AbstractValues parts = {0};
    bool is_whole = true;
    for (size_t i = 0; i < field_count(value); i++) {
        Value *field = field_peek(value, i);
        PUSH(parts, field && keeps_field(foresight, value, i)
                        ? abstract_now(foresight, field, depth - type->family->is_mutable)
                        : abstract_of_type(type_fields(type)->items[i]));
        is_whole &= LAST(parts)->value != NULL;
    }
    if (is_whole) return abstract_of_value(value);
    return NEW(AbstractValue, .type = type,
               .parts = type->family->is_mutable ? (AbstractValues){0} : parts);
}

// One value has one abstract value, so two views at the same unknown index can be seen to coincide.
static const AbstractValue *abstract_of_unknown(Foresight *foresight, const Instruction *value) {
    const AbstractValue *abstract = map_get(&foresight->unknowns, value);
    if (!abstract) map_put(&foresight->unknowns, value, abstract = abstract_of_type(value->type));
    return abstract;
}

Instruction *foresee_unknown(Inference *inference, const AbstractValue *abstract) {
    Instruction *value = infer_unknown(inference, abstract->type);
    map_put(&inference->foresight->unknowns, value, abstract);
    return value;
}

const AbstractValue *foreseen_abstract(const Inference *inference, Instruction *value) {
    enum { MOST_MUTABLE = 2 };
    check_stack();
    value = foreseen_value(inference, value);
    if (value->op == IR_CONSTANT)
        return abstract_now(inference->foresight, value->constant, MOST_MUTABLE);
    if (value->op != IR_NEW || value->type->family->is_mutable)
        return abstract_of_unknown(inference->foresight, value);
    AbstractValues parts = {0};
    EACH (operand, value->operands) PUSH(parts, foreseen_abstract(inference, operand));
    return NEW(AbstractValue, .type = value->type, .parts = parts);
}
