// The driver's builtins as an account sees them: one instruction each, and then the calls that an
// element makes, since those may hold loops of their own.
#include "core/broadcast/rules/foresee.h"

#include "core/broadcast/rules/typed_tree.h"
#include "core/broadcast/run/reduce.h"

static Instruction *infer_element(const TypedTree *operands, const Term *term) {
    Inference *inference = operands->inference;
    Instruction *value = operands->values[term->position];
    if (term->kind == TERM_SCALAR) return value;
    if (term->kind == TERM_STRIDED || term->kind == TERM_BITS)
        return infer_unknown(inference, term->element);
    InstructionList call = {0};
    if (term->kind == TERM_INDEXED) PUSH(call, base_constant("operand_element"));
    PUSH(call, value);
    for (size_t d = 0; term->kind == TERM_INDEXED && d < term->rank; d++)
        PUSH(call, infer_unknown(inference, types.int64));
    EACH (operand, term->operands) PUSH(call, infer_element(operands, operand));
    return infer_call(inference, call.items, call.count);
}

// Such a store may run the user's code, or replace an array whose size is known.
static bool may_store_objects(const Tree *tree, Type *destination) {
    return type_mentions_user(destination) || may_hold_arrays(tree->element);
}

static Instruction *run_element(Inference *inference, bool has_elements, void *context) {
    Instruction *const *call = context;
    if (!has_elements) return ir_constant(nothing_value);
    TypedTree operands = typed_tree_of(inference, call[2]);
    Instruction *element = infer_element(&operands, operands.tree->terms.items[0]);
    if (may_store_objects(operands.tree, call[1]->type))
        INFER_CALL(inference, base_constant("setindex!"), call[1], element,
                   infer_unknown(inference, types.int64));
    return ir_constant(nothing_value);
}

static Tree *known_tree(const Instruction *lazy) {
    if (!type_is_broadcasted(lazy->type) || !lazy->type->is_concrete) return NULL;
    Tree *tree = tree_of(lazy->type);
    tree_element_type(tree);
    return tree;
}

Instruction *foresee_broadcast(Inference *inference, Instruction *const *call) {
    const Tree *tree = known_tree(call[2]);
    dynamic_call(inference, types.nothing, call, 3);
    if (tree && call[1]->type->is_concrete &&
        (!tree->is_pure || may_store_objects(tree, call[1]->type)))
        infer_if(inference, infer_unknown(inference, types.boolean), run_element, (void *)call);
    return ir_constant(nothing_value);
}

// Code that matters is hot, so a reduction runs as a kernel whenever it can.
Instruction *foresee_reduction(Inference *inference, Instruction *const *call) {
    Tree *tree = known_tree(call[3]);
    if (!tree || !call[1]->type->is_concrete || call[2]->op != IR_CONSTANT)
        return dynamic_call(inference, types.boolean, call, 5);
    Expression expression = typed_tree_of(inference, call[3]).known;
    if (fusion_is_off() && expression_has_dot(&expression)) return ir_bool(false);
    Plan *plan = plan_new(&(PlanRequest){.expression = &expression,
                                         .destination = destination_term(call[1]->type),
                                         .reduction = call[2]->constant,
                                         .has_accumulators = call[4]->type != types.nothing,
                                         .reduces_all = true});
    if (!can_reduce(kernel_for_plan(tree, plan))) return ir_bool(false);
    dynamic_call(inference, types.boolean, call, 5);
    return ir_bool(true);
}
