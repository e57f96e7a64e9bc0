// An index is taken apart into what is fixed, what moves with the loop's counter, and digits. A
// digit is any other value, and the bounds checks that it has passed give its range.
#include "core/infer/threads/footprints.h"

#include "core/ir/passes.h"

enum { MOST_FOOTPRINTS = 64, MOST_DEPTH = 12 };

static void note_inside(Instruction *instruction, void *inside) {
    map_put(inside, instruction, instruction);
    EACH (result, instruction->results) map_put(inside, result, result);
    for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
        EACH (parameter, instruction->blocks[k]->parameters) map_put(inside, parameter, parameter);
}

Survey survey_new(const Instruction *loop, Guards *guards, Instruction *first) {
    Survey survey = {.loop = loop, .guards = guards, .first = first};
    ir_walk(&(Block){.instructions = {(Instruction **)&loop, 1, 1}}, note_inside, &survey.inside);
    return survey;
}

// The rounds store only elements and their own lanes, so all else stays as it is.
static bool is_steady_load(const Instruction *value) {
    return value->op == IR_LOAD && !value->access->stride && value->access->region < REGION_ELEMENT;
}

static Instruction *compute_ahead(Survey *survey, const Instruction *value) {
    if (!can_speculate(value) && !is_steady_load(value)) return NULL;
    InstructionList operands = {0};
    EACH (operand, value->operands) {
        PUSH(operands, value_ahead(survey, operand));
        if (!LAST(operands)) return NULL;
        if (value->op == IR_LOAD && !operand_index) guard_object(survey->guards, LAST(operands));
    }
    return ir_emit_copy(&survey->guards->builder, value, operands);
}

Instruction *value_ahead(Survey *survey, Instruction *value) {
    if (!map_get(&survey->inside, value)) return value;
    Instruction *known = map_get(&survey->ahead, value);
    if (!known) {
        known = compute_ahead(survey, value);
        map_put(&survey->ahead, value, known ? known : value);
    }
    return known == value ? NULL : known;
}

static bool is_word(const Type *type) { return type == types.int64 || type == types.uint64; }

static bool is_operation(const Instruction *value, Primitive primitive) {
    return value->op == IR_PRIMITIVE && value->primitive == primitive;
}

static bool is_word_cast(const Instruction *value) {
    return value->op == IR_PRIMITIVE && primitives[value->primitive].group == GROUP_CAST &&
           is_word(value->type) && is_word(value->operands.items[0]->type);
}

static Instruction *compute(Survey *survey, Primitive primitive, Instruction *left,
                            Instruction *right) {
    Builder *builder = &survey->guards->builder;
    return ir_emit_operation(builder, primitive, emit_conversion(builder, types.int64, left),
                             emit_conversion(builder, types.int64, right));
}

// From here on, `value + offset` is at least 0 and below `count`.
typedef struct Bound {
    const Instruction *value;
    int64_t offset;
    Instruction *count;
    const struct Bound *earlier;
} Bound;

static const Bound *bounded(const Bound *bounds, const Instruction *value, Instruction *count) {
    int64_t offset = 0;
    for (;; value = value->operands.items[0]) {
        if (is_word_cast(value)) continue;
        const Instruction *added =
            is_operation(value, PRIMITIVE_ADD_INT) ? value->operands.items[1] : NULL;
        int64_t amount =
            added && added->op == IR_CONSTANT ? (int64_t)unbox_bits(added->constant) : 0;
        if (!amount || amount != (int32_t)amount) return NEW(Bound, value, offset, count, bounds);
        offset += amount;
    }
}

static const Bound *learn(const Bound *bounds, const Instruction *condition, bool truth) {
    Instruction *const *operands = condition->operands.items;
    if (is_operation(condition, PRIMITIVE_NOT_INT)) return learn(bounds, operands[0], !truth);
    if (is_operation(condition, truth ? PRIMITIVE_AND_INT : PRIMITIVE_OR_INT))
        return learn(learn(bounds, operands[0], truth), operands[1], truth);
    bool is_check =
        truth && is_operation(condition, PRIMITIVE_LT_INT) && operands[0]->type == types.uint64;
    return is_check ? bounded(bounds, operands[0], operands[1]) : bounds;
}

typedef struct {
    Instruction *base, *step;
    InstructionList digits; // the stride, the low and the high of each
} Index;

// A count that is too large for an Int gives a high below the low, which is refused later.
static bool add_digit(Survey *survey, Index *index, const Instruction *value, Instruction *stride,
                      const Bound *bound) {
    int64_t low = INT64_MIN;
    Instruction *high = NULL;
    for (; bound; bound = bound->earlier) {
        Instruction *count = bound->value == value ? value_ahead(survey, bound->count) : NULL;
        if (!count) continue;
        if (-bound->offset > low) low = -bound->offset;
        Instruction *own = compute(survey, PRIMITIVE_SUB_INT, count, ir_int(bound->offset + 1));
        high = high ? ir_emit_select(&survey->guards->builder,
                                     compute(survey, PRIMITIVE_LT_INT, own, high), own, high)
                    : own;
    }
    if (!high) return false;
    PUSH(index->digits, stride);
    PUSH(index->digits, ir_int(low));
    PUSH(index->digits, high);
    return true;
}

static bool is_counter(const Survey *survey, const Instruction *value) {
    EACH (parameter, survey->loop->blocks[0]->parameters)
        if (parameter == value) return value->type == types.int64;
    return false;
}

typedef struct {
    Survey *survey;
    const Bound *bounds;
    Index index;
    size_t depth;
} Parser;

static bool add_term(Parser *parser, Instruction *value, Instruction *scale);

static bool add_parts(Parser *parser, const Instruction *value, Instruction *scale) {
    assert(value);
    Survey *survey = parser->survey;
    Instruction *const *operands = value->operands.items;
    if (is_word_cast(value)) return add_term(parser, operands[0], scale);
    if (is_operation(value, PRIMITIVE_ADD_INT))
        return add_term(parser, operands[0], scale) && add_term(parser, operands[1], scale);
    if (is_operation(value, PRIMITIVE_SUB_INT))
        return add_term(parser, operands[0], scale) &&
               add_term(parser, operands[1], compute(survey, PRIMITIVE_SUB_INT, ir_int(0), scale));
    for (size_t i = 0; i < 2 && is_operation(value, PRIMITIVE_MUL_INT); i++) {
        Instruction *factor = value_ahead(survey, operands[i]);
        if (factor)
            return add_term(parser, operands[1 - i],
                            compute(survey, PRIMITIVE_MUL_INT, scale, factor));
    }
    return false;
}

// Adds `value * scale` to the index, or returns false.
static bool add_term(Parser *parser, Instruction *value, Instruction *scale) {
    Survey *survey = parser->survey;
    Index *index = &parser->index, before = *index;
    bool counts = is_counter(survey, value);
    Instruction *start = counts ? survey->first : value_ahead(survey, value);
    if (start) {
        index->base = compute(survey, PRIMITIVE_ADD_INT, index->base,
                              compute(survey, PRIMITIVE_MUL_INT, start, scale));
        if (counts) index->step = compute(survey, PRIMITIVE_ADD_INT, index->step, scale);
        return true;
    }
    bool has_parts = ++parser->depth < MOST_DEPTH && add_parts(parser, value, scale);
    parser->depth--;
    if (has_parts) return true;
    *index = before;
    return add_digit(survey, index, value, scale, parser->bounds);
}

static bool add_footprint(Survey *survey, const Instruction *access, const Bound *bounds) {
    Instruction *data = value_ahead(survey, access->operands.items[0]);
    if (!data || !access->access->stride || survey->footprints.count == MOST_FOOTPRINTS)
        return false;
    // Arrays of one element type agree on where elements start.
    Instruction *address = EMIT(&survey->guards->builder, IR_ADDRESS, types.int64, data);
    Instruction *base =
        compute(survey, PRIMITIVE_DIV_INT, address, ir_int((int64_t)access->access->stride));
    Parser parser = {survey, bounds, {base, ir_int(0), {0}}, 0};
    if (!add_term(&parser, access->operands.items[1], ir_int(1))) return false;
    PUSH(survey->footprints, ((Footprint){access->access->element, access->op == IR_STORE,
                                          survey->numbers.count, parser.index.digits.count / 3}));
    PUSH(survey->numbers, parser.index.base);
    PUSH(survey->numbers, parser.index.step);
    EACH (number, parser.index.digits) PUSH(survey->numbers, number);
    return true;
}

static void note_stored(Instruction *instruction, void *stored) {
    if (instruction->op == IR_STORE && instruction->access->region == REGION_ELEMENT)
        map_put(stored, instruction->access->element, instruction);
}

static bool survey_plain(Survey *survey, const Instruction *instruction, const Map *stored,
                         const Bound *bounds) {
    IrOp op = instruction->op;
    if (op != IR_LOAD && op != IR_STORE) return op != IR_FOREIGN && op != IR_INVOKE && op != IR_TRY;
    if (instruction->access->region == REGION_ELEMENT)
        return !map_get(stored, instruction->access->element) ||
               add_footprint(survey, instruction, bounds);
    return op == IR_LOAD || (instruction->access->region == REGION_PRIVATE &&
                             map_get(&survey->inside, instruction->operands.items[0]));
}

static bool survey_block(Survey *survey, const Block *block, const Map *stored,
                         const Bound *bounds) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *instruction = block->instructions.items[i];
        if (!survey_plain(survey, instruction, stored, bounds)) return false;
        const Instruction *test = instruction->op == IR_IF ? instruction->operands.items[0] : NULL;
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++) {
            const Block *arm = instruction->blocks[k];
            if (!survey_block(survey, arm, stored, test ? learn(bounds, test, !k) : bounds))
                return false;
        }
        for (size_t k = 0; test && k < 2 && instruction->blocks[k]; k++)
            if (!ir_doomed_from(instruction->blocks[k])) bounds = learn(bounds, test, k);
    }
    return true;
}

bool find_footprints(Survey *survey) {
    Map stored = {0};
    ir_walk(survey->loop->blocks[0], note_stored, &stored);
    return survey_block(survey, survey->loop->blocks[0], &stored, NULL);
}
