// Each term is inferred on the types of its operands' elements, and never through the type of the
// `Broadcasted`, so a long chain costs its length.
#include "core/broadcast/nest/element.h"

#include "core/object/error.h"

typedef struct {
    Tree *tree;
    const Plan *plan;
    const Name *names;
    InstructionList parameters, indices;
    const Term *term; // the `.&&` or `.||` whose arms are being emitted
} Element;

static Instruction *infer_term(Inference *inference, Element *element, Term *term);

static void enter(Inference *inference, size_t position) {
    inference->builder.origin = NEW(Origin, .node = (int)position + 1);
}

// Calls `function(operand, [item,] indices...)`.
static Instruction *call_with_indices(Inference *inference, const Element *element,
                                      const char *function, size_t position, Instruction *item) {
    InstructionList call = {0};
    PUSH(call, base_constant(function));
    PUSH(call, element->parameters.items[position]);
    if (item) PUSH(call, item);
    for (size_t d = 0; d < plan_term(element->plan, element->tree, position)->rank; d++) {
        bool moves = element->plan->operands[position].steps[d] != STEP_NONE;
        PUSH(call, moves ? INFER_CALL(inference, base_constant("add_int"),
                                      element->indices.items[d], ir_int(1))
                         : ir_int(1));
    }
    return infer_call(inference, call.items, call.count);
}

static Instruction *short_circuit_arm(Inference *inference, bool truth, void *context) {
    Element *element = context;
    bool decisive = false;
    term_short_circuits(element->term, &decisive);
    return truth == decisive ? ir_bool(truth)
                             : infer_term(inference, element, element->term->operands.items[1]);
}

static Instruction *infer_call_term(Inference *inference, Element *element, Term *term) {
    bool decisive;
    if (term_short_circuits(term, &decisive)) {
        Instruction *left = infer_term(inference, element, term->operands.items[0]);
        Element inner = *element;
        inner.term = term;
        enter(inference, term->position);
        return infer_if(inference, left, short_circuit_arm, &inner);
    }
    InstructionList call = {0};
    PUSH(call, element->parameters.items[term->position]);
    EACH (operand, term->operands) PUSH(call, infer_term(inference, element, operand));
    enter(inference, term->position);
    return infer_call(inference, call.items, call.count);
}

static Instruction *infer_term(Inference *inference, Element *element, Term *term) {
    check_stack();
    const OperandPlan *plan = &element->plan->operands[term->position];
    Instruction *value = element->parameters.items[term->position];
    enter(inference, term->position);
    if (plan->is_literal) value = ir_constant(box_bits(term->type, plan->literal));
    if (plan->kind == TERM_CALL) value = infer_call_term(inference, element, term);
    // An operand that lies in memory is indexed only where the code may have resized it.
    const char *reader = term->kind == TERM_STRIDED ? "element_at_position" : "operand_element";
    if (plan->kind == TERM_INDEXED)
        value = call_with_indices(inference, element, reader, term->position, NULL);
    if (!element->plan->destination && !term->element) term->element = value->type;
    return value;
}

static void add_parameters(Inference *inference, Element *element) {
    const Plan *plan = element->plan;
    for (size_t i = 0; i <= plan->count; i++) {
        const Term *term = plan_term(plan, element->tree, i);
        Type *type = types.nothing;
        if (term) type = is_in_memory(&plan->operands[i]) ? term->element : term->type;
        // No element of an array of Union{} exists, and reading one raises before this runs.
        if (type == types.bottom) type = types.nothing;
        PUSH(element->parameters,
             infer_parameter(inference, type, element->names ? element->names[i] : NULL));
    }
    for (size_t d = 0; d < plan->rank; d++)
        PUSH(element->indices, infer_parameter(inference, types.int64, NULL));
}

static Instruction *element_body(Inference *inference, void *context) {
    Element *element = context;
    const Plan *plan = element->plan;
    inference->is_for_kernel = true;
    add_parameters(inference, element);
    Instruction *value = infer_term(inference, element, element->tree->terms.items[0]);
    if (!plan->destination) return value;
    enter(inference, plan->count);
    if (plan->reduction)
        value = INFER_CALL(inference, ir_constant(plan->reduction),
                           element->parameters.items[plan->count], value);
    if (!is_in_memory(&plan->operands[plan->count])) {
        bool has_bits = plan->destination->kind == TERM_BITS && !plan->reduction;
        call_with_indices(inference, element, has_bits ? "store_by_words!" : "store_at_position!",
                          plan->count, value);
        return ir_constant(nothing_value);
    }
    return INFER_CALL(inference, base_constant("stored_element"),
                      ir_constant(&plan->destination->element->header), value);
}

IrFunction *element_function(Tree *tree, const Plan *plan, const Name *names) {
    IrFunction *function = infer_function(intern("element"), element_body,
                                          &(Element){.tree = tree, .plan = plan, .names = names});
    if (function) function->is_element = true;
    return function;
}

// A function that returns the type `Int` makes an array of DataType.
static Type *widen_singletons(Type *type) {
    TypeList members = type_members(type), widened = {0};
    EACH (member, members) {
        const Type *named = type_singleton_parameter(member);
        PUSH(widened, named ? named->header.type : member);
    }
    return type_union(widened.items, widened.count);
}

Type *tree_element_type(Tree *tree) {
    if (tree->element) return tree->element;
    Expression expression = expression_without_values(tree);
    const IrFunction *function =
        element_function(tree, plan_new(&(PlanRequest){.expression = &expression}), NULL);
    tree->is_pure = function && typed_is_pure(function);
    return tree->element = function ? widen_singletons(function->result_types.items[0]) : types.any;
}
