// Rules of inference for the builtins that reduce a broadcast.
#include "core/broadcast/rules/direct.h"
#include "core/broadcast/rules/direct_call.h"
#include "core/broadcast/rules/foresee.h"
#include "core/broadcast/run/reduce.h"
#include "core/broadcast/run/single_loop.h"
#include "core/interpret/builtins.h"
#include "core/object/types/layout.h"

static void reduce_directly(uint64_t *words, Instance *instance) {
    Kernel *kernel = ((KernelInstance *)instance)->kernel;
    words[0] = reduce_single_loop(kernel, words, (int64_t)words[kernel->nest->arguments.count]);
}

static bool can_reduce_directly(const DirectCall *call) {
    if (!call->kernel || !can_reduce(call->kernel)) return false;
    return !call->partials || (call->kernel->nest->loops.count <= (call->earlier ? 2 : 1) &&
                               find_combiner(call->kernel, tree_of(call->partials)));
}

// By lines, each must have its own element of the result.
static Instruction *fits_result(DirectCall *call, Instruction *result) {
    const TypedTree *operands = &call->operands;
    const Plan *plan = call->kernel->plan;
    if (call->partials) {
        call->extra = INFER_CALL(operands->inference, base_constant("array_length"), result);
        Instruction *fits =
            typed_operation(operands, "has_one_line_each", result, call->sizes[plan->count]);
        call_demand(call, &fits, "le_int", call_length(call, UINT32_MAX),
                    ir_int(LONGEST_SINGLE_LOOP));
        if (is_single_loop(call->kernel->nest)) return fits;
        const Loop *loops = call->kernel->nest->loops.items;
        call_demand(call, &fits, "le_int", call_length(call, loops[0].dimensions),
                    ir_int(REDUCTION_BLOCK));
        call_demand(call, &fits, "eq_int", call_length(call, loops[1].dimensions), call->extra);
        return fits;
    }
    Instruction *size = INFER_CALL(operands->inference, base_constant("array_size"), result);
    Instruction *fits = ir_bool(true);
    for (size_t d = 0; d < plan->rank; d++)
        call_demand(call, &fits, "eq_int", infer_field(operands->inference, size, d),
                    call->kept >> d & 1 ? call_extent(call, plan->count, d) : ir_int(1));
    return fits;
}

static Instruction *try_reduction(DirectCall call);

// Without accumulators, a matrix is reduced to a column or a row more often than to one element.
static Instruction *try_by_types(DirectCall call) {
    call.earlier = NULL;
    call.kept = !call.partials && call.operands.tree->terms.items[0]->rank == 2;
    return try_reduction(call);
}

static Instruction *try_next_reduction(DirectCall call) {
    if (call.earlier) return try_by_types(call);
    if (!call.kept) return dynamic_call(call.operands.inference, types.boolean, call.call, 5);
    call.kept = call.kept == 1 ? 2 : 0;
    return try_reduction(call);
}

static Instruction *reduce_if_fit(Inference *inference, bool fits, void *context) {
    (void)inference;
    DirectCall *call = context;
    if (!fits) return try_next_reduction(*call);
    return call->partials ? call_kernel(call, reduce_directly, types.boolean)
                          : call_whole_kernel(call);
}

static Instruction *try_reduction(DirectCall call) {
    Instruction *result = call.call[1];
    call.kernel = direct_kernel(&call, result->type);
    if (!can_reduce_directly(&call) || !call_prepare(&call, result, call.call[3]))
        return try_next_reduction(call);
    Instruction *fits = call_fits_plan(&call);
    fits = typed_operation(&call.operands, "and_int", fits, fits_result(&call, result));
    return infer_if(call.operands.inference, fits, reduce_if_fit, &call);
}

// The driver's last plan for this reduction, if types would not imply it. Or NULL.
static const Plan *stretched_plan(const DirectCall *call) {
    const Plan *latest = call->operands.tree->latest_reduction;
    bool is_alike = latest && latest->reduction == call->reduction &&
                    latest->has_accumulators == call->has_accumulators;
    return is_alike && plan_stretches_operand(latest, call->operands.tree) ? latest : NULL;
}

RULE(rule_reduce) {
    if (inference->account) return foresee_reduction(inference, arguments - 1);
    DirectCall call = {.call = arguments - 1,
                       .partials = type_singleton_parameter(arguments[3]->type)};
    if ((!call.partials && arguments[3]->type != types.nothing) ||
        arguments[1]->op != IR_CONSTANT || !type_is_array(arguments[0]->type) ||
        !arguments[0]->type->is_concrete ||
        !typed_tree_find(&call.operands, inference, arguments[2]))
        return NULL;
    size_t rank = call.operands.tree->terms.items[0]->rank;
    if (destination_term(arguments[0]->type)->rank != rank) return NULL;
    call.reduction = arguments[1]->constant;
    call.has_accumulators = call.partials;
    call.earlier = stretched_plan(&call);
    if (!call.earlier) return try_by_types(call);
    for (size_t d = 0; d < rank; d++)
        call.kept |= (uint32_t)(call.earlier->operands[call.earlier->count].steps[d] != STEP_NONE)
                     << d;
    return try_reduction(call);
}

typedef struct {
    DirectCall call;
    Gathering gathering;
} DirectTotal;

static bool find_gathering(const Value *operation, Gathering *gathering) {
    static const struct {
        const char *name;
        Gathering gathering;
    } known[] = {{"add_sum", GATHER_SUM}, {"+", GATHER_SUM},      {"mul_prod", GATHER_PRODUCT},
                 {"*", GATHER_PRODUCT},   {"&", GATHER_AND},      {"|", GATHER_OR},
                 {"min", GATHER_MINIMUM}, {"max", GATHER_MAXIMUM}};
    for (size_t i = 0; i < COUNT(known); i++) {
        *gathering = known[i].gathering;
        if (operation == base_value(known[i].name)) return true;
    }
    return false;
}

static Instruction *read_total(Inference *inference, bool has_succeeded, void *context) {
    const DirectTotal *total = context;
    if (!has_succeeded) return ir_constant(nothing_value);
    Instruction *lanes = total->call.lanes;
    Type *number = lane_type(lanes->type);
    if (!total->call.has_accumulators)
        return EMIT(&inference->builder, IR_ELEMENT, number, lanes, ir_int(0));
    Instruction *gathered = EMIT(&inference->builder, IR_LANES, number, lanes);
    gathered->index = total->gathering;
    return gathered;
}

static Instruction *total_if_fit(Inference *inference, bool fits, void *context) {
    DirectCall *call = &((DirectTotal *)context)->call;
    if (!fits) return ir_constant(nothing_value);
    Instruction *start = call->call[4];
    if (call->has_accumulators) EMIT(&inference->builder, IR_LANES, NULL, call->lanes, start);
    else EMIT(&inference->builder, IR_SET_ELEMENT, NULL, call->lanes, ir_int(0), start);
    return infer_if(inference, call_whole_kernel(call), read_total, context);
}

// total_directly(type of lanes, operation, broadcasted, start, whether each lane has its own total)
// The accumulators lie in the method's frame, and it folds them itself.
RULE(rule_total) {
    DirectTotal total = {.call = {.call = arguments - 1,
                                  .reduction = arguments[1]->constant,
                                  .has_accumulators = ir_is_bool(arguments[4], true)}};
    DirectCall *call = &total.call;
    Type *room = type_singleton_parameter(arguments[0]->type), *number = arguments[3]->type;
    if (inference->account || !room || lane_type(room) != number ||
        layout_of(number)->storage != STORED_AS_SCALAR || arguments[1]->op != IR_CONSTANT ||
        arguments[4]->op != IR_CONSTANT || !find_gathering(call->reduction, &total.gathering) ||
        !typed_tree_find(&call->operands, inference, arguments[2]))
        return ir_constant(nothing_value);
    call->kernel =
        direct_kernel(call, type_array(number, call->operands.tree->terms.items[0]->rank));
    if (!call->kernel || !can_reduce(call->kernel) ||
        (call->has_accumulators && !is_single_loop(call->kernel->nest)))
        return ir_constant(nothing_value);
    call->lanes = ir_emit(&inference->builder, IR_STACK, room, NULL, 0);
    call->lanes->index = LANES_OFFSET / sizeof(uint64_t) + (call->has_accumulators ? SUM_LANES : 1);
    if (!call_prepare(call, call->lanes, arguments[2])) return ir_constant(nothing_value);
    Instruction *fits = call_fits_plan(call);
    if (scalar_kind(number) == SCALAR_FLOAT && total.gathering <= GATHER_PRODUCT)
        call_demand(call, &fits, "le_int", call_length(call, UINT32_MAX), ir_int(REDUCTION_BLOCK));
    return infer_if(inference, fits, total_if_fit, &total);
}

void define_direct_reduction_rules(void) {
    static const Knowledge rules[] = {
        {"broadcast_reduce!", rule_reduce, &types.boolean},
        {"total_directly", rule_total, &types.nothing},
    };
    knowledge_define(rules, COUNT(rules));
}
