// The primitive operations as C expressions.
//
// Each has its type's value, though a narrow one may be held as an `int`. Signed arithmetic that
// may overflow goes through a small function that wraps, as Julia's does.
#include "backends/c/writer.h"

typedef struct {
    const char *word; // an operator, or a function
    Precedence precedence;
    const char *wrapping; // the function for operands that may overflow
    const char *logical;  // the operator for Bool
} Spelling;

static const Spelling spellings[PRIMITIVE_COUNT] = {
    [PRIMITIVE_ADD_INT] = {"+", SUM, "add", NULL},
    [PRIMITIVE_SUB_INT] = {"-", SUM, "sub", NULL},
    [PRIMITIVE_MUL_INT] = {"*", PRODUCT, "mul", NULL},
    [PRIMITIVE_DIV_INT] = {"/", PRODUCT, NULL, NULL},
    [PRIMITIVE_REM_INT] = {"%", PRODUCT, NULL, NULL},
    [PRIMITIVE_NEG_INT] = {"-", UNARY, "neg", NULL},
    [PRIMITIVE_AND_INT] = {"&", BITWISE, NULL, "&&"},
    [PRIMITIVE_OR_INT] = {"|", BITWISE, NULL, "||"},
    [PRIMITIVE_XOR_INT] = {"^", BITWISE, NULL, "!="},
    [PRIMITIVE_NOT_INT] = {"~", UNARY, NULL, NULL},
    [PRIMITIVE_SHL_INT] = {"<<", BITWISE, "shl", NULL},
    [PRIMITIVE_SHR_INT] = {">>", BITWISE, "shr", NULL},
    [PRIMITIVE_COUNT_ONES] = {"count_ones", ATOM, NULL, NULL},
    [PRIMITIVE_LEADING_ZEROS] = {"leading_zeros", ATOM, NULL, NULL},
    [PRIMITIVE_TRAILING_ZEROS] = {"trailing_zeros", ATOM, NULL, NULL},
    [PRIMITIVE_EQ_INT] = {"==", COMPARISON, NULL, NULL},
    [PRIMITIVE_LT_INT] = {"<", COMPARISON, NULL, NULL},
    [PRIMITIVE_LE_INT] = {"<=", COMPARISON, NULL, NULL},
    [PRIMITIVE_ADD_FLOAT] = {"+", SUM, NULL, NULL},
    [PRIMITIVE_SUB_FLOAT] = {"-", SUM, NULL, NULL},
    [PRIMITIVE_MUL_FLOAT] = {"*", PRODUCT, NULL, NULL},
    [PRIMITIVE_DIV_FLOAT] = {"/", PRODUCT, NULL, NULL},
    [PRIMITIVE_NEG_FLOAT] = {"-", UNARY, NULL, NULL},
    [PRIMITIVE_EQ_FLOAT] = {"==", COMPARISON, NULL, NULL},
    [PRIMITIVE_LT_FLOAT] = {"<", COMPARISON, NULL, NULL},
    [PRIMITIVE_LE_FLOAT] = {"<=", COMPARISON, NULL, NULL},
    [PRIMITIVE_CAST_NUMBER] = {"(T)", UNARY, NULL, NULL},
    [PRIMITIVE_CAST_BITS] = {"as_T", ATOM, NULL, NULL},
};

// The table of primitives writes the other operations on floats as calls of libm.
const char *opencl_spelling(Primitive primitive) {
    const PrimitiveInfo *info = &primitives[primitive];
    if (spellings[primitive].word || info->group == GROUP_INTEGER) return spellings[primitive].word;
    return intern_bytes(info->meaning, strcspn(info->meaning, "("));
}

const char *c_spelling(Primitive primitive) {
    return is_beyond_libm(primitive) ? NULL : opencl_spelling(primitive);
}

const char *enclosed(Phrase phrase, Precedence least) {
    return phrase.precedence < least ? format("(%s)", phrase.text) : phrase.text;
}

static Phrase binary(Phrase left, const char *symbol, Precedence precedence, Phrase right) {
    Precedence least = precedence + 1;
    if (precedence == BITWISE) least = UNARY;
    if (precedence == COMPARISON) least = SUM;
    bool chains = precedence >= SUM
                      ? left.precedence == precedence
                      : strchr("&|^", *symbol) && left.symbol && strcmp(left.symbol, symbol) == 0;
    return (Phrase){format("%s %s %s", chains ? left.text : enclosed(left, least), symbol,
                           enclosed(right, least)),
                    precedence, symbol};
}

static Phrase prefixed(const char *prefix, Phrase operand) {
    bool would_merge = *prefix == '-' && *operand.text == '-';
    return (Phrase){format("%s%s", prefix, enclosed(operand, would_merge ? ATOM : UNARY)), UNARY,
                    NULL};
}

static Phrase cast(Writer *writer, Type *type, Phrase operand) {
    return prefixed(format("(%s)", c_type(writer, type)), operand);
}

static Phrase call(Writer *writer, const char *function, const Instruction *instruction) {
    NameList arguments = {0};
    EACH (operand, instruction->operands) PUSH(arguments, use(writer, operand).text);
    return (Phrase){format("%s(%s)", function, joined(arguments, ", ")), ATOM, NULL};
}

static const char *short_name(const Type *type) {
    static const char letters[] = {
        [SCALAR_BOOL] = 'u', [SCALAR_SIGNED] = 'i', [SCALAR_UNSIGNED] = 'u', [SCALAR_FLOAT] = 'f'};
    return format("%c%u", letters[scalar_kind(type)], scalar_width(type));
}

// Calls the helper for the instruction, and defines it on first use. Its parameters are a and b.
static Phrase call_helper(Writer *writer, const char *stem, const Instruction *instruction,
                          const char *body) {
    Type *type = instruction->operands.items[0]->type;
    Name key = intern(format("%s_%s", stem, short_name(type)));
    if (!map_get(&writer->defined, key)) {
        Name name = claim(&writer->namer, key);
        PUSH(writer->globals, name);
        map_put(&writer->defined, key, name);
        const char *operand = c_type(writer, type);
        const char *head =
            format("static inline %s %s(%s a%s)", c_type(writer, instruction->type), name, operand,
                   instruction->operands.count > 1 ? format(", %s b", operand) : "");
        code_add(&writer->helpers, NULL, "%s {", head);
        for (const char *end; *body; body = end + (*end != 0)) {
            end = strchrnul(body, '\n');
            code_add(&writer->helpers, NULL, "    %.*s", (int)(end - body), body);
        }
        code_add(&writer->helpers, NULL, "}");
        code_add(&writer->helpers, NULL, "%s", "");
    }
    return call(writer, map_get(&writer->defined, key), instruction);
}

static Phrase wrapping(Writer *writer, const Instruction *instruction) {
    const Spelling *spelling = &spellings[instruction->primitive];
    Type *type = instruction->type;
    const char *wide = c_type(writer, scalar_width(type) == 64 ? types.uint64 : types.uint32);
    const char *value = spelling->precedence == UNARY
                            ? format("-(%s)a", wide)
                            : format("(%s)a %s (%s)b", wide, spelling->word, wide);
    return call_helper(writer, spelling->wrapping, instruction,
                       format("return (%s)(%s);", c_type(writer, type), value));
}

static Phrase count_bits(Writer *writer, const Instruction *instruction) {
    unsigned width = scalar_width(instruction->type);
    const char *bits = format("(%s)a", c_type(writer, types.uint64));
    const char *place = instruction->primitive == PRIMITIVE_LEADING_ZEROS
                            ? format("(%u - count)", width - 1)
                            : "count";
    const char *loop =
        instruction->primitive == PRIMITIVE_COUNT_ONES
            ? format("for (int k = 0; k < %u; k++) count += %s >> k & 1;", width, bits)
            : format("while (count < %u && !(%s >> %s & 1)) count++;", width, bits, place);
    return call_helper(
        writer, spellings[instruction->primitive].word, instruction,
        format("int count = 0;\n%s\nreturn (%s)count;", loop, c_type(writer, instruction->type)));
}

static Phrase conversion(Writer *writer, const Instruction *instruction) {
    const Instruction *operand = instruction->operands.items[0];
    Type *from = operand->type, *to = instruction->type;
    if (to == types.boolean)
        return cast(writer, to,
                    binary(use(writer, operand), "&", BITWISE, c_number(writer, from, 1)));
    bool has_float = scalar_kind(from) == SCALAR_FLOAT || scalar_kind(to) == SCALAR_FLOAT;
    if (instruction->primitive == PRIMITIVE_CAST_NUMBER || !has_float)
        return cast(writer, to, use(writer, operand));
    return call_helper(writer, format("%s_from", short_name(to)), instruction,
                       format("union { %s from; %s to; } bits = {a};\nreturn bits.to;",
                              c_type(writer, from), c_type(writer, to)));
}

// A constant goes on the right, and the index of a work item on the left.
static Phrase compare(Writer *writer, const Instruction *comparison, bool truth) {
    static const char *const symbols[][2][2] = {// by truth, and by whether the sides are swapped
                                                {{"!=", "!="}, {"==", "=="}},
                                                {{">=", "<="}, {"<", ">"}},
                                                {{">", "<"}, {"<=", ">="}}};
    size_t row = 0;
    while (row + 1 < COUNT(symbols) &&
           strcmp(symbols[row][true][false], spellings[comparison->primitive].word) != 0)
        row++;
    Instruction **operands = comparison->operands.items;
    bool swaps = ir_is_literal(operands[0]) || operands[1]->op == IR_FOREIGN;
    Phrase left = use(writer, operands[swaps]);
    return binary(left, symbols[row][truth][swaps], COMPARISON, use(writer, operands[!swaps]));
}

static Phrase plain(Writer *writer, const Instruction *instruction) {
    const Spelling *spelling = &spellings[instruction->primitive];
    Instruction **operands = instruction->operands.items;
    if (spelling->precedence == COMPARISON) return compare(writer, instruction, true);
    Phrase first = use(writer, operands[0]);
    if (spelling->precedence == UNARY) return prefixed(spelling->word, first);
    bool is_shift = spelling->precedence == BITWISE && spelling->wrapping;
    // A small constant is an `int`, and a shift has the type of its left side alone.
    if (is_shift && ir_is_literal(operands[0])) first = cast(writer, instruction->type, first);
    return binary(first, spelling->word, spelling->precedence, use(writer, operands[1]));
}

static Phrase boolean_operation(Writer *writer, const Instruction *instruction) {
    const Spelling *spelling = &spellings[instruction->primitive];
    Instruction **operands = instruction->operands.items;
    if (instruction->primitive == PRIMITIVE_NOT_INT) return condition(writer, operands[0], false);
    Phrase first = use(writer, operands[0]);
    if (spelling->precedence == UNARY) return first;
    Phrase second = use(writer, operands[1]);
    if (spelling->logical && *spelling->logical != '!')
        return binary(first, spelling->logical, LOGIC, second);
    // Compilers warn of `!a == b`.
    if (*first.text == '!') first.precedence = CHOICE;
    if (spelling->logical) return binary(first, spelling->logical, COMPARISON, second);
    Phrase value = binary(first, spelling->word, spelling->precedence, second);
    if (spelling->precedence == COMPARISON) return value;
    return cast(writer, types.boolean,
                binary(value, "&", BITWISE, c_number(writer, types.int32, 1)));
}

static Phrase integer_operation(Writer *writer, const Instruction *instruction) {
    Primitive primitive = instruction->primitive;
    const Spelling *spelling = &spellings[primitive];
    Type *type = instruction->operands.items[0]->type;
    if (spelling->precedence == ATOM) return count_bits(writer, instruction);
    if (type == types.boolean) return boolean_operation(writer, instruction);
    bool is_narrow = scalar_width(type) < 32, is_signed = scalar_kind(type) == SCALAR_SIGNED;
    bool may_overflow = is_narrow
                            ? spelling->precedence == PRODUCT || primitive == PRIMITIVE_SHL_INT
                            : is_signed && !writer->usage[instruction->id].is_index;
    if (spelling->wrapping && primitive != PRIMITIVE_SHR_INT && may_overflow)
        return wrapping(writer, instruction);
    Phrase value = plain(writer, instruction);
    bool may_outgrow = spelling->precedence == SUM || spelling->precedence == UNARY;
    return is_narrow && may_outgrow ? cast(writer, type, value) : value;
}

Phrase operation(Writer *writer, const Instruction *instruction) {
    Primitive primitive = instruction->primitive;
    if (primitives[primitive].group == GROUP_CAST) return conversion(writer, instruction);
    if (primitives[primitive].group == GROUP_INTEGER) return integer_operation(writer, instruction);
    writer->multiplies |= primitive == PRIMITIVE_MUL_FLOAT;
    if (spellings[primitive].word) return plain(writer, instruction);
    writer->needs_math = true;
    bool has_suffix = instruction->type == types.float32 && !writer->is_opencl;
    return call(writer, format("%s%s", opencl_spelling(primitive), has_suffix ? "f" : ""),
                instruction);
}

// That of `<` on floats is not `>=`, because of NaN.
static bool has_opposite(const Instruction *value) {
    if (value->op != IR_PRIMITIVE || value->operands.items[0]->type == types.boolean) return false;
    const PrimitiveInfo *info = &primitives[value->primitive];
    return value->primitive == PRIMITIVE_EQ_FLOAT ||
           (info->group == GROUP_INTEGER && info->result == RESULT_BOOL);
}

Phrase condition(Writer *writer, const Instruction *value, bool truth) {
    if (truth) return use(writer, value);
    if (ir_is_literal(value)) return c_number(writer, types.boolean, !literal_bits(value));
    if (!writer->usage[value->id].is_inline) return prefixed("!", use(writer, value));
    Instruction **operands = value->operands.items;
    if (value->op == IR_PRIMITIVE && value->primitive == PRIMITIVE_NOT_INT)
        return use(writer, operands[0]);
    return has_opposite(value) ? compare(writer, value, false) : prefixed("!", use(writer, value));
}
