// Building and walking IR.
#include "core/ir/ir.h"

#include "core/object/types/layout.h"

enum {
    PURE = 0,
    THROWS = EFFECT_THROWS,
    READS = EFFECT_READS,
    WRITES = EFFECT_WRITES,
    ANYTHING = EFFECT_THROWS | EFFECT_READS | EFFECT_WRITES | EFFECT_ALLOCATES,
};

#define AS_ROW(id, name, effects) {name, effects},
static const struct {
    const char *name;
    unsigned effects;
} ops[] = {IR_OPS(AS_ROW)};

const char *ir_op_name(IrOp op) { return ops[op].name; }

IrFunction *ir_function_new(Name name, IrLevel level) {
    return NEW(IrFunction, .name = name, .level = level, .body = NEW_ARRAY(Block, 1));
}

// Most constants are functions and types. Those take no name and no lanes, so they can be shared.
Instruction *ir_constant(Value *value) {
    enum { RECENT = 1021 };
    static Instruction *recent[RECENT];
    Instruction **shared = &recent[(uintptr_t)value % RECENT];
    if (*shared && (*shared)->constant == value) return *shared;
    Instruction *constant =
        NEW(Instruction, .op = IR_CONSTANT, .type = dispatch_type(value), .constant = value);
    if (layout_of(constant->type)->instance) *shared = constant;
    return constant;
}

Instruction *ir_undefined(Type *type) { return NEW(Instruction, .op = IR_UNDEFINED, .type = type); }

Instruction *ir_pointer(const void *address, const char *name) {
    return NEW(Instruction, .op = IR_CONSTANT, .type = types.any, .name = name,
               .constant = (Value *)address);
}

Instruction *ir_int(int64_t number) { return ir_constant(box_int(number)); }

Instruction *ir_bool(bool truth) { return ir_constant(box_bool(truth)); }

bool ir_is_bool(const Instruction *value, bool truth) {
    return value->op == IR_CONSTANT && value->type == types.boolean &&
           unbox_bool(value->constant) == truth;
}

bool ir_same_value(const Instruction *left, const Instruction *right) {
    if (left == right) return true;
    if (!left || !right || left->op != IR_CONSTANT || right->op != IR_CONSTANT ||
        left->type != right->type || left->lanes != right->lanes)
        return false;
    return left->type == types.any ? left->constant == right->constant
                                   : values_identical(left->constant, right->constant);
}

// An instruction that is in no block yet.
static Instruction *ir_create(Builder *builder, IrOp op, Type *type) {
    return NEW(Instruction, .op = op, .id = builder->function->id_count++, .type = type,
               .origin = builder->origin);
}

Instruction *ir_emit(Builder *builder, IrOp op, Type *type, Instruction *const *operands,
                     size_t count) {
    Instruction *instruction = ir_create(builder, op, type);
    if (count)
        instruction->operands =
            (InstructionList){duplicate(operands, count * sizeof(Instruction *)), count, count};
    PUSH(builder->block->instructions, instruction);
    return instruction;
}

Instruction *ir_emit_label(Builder *builder, IrOp op, Instruction *const *operands, size_t count) {
    Instruction *label = ir_emit(builder, op, NULL, operands, count);
    label->blocks[0] = NEW_ARRAY(Block, 1);
    if (op == IR_IF || op == IR_TRY) label->blocks[1] = NEW_ARRAY(Block, 1);
    return label;
}

Instruction *ir_emit_jump(Builder *builder, IrOp op, Instruction *target,
                          Instruction *const *operands, size_t count) {
    Instruction *jump = ir_emit(builder, op, NULL, operands, count);
    jump->target = target;
    return jump;
}

Instruction *ir_add_parameter(Builder *builder, Block *block, Type *type, Name name) {
    Instruction *parameter = ir_create(builder, IR_PARAMETER, type);
    parameter->name = name;
    PUSH(block->parameters, parameter);
    return parameter;
}

Instruction *ir_add_result(Builder *builder, Instruction *owner, Type *type) {
    Instruction *result = ir_create(builder, IR_RESULT, type);
    result->owner = owner;
    result->origin = owner->origin;
    PUSH(owner->results, result);
    return result;
}

bool ir_is_terminator(const Instruction *instruction) {
    return instruction->op >= IR_LEAVE && instruction->op <= IR_UNREACHABLE;
}

bool ir_is_terminated(const Block *block) {
    return block->instructions.count && ir_is_terminator(LAST(block->instructions));
}

static bool is_mutable(const Type *type) { return type->family->is_mutable; }

// Reading what may be undefined raises.
static unsigned read_effects(const Instruction *instruction, bool may_be_undefined) {
    bool is_checked = may_be_undefined && layout_of(instruction->type)->witness >= 0;
    return is_checked ? THROWS : PURE;
}

unsigned ir_effects(const Instruction *instruction) {
    const Type *object = instruction->operands.count ? instruction->operands.items[0]->type : NULL;
    switch (instruction->op) {
    case IR_FOREIGN: return instruction->foreign->effects;
    case IR_LOAD: return instruction->access->region == REGION_IMMUTABLE ? PURE : READS;
    case IR_GET: return instruction->type ? READS : THROWS;
    case IR_ADDRESS: return object == types.any ? PURE : READS;
    case IR_NEW: return is_mutable(instruction->type) ? EFFECT_ALLOCATES : PURE;
    case IR_ELEMENT: return READS | read_effects(instruction, true);
    case IR_FIELD:
        assert(object);
        return (is_mutable(object) ? READS : PURE) |
               read_effects(instruction, instruction->index >= object->family->initialized);
    default: return ops[instruction->op].effects;
    }
}

void ir_walk(const Block *block, void (*visit)(Instruction *instruction, void *context),
             void *context) {
    EACH (instruction, block->instructions) {
        visit(instruction, context);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            ir_walk(instruction->blocks[i], visit, context);
    }
}

static void add_effects(Instruction *instruction, void *effects) {
    *(unsigned *)effects |= ir_effects(instruction);
}

unsigned ir_block_effects(const Block *block) {
    unsigned effects = 0;
    ir_walk(block, add_effects, &effects);
    return effects;
}

// A label is older than all that it holds, so an older target lies outside it.
static bool jumps_out(const Instruction *instruction, uint32_t label) {
    if (instruction->op == IR_RETURN) return true;
    if (instruction->op == IR_LEAVE || instruction->op == IR_REPEAT)
        return instruction->target->id < label;
    for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
        EACH (inner, instruction->blocks[i]->instructions)
            if (jumps_out(inner, label)) return true;
    return false;
}

size_t ir_doomed_from(const Block *block) {
    size_t from = block->instructions.count;
    if (LAST(block->instructions)->op != IR_UNREACHABLE) return from;
    while (from &&
           !jumps_out(block->instructions.items[from - 1], block->instructions.items[from - 1]->id))
        from--;
    return from;
}
