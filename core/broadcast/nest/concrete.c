// For a listing: folds one job's sizes, strides and scalars into the nest, as a single box. With
// the counters' bounds known, a comparison that they decide becomes a constant too.
#include "core/broadcast/nest/nest.h"
#include "core/object/types/layout.h"

enum { LARGEST_EXACT = 1 << 24 }; // every integer up to this is a Float32

typedef struct {
    int64_t lowest, highest;
} Bounds;

typedef struct {
    Map constants; // from values to what stands for them
    Map bounds;    // from values that are whole numbers
} Folding;

static Instruction *leaf_constant(const Operand *operand, size_t leaf, Type *type) {
    // A scalar that is not known yet stands in the job as `nothing`.
    if (!scalar_kind(type) || operand->value == nothing_value) return NULL;
    uint64_t leaves[MAXIMUM_LEAVES];
    layout_spill(operand->term->type, operand->value, leaves);
    return ir_constant(box_bits(type, leaves[leaf]));
}

static Instruction *constant_for(const Nest *nest, const Job *job, Argument argument, Type *type) {
    const Operand *operand = &job->operands[argument.position];
    switch (argument.kind) {
    case ARGUMENT_COUNT: return ir_int(loop_extent(&nest->loops.items[argument.index], job->shape));
    case ARGUMENT_CORNER: return ir_int(0);
    case ARGUMENT_LEAF: return leaf_constant(operand, argument.index, type);
    case ARGUMENT_STRIDE:
        if (operand->overlaps) return NULL; // its copy is not made yet
        return ir_int(operand->strides[nest->loops.items[argument.index].first]);
    default: return NULL;
    }
}

static const Bounds *bounds_of(const Folding *folding, const Instruction *value) {
    if (value->op == IR_CONSTANT && scalar_kind(value->type) == SCALAR_FLOAT)
        return unbox_bits(value->constant) ? NULL : NEW(Bounds, 0, 0);
    if (value->op != IR_CONSTANT || value->type != types.int64)
        return map_get(&folding->bounds, value);
    return NEW(Bounds, unbox_int(value->constant), unbox_int(value->constant));
}

// NULL if it may wrap around.
static Bounds *combined(Primitive primitive, const Bounds *left, const Bounds *right) {
    Bounds result = {INT64_MAX, INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t a = corner & 1 ? left->highest : left->lowest, value = 0;
        int64_t b = corner & 2 ? right->highest : right->lowest;
        bool is_unknown = true;
        if (primitive == PRIMITIVE_ADD_INT) is_unknown = __builtin_add_overflow(a, b, &value);
        if (primitive == PRIMITIVE_SUB_INT) is_unknown = __builtin_sub_overflow(a, b, &value);
        if (primitive == PRIMITIVE_MUL_INT) is_unknown = __builtin_mul_overflow(a, b, &value);
        if (is_unknown) return NULL;
        if (value < result.lowest) result.lowest = value;
        if (value > result.highest) result.highest = value;
    }
    return duplicate(&result, sizeof result);
}

static Instruction *decided(Primitive primitive, const Bounds *left, const Bounds *right) {
    bool is_below = left->highest<right->lowest, is_above = left->lowest> right->highest;
    switch (primitive) {
    case PRIMITIVE_EQ_INT:
    case PRIMITIVE_EQ_FLOAT: return is_below || is_above ? ir_bool(false) : NULL;
    case PRIMITIVE_LT_INT:
    case PRIMITIVE_LT_FLOAT:
        return is_below || left->lowest >= right->highest ? ir_bool(is_below) : NULL;
    case PRIMITIVE_LE_INT:
    case PRIMITIVE_LE_FLOAT:
        return is_above || left->highest <= right->lowest ? ir_bool(!is_above) : NULL;
    default: return NULL;
    }
}

static void bound_cast(Folding *folding, const Instruction *cast) {
    const Bounds *bounds = bounds_of(folding, cast->operands.items[0]);
    if (bounds && scalar_kind(cast->type) == SCALAR_FLOAT && bounds->lowest >= -LARGEST_EXACT &&
        bounds->highest <= LARGEST_EXACT)
        map_put(&folding->bounds, cast, (void *)bounds);
}

static void fold_instruction(Instruction *instruction, void *context) {
    Folding *folding = context;
    Instruction **operands = instruction->operands.items;
    EACH (operand, instruction->operands)
        operands[operand_index] = ir_mapped(&folding->constants, operand);
    if (instruction->op != IR_PRIMITIVE) return;
    if (instruction->primitive == PRIMITIVE_CAST_NUMBER) bound_cast(folding, instruction);
    if (instruction->operands.count != 2) return;
    const Bounds *left = bounds_of(folding, operands[0]), *right = bounds_of(folding, operands[1]);
    if (!left || !right) return;
    Bounds *bounds = combined(instruction->primitive, left, right);
    Instruction *answer = decided(instruction->primitive, left, right);
    if (bounds) map_put(&folding->bounds, instruction, bounds);
    if (answer) map_put(&folding->constants, instruction, answer);
}

bool make_concrete(Nest *nest, const PassOptions *pass_options) {
    if (!pass_options->concrete) return false;
    IrFunction *function = nest_function(nest);
    Folding folding = {0};
    EACH (parameter, function->body->parameters) {
        Instruction *constant = constant_for(
            nest, pass_options->concrete, nest->arguments.items[parameter_index], parameter->type);
        if (constant) map_put(&folding.constants, parameter, constant);
    }
    EACH (loop, nest->loops) {
        int64_t extent = loop_extent(&loop, pass_options->concrete->shape);
        nest->loops.items[loop_index].count = ir_int(extent);
        if (extent)
            map_put(&folding.bounds, loop.label->blocks[0]->parameters.items[0],
                    NEW(Bounds, 0, extent - 1));
    }
    ir_walk(function->body, fold_instruction, &folding);
    return true;
}
