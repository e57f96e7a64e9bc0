#include "core/broadcast/rules/wrappers.h"

#include "core/infer/rules/rules.h"
#include "core/interpret/compiler.h"
#include "core/interpret/interpreter.h"
#include "core/ir/passes.h"
#include "core/object/builtin.h"

typedef struct {
    Type *array, *element;
    size_t rank;
    Instruction *item, *read;
    size_t accesses;
    bool does_more;
} Probe;

// Calls `function(array, [item,] positions...)`, with all that is pure inlined.
static Instruction *call_at(Inference *inference, const char *function, Instruction *array,
                            Instruction *item, InstructionList positions) {
    InstructionList call = {0};
    PUSH(call, base_constant(function));
    PUSH(call, array);
    if (item) PUSH(call, item);
    EACH (position, positions) PUSH(call, position);
    bool was_for_kernel = inference->is_for_kernel;
    inference->is_for_kernel = true;
    Instruction *value = infer_call(inference, call.items, call.count);
    inference->is_for_kernel = was_for_kernel;
    return value;
}

// The positions are its first parameters.
static Instruction *read_and_store(Inference *inference, void *context) {
    Probe *probe = context;
    InstructionList positions = {0};
    while (positions.count < probe->rank)
        PUSH(positions, infer_parameter(inference, types.int64, NULL));
    Instruction *array = infer_parameter(inference, probe->array, NULL);
    probe->item = infer_parameter(inference, probe->element, NULL);
    probe->read = call_at(inference, "element_at_position", array, NULL, positions);
    call_at(inference, "store_at_position!", array, probe->item, positions);
    return probe->read;
}

static void count_accesses(Probe *probe, const Block *block) {
    for (size_t i = 0, end = ir_doomed_from(block); i < end; i++) {
        const Instruction *step = block->instructions.items[i];
        if (step == probe->read ||
            (step->op == IR_SET_ELEMENT && LAST(step->operands) == probe->item))
            probe->accesses++;
        else
            probe->does_more |= step->op == IR_ELEMENT || step->op == IR_LOOP ||
                                ir_effects(step) & ~(EFFECT_READS | EFFECT_THROWS);
        for (size_t k = 0; k < 2 && step->blocks[k]; k++) count_accesses(probe, step->blocks[k]);
    }
}

// What is true of a value as a function of the positions. A fixed one has all three.
enum {
    AFFINE = 1,
    CONVEX_IF_TRUE = 2,
    CONVEX_IF_FALSE = 4,
    FIXED = 8 | AFFINE | CONVEX_IF_TRUE | CONVEX_IF_FALSE,
};

typedef struct {
    unsigned *lacks; // by id: the properties that a value does not have
    const Instruction *first_access;
    bool is_strided;
} Study;

static unsigned properties(const Study *study, const Instruction *value) {
    return ir_is_literal(value) ? FIXED : FIXED & ~study->lacks[value->id];
}

static bool is_word(const Type *type) { return type == types.int64 || type == types.uint64; }

static unsigned of_primitive(const Study *study, const Instruction *operation) {
    const Instruction *first = operation->operands.items[0];
    unsigned left = properties(study, first), right = properties(study, LAST(operation->operands));
    unsigned both = left & right;
    switch (operation->primitive) {
    case PRIMITIVE_CAST_NUMBER:
    case PRIMITIVE_CAST_BITS: return is_word(operation->type) ? both & AFFINE : 0;
    case PRIMITIVE_ADD_INT:
    case PRIMITIVE_SUB_INT:
    case PRIMITIVE_NEG_INT: return both & AFFINE;
    case PRIMITIVE_MUL_INT: return left == FIXED || right == FIXED ? both & AFFINE : 0;
    case PRIMITIVE_LT_INT:
    case PRIMITIVE_LE_INT:
        if (!(both & AFFINE)) return 0;
        if (first->type == types.int64) return CONVEX_IF_TRUE | CONVEX_IF_FALSE;
        return (right == FIXED ? CONVEX_IF_TRUE : 0) | (left == FIXED ? CONVEX_IF_FALSE : 0);
    case PRIMITIVE_AND_INT: return both & CONVEX_IF_TRUE;
    case PRIMITIVE_OR_INT: return both & CONVEX_IF_FALSE;
    case PRIMITIVE_NOT_INT:
        return (both & CONVEX_IF_TRUE ? CONVEX_IF_FALSE : 0) |
               (both & CONVEX_IF_FALSE ? CONVEX_IF_TRUE : 0);
    default: return 0;
    }
}

static unsigned of_varying(const Study *study, const Instruction *value) {
    if (value->op == IR_PRIMITIVE) return of_primitive(study, value);
    if (value->op != IR_SELECT) return 0;
    Instruction *const *operands = value->operands.items;
    unsigned test = properties(study, operands[0]);
    unsigned arms = properties(study, operands[1]) & properties(study, operands[2]);
    if (test == FIXED) return arms;
    if (ir_is_bool(operands[2], false)) return test & arms & CONVEX_IF_TRUE;
    return ir_is_bool(operands[1], true) ? test & arms & CONVEX_IF_FALSE : 0;
}

static bool is_same_element(Study *study, const Instruction *access) {
    if (!study->first_access) study->first_access = access;
    Instruction *const *own = access->operands.items, *const *first =
                                                          study->first_access->operands.items;
    return own[0] == first[0] && ir_same_value(own[1], first[1]) &&
           properties(study, own[0]) == FIXED && properties(study, own[1]) & AFFINE;
}

static void study_step(Instruction *step, void *context) {
    Study *study = context;
    unsigned shared = FIXED;
    EACH (operand, step->operands) shared &= properties(study, operand);
    if (shared != FIXED) study->lacks[step->id] = ~of_varying(study, step);
    if (step->op == IR_LEAVE)
        EACH (result, step->target->results)
            study->lacks[result->id] |= ~properties(study, step->operands.items[result_index]);
    if (step->op == IR_IF) study->is_strided &= shared == FIXED;
    if (step->op == IR_CHECK) study->is_strided &= (shared & CONVEX_IF_FALSE) != 0;
    if ((step->op == IR_LOAD || step->op == IR_STORE) && step->access->region == REGION_ELEMENT)
        study->is_strided &= is_same_element(study, step);
}

static bool has_affine_index(const IrFunction *typed, size_t rank) {
    IrFunction *flat = flatten(typed);
    extract_checks(flat);
    simplify(flat);
    Study study = {NEW_ARRAY(unsigned, flat->id_count), NULL, true};
    for (size_t d = 0; d < rank; d++) study.lacks[flat->body->parameters.items[d]->id] = ~AFFINE;
    ir_walk(flat->body, study_step, &study);
    return study.is_strided && study.first_access;
}

// The type of the `Array` that it wraps, or NULL.
static Type *wrapped_type(Probe probe) {
    if (!compiler_is_enabled() || !probe.array->is_concrete || !probe.element) return NULL;
    const IrFunction *typed = infer_function(intern("probe"), read_and_store, &probe);
    if (!typed || probe.read->op != IR_ELEMENT || probe.read->type != probe.element) return NULL;
    count_accesses(&probe, typed->body);
    Type *wrapped = probe.read->operands.items[0]->type;
    bool is_plain = probe.accesses == 2 && !probe.does_more && type_is_array(wrapped);
    return is_plain && has_affine_index(typed, probe.rank) ? wrapped : NULL;
}

// element_place(array, element type, positions...): `(data, index from 0)`, or nothing.
RULE(rule_element_place) {
    Type *wrapped = wrapped_type((Probe){
        arguments[0]->type, type_singleton_parameter(arguments[1]->type), .rank = count - 2});
    if (!wrapped) return ir_constant(nothing_value);
    if (inference->account)
        return infer_unknown(inference, type_tuple((Type *[]){wrapped, types.int64}, 2));
    Instruction *read = call_at(inference, "element_at_position", arguments[0], NULL,
                                (InstructionList){(Instruction **)arguments + 2, count - 2, 0});
    return read->op == IR_ELEMENT ? infer_tuple(inference, read->operands.items, 2) : NULL;
}

// Only compiled code knows the place, so this compiles the method that asks for it.
BUILTIN(builtin_element_place) {
    ValueList call = {0};
    TypeList given = {0};
    PUSH(call, base_value("wrapped_place"));
    for (size_t i = 0; i < count; i++) PUSH(call, arguments[i]);
    EACH (value, call) PUSH(given, dispatch_type(value));
    Instance *instance = dispatch(given.items, given.count);
    if (!instance->is_compiled) compiled_tier.compile(instance);
    return compiled_tier.call(instance, call.items);
}

void define_wrapper_rules(void) {
    static const BuiltinSpec spec = {"element_place", builtin_element_place, 3, ANY_COUNT,
                                     BUILTIN_DISCREET};
    static const Knowledge knowledge = {"element_place", rule_element_place, NULL};
    builtins_define(&spec, 1);
    knowledge_define(&knowledge, 1);
}
