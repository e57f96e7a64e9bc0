// Moving values between registers, tagged unions and the heap.
#include "core/ir/leaves.h"

#include "core/object/error.h"

Instruction *emit_foreign(Builder *builder, const Foreign *foreign, Type *result,
                          Instruction *const *arguments, size_t count) {
    Instruction *call = ir_emit(builder, IR_FOREIGN, result, arguments, count);
    call->foreign = foreign;
    return call;
}

Place place_in_object(Instruction *object, size_t offset, MemoryRegion region) {
    return (Place){object, ir_int(0), {.offset = sizeof(Value) + offset, .region = region}};
}

Place place_of_element(Instruction *data, Instruction *index, Type *element, MemoryRegion region) {
    return (Place){
        data, index, {.stride = layout_of(element)->size, .element = element, .region = region}};
}

static const Access *leaf_access(Place place, Leaf leaf, size_t number) {
    place.access.offset += leaf.offset;
    place.access.leaf += number;
    return duplicate(&place.access, sizeof place.access);
}

Held held_load(Builder *builder, Type *type, Place place) {
    Held value = {.type = type};
    EACH (leaf, layout_of(type)->leaves) {
        Instruction *load = EMIT(builder, IR_LOAD, leaf.type, place.pointer, place.index);
        load->access = leaf_access(place, leaf, leaf_index);
        PUSH(value.leaves, load);
    }
    return value;
}

void held_store(Builder *builder, Held value, Place place) {
    EACH (leaf, layout_of(value.type)->leaves)
        EMIT(builder, IR_STORE, NULL, place.pointer, place.index, value.leaves.items[leaf_index])
            ->access = leaf_access(place, leaf, leaf_index);
}

Instruction *emit_words(Builder *builder, InstructionList leaves) {
    Instruction *words = ir_emit(builder, IR_STACK, types.any, NULL, 0);
    words->index = leaves.count;
    EACH (leaf, leaves)
        held_store(
            builder, (Held){leaf->type, {&leaf, 1, 1}},
            place_of_element(words, ir_int((int64_t)leaf_index), leaf->type, REGION_PRIVATE));
    return words;
}

Held held_constant(Value *constant) {
    Held value = {.type = dispatch_type(constant)};
    const Layout *layout = layout_of(value.type);
    uint64_t *words = NEW_ARRAY(uint64_t, layout->leaves.count);
    layout_spill(value.type, constant, words);
    EACH (leaf, layout->leaves) {
        uint64_t word = words[leaf_index];
        PUSH(value.leaves, leaf.type == types.any ? ir_pointer((void *)word, NULL)
                                                  : ir_constant(box_bits(leaf.type, word)));
    }
    return value;
}

// A sweep follows each pointer, whether or not it is set.
Held held_undefined(Type *type) {
    Held value = {.type = type};
    EACH (leaf, layout_of(type)->leaves)
        PUSH(value.leaves,
             leaf.type == types.any ? ir_pointer(NULL, "null") : ir_undefined(leaf.type));
    return value;
}

Held held_part(Held whole, const Part *part) {
    size_t count = layout_of(part->type)->leaves.count;
    return (Held){part->type, {count ? whole.leaves.items + part->first_leaf : NULL, count, count}};
}

static Held held_pointer(Type *type, Instruction *pointer) {
    Held value = {.type = type};
    PUSH(value.leaves, pointer);
    return value;
}

static Storage storage_of(Type *type) { return layout_of(type)->storage; }

static Instruction *tag(size_t member) { return ir_constant(box_bits(types.uint8, member + 1)); }

// Memory that was never written may hold any tag, which then means the first member.
static Instruction *holds_member(Builder *builder, Held value, size_t member) {
    if (member)
        return ir_emit_operation(builder, PRIMITIVE_EQ_INT, value.leaves.items[0], tag(member));
    Instruction *other = ir_bool(false);
    for (size_t i = 1; i < value.type->parameters.count; i++)
        other =
            ir_emit_operation(builder, PRIMITIVE_OR_INT, other, holds_member(builder, value, i));
    return ir_emit_operation(builder, PRIMITIVE_NOT_INT, other, NULL);
}

// The value, which is known to be a `member`, as that type.
static Held as_member(Builder *builder, Held value, const Part *member) {
    return storage_of(value.type) == STORED_AS_UNION ? held_part(value, member)
                                                     : held_convert(builder, value, member->type);
}

// Branches on which of the members from `first` on the value is, and converts it in each arm.
static Held convert_by_members(Builder *builder, Held value, const Layout *members, size_t first,
                               Type *type) {
    const Part *member = &members->parts.items[first];
    if (first + 1 == members->parts.count)
        return held_convert(builder, as_member(builder, value, member), type);
    Instruction *test = storage_of(value.type) == STORED_AS_UNION
                            ? holds_member(builder, value, first)
                            : held_isa(builder, value, member->type);
    Instruction *branch = ir_emit_label(builder, IR_IF, &test, 1);
    for (size_t i = 0; i < 2; i++) {
        Builder arm = {builder->function, branch->blocks[i], builder->origin};
        Held converted = i ? convert_by_members(&arm, value, members, first + 1, type)
                           : held_convert(&arm, as_member(&arm, value, member), type);
        ir_emit_jump(&arm, IR_LEAVE, branch, converted.leaves.items, converted.leaves.count);
    }
    EACH (leaf, layout_of(type)->leaves) ir_add_result(builder, branch, leaf.type);
    return (Held){type, branch->results};
}

static Instruction *box_scalar(Builder *builder, Instruction *scalar) {
    Type *type = scalar->type;
    if (type == types.boolean)
        return ir_emit_select(builder, scalar, ir_pointer(box_bool(true), NULL),
                              ir_pointer(box_bool(false), NULL));
    if (scalar_kind(type) == SCALAR_FLOAT)
        scalar = ir_emit_primitive(builder, PRIMITIVE_CAST_BITS,
                                   type == types.float64 ? types.uint64 : types.uint32, &scalar);
    scalar = ir_emit_primitive(builder, PRIMITIVE_CAST_NUMBER, types.uint64, &scalar);
    return EMIT_FOREIGN(builder, box_bits, EFFECT_ALLOCATES, types.any, ir_pointer(type, NULL),
                        scalar);
}

static Instruction *held_box(Builder *builder, Held value) {
    const Layout *layout = layout_of(value.type);
    if (layout->storage == STORED_AS_POINTER) return value.leaves.items[0];
    if (layout->storage == STORED_AS_SCALAR) return box_scalar(builder, value.leaves.items[0]);
    if (layout->storage == STORED_AS_UNION)
        return convert_by_members(builder, value, layout, 0, types.any).leaves.items[0];
    if (!layout->leaves.count) return ir_pointer(layout->instance, NULL);
    Instruction *object = EMIT_FOREIGN(builder, value_allocate, EFFECT_ALLOCATES, types.any,
                                       ir_pointer(value.type, NULL));
    held_store(builder, value, place_in_object(object, 0, REGION_IMMUTABLE));
    return object;
}

static Held wrap(Builder *builder, Held value, Type *type) {
    Held wrapped = held_undefined(type);
    EACH (member, layout_of(type)->parts) {
        if (!is_subtype(value.type, member.type)) continue;
        Held inner = held_convert(builder, value, member.type);
        assert(wrapped.leaves.count > inner.leaves.count);
        wrapped.leaves.items[0] = tag(member_index);
        EACH (leaf, inner.leaves) wrapped.leaves.items[member.first_leaf + leaf_index] = leaf;
    }
    return wrapped;
}

Held held_convert(Builder *builder, Held value, Type *type) {
    if (value.type == type) return value;
    bool is_disjoint = type_is_exact(value.type) && !is_subtype(value.type, type);
    if (value.type == types.bottom || !layout_of(type)->leaves.count || is_disjoint)
        return held_undefined(type);
    Storage from = storage_of(value.type), to = storage_of(type);
    if (from == STORED_AS_UNION) {
        EACH (member, layout_of(value.type)->parts)
            if (member.type == type) return held_part(value, &member);
        return convert_by_members(builder, value, layout_of(value.type), 0, type);
    }
    if (to == STORED_AS_POINTER) return held_pointer(type, held_box(builder, value));
    if (to != STORED_AS_UNION)
        return held_load(builder, type,
                         place_in_object(value.leaves.items[0], 0, REGION_IMMUTABLE));
    EACH (member, type->parameters)
        if (is_subtype(value.type, member)) return wrap(builder, value, type);
    return convert_by_members(builder, value, layout_of(type), 0, type);
}

static Instruction *pointer_isa(Builder *builder, Instruction *object, Type *tested) {
    if (!tested->is_concrete)
        return EMIT_FOREIGN(builder, value_isa, 0, types.boolean, object, ir_pointer(tested, NULL));
    Place header = {object, ir_int(0), {.region = REGION_IMMUTABLE}};
    return EMIT(builder, IR_SAME, types.boolean,
                held_load(builder, types.any, header).leaves.items[0], ir_pointer(tested, NULL));
}

Instruction *held_isa(Builder *builder, Held value, Type *tested) {
    if (is_subtype(value.type, tested)) return ir_bool(true);
    if (type_is_exact(value.type)) return ir_bool(false);
    if (storage_of(value.type) != STORED_AS_UNION)
        return pointer_isa(builder, value.leaves.items[0], tested);
    Instruction *any = ir_bool(false);
    EACH (member, layout_of(value.type)->parts) {
        if (is_subtype(member.type, tested))
            any = ir_emit_operation(builder, PRIMITIVE_OR_INT, any,
                                    holds_member(builder, value, member_index));
        else if (!type_is_exact(member.type) && !tested->is_concrete)
            return pointer_isa(builder, held_box(builder, value), tested);
    }
    return any;
}

Instruction *held_is_undefined(Builder *builder, Held value) {
    Instruction *witness = value.leaves.items[layout_of(value.type)->witness];
    if (witness->type == types.any)
        return EMIT(builder, IR_SAME, types.boolean, witness, ir_pointer(NULL, "null"));
    return ir_emit_operation(builder, PRIMITIVE_EQ_INT, witness,
                             ir_constant(box_bits(types.uint8, 0)));
}

static void raise_undefined_reference(void) { raise_new("UndefRefError", NULL, 0); }

void held_require_defined(Builder *builder, Held value) {
    Instruction *branch =
        ir_emit_label(builder, IR_IF, &(Instruction *){held_is_undefined(builder, value)}, 1);
    Builder arm = {builder->function, branch->blocks[0], builder->origin};
    emit_foreign(&arm, FOREIGN(raise_undefined_reference, EFFECT_THROWS), NULL, NULL, 0);
    ir_emit(&arm, IR_UNREACHABLE, NULL, NULL, 0);
    arm.block = branch->blocks[1];
    ir_emit_jump(&arm, IR_LEAVE, branch, NULL, 0);
}
