#include "core/ir/passes/resize.h"

#include "core/object/module.h"
#include "core/object/pending.h"

// The bytes of fewer elements than this cannot overflow.
static const int64_t longest_in_line = INT64_C(1) << 32;

static const Layout *element_layout(const Type *array) {
    return layout_of(array->parameters.items[0]);
}

bool resizes_plain_vector(const Instruction *operation) {
    Instruction *const *operands = operation->operands.items;
    if (operands[0]->constant != base_value("array_resize!")) return false;
    Type *type = operands[1]->type;
    return type->is_concrete && type_is_array(type) && array_type_rank(type) == 1 &&
           operands[2]->type == types.int64 && element_layout(type)->is_bits &&
           element_layout(type)->size < (size_t)longest_in_line / 2;
}

static Place in_header(Held vector, size_t offset) {
    return (Place){vector.leaves.items[0], ir_int(0), {.offset = offset, .region = REGION_HEADER}};
}

static Instruction *load_header(Builder *builder, Held vector, Type *type, size_t offset) {
    return held_load(builder, type, in_header(vector, offset)).leaves.items[0];
}

static void store_header(Builder *builder, Held vector, Instruction *count, size_t offset) {
    held_store(builder, (Held){types.int64, {&count, 1, 1}}, in_header(vector, offset));
}

static Instruction *load_address(Builder *builder, Held vector, size_t offset) {
    return EMIT(builder, IR_ADDRESS, types.int64, load_header(builder, vector, types.any, offset));
}

static Instruction *needs_runtime(Builder *builder, Held vector, Instruction *length) {
    Instruction *room = ir_emit_operation(builder, PRIMITIVE_SUB_INT,
                                          load_address(builder, vector, offsetof(Array, end)),
                                          load_address(builder, vector, offsetof(Array, data)));
    Instruction *bytes = ir_emit_operation(builder, PRIMITIVE_MUL_INT, length,
                                           ir_int((int64_t)element_layout(vector.type)->size));
    Place queue = {
        ir_pointer(&pending.has_work, "has_pending_work"), ir_int(0), {.region = REGION_FIELD}};
    Instruction *obstacles[] = {
        ir_emit_operation(builder, PRIMITIVE_LT_INT, length, ir_int(0)),
        ir_emit_operation(builder, PRIMITIVE_LE_INT, ir_int(longest_in_line), length),
        ir_emit_operation(builder, PRIMITIVE_LT_INT, room, bytes),
        ir_emit_operation(builder, PRIMITIVE_LT_INT, ir_int(0),
                          load_address(builder, vector, offsetof(Array, owner))),
        load_header(builder, vector, types.boolean, offsetof(Array, is_young)),
        held_load(builder, types.boolean, queue).leaves.items[0]};
    Instruction *any = obstacles[0];
    for (size_t i = 1; i < COUNT(obstacles); i++)
        any = ir_emit_operation(builder, PRIMITIVE_OR_INT, any, obstacles[i]);
    return any;
}

Instruction *resize_if_in_room(Builder *builder, Held vector, Instruction *length) {
    Instruction *is_easy =
        ir_emit_operation(builder, PRIMITIVE_NOT_INT, needs_runtime(builder, vector, length), NULL);
    Instruction *branch = ir_emit_label(builder, IR_IF, &is_easy, 1);
    Builder arm = {builder->function, branch->blocks[0], builder->origin};
    Instruction *capacity = load_header(&arm, vector, types.int64, offsetof(Array, capacity));
    Instruction *grows = ir_emit_operation(&arm, PRIMITIVE_LT_INT, capacity, length);
    store_header(&arm, vector, ir_emit_select(&arm, grows, length, capacity),
                 offsetof(Array, capacity));
    store_header(&arm, vector, length, offsetof(Array, length));
    store_header(&arm, vector, length, offsetof(Array, size));
    ir_emit_jump(&arm, IR_LEAVE, branch, NULL, 0);
    return branch;
}
