// Rules of inference for the builtins that store a broadcast. The method expects the plan that the
// driver has last seen for the tree, or else the one that types imply. Where its arrays do not fit
// that plan, it calls the driver.
#include "core/broadcast/rules/direct.h"

#include "core/broadcast/rules/direct_call.h"
#include "core/broadcast/rules/foresee.h"

static Instruction *resume_if_failed(Inference *inference, bool has_succeeded, void *context) {
    const DirectCall *call = context;
    if (has_succeeded) return ir_constant(nothing_value);
    return dynamic_call(inference, types.nothing,
                        (Instruction *[]){base_constant("broadcast_resume!"), call->call[1],
                                          call->call[2], call->status},
                        4);
}

static Instruction *try_store(DirectCall call);

// `A .- row` and `A .- B` have one tree, so the latest plan may be that of another place.
static Instruction *store_if_fit(Inference *inference, bool fits, void *context) {
    DirectCall *call = context, next = *call;
    if (fits) return infer_if(inference, call_whole_kernel(call), resume_if_failed, call);
    next.earlier = NULL;
    bool is_in_doubt = call->earlier && plan_stretches_operand(call->earlier, call->operands.tree);
    Instruction *stored = is_in_doubt ? try_store(next) : NULL;
    return stored ? stored : dynamic_call(inference, types.nothing, call->call, 3);
}

// NULL if there is no kernel to call.
static Instruction *try_store(DirectCall call) {
    Instruction *destination = call.call[1];
    call.kernel = direct_kernel(&call, destination->type);
    if (!call.kernel || !call_prepare(&call, destination, destination)) return NULL;
    return infer_if(call.operands.inference, call_fits_plan(&call), store_if_fit, &call);
}

RULE(rule_into) {
    if (inference->account) return foresee_broadcast(inference, arguments - 1);
    DirectCall call = {.call = arguments - 1};
    if (!typed_tree_find(&call.operands, inference, arguments[1])) return NULL;
    const Plan *latest = call.operands.tree->latest_plan;
    if (latest && latest->destination->type == arguments[0]->type && !latest->is_in_order)
        call.earlier = latest;
    return try_store(call);
}

static Instruction *result_if(Inference *inference, bool has_succeeded, void *result) {
    (void)inference;
    return has_succeeded ? result : ir_constant(nothing_value);
}

static Instruction *fill_if_fit(Inference *inference, bool fits, void *context) {
    DirectCall *call = context;
    if (!fits) return ir_constant(nothing_value);
    return infer_if(inference, call_whole_kernel(call), result_if,
                    call->operands.values[call->kernel->plan->count]);
}

static Instruction *make_if_allowed(Inference *inference, bool is_allowed, void *context) {
    DirectCall *call = context;
    if (!is_allowed) return ir_constant(nothing_value);
    Instruction *result =
        INFER_CALL(inference, base_constant("default_result"), call->call[1], call->call[2]);
    if (!call_prepare(call, result, result)) return ir_constant(nothing_value);
    call->extra = call_length(call, UINT32_MAX);
    return infer_if(inference, call_fits_plan(call), fill_if_fit, call);
}

// broadcast_directly(element type, size, broadcasted, unmade)
RULE(rule_directly) {
    DirectCall call = {.call = arguments - 1, .unmade = arguments[3]->constant};
    Type *element = type_singleton_parameter(arguments[0]->type);
    inference->wants_constants = true;
    if (!element || arguments[3]->op != IR_CONSTANT || inference->account ||
        !typed_tree_find(&call.operands, inference, arguments[2]))
        return ir_constant(nothing_value);
    size_t rank = call.operands.tree->terms.items[0]->rank;
    call.kernel = direct_kernel(&call, type_array(element, rank));
    if (!call.kernel) return ir_constant(nothing_value);
    call.sizes = NEW_ARRAY(Instruction *, call.kernel->plan->count + 1);
    call.sizes[call.kernel->plan->count] = arguments[1];
    return infer_if(inference, may_call_directly(&call), make_if_allowed, &call);
}

void define_direct_rules(void) {
    static const Knowledge rules[] = {
        {"broadcast_into!", rule_into, &types.nothing},
        {"broadcast_directly", rule_directly, &types.nothing},
    };
    knowledge_define(rules, COUNT(rules));
    define_direct_reduction_rules();
    define_shape_rules();
}
