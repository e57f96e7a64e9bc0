#include "core/infer/account/foresight.h"

#include "core/infer/account/facts.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"
#include "core/ir/array_operation.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

// Mutable objects can form a circle, so only a few are looked into.
enum { MOST_MUTABLE = 2 };

static const char everything, every_stream;

Foresight *foresight_new(void) { return NEW(Foresight, .learned = NEW_ARRAY(Learned, 1)); }

Foresight *foresight_copy(const Foresight *original) {
    Foresight *copy = NEW(Foresight, .learned = original->learned);
    EACH (event, original->events) PUSH(copy->events, event);
    copy->changed_at = map_copy(&original->changed_at);
    copy->made_at = map_copy(&original->made_at);
    copy->stored = map_copy(&original->stored);
    copy->constants = map_copy(&original->constants);
    copy->culprits = map_copy(&original->culprits);
    return copy;
}

Moment foresight_now(const Inference *inference) {
    return inference->foresight ? inference->foresight->events.count : 0;
}

static Moment moment_of(const Map *moments, const void *key) {
    return (Moment)(uintptr_t)map_get(moments, key);
}

void note_change(Inference *inference, const void *key, const void *object) {
    Foresight *foresight = inference->foresight;
    PUSH(foresight->events, ((Change){key, object}));
    map_put(&foresight->changed_at, key, (void *)(uintptr_t)foresight->events.count);
}

void foresight_forget_length(Foresight *foresight, const Value *vector) {
    note_change(&(Inference){.foresight = foresight}, vector, vector);
}

void note_making(Inference *inference, const void *object) {
    Foresight *foresight = inference->foresight;
    PUSH(foresight->events, ((Change){0}));
    map_put(&foresight->made_at, object, (void *)(uintptr_t)foresight->events.count);
}

Instruction *note_made(Inference *inference, Value *object) {
    note_making(inference, object);
    return ir_constant(object);
}

bool is_changed(const Foresight *foresight, const Value *object, const void *key) {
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

bool may_be_lost_stream(const Foresight *foresight, Type *type, const Value *object) {
    return is_changed(foresight, object, &every_stream) &&
           is_subtype(type, (Type *)base_value("IO"));
}

bool may_be_lost(const Foresight *foresight, const Value *object) {
    return is_changed(foresight, object, &everything);
}

static bool keeps_size(const Foresight *foresight, const Value *array) {
    if (array_rank((const Array *)array) != 1) return true;
    return !is_changed(foresight, array, array) && !is_changed(foresight, array, array->type) &&
           !may_be_lost(foresight, array) &&
           !(array_is_stand_in((const Array *)array) &&
             is_changed(foresight, array, array->type->parameters.items));
}

Value *foreseen_constant(const Inference *inference, const Instruction *value) {
    return inference->foresight && value && value->op == IR_CONSTANT ? value->constant : NULL;
}

const Array *foreseen_array(const Inference *inference, const Instruction *value) {
    const Value *array = foreseen_constant(inference, value);
    bool is_known = array && type_is_array(array->type) && keeps_size(inference->foresight, array);
    return is_known ? (const Array *)array : NULL;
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
        !holds_objects(array->header.type) || may_be_lost(inference->foresight, NULL) ||
        is_changed(inference->foresight, NULL, key_of_elements(array->header.type)))
        return read;
    const Value *index = foreseen_constant(inference, read->operands.items[1]);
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

void note_element_stores(Inference *inference, const Instruction *array) {
    const Array *known = is_stand_in(inference, array) ? NULL : foreseen_array(inference, array);
    if (holds_objects(array->type) && !(known && is_hollow(known)))
        note_change(inference, key_of_elements(array->type), NULL);
}

// The extents of a constant size that an array can have, or NULL.
static const int64_t *foreseen_size(const Inference *inference, const Instruction *operation) {
    const Value *size =
        foreseen_constant(inference, operation->operands.items[operation->array_operation->shape]);
    if (!size || !operation->type->is_concrete || !type_is_array(operation->type)) return NULL;
    size_t rank = (size_t)unbox_int(operation->type->parameters.items[1]->value);
    if (size->type != type_int_tuple(rank)) return NULL;
    const int64_t *extents = value_data(size);
    int64_t length = 1;
    for (size_t d = 0; d < rank; d++)
        if (extents[d] < 0 || __builtin_mul_overflow(length, extents[d], &length)) return NULL;
    return extents;
}

void note_resize(Inference *inference, const Instruction *vector) {
    const Value *known = foreseen_constant(inference, vector);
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
    if (kind->kind == ARRAY_COPY) note_element_stores(inference, target);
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
    return foreseen_constant(inference, value) && type_is_array(value->type) &&
           array_is_stand_in((const Array *)value->constant);
}

bool are_foreseen_alike(const Inference *inference, const Instruction *left,
                        const Instruction *right) {
    const Array *first = foreseen_array(inference, left),
                *second = foreseen_array(inference, right);
    return first && second && left->type == right->type &&
           memcmp(first->size, second->size, array_rank(first) * sizeof(int64_t)) == 0;
}

// Whether all that is known of the value, and of what it holds, is still true.
static bool is_intact(const Foresight *foresight, const Value *value, int depth) {
    check_stack();
    Type *type = value->type;
    if (type_is_array(type)) return keeps_size(foresight, value);
    if (!foresight->changed_at.pairs.count || type->family->is_opaque ||
        !(type->family->is_mutable || layout_of(type)->data_has_pointers))
        return true;
    if (!depth) return false;
    EACH (declared, *type_fields(type)) {
        if (layout_of(declared)->is_bits && !type->family->is_mutable) continue;
        const Value *field = field_peek(value, declared_index);
        if (field && keeps_field(foresight, value, declared_index)
                ? !is_intact(foresight, field, depth - type->family->is_mutable)
                : !abstract_of_type(declared)->value)
            return false;
    }
    return true;
}

static const AbstractValue *abstract_now(const Foresight *foresight, Value *value) {
    Type *type = value->type;
    if (is_intact(foresight, value, MOST_MUTABLE)) return abstract_of_value(value);
    if (type_is_array(type) || type->family->is_mutable) return abstract_of_type(type);
    AbstractValues parts = {0};
    EACH (declared, *type_fields(type)) {
        Value *field = field_peek(value, declared_index);
        PUSH(parts, field ? abstract_now(foresight, field) : abstract_of_type(declared));
    }
    return NEW(AbstractValue, .type = type, .parts = parts);
}

static void renew(Foresight *foresight, const Value *value, int depth) {
    check_stack();
    Type *type = value->type;
    note_making(&(Inference){.foresight = foresight}, value);
    for (size_t i = 0; depth && !type->family->is_opaque && i < field_count(value); i++)
        if (field_peek(value, i))
            renew(foresight, field_peek(value, i), depth - type->family->is_mutable);
}

void foresight_renew(Foresight *foresight, const AbstractValue *abstract) {
    if (abstract->value) renew(foresight, abstract->value, MOST_MUTABLE);
    EACH (part, abstract->parts) foresight_renew(foresight, part);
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
    check_stack();
    value = without_vagueness(inference, value);
    if (value->op == IR_CONSTANT) return abstract_now(inference->foresight, value->constant);
    if (value->op != IR_NEW || value->type->family->is_mutable)
        return abstract_of_unknown(inference->foresight, value);
    AbstractValues parts = {0};
    EACH (operand, value->operands) PUSH(parts, foreseen_abstract(inference, operand));
    return NEW(AbstractValue, .type = value->type, .parts = parts);
}
