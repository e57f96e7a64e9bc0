// What inference knows about values, and the operations that need no dispatch.
#include "core/infer/account/foresight.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"
#include "core/object/types/layout.h"

Instruction *never(void) { return ir_undefined(types.bottom); }

Instruction *stop(Inference *inference) {
    if (!is_dead(inference)) ir_emit(&inference->builder, IR_UNREACHABLE, NULL, NULL, 0);
    return never();
}

Instruction *settle(Inference *inference, Instruction *value) {
    if (value->type == types.bottom) return stop(inference);
    Value *only = layout_of(value->type)->instance;
    return only && value->op != IR_CONSTANT ? ir_constant(only) : value;
}

Instruction *base_constant(const char *name) { return ir_constant(base_value(name)); }

Instruction *infer_parameter(Inference *inference, Type *type, Name name) {
    Builder *builder = &inference->builder;
    return settle(inference, ir_add_parameter(builder, builder->function->body, type, name));
}

Instruction *infer_unknown(Inference *inference, Type *type) {
    return infer_parameter(inference, type, NULL);
}

bool is_split_union(Type *type) {
    return type->kind == TYPE_UNION && layout_of(type)->storage == STORED_AS_UNION;
}

Type *join_types(Type *left, Type *right) {
    if (left == right) return left;
    Type *joined = type_union((Type *[]){left, right}, 2);
    return joined->kind != TYPE_UNION || is_split_union(joined) ? joined : types.any;
}

Instruction *narrowed(const Fact *facts, Instruction *value) {
    for (; facts && value && !type_is_exact(value->type); facts = facts->earlier)
        if (facts->value == value) return facts->narrowed;
    return value;
}

Instruction *narrow(Inference *inference, Instruction *value, Type *type) {
    if (is_dead(inference)) return never();
    if (type == value->type) return value;
    Instruction *result = EMIT(&inference->builder, IR_CONVERT, type, value);
    result->name = value->name;
    result = settle(inference, result);
    for (;; value = value->operands.items[0]) {
        inference->facts =
            NEW(Fact, value, as_vague(inference, result, vague_culprit(inference, value)),
                inference->facts);
        if (value->op != IR_CONVERT) return result;
    }
}

typedef enum { NO, MAYBE, YES } Answer;

static Answer member_isa(Type *member, Type *tested) {
    if (is_subtype(member, tested)) return YES;
    if (type_is_exact(member)) return NO;
    // `DataType` is concrete but not exact, since it holds `Type{Int}`.
    bool is_all_or_none = type_is_exact(tested) || (tested->is_concrete && member->is_concrete);
    return is_all_or_none && !is_subtype(tested, member) ? NO : MAYBE;
}

// What is left of `type` where a test for `tested` gives `truth`.
static Type *remainder_of(Type *type, Type *tested, bool truth) {
    TypeList members = type_members(type), kept = {0};
    EACH (member, members) {
        Answer answer = member_isa(member, tested);
        if (answer == (truth ? NO : YES)) continue;
        PUSH(kept, truth && answer == MAYBE && is_subtype(tested, member) ? tested : member);
    }
    return type_union(kept.items, kept.count);
}

void assume(Inference *inference, Instruction *condition, bool truth) {
    if (condition->op == IR_PRIMITIVE && condition->primitive == PRIMITIVE_NOT_INT)
        assume(inference, condition->operands.items[0], !truth);
    if (condition->op != IR_ISA) return;
    Instruction *value = narrowed(inference->facts, condition->operands.items[0]);
    narrow(inference, value, remainder_of(value->type, condition->tested, truth));
}

static const Instruction ruled_out;

void rule_out(Inference *inference) {
    inference->facts = NEW(Fact, .value = &ruled_out, .earlier = inference->facts);
}

bool is_ruled_out(const Fact *facts) {
    while (facts && facts->value != &ruled_out) facts = facts->earlier;
    return facts;
}

Instruction *infer_isa(Inference *inference, Instruction *value, Type *tested) {
    if (is_subtype(value->type, tested)) return ir_constant(box_bool(true));
    if (remainder_of(value->type, tested, true) == types.bottom)
        return ir_constant(box_bool(false));
    Instruction *test = EMIT(&inference->builder, IR_ISA, types.boolean, value);
    test->tested = tested;
    return test;
}

Instruction *infer_field(Inference *inference, Instruction *object, size_t index) {
    if (is_dead(inference)) return never();
    bool is_fixed = !object->type->family->is_mutable;
    if (is_fixed && object->op == IR_NEW && index < object->operands.count &&
        !is_read_when_run(inference, object, index))
        return narrowed(inference->facts, object->operands.items[index]);
    if (is_fixed && object->op == IR_CONSTANT && field_peek(object->constant, index) &&
        !is_read_when_run(inference, object, index))
        return ir_constant(field_peek(object->constant, index));
    Instruction *field =
        EMIT(&inference->builder, IR_FIELD, type_fields(object->type)->items[index], object);
    field->index = index;
    return settle(inference, foresee_read(inference, field));
}

// NULL unless all are constants.
static Value **constants_of(Instruction *const *operands, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (operands[i]->op != IR_CONSTANT) return NULL;
    Value **values = NEW_ARRAY(Value *, count + 1);
    for (size_t i = 0; i < count; i++) values[i] = operands[i]->constant;
    return values;
}

Instruction *infer_new(Inference *inference, Type *type, Instruction *const *fields, size_t count) {
    if (is_dead(inference)) return never();
    Value **values = type->family->is_mutable ? NULL : constants_of(fields, count);
    if (values) return ir_constant(struct_new(type, values, count));
    return foresee_new(inference, ir_emit(&inference->builder, IR_NEW, type, fields, count));
}

// The tuple's type is abstract if an item's is, and then the runtime makes it.
Instruction *infer_tuple(Inference *inference, Instruction *const *items, size_t count) {
    if (is_dead(inference)) return never();
    TypeList elements = {0};
    for (size_t i = 0; i < count; i++) {
        Type *type = items[i]->type, *named = type_singleton_parameter(type);
        if (named) type = named->header.type;
        PUSH(elements, type->is_concrete ? type : types.any);
    }
    return infer_new(inference, type_tuple(elements.items, count), items, count);
}

Instruction *infer_primitive(Inference *inference, Primitive primitive, Type *result,
                             Instruction *const *operands) {
    return is_dead(inference) ? never()
                              : ir_emit_primitive(&inference->builder, primitive, result, operands);
}

typedef struct {
    Instruction *const *call;
    size_t count;
} Failure;

static Instruction *fail_unless(Inference *inference, bool truth, void *context) {
    const Failure *failure = context;
    if (truth) return ir_constant(nothing_value);
    return dynamic_call(inference, types.bottom, failure->call, failure->count);
}

void require(Inference *inference, Instruction *condition, Instruction *const *call, size_t count) {
    infer_if(inference, condition, fail_unless, &(Failure){call, count});
}

Instruction *as_condition(Inference *inference, Instruction *value) {
    if (value->type == types.boolean || is_dead(inference)) return value;
    require(inference, infer_isa(inference, value, types.boolean),
            (Instruction *[]){base_constant("not_boolean"), value}, 2);
    return narrowed(inference->facts, value);
}
