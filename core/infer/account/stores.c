// What the fields of mutable objects and the globals hold. A place holds anything that it has held
// so far, since code that changes it may lie in a branch.
#include "core/infer/account/account.h"
#include "core/infer/account/facts.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"
#include "core/object/types/layout.h"

static const char every_global;

// An object is a constant, or the instruction that makes it. Neither is smaller than its fields.
static const void *key_of_field(const void *object, size_t index) {
    return (const char *)object + 1 + index;
}

static const void *key_of_family(const Type *type, size_t index) {
    return type->family->field_names.items + index;
}

bool keeps_field(const Foresight *foresight, const Value *object, size_t index) {
    return !object->type->family->is_mutable ||
           !(is_changed(foresight, object, key_of_field(object, index)) ||
             is_changed(foresight, object, key_of_family(object->type, index)) ||
             may_be_lost(foresight, object) || may_be_lost_stream(foresight, object->type, object));
}

// `held` itself, if that covers the value. Either may be NULL.
static Instruction *either(Inference *inference, Instruction *held, Instruction *value) {
    if (!held || !value || ir_same_value(held, value)) return held ? held : value;
    if (are_foreseen_alike(inference, held, value))
        return is_stand_in(inference, held) ? held : foresee_alike(inference, held);
    Type *type = join_types(held->type, value->type);
    if (held->op == IR_PARAMETER && held->type == type) return held;
    Instruction *both = infer_unknown(inference, type);
    blame(inference, both, unknown_culprit(inference, type_is_exact(held->type) ? value : held));
    return both;
}

static Instruction *global_content(const Inference *inference, Binding *binding) {
    Instruction *stored = map_get(&inference->foresight->stored, binding_resolve(binding));
    return stored || !binding_peek(binding) ? stored : ir_constant(binding_peek(binding));
}

static const void *identity_of(const Instruction *object) {
    return object->op == IR_CONSTANT ? (const void *)object->constant : object;
}

// NULL unless the account has seen the object being made, or was given it.
static const void *own_key(const Instruction *object, size_t index) {
    bool is_known =
        object->op == IR_CONSTANT || (object->op == IR_NEW && index < sizeof *object - 1);
    return is_known ? key_of_field(identity_of(object), index) : NULL;
}

static Instruction *field_content(const Inference *inference, const Instruction *object,
                                  size_t index) {
    if (!own_key(object, index)) return NULL;
    Instruction *stored = map_get(&inference->foresight->stored, own_key(object, index));
    if (stored) return stored;
    if (object->op == IR_NEW)
        return index < object->operands.count ? object->operands.items[index] : NULL;
    Value *field = field_peek(object->constant, index);
    return field ? ir_constant(field) : NULL;
}

static Instruction *content_read(Inference *inference, const Instruction *read) {
    const Foresight *foresight = inference->foresight;
    Instruction *object = read->op == IR_GLOBAL ? NULL : read->operands.items[0];
    Instruction *content = object ? field_content(inference, object, read->index)
                                  : global_content(inference, read->binding);
    if (!content || (object && !object->type->family->is_mutable)) return content;
    if (object ? may_be_lost_stream(foresight, object->type, foreseen_constant(inference, object))
               : is_changed(foresight, NULL, &every_global))
        return NULL;
    if (object)
        content = either(inference, content,
                         map_get(&foresight->stored, key_of_family(object->type, read->index)));
    // After a gap its type is a guess, and the account says what it has missed in any case.
    bool is_lost = may_be_lost(foresight, foreseen_constant(inference, object));
    return is_lost && type_is_exact(read->type) ? NULL : content;
}

Instruction *foresee_read(Inference *inference, Instruction *read) {
    Instruction *content = inference->foresight ? content_read(inference, read) : NULL;
    if (!content || !is_subtype(content->type, read->type)) return read;
    bool is_constant = read->op == IR_GLOBAL &&
                       map_get(&inference->foresight->constants, binding_resolve(read->binding));
    if (is_constant || type_is_exact(read->type) || is_split_union(read->type)) return content;
    if (type_is_exact(content->type) || is_split_union(content->type))
        return as_vague(inference, content, read);
    if (is_missing_name(unknown_culprit(inference, content))) return content;
    return read;
}

static void store(Inference *inference, const void *key, const void *object, Instruction *held,
                  Instruction *value) {
    Instruction *content = either(inference, held, value);
    note_change(inference, key, object);
    // A loop is walked again for each change that it has not met, and this is a new one.
    if (content != held) note_change(inference, allocate_bytes(1), object);
    map_put(&inference->foresight->stored, key, content);
}

// Whether the code that is being walked is at the top level, and sure to run once.
static bool is_straight_at_top(const Inference *inference) {
    const Activation *activation = inference->activation;
    for (const Join *join = activation->innermost; join; join = join->outer)
        if (join->label->op != IR_BLOCK || join->edges.count) return false;
    return !activation->instance;
}

void foresee_write(Inference *inference, const Instruction *write) {
    if (!inference->foresight) return;
    Instruction *value = without_vagueness(inference, LAST(write->operands));
    const Instruction *object = write->operands.items[0];
    if (write->op == IR_SET_ELEMENT) {
        note_element_stores(inference, object);
    } else if (write->op == IR_SET_GLOBAL) {
        Type *declared = binding_resolve(write->binding)->declared_type;
        if (declared && !is_subtype(value->type, declared))
            value = infer_unknown(inference, declared);
        store(inference, binding_resolve(write->binding), NULL,
              is_straight_at_top(inference) ? NULL : global_content(inference, write->binding),
              value);
    } else if (own_key(object, write->index)) {
        store(inference, own_key(object, write->index), identity_of(object),
              field_content(inference, object, write->index), value);
    } else {
        const void *key = key_of_family(object->type, write->index);
        store(inference, key, NULL, map_get(&inference->foresight->stored, key), value);
    }
}

void foresee_unresolved_write(Inference *inference, const Instruction *call) {
    if (call->operands.count < 2) return;
    if (call->operands.items[1]->type == types.module) note_change(inference, &every_global, NULL);
    else foresight_lose_all(inference);
}

Instruction *foresee_constant(Inference *inference, Instruction *constant) {
    if (inference->foresight)
        map_put(&inference->foresight->constants, constant->constant, constant);
    return constant;
}

bool is_read_when_run(const Inference *inference, const Instruction *object, size_t index) {
    const Family *family = object->type->family;
    return inference->foresight && family->module != base_module && !family->is_closure &&
           !type_is_exact(type_fields(object->type)->items[index]) &&
           !(object->op == IR_CONSTANT &&
             map_get(&inference->foresight->constants, object->constant));
}

Instruction *foresee_new(Inference *inference, Instruction *object) {
    if (!inference->foresight) return object;
    ValueList fields = {0};
    EACH (operand, object->operands)
        if (operand->op == IR_CONSTANT) PUSH(fields, operand->constant);
    if (fields.count == object->operands.count)
        return note_made(inference, struct_new(object->type, fields.items, fields.count));
    if (object->type->family->is_mutable) note_making(inference, object);
    return object;
}

Value *foreseen_global(const Foresight *foresight, Binding *binding) {
    const Instruction *stored = map_get(&foresight->stored, binding_resolve(binding));
    return stored && stored->op == IR_CONSTANT ? stored->constant : NULL;
}

void foresee_constant_global(Foresight *foresight, Binding *binding) {
    map_put(&foresight->constants, binding_resolve(binding), binding);
}
