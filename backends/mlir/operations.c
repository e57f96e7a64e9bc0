// The primitive operations in the arith and math dialects, and in the llvm dialect.
#include "backends/mlir/printer.h"

// A `?` stands for `s` or `u`, by the operands' sign. An operation on floats that has no word here
// is a call of libm, and in the math dialect has libm's name.
typedef struct {
    const char *scf, *llvm;
} Spelling;

static const Spelling spellings[PRIMITIVE_COUNT] = {
    [PRIMITIVE_ADD_INT] = {"arith.addi", "llvm.add"},
    [PRIMITIVE_SUB_INT] = {"arith.subi", "llvm.sub"},
    [PRIMITIVE_MUL_INT] = {"arith.muli", "llvm.mul"},
    [PRIMITIVE_DIV_INT] = {"arith.div?i", "llvm.?div"},
    [PRIMITIVE_REM_INT] = {"arith.rem?i", "llvm.?rem"},
    [PRIMITIVE_NEG_INT] = {"arith.subi", "llvm.sub"},
    [PRIMITIVE_AND_INT] = {"arith.andi", "llvm.and"},
    [PRIMITIVE_OR_INT] = {"arith.ori", "llvm.or"},
    [PRIMITIVE_XOR_INT] = {"arith.xori", "llvm.xor"},
    [PRIMITIVE_NOT_INT] = {"arith.xori", "llvm.xor"},
    [PRIMITIVE_SHL_INT] = {"arith.shli", "llvm.shl"},
    [PRIMITIVE_SHR_INT] = {"arith.shr?i", "llvm.ashr"},
    [PRIMITIVE_COUNT_ONES] = {"math.ctpop", "llvm.intr.ctpop"},
    [PRIMITIVE_LEADING_ZEROS] = {"math.ctlz", "llvm.intr.ctlz"},
    [PRIMITIVE_TRAILING_ZEROS] = {"math.cttz", "llvm.intr.cttz"},
    [PRIMITIVE_EQ_INT] = {"arith.cmpi eq,", "llvm.icmp \"eq\""},
    [PRIMITIVE_LT_INT] = {"arith.cmpi ?lt,", "llvm.icmp \"?lt\""},
    [PRIMITIVE_LE_INT] = {"arith.cmpi ?le,", "llvm.icmp \"?le\""},
    [PRIMITIVE_ADD_FLOAT] = {"arith.addf", "llvm.fadd"},
    [PRIMITIVE_SUB_FLOAT] = {"arith.subf", "llvm.fsub"},
    [PRIMITIVE_MUL_FLOAT] = {"arith.mulf", "llvm.fmul"},
    [PRIMITIVE_DIV_FLOAT] = {"arith.divf", "llvm.fdiv"},
    [PRIMITIVE_REM_FLOAT] = {"arith.remf", "llvm.frem"},
    [PRIMITIVE_NEG_FLOAT] = {"arith.negf", "llvm.fneg"},
    [PRIMITIVE_ABS_FLOAT] = {"math.absf", "llvm.intr.fabs"},
    [PRIMITIVE_SQRT_FLOAT] = {"math.sqrt", "llvm.intr.sqrt"},
    [PRIMITIVE_FMA_FLOAT] = {"math.fma", "llvm.intr.fma"},
    [PRIMITIVE_FLOOR_FLOAT] = {"math.floor", "llvm.intr.floor"},
    [PRIMITIVE_CEIL_FLOAT] = {"math.ceil", "llvm.intr.ceil"},
    [PRIMITIVE_TRUNC_FLOAT] = {"math.trunc", "llvm.intr.trunc"},
    [PRIMITIVE_RINT_FLOAT] = {"math.roundeven", "llvm.intr.roundeven"},
    [PRIMITIVE_COPYSIGN_FLOAT] = {"math.copysign", "llvm.intr.copysign"},
    [PRIMITIVE_EQ_FLOAT] = {"arith.cmpf oeq,", "llvm.fcmp \"oeq\""},
    [PRIMITIVE_LT_FLOAT] = {"arith.cmpf olt,", "llvm.fcmp \"olt\""},
    [PRIMITIVE_LE_FLOAT] = {"arith.cmpf ole,", "llvm.fcmp \"ole\""},
    [PRIMITIVE_POW] = {"math.powf", NULL},
    // The math dialect has no hypot, and lowers these two to formulas that lose small arguments.
    [PRIMITIVE_HYPOT] = {"@hypot", NULL},
    [PRIMITIVE_EXPM1] = {"@expm1", NULL},
    [PRIMITIVE_LOG1P] = {"@log1p", NULL},
    [PRIMITIVE_CAST_NUMBER] = {"arith.extsi etc.", "llvm.sext etc."},
    [PRIMITIVE_CAST_BITS] = {"arith.bitcast", "llvm.bitcast"},
};

static bool is_libm_call(Primitive primitive) {
    return primitives[primitive].group == GROUP_MATH && !is_beyond_libm(primitive);
}

const char *mlir_scf_spelling(Primitive primitive) {
    if (spellings[primitive].scf || !is_libm_call(primitive)) return spellings[primitive].scf;
    return format("math.%s", primitives[primitive].meaning);
}

const char *mlir_llvm_spelling(Primitive primitive) {
    return is_libm_call(primitive) ? format("@%s", primitives[primitive].meaning)
                                   : spellings[primitive].llvm;
}

static const char *conversion_word(const Printer *printer, Type *from, Type *to) {
    bool is_signed = scalar_kind(from) == SCALAR_SIGNED;
    bool widens = scalar_width(to) > scalar_width(from);
    Spelling word = {"trunci", "trunc"};
    if (scalar_kind(from) == SCALAR_FLOAT && scalar_kind(to) == SCALAR_FLOAT)
        word = widens ? (Spelling){"extf", "fpext"} : (Spelling){"truncf", "fptrunc"};
    else if (scalar_kind(from) == SCALAR_FLOAT)
        return scalar_kind(to) == SCALAR_SIGNED ? "fptosi" : "fptoui";
    else if (scalar_kind(to) == SCALAR_FLOAT) return is_signed ? "sitofp" : "uitofp";
    else if (widens) word = is_signed ? (Spelling){"extsi", "sext"} : (Spelling){"extui", "zext"};
    return printer->is_llvm ? word.llvm : word.scf;
}

static const char *cast(Printer *printer, const char *name, const char *word, const char *value,
                        Type *from, Type *to) {
    if (strcmp(mlir_type(from), mlir_type(to)) == 0) return value;
    return mlir_let(printer, name, "%s.%s %s : %s to %s", printer->is_llvm ? "llvm" : "arith", word,
                    value, mlir_type(from), mlir_type(to));
}

const char *mlir_convert(Printer *printer, const char *name, const char *value, Type *from,
                         Type *to) {
    return cast(printer, name, conversion_word(printer, from, to), value, from, to);
}

static const char *call_libm(Printer *printer, const char *name, const char *symbol,
                             const Instruction *call) {
    symbol = format("%s%s", symbol, call->type == types.float32 ? "f" : "");
    const char *type = format("(%s) -> %s", mlir_types(call->operands), mlir_type(call->type));
    mlir_declare(printer, format("%s %s%s", printer->is_llvm ? "llvm.func" : "func.func private",
                                 symbol, type));
    return mlir_let(printer, name, "%s.call %s(%s) : %s", printer->is_llvm ? "llvm" : "func",
                    symbol, joined(mlir_values(printer, call->operands), ", "), type);
}

static const char *word_for(const Printer *printer, const Instruction *instruction) {
    bool is_signed = scalar_kind(instruction->operands.items[0]->type) == SCALAR_SIGNED;
    if (printer->is_llvm && instruction->primitive == PRIMITIVE_SHR_INT && !is_signed)
        return "llvm.lshr";
    const char *word = printer->portable->platform->spell(instruction->primitive);
    const char *sign = strchr(word, '?');
    return sign ? format("%.*s%c%s", (int)(sign - word), word, is_signed ? 's' : 'u', sign + 1)
                : word;
}

static const char *print_primitive(Printer *printer, const char *name,
                                   const Instruction *instruction) {
    Primitive primitive = instruction->primitive;
    Type *type = instruction->operands.items[0]->type;
    const char *word = word_for(printer, instruction), *text = mlir_type(type);
    const char *operands = joined(mlir_values(printer, instruction->operands), ", ");
    bool keeps_number =
        primitive == PRIMITIVE_CAST_NUMBER ||
        (primitive == PRIMITIVE_CAST_BITS && scalar_width(type) != scalar_width(instruction->type));
    if (keeps_number) return mlir_convert(printer, name, operands, type, instruction->type);
    if (primitive == PRIMITIVE_CAST_BITS)
        return cast(printer, name, "bitcast", operands, type, instruction->type);
    if (*word == '@') return call_libm(printer, name, word, instruction);
    if (primitive == PRIMITIVE_NEG_INT)
        operands = format("%s, %s", mlir_constant(printer, "0", text), operands);
    if (primitive == PRIMITIVE_NOT_INT)
        operands =
            format("%s, %s", operands, mlir_constant(printer, mlir_number(type, UINT64_MAX), text));
    if (!strstr(word, ".intr.")) return mlir_let(printer, name, "%s %s : %s", word, operands, text);
    if (primitive == PRIMITIVE_LEADING_ZEROS || primitive == PRIMITIVE_TRAILING_ZEROS)
        return mlir_let(printer, name, "\"%s\"(%s) <{is_zero_poison = false}> : (%s) -> %s", word,
                        operands, text, text);
    return mlir_let(printer, name, "%s(%s) : (%s) -> %s", word, operands,
                    mlir_types(instruction->operands), text);
}

void mlir_operation(Printer *printer, const Instruction *instruction) {
    const char *name = suggested_name(instruction, "t"),
               **result = &printer->names[instruction->id];
    if (instruction->op == IR_PRIMITIVE) {
        *result = print_primitive(printer, name, instruction);
        return;
    }
    NameList operands = mlir_values(printer, instruction->operands);
    if (instruction->op == IR_SELECT)
        *result = mlir_let(printer, name, "%s.select %s : %s%s",
                           printer->is_llvm ? "llvm" : "arith", joined(operands, ", "),
                           printer->is_llvm ? "i1, " : "", mlir_type(instruction->type));
    else if (instruction->op == IR_LOAD)
        *result = mlir_load(printer, name, operands.items[0], operands.items[1],
                            instruction->access->element, instruction->access->leaf);
    else
        mlir_store(printer, operands.items[2], operands.items[0], operands.items[1],
                   instruction->access->element, instruction->access->leaf);
}
