// Turns a vector's division by a constant Int64 into products. No vector unit divides integers or
// gives the high half of a 64-bit product, so LLVM would take the lanes one by one.
//
//     x ÷ d   =>   ±(high half of |x| * ceil(2^(63 + l) / |d|)) >> (l - 1), with l = ceil(log2 |d|)
#include "core/broadcast/nest/nest.h"
#include "core/ir/loops/widen.h"
#include "core/ir/passes.h"

enum { HALF = 32 };

typedef struct {
    Builder builder;
    unsigned lanes;
    bool has_changed;
} Divider;

static Instruction *with_constant(Divider *divider, Primitive primitive, Instruction *left,
                                  uint64_t bits) {
    Instruction *constant = ir_constant(box_bits(left->type, bits));
    return ir_emit_operation(&divider->builder, primitive, left,
                             emit_splat(&divider->builder, constant, divider->lanes));
}

static Instruction *high_half(Divider *divider, Instruction *word) {
    return with_constant(divider, PRIMITIVE_SHR_INT, word, HALF);
}

static Instruction *low_half(Divider *divider, Instruction *word) {
    return with_constant(divider, PRIMITIVE_AND_INT, word, UINT32_MAX);
}

// `half * factor + carry`, which cannot overflow.
static Instruction *multiply_add(Divider *divider, Instruction *half, uint64_t factor,
                                 Instruction *carry) {
    return ir_emit_operation(&divider->builder, PRIMITIVE_ADD_INT,
                             with_constant(divider, PRIMITIVE_MUL_INT, half, factor), carry);
}

static Instruction *high_product(Divider *divider, Instruction *word, uint64_t factor) {
    Instruction *low = low_half(divider, word), *high = high_half(divider, word);
    uint64_t low_factor = factor & UINT32_MAX, high_factor = factor >> HALF;
    Instruction *lowest = with_constant(divider, PRIMITIVE_MUL_INT, low, low_factor);
    Instruction *first = multiply_add(divider, high, low_factor, high_half(divider, lowest));
    Instruction *second = multiply_add(divider, low, high_factor, low_half(divider, first));
    return ir_emit_operation(&divider->builder, PRIMITIVE_ADD_INT,
                             multiply_add(divider, high, high_factor, high_half(divider, first)),
                             high_half(divider, second));
}

// Negates the lanes in which `sign` is -1, and leaves those in which it is 0.
static Instruction *with_sign(Divider *divider, Instruction *value, Instruction *sign) {
    Instruction *flipped = ir_emit_operation(&divider->builder, PRIMITIVE_XOR_INT, value, sign);
    return ir_emit_operation(&divider->builder, PRIMITIVE_SUB_INT, flipped, sign);
}

static Instruction *cast(Divider *divider, Type *type, Instruction *value) {
    return ir_emit_primitive(&divider->builder, PRIMITIVE_CAST_NUMBER, type, &value);
}

static Instruction *quotient(Divider *divider, Instruction *dividend, uint64_t divisor) {
    unsigned bits = 64 - (unsigned)__builtin_clzll(divisor);
    uint64_t factor = (uint64_t)(((__uint128_t)1 << (63 + bits)) / divisor) + 1;
    Instruction *sign = with_constant(divider, PRIMITIVE_SHR_INT, dividend, 63);
    Instruction *magnitude = cast(divider, types.uint64, with_sign(divider, dividend, sign));
    Instruction *shifted = with_constant(divider, PRIMITIVE_SHR_INT,
                                         high_product(divider, magnitude, factor), bits - 1);
    return with_sign(divider, cast(divider, types.int64, shifted), sign);
}

// Its magnitude, or 0 if this is no such division. LLVM makes shifts for a power of two.
static uint64_t constant_divisor(const Instruction *division) {
    if (division->op != IR_PRIMITIVE || !division->lanes || division->type != types.int64 ||
        (division->primitive != PRIMITIVE_DIV_INT && division->primitive != PRIMITIVE_REM_INT) ||
        LAST(division->operands)->op != IR_CONSTANT)
        return 0;
    int64_t divisor = unbox_int(LAST(division->operands)->constant);
    uint64_t magnitude = divisor < 0 ? -(uint64_t)divisor : (uint64_t)divisor;
    return magnitude & (magnitude - 1) ? magnitude : 0;
}

// The instruction becomes the last step, so that its uses need no change.
static void expand(Divider *divider, Instruction *division, uint64_t divisor) {
    divider->lanes = division->lanes;
    divider->has_changed = true;
    Instruction **operands = division->operands.items;
    Instruction *result = quotient(divider, operands[0], divisor);
    if (division->primitive == PRIMITIVE_REM_INT) {
        division->primitive = PRIMITIVE_SUB_INT;
        operands[1] = with_constant(divider, PRIMITIVE_MUL_INT, result, divisor);
    } else {
        division->primitive =
            unbox_int(operands[1]->constant) < 0 ? PRIMITIVE_SUB_INT : PRIMITIVE_ADD_INT;
        operands[0] = emit_splat(&divider->builder, ir_int(0), divider->lanes);
        operands[1] = result;
    }
}

static void divide_in(Divider *divider, Block *block) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        divider->builder.block = block;
        divider->builder.origin = instruction->origin;
        uint64_t divisor = constant_divisor(instruction);
        if (divisor) expand(divider, instruction, divisor);
        PUSH(block->instructions, instruction);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            divide_in(divider, instruction->blocks[i]);
    }
}

bool expand_divisions(Nest *nest, const PassOptions *pass_options) {
    (void)pass_options;
    Divider divider = {.builder.function = nest_function(nest)};
    divide_in(&divider, nest->function->body);
    return divider.has_changed;
}
