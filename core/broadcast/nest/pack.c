// Makes a kernel of one loop read and write its BitArrays where they lie. A vector of Bools that
// comes from them stays a word, through logic and counting, until something needs its lanes.
//
//     c[i:i+63] = a[i:i+63] & !b[i:i+63]   =>   c[i >> 6] = a[i >> 6] & ~b[i >> 6]
#include "core/broadcast/nest/nest.h"
#include "core/ir/leaves.h"
#include "core/ir/passes.h"

typedef struct {
    Builder builder;
    Map words;                 // the set of pointers to bits
    Instruction *accumulators; // or NULL
    bool counts_bytes;         // so packing a vector of Bools costs less than widening it
} Packer;

static Instruction *word_constant(uint64_t bits) {
    return ir_constant(box_bits(types.uint64, bits));
}

static Instruction *apply(Packer *packer, Primitive primitive, Instruction *left,
                          Instruction *right) {
    return ir_emit_operation(&packer->builder, primitive, left, right);
}

static Instruction *cast(Packer *packer, Type *type, Instruction *value) {
    return ir_emit_primitive(&packer->builder, PRIMITIVE_CAST_NUMBER, type, &value);
}

static unsigned width_of(const Instruction *value) { return value->lanes ? value->lanes : 1; }

static bool is_primitive(const Instruction *value, Primitive primitive) {
    return value->op == IR_PRIMITIVE && value->primitive == primitive;
}

// The `n` of a mask that is `lane < n`, as a tail's is, or NULL.
static Instruction *leading_lanes(const Instruction *mask) {
    if (!is_primitive(mask, PRIMITIVE_LT_INT)) return NULL;
    const Instruction *lane = mask->operands.items[0], *bound = mask->operands.items[1];
    bool counts_lanes = lane->op == IR_RAMP && ir_same_value(lane->operands.items[0], ir_int(0)) &&
                        ir_same_value(lane->operands.items[1], ir_int(1));
    return counts_lanes && bound->op == IR_SPLAT ? bound->operands.items[0] : NULL;
}

static Instruction *lowest_bits(Packer *packer, Instruction *count) {
    Instruction *all = word_constant(UINT64_MAX);
    Instruction *others = apply(packer, PRIMITIVE_SHL_INT, all, cast(packer, types.uint64, count));
    Instruction *bits = ir_emit_select(
        &packer->builder, apply(packer, PRIMITIVE_LT_INT, count, ir_int(BITS_IN_A_WORD)),
        apply(packer, PRIMITIVE_NOT_INT, others, NULL), all);
    return ir_emit_select(&packer->builder, apply(packer, PRIMITIVE_LT_INT, count, ir_int(0)),
                          word_constant(0), bits);
}

// Its bits above the lanes may be anything.
static Instruction *word_of(Packer *packer, Instruction *lanes) {
    if (lanes->op == IR_UNPACK) return lanes->operands.items[0];
    Instruction *count = leading_lanes(lanes);
    return count ? lowest_bits(packer, count)
                 : EMIT(&packer->builder, IR_PACK, types.uint64, lanes);
}

static void turn_into_lanes(Instruction *instruction, Instruction *word) {
    instruction->op = IR_UNPACK;
    instruction->operands.items[0] = word;
    instruction->operands.count = 1;
}

// A bit for each lane that the store writes.
static Instruction *stored_lanes(Packer *packer, const Instruction *store) {
    Instruction *all = word_constant(UINT64_MAX >> (BITS_IN_A_WORD - width_of(store)));
    if (store->operands.count < 4) return all;
    return apply(packer, PRIMITIVE_AND_INT, word_of(packer, LAST(store->operands)), all);
}

// The narrowest integer that holds all the lanes of an access, since each starts at a multiple of
// its width.
typedef struct {
    Place place;
    Instruction *shift; // of the first lane
} Unit;

static Unit unit_of(Packer *packer, const Instruction *access) {
    Type *const units[] = {types.uint8, types.uint16, types.uint32, types.uint64};
    unsigned width = width_of(access), size = width < 8 ? 0 : (unsigned)__builtin_ctz(width / 8);
    Instruction *first = access->operands.items[1];
    Instruction *index = apply(packer, PRIMITIVE_SHR_INT, first, ir_int(size + 3));
    Instruction *shift = width < 8 ? apply(packer, PRIMITIVE_AND_INT, first, ir_int(7)) : ir_int(0);
    return (Unit){place_of_element(access->operands.items[0], index, units[size], REGION_OPERAND),
                  cast(packer, types.uint64, shift)};
}

static Instruction *load_at(Packer *packer, Place place) {
    return held_load(&packer->builder, place.access.element, place).leaves.items[0];
}

static void store_at(Packer *packer, Place place, Instruction *value) {
    held_store(&packer->builder, (Held){value->type, {&value, 1, 1}}, place);
}

static Instruction *load_unit(Packer *packer, Unit unit) {
    return cast(packer, types.uint64, load_at(packer, unit.place));
}

static void pack_load(Packer *packer, Instruction *load) {
    Unit unit = unit_of(packer, load);
    turn_into_lanes(load, apply(packer, PRIMITIVE_SHR_INT, load_unit(packer, unit), unit.shift));
}

// The bits of `chosen` where `mask` is set, and elsewhere those of `others`.
static Instruction *blend(Packer *packer, Instruction *mask, Instruction *chosen,
                          Instruction *others) {
    Instruction *changes = apply(packer, PRIMITIVE_XOR_INT, chosen, others);
    return apply(packer, PRIMITIVE_XOR_INT, others,
                 apply(packer, PRIMITIVE_AND_INT, changes, mask));
}

static void pack_store(Packer *packer, const Instruction *store) {
    Unit unit = unit_of(packer, store);
    Instruction *word =
        apply(packer, PRIMITIVE_SHL_INT, word_of(packer, store->operands.items[2]), unit.shift);
    if (width_of(store) < 8 || store->operands.count > 3) {
        Instruction *mask =
            apply(packer, PRIMITIVE_SHL_INT, stored_lanes(packer, store), unit.shift);
        word = blend(packer, mask, word, load_unit(packer, unit));
    }
    store_at(packer, unit.place, cast(packer, unit.place.access.element, word));
}

// The word that holds the operation's lanes, or NULL if it is no logic.
static Instruction *logic_on_words(Packer *packer, const Instruction *operation) {
    Instruction *words[3] = {NULL};
    EACH (operand, operation->operands) words[operand_index] = word_of(packer, operand);
    Instruction *left = words[0], *right = words[1];
    if (operation->op == IR_SELECT) return blend(packer, left, right, words[2]);
    Instruction *inverted = apply(packer, PRIMITIVE_NOT_INT, left, NULL);
    switch (operation->primitive) {
    case PRIMITIVE_AND_INT:
    case PRIMITIVE_OR_INT:
    case PRIMITIVE_XOR_INT: return apply(packer, operation->primitive, left, right);
    case PRIMITIVE_NOT_INT: return inverted;
    case PRIMITIVE_EQ_INT: return apply(packer, PRIMITIVE_XOR_INT, inverted, right);
    case PRIMITIVE_LT_INT: return apply(packer, PRIMITIVE_AND_INT, inverted, right);
    case PRIMITIVE_LE_INT: return apply(packer, PRIMITIVE_OR_INT, inverted, right);
    default: return NULL;
    }
}

static bool is_total(const Packer *packer, const Instruction *value) {
    return value->op == IR_LOAD && value->operands.items[0] == packer->accumulators;
}

static void pack_logic(Packer *packer, Instruction *operation) {
    bool has_word = false;
    EACH (operand, operation->operands) {
        if (operand->type != types.boolean || operand->lanes != operation->lanes) return;
        if (is_total(packer, operand)) return; // `fold_word` does better
        has_word |= operand->op == IR_UNPACK;
    }
    Instruction *word = has_word ? logic_on_words(packer, operation) : NULL;
    if (word) turn_into_lanes(operation, word);
}

// The word whose lanes the store folds into the accumulators with `+`, `|` or `&`, or NULL.
static Instruction *folded_word(Packer *packer, const Instruction *store) {
    const Instruction *step = store->operands.items[2];
    bool is_sum = is_primitive(step, PRIMITIVE_ADD_INT);
    if (!is_sum && !is_primitive(step, PRIMITIVE_OR_INT) && !is_primitive(step, PRIMITIVE_AND_INT))
        return NULL;
    if (!is_total(packer, step->operands.items[0]) || store->access->element != step->type)
        return NULL;
    Instruction *lanes = step->operands.items[1];
    if (is_sum && is_primitive(lanes, PRIMITIVE_CAST_NUMBER)) lanes = lanes->operands.items[0];
    bool is_counted = packer->counts_bytes && is_sum && lanes->type == types.boolean;
    return is_counted || lanes->op == IR_UNPACK ? word_of(packer, lanes) : NULL;
}

// These fold in any order, so the first accumulator takes the whole word.
static void fold_word(Packer *packer, const Instruction *store, Instruction *word) {
    const Instruction *step = store->operands.items[2];
    Instruction *active = stored_lanes(packer, store), *folded;
    word = apply(packer, PRIMITIVE_AND_INT, word, active);
    if (step->primitive == PRIMITIVE_ADD_INT)
        folded = cast(packer, step->type, apply(packer, PRIMITIVE_COUNT_ONES, word, NULL));
    else if (step->primitive == PRIMITIVE_OR_INT)
        folded = apply(packer, PRIMITIVE_LT_INT, word_constant(0), word);
    else folded = apply(packer, PRIMITIVE_EQ_INT, word, active);
    Place first = place_of_element(packer->accumulators, ir_int(0), step->type, REGION_OPERAND);
    store_at(packer, first, apply(packer, step->primitive, load_at(packer, first), folded));
}

// Returns whether other code has taken its place.
static bool pack_instruction(Packer *packer, Instruction *instruction) {
    IrOp op = instruction->op;
    if (op == IR_PRIMITIVE || op == IR_SELECT) pack_logic(packer, instruction);
    if (op != IR_LOAD && op != IR_STORE) return false;
    const Instruction *pointer = instruction->operands.items[0];
    if (map_get(&packer->words, pointer)) {
        if (op == IR_LOAD) pack_load(packer, instruction);
        else pack_store(packer, instruction);
        return op == IR_STORE;
    }
    Instruction *word =
        op == IR_STORE && pointer == packer->accumulators ? folded_word(packer, instruction) : NULL;
    if (word) fold_word(packer, instruction, word);
    return word;
}

static void pack_block(Packer *packer, Block *block) {
    InstructionList old = block->instructions;
    block->instructions = (InstructionList){0};
    EACH (instruction, old) {
        packer->builder.block = block;
        packer->builder.origin = instruction->origin;
        if (!pack_instruction(packer, instruction)) PUSH(block->instructions, instruction);
        for (size_t i = 0; i < 2 && instruction->blocks[i]; i++)
            pack_block(packer, instruction->blocks[i]);
    }
}

// Each vector must lie in one word, and the tracer reads bytes.
bool nest_can_pack(const Nest *nest) {
    const Plan *plan = nest->plan;
    if (!(plan_has_bits(plan) || nest_reduces_bytes(nest)) || nest->loops.count != 1 ||
        nest->raises || plan->trace_level || plan_is_arranged(plan) ||
        BITS_IN_A_WORD % (nest->lanes * nest->unroll))
        return false;
    for (size_t i = 0; i <= plan->count; i++)
        if (plan->operands[i].kind == TERM_BITS &&
            nest_step(nest, i, nest->loops.items) != STEP_UNIT)
            return false;
    return true;
}

bool pack_bit_arrays(Nest *nest, const PassOptions *pass_options) {
    if (!pass_options->vector_bits || !nest_can_pack(nest)) return false;
    IrFunction *function = nest_function(nest);
    Packer packer = {.builder.function = function, .counts_bytes = nest_reduces_bytes(nest)};
    EACH (argument, nest->arguments) {
        Instruction *pointer = function->body->parameters.items[argument_index];
        if (argument.kind != ARGUMENT_POINTER) continue;
        if (nest->plan->operands[argument.position].kind == TERM_BITS)
            map_put(&packer.words, pointer, pointer);
        if (argument.position == nest->plan->count && nest->plan->has_accumulators)
            packer.accumulators = pointer;
    }
    pack_block(&packer, function->body);
    remove_dead_code(function);
    nest->takes_words = plan_has_bits(nest->plan);
    return true;
}
