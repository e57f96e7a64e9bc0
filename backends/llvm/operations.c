// The primitive operations, and those on vectors.
//
// No flag allows LLVM to change a float's bits, and math is a call of SLEEF, never `llvm.sin`.
#include "backends/llvm/emitter.h"
#include "core/platform/vector_units.h"

// How an operation is one LLVM instruction, or one intrinsic. `other` is for unsigned operands.
typedef struct {
    enum { FORM_SPECIAL, FORM_BINARY, FORM_COMPARE, FORM_INTRINSIC } form;
    int code, other;
    const char *name; // of the intrinsic, or for the value
} Spelling;

static const Spelling spellings[PRIMITIVE_COUNT] = {
    [PRIMITIVE_ADD_INT] = {FORM_BINARY, LLVMAdd, LLVMAdd, "sum"},
    [PRIMITIVE_SUB_INT] = {FORM_BINARY, LLVMSub, LLVMSub, "difference"},
    [PRIMITIVE_MUL_INT] = {FORM_BINARY, LLVMMul, LLVMMul, "product"},
    [PRIMITIVE_DIV_INT] = {FORM_BINARY, LLVMSDiv, LLVMUDiv, "quotient"},
    [PRIMITIVE_REM_INT] = {FORM_BINARY, LLVMSRem, LLVMURem, "remainder"},
    [PRIMITIVE_AND_INT] = {FORM_BINARY, LLVMAnd, LLVMAnd, "and"},
    [PRIMITIVE_OR_INT] = {FORM_BINARY, LLVMOr, LLVMOr, "or"},
    [PRIMITIVE_XOR_INT] = {FORM_BINARY, LLVMXor, LLVMXor, "xor"},
    [PRIMITIVE_SHL_INT] = {FORM_BINARY, LLVMShl, LLVMShl, "shifted"},
    [PRIMITIVE_SHR_INT] = {FORM_BINARY, LLVMAShr, LLVMLShr, "shifted"},
    [PRIMITIVE_COUNT_ONES] = {FORM_INTRINSIC, 0, 0, "llvm.ctpop"},
    [PRIMITIVE_LEADING_ZEROS] = {FORM_INTRINSIC, 0, 0, "llvm.ctlz"},
    [PRIMITIVE_TRAILING_ZEROS] = {FORM_INTRINSIC, 0, 0, "llvm.cttz"},
    [PRIMITIVE_EQ_INT] = {FORM_COMPARE, LLVMIntEQ, LLVMIntEQ, "equal"},
    [PRIMITIVE_LT_INT] = {FORM_COMPARE, LLVMIntSLT, LLVMIntULT, "less"},
    [PRIMITIVE_LE_INT] = {FORM_COMPARE, LLVMIntSLE, LLVMIntULE, "at_most"},
    [PRIMITIVE_ADD_FLOAT] = {FORM_BINARY, LLVMFAdd, 0, "sum"},
    [PRIMITIVE_SUB_FLOAT] = {FORM_BINARY, LLVMFSub, 0, "difference"},
    [PRIMITIVE_MUL_FLOAT] = {FORM_BINARY, LLVMFMul, 0, "product"},
    [PRIMITIVE_DIV_FLOAT] = {FORM_BINARY, LLVMFDiv, 0, "quotient"},
    [PRIMITIVE_REM_FLOAT] = {FORM_BINARY, LLVMFRem, 0, "remainder"},
    [PRIMITIVE_ABS_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.fabs"},
    [PRIMITIVE_SQRT_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.sqrt"},
    [PRIMITIVE_FMA_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.fma"},
    [PRIMITIVE_FLOOR_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.floor"},
    [PRIMITIVE_CEIL_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.ceil"},
    [PRIMITIVE_TRUNC_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.trunc"},
    [PRIMITIVE_RINT_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.roundeven"},
    [PRIMITIVE_COPYSIGN_FLOAT] = {FORM_INTRINSIC, 0, 0, "llvm.copysign"},
    [PRIMITIVE_EQ_FLOAT] = {FORM_COMPARE, LLVMRealOEQ, 0, "equal"},
    [PRIMITIVE_LT_FLOAT] = {FORM_COMPARE, LLVMRealOLT, 0, "less"},
    [PRIMITIVE_LE_FLOAT] = {FORM_COMPARE, LLVMRealOLE, 0, "at_most"},
};

enum { NARROWEST_VECTOR = 128 };

static LLVMValueRef call_sleef(const Emitter *emitter, const Instruction *instruction,
                               LLVMValueRef *operands, unsigned lanes) {
    const PrimitiveInfo *info = &primitives[instruction->primitive];
    unsigned bits = lanes * scalar_width(instruction->type);
    const char *extension =
        emitter->unit->target->architecture->sleef_extensions[bits / NARROWEST_VECTOR];
    const char *name = format("Sleef_finz_%s%c%u_%s%s", info->meaning,
                              instruction->type == types.float64 ? 'd' : 'f', lanes ? lanes : 1,
                              info->accuracy, extension);
    LLVMValueRef call =
        build_call(emitter, name, LLVMTypeOf(operands[0]), operands, info->operands);
    add_attribute(LLVMGetCalledValue(call), "memory", 0);
    add_attribute(LLVMGetCalledValue(call), "willreturn", 0);
    return call;
}

// SLEEF has a function for each width of register, so other widths are halved or padded.
static LLVMValueRef emit_math(const Emitter *emitter, const Instruction *instruction,
                              LLVMValueRef *operands, unsigned lanes) {
    unsigned bits = lanes * scalar_width(instruction->type);
    bool is_wide = bits > emitter->unit->target->vector_bits;
    if (!lanes || (!is_wide && bits >= NARROWEST_VECTOR))
        return call_sleef(emitter, instruction, operands, lanes);
    unsigned other = is_wide ? lanes / 2 : 2 * lanes;
    LLVMValueRef parts[2] = {NULL};
    for (unsigned half = 0; half < (is_wide ? 2 : 1); half++) {
        LLVMValueRef resized[2] = {NULL};
        for (unsigned i = 0; i < primitives[instruction->primitive].operands; i++)
            resized[i] = build_shuffle(emitter, operands[i], operands[i], half * other, 1, other);
        parts[half] = emit_math(emitter, instruction, resized, other);
    }
    return build_shuffle(emitter, parts[0], parts[1], 0, 1, lanes);
}

// A float that does not fit gives poison, which `freeze` turns into some integer.
static LLVMValueRef float_to_integer(const Emitter *emitter, const Instruction *cast,
                                     LLVMValueRef value) {
    Type *wide =
        scalar_width(cast->type) == 64 || cast->type == types.uint32 ? types.int64 : types.int32;
    if (cast->type == types.uint64) wide = types.uint64;
    LLVMValueRef integer =
        LLVMBuildCast(emitter->builder, wide == types.uint64 ? LLVMFPToUI : LLVMFPToSI, value,
                      llvm_type(emitter, wide, cast->lanes), "");
    integer = LLVMBuildFreeze(emitter->builder, integer, "");
    return LLVMBuildTruncOrBitCast(emitter->builder, integer,
                                   llvm_type(emitter, cast->type, cast->lanes), "");
}

static LLVMValueRef splat_word(const Emitter *emitter, uint64_t bits, unsigned lanes) {
    return constant_splat(llvm_int(emitter, 64, bits), lanes);
}

// Each half goes into the significand of a float, as 2^52 + low and 2^84 + 2^63 + high * 2^32.
// Taking those constants away is exact, so only the last sum rounds.
static LLVMValueRef words_to_floats(const Emitter *emitter, LLVMValueRef words, unsigned lanes) {
    const uint64_t low_bias = 0x4330000000000000, high_bias = 0x4530000080000000;
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef floats = llvm_type(emitter, types.float64, lanes);
    LLVMValueRef low = LLVMBuildAnd(builder, words, splat_word(emitter, UINT32_MAX, lanes), "");
    LLVMValueRef high = LLVMBuildLShr(builder, words, splat_word(emitter, 32, lanes), "");
    low = LLVMBuildOr(builder, low, splat_word(emitter, low_bias, lanes), "low");
    high = LLVMBuildXor(builder, high, splat_word(emitter, high_bias, lanes), "high");
    LLVMValueRef biases = constant_splat(
        LLVMConstReal(llvm_type(emitter, types.float64, 0), 0x1p84 + 0x1p63 + 0x1p52), lanes);
    high = LLVMBuildFSub(builder, LLVMBuildBitCast(builder, high, floats, ""), biases, "");
    return LLVMBuildFAdd(builder, high, LLVMBuildBitCast(builder, low, floats, ""), "converted");
}

// LLVM would take the lanes out one by one, unless it can see that they were narrower.
static bool converts_by_halves(const Emitter *emitter, const Instruction *cast,
                               LLVMValueRef value) {
    return cast->lanes && cast->operands.items[0]->type == types.int64 &&
           cast->type == types.float64 && !can_convert_words(emitter->unit->target->vector_bits) &&
           !LLVMIsASExtInst(value) && !LLVMIsAZExtInst(value);
}

static LLVMValueRef emit_cast(const Emitter *emitter, const Instruction *cast, LLVMValueRef value) {
    LLVMBuilderRef builder = emitter->builder;
    LLVMTypeRef type = llvm_type(emitter, cast->type, cast->lanes);
    ScalarKind from = scalar_kind(cast->operands.items[0]->type), to = scalar_kind(cast->type);
    if (from != SCALAR_FLOAT && to != SCALAR_FLOAT)
        return LLVMBuildIntCast2(builder, value, type, from == SCALAR_SIGNED, "");
    if (cast->primitive == PRIMITIVE_CAST_BITS) return LLVMBuildBitCast(builder, value, type, "");
    if (converts_by_halves(emitter, cast, value))
        return words_to_floats(emitter, value, cast->lanes);
    if (from != SCALAR_FLOAT)
        return LLVMBuildCast(builder, from == SCALAR_SIGNED ? LLVMSIToFP : LLVMUIToFP, value, type,
                             "");
    return to == SCALAR_FLOAT ? LLVMBuildFPCast(builder, value, type, "")
                              : float_to_integer(emitter, cast, value);
}

static LLVMValueRef emit_special(const Emitter *emitter, const Instruction *instruction,
                                 LLVMValueRef *operands) {
    switch (instruction->primitive) {
    case PRIMITIVE_NEG_INT: return LLVMBuildNeg(emitter->builder, operands[0], "negated");
    case PRIMITIVE_NEG_FLOAT: return LLVMBuildFNeg(emitter->builder, operands[0], "negated");
    case PRIMITIVE_NOT_INT: return LLVMBuildNot(emitter->builder, operands[0], "not");
    case PRIMITIVE_CAST_NUMBER:
    case PRIMITIVE_CAST_BITS: return emit_cast(emitter, instruction, operands[0]);
    default: return emit_math(emitter, instruction, operands, instruction->lanes);
    }
}

LLVMValueRef emit_primitive(const Emitter *emitter, const Instruction *instruction) {
    LLVMBuilderRef builder = emitter->builder;
    Primitive primitive = instruction->primitive;
    const Spelling *spelling = &spellings[primitive];
    const Type *type = instruction->operands.items[0]->type;
    LLVMValueRef operands[3] = {NULL};
    unsigned count = primitives[primitive].operands;
    for (unsigned i = 0; i < count; i++) operands[i] = llvm_operand(emitter, instruction, i);
    if (primitive == PRIMITIVE_SHL_INT || primitive == PRIMITIVE_SHR_INT) {
        LLVMValueRef limit = llvm_int(emitter, scalar_width(type), scalar_width(type) - 1);
        operands[1] =
            LLVMBuildAnd(builder, operands[1], constant_splat(limit, instruction->lanes), "");
    }
    if (primitive == PRIMITIVE_LEADING_ZEROS || primitive == PRIMITIVE_TRAILING_ZEROS)
        operands[count++] = llvm_int(emitter, 1, 0); // zero is not poison
    bool is_float = scalar_kind(type) == SCALAR_FLOAT;
    int code = is_float || scalar_kind(type) == SCALAR_SIGNED ? spelling->code : spelling->other;
    switch (spelling->form) {
    case FORM_BINARY:
        return LLVMBuildBinOp(builder, (LLVMOpcode)code, operands[0], operands[1], spelling->name);
    case FORM_COMPARE:
        return is_float ? LLVMBuildFCmp(builder, (LLVMRealPredicate)code, operands[0], operands[1],
                                        spelling->name)
                        : LLVMBuildICmp(builder, (LLVMIntPredicate)code, operands[0], operands[1],
                                        spelling->name);
    case FORM_INTRINSIC:
        return build_intrinsic(emitter, spelling->name, &(LLVMTypeRef){LLVMTypeOf(operands[0])}, 1,
                               operands, count);
    default: return emit_special(emitter, instruction, operands);
    }
}

// An integer with a bit for each lane of the mask.
static LLVMTypeRef bits_type(const Emitter *emitter, const Instruction *mask) {
    return LLVMIntTypeInContext(emitter->context, mask->lanes ? mask->lanes : 1);
}

// Their number is a power of two.
static LLVMValueRef join_masks(const Emitter *emitter, Instruction *const *masks, unsigned count) {
    if (count == 1) return llvm_value(emitter, masks[0]);
    return build_shuffle(emitter, join_masks(emitter, masks, count / 2),
                         join_masks(emitter, masks + count / 2, count / 2), 0, 1,
                         count * masks[0]->lanes);
}

static LLVMValueRef pack_joined(const Emitter *emitter, Instruction *const *masks, unsigned count) {
    unsigned lanes = masks[0]->lanes;
    LLVMValueRef bits =
        LLVMBuildBitCast(emitter->builder, join_masks(emitter, masks, count),
                         LLVMIntTypeInContext(emitter->context, lanes ? count * lanes : 1), "");
    return LLVMBuildZExtOrBitCast(emitter->builder, bits, llvm_type(emitter, types.uint64, 0),
                                  "packed");
}

// For each lane, a word with the one bit that stands for it.
static LLVMValueRef lane_weights(const Emitter *emitter, size_t first, unsigned lanes) {
    LLVMValueRef weights[lanes];
    for (unsigned i = 0; i < lanes; i++) weights[i] = llvm_int(emitter, 64, 1ULL << (first + i));
    return LLVMConstVector(weights, lanes);
}

// Only AVX-512 has registers for masks. Elsewhere a mask of so few lanes is slow to move between a
// vector and an integer.
static bool is_mask_of_words(const Emitter *emitter, const Instruction *mask) {
    unsigned vector_bits = emitter->unit->target->vector_bits;
    return vector_bits != AVX512_BITS && mask->lanes == vector_bits / 64;
}

// Each lane chooses its own bit of the word, so that only their union leaves the vector unit.
static LLVMValueRef pack_by_weights(const Emitter *emitter, InstructionList masks) {
    unsigned lanes = masks.items[0]->lanes;
    LLVMValueRef none = LLVMConstNull(llvm_type(emitter, types.uint64, lanes)), bits = none;
    EACH (mask, masks) {
        LLVMValueRef weights = lane_weights(emitter, mask_index * lanes, lanes);
        LLVMValueRef chosen =
            LLVMBuildSelect(emitter->builder, llvm_value(emitter, mask), weights, none, "weighted");
        bits = mask_index ? LLVMBuildOr(emitter->builder, bits, chosen, "packed") : chosen;
    }
    return build_intrinsic(emitter, "llvm.vector.reduce.or", &(LLVMTypeRef){LLVMTypeOf(bits)}, 1,
                           &bits, 1);
}

// In registers of their own, masks are cheaper to join than as integers.
static LLVMValueRef build_pack(const Emitter *emitter, InstructionList masks) {
    enum { FEWEST_WEIGHTED = 8 };
    if (emitter->unit->target->vector_bits == AVX512_BITS)
        return pack_joined(emitter, masks.items, (unsigned)masks.count);
    if (is_mask_of_words(emitter, masks.items[0]) && masks.count >= FEWEST_WEIGHTED)
        return pack_by_weights(emitter, masks);
    LLVMValueRef word = pack_joined(emitter, masks.items, 1);
    for (size_t k = 1; k < masks.count; k++) {
        LLVMValueRef bits = LLVMBuildShl(emitter->builder, pack_joined(emitter, masks.items + k, 1),
                                         llvm_int(emitter, 64, k * masks.items[0]->lanes), "");
        word = LLVMBuildOr(emitter->builder, word, bits, "packed");
    }
    return word;
}

static LLVMValueRef build_unpack(const Emitter *emitter, LLVMValueRef word,
                                 const Instruction *mask) {
    if (is_mask_of_words(emitter, mask)) {
        LLVMValueRef weights = lane_weights(emitter, 0, mask->lanes);
        LLVMValueRef own =
            LLVMBuildAnd(emitter->builder, build_splat(emitter, word, mask->lanes), weights, "");
        return LLVMBuildICmp(emitter->builder, LLVMIntEQ, own, weights, "unpacked");
    }
    LLVMValueRef bits =
        LLVMBuildTruncOrBitCast(emitter->builder, word, bits_type(emitter, mask), "");
    return LLVMBuildBitCast(emitter->builder, bits, llvm_type(emitter, types.boolean, mask->lanes),
                            "unpacked");
}

static const char *gathering_name(const Instruction *gather) {
    static const char *const names[] = {"add", "mul", "and", "or", "xor", "min", "max"};
    if (scalar_kind(gather->type) == SCALAR_FLOAT)
        return format("llvm.vector.reduce.f%simum", names[gather->index]);
    const char *sign = scalar_kind(gather->type) == SCALAR_SIGNED ? "s" : "u";
    return format("llvm.vector.reduce.%s%s", gather->index >= GATHER_MINIMUM ? sign : "",
                  names[gather->index]);
}

static LLVMValueRef build_gather(const Emitter *emitter, const Instruction *gather,
                                 LLVMValueRef vector) {
    if (scalar_kind(gather->type) != SCALAR_FLOAT || gather->index > GATHER_PRODUCT)
        return build_intrinsic(emitter, gathering_name(gather), &(LLVMTypeRef){LLVMTypeOf(vector)},
                               1, &vector, 1);
    LLVMOpcode opcode = gather->index == GATHER_SUM ? LLVMFAdd : LLVMFMul;
    for (unsigned half = gather->operands.items[0]->lanes / 2; half; half /= 2)
        vector = LLVMBuildBinOp(emitter->builder, opcode,
                                build_shuffle(emitter, vector, NULL, 0, 1, half),
                                build_shuffle(emitter, vector, NULL, half, 1, half), "halved");
    return LLVMBuildExtractElement(emitter->builder, vector, llvm_int(emitter, 64, 0), "total");
}

LLVMValueRef emit_vector_operation(const Emitter *emitter, const Instruction *instruction) {
    LLVMValueRef operand = llvm_operand(emitter, instruction, 0);
    switch (instruction->op) {
    case IR_SPLAT: return build_splat(emitter, operand, instruction->lanes);
    case IR_PACK: return build_pack(emitter, instruction->operands);
    case IR_UNPACK: return build_unpack(emitter, operand, instruction);
    case IR_GATHER: return build_gather(emitter, instruction, operand);
    case IR_RAMP:
        return build_ramp(emitter, operand, llvm_operand(emitter, instruction, 1),
                          instruction->lanes);
    default:
        return build_intrinsic(emitter, "llvm.vector.reduce.or",
                               &(LLVMTypeRef){LLVMTypeOf(operand)}, 1, &operand, 1);
    }
}
