// Rules of inference for the builtins that run a broadcast. With them the `Broadcasted` is never
// built on the heap. The method expects the plan that the driver has last seen for the tree, or
// else the one that types imply. It tests that its arrays fit that plan and are too small for
// threads, and otherwise calls the driver.
#include "core/broadcast/rules/direct.h"

#include "core/broadcast/rules/foresee.h"
#include "core/broadcast/rules/typed_tree.h"
#include "core/broadcast/run/launch.h"
#include "core/broadcast/run/reduce.h"
#include "core/broadcast/run/single_loop.h"
#include "core/interpret/compiler.h"
#include "core/object/types/layout.h"

// The typed values that say where a strided operand lies.
typedef struct {
    Instruction *data, *offset, *strides;
} Location;

typedef struct {
    TypedTree operands;
    Instruction *const *call; // the builtin, the destination and the `Broadcasted`
    Instruction **sizes;      // by position, and then the destination's
    Location *locations;      // the same
    Kernel *kernel;
    const Plan *earlier; // whose layout the kernel has, or NULL for the one that types imply
    Instruction *status;
    Value *reduction;    // or NULL
    Type *partials;      // as `broadcast_reduce!` takes it, or NULL to reduce in order
    uint32_t kept;       // without partials: the dimensions that are not reduced
    Instruction *extra;  // passed after the kernel's arguments: a number of lines, or of elements
    const Value *unmade; // as `broadcast_directly` takes it, or NULL
} DirectCall;

static Instruction *extent_of(const DirectCall *call, size_t position, size_t dimension) {
    return infer_field(call->operands.inference, call->sizes[position], dimension);
}

static Instruction *stride_of(const DirectCall *call, size_t position, size_t dimension) {
    return infer_field(call->operands.inference, call->locations[position].strides, dimension);
}

static Instruction *length_of(const DirectCall *call, uint32_t dimensions) {
    const Plan *plan = call->kernel->plan;
    Instruction *length = ir_int(1);
    for (size_t d = 0; d < plan->rank; d++)
        if (dimensions >> d & 1)
            length = typed_operation(&call->operands, "mul_int", length,
                                     extent_of(call, plan->count, d));
    return length;
}

static Instruction *data_of(const DirectCall *call, size_t position) {
    return INFER_CALL(call->operands.inference, base_constant("array_start"),
                      call->locations[position].data);
}

static Instruction *address_of(const DirectCall *call, size_t position) {
    const TypedTree *operands = &call->operands;
    size_t size = layout_of(plan_term(call->kernel->plan, operands->tree, position)->element)->size;
    Instruction *bytes = typed_operation(operands, "mul_int", call->locations[position].offset,
                                         ir_int((int64_t)size));
    return typed_operation(
        operands, "add_int", data_of(call, position),
        typed_operation(operands, "cast_number", ir_constant(&types.uint64->header), bytes));
}

static bool is_reference(const Type *type) {
    return type->is_concrete && type->family && type->family->is_mutable;
}

static Instruction *argument_value(const DirectCall *call, Argument argument) {
    const Nest *nest = call->kernel->nest;
    Instruction *operand = call->operands.values[argument.position];
    InstructionList scalars = {0};
    switch (argument.kind) {
    case ARGUMENT_POINTER: return address_of(call, argument.position);
    case ARGUMENT_COUNT: return length_of(call, nest->loops.items[argument.index].dimensions);
    case ARGUMENT_STRIDE:
        return stride_of(call, argument.position, nest->loops.items[argument.index].first);
    case ARGUMENT_LEAF:
        if (is_reference(operand->type)) return operand;
        infer_scalars(call->operands.inference, operand, &scalars);
        return scalars.items[argument.index];
    default: return ir_int(0);
    }
}

// A kernel as something that typed IR can invoke.
typedef struct {
    Instance instance;
    Kernel *kernel;
    const Value *unmade;
} KernelInstance;

static void compile_and_run(uint64_t *words, Instance *instance) {
    Kernel *kernel = ((KernelInstance *)instance)->kernel;
    kernel_compile(kernel);
    instance->entry = kernel->entry;
    instance->entry(words, instance);
}

// The program's bytes are those of the arrays that it asks for, in every tier.
static void run_and_count(uint64_t *words, Instance *instance) {
    const KernelInstance *own = (KernelInstance *)instance;
    Kernel *kernel = own->kernel;
    const int64_t *sizes = value_data(own->unmade);
    uint64_t length = words[kernel->nest->arguments.count], bytes = 0;
    for (size_t i = 0; i < own->unmade->type->parameters.count; i++)
        bytes += counted_header(kernel->plan->rank) + counted_block(length * (uint64_t)sizes[i]);
    program_bytes += bytes;
    kernel_compile(kernel);
    kernel->entry(words, instance);
}

static Instruction *resume_if_failed(Inference *inference, bool has_succeeded, void *context) {
    const DirectCall *call = context;
    if (has_succeeded) return ir_constant(nothing_value);
    return dynamic_call(inference, types.nothing,
                        (Instruction *[]){base_constant("broadcast_resume!"), call->call[1],
                                          call->call[2], call->status},
                        4);
}

static void reduce_directly(uint64_t *words, Instance *instance) {
    Kernel *kernel = ((KernelInstance *)instance)->kernel;
    words[0] = reduce_single_loop(kernel, words, (int64_t)words[kernel->nest->arguments.count]);
}

static Instruction *invoke_kernel(const DirectCall *call, Entry *entry, Type *result) {
    InstructionList values = {0};
    TypeList parameters = {0};
    EACH (argument, call->kernel->nest->arguments) PUSH(values, argument_value(call, argument));
    if (call->extra) PUSH(values, call->extra);
    EACH (value, values) PUSH(parameters, value->type);
    KernelInstance *callee = NEW(KernelInstance, .kernel = call->kernel, .unmade = call->unmade);
    callee->instance = (Instance){
        .entry = entry,
        .method =
            NEW(Method, .lambda = NEW(Lambda, .name = intern("kernel"), .module = base_module)),
        .arguments = type_tuple(parameters.items, parameters.count),
        .inferred = NEW(Inferred, .result = result)};
    Instruction *invoke =
        ir_emit(&call->operands.inference->builder, IR_INVOKE, result, values.items, values.count);
    invoke->instance = &callee->instance;
    return invoke;
}

// Gives whether every element was computed.
static Instruction *run_whole(DirectCall *call) {
    bool has_status = call->kernel->nest->function->result_types.count;
    call->status = invoke_kernel(call, call->unmade ? run_and_count : compile_and_run,
                                 has_status ? types.int64 : types.nothing);
    return has_status ? typed_operation(&call->operands, "eq_int", call->status, ir_int(0))
                      : ir_bool(true);
}

static void demand(const DirectCall *call, Instruction **fits, const char *test, Instruction *left,
                   Instruction *right) {
    *fits = typed_operation(&call->operands, "and_int", *fits,
                            typed_operation(&call->operands, test, left, right));
}

static void demand_steps(const DirectCall *call, Instruction **fits, size_t position) {
    const Plan *plan = call->kernel->plan;
    const OperandPlan *own = &plan->operands[position];
    Instruction *end_of_previous = NULL;
    for (size_t d = 0; d < plan_term(plan, call->operands.tree, position)->rank; d++) {
        Instruction *extent = extent_of(call, position, d);
        demand(call, fits, "eq_int", extent,
               own->steps[d] == STEP_NONE ? ir_int(1) : extent_of(call, plan->count, d));
        if (own->steps[d] == STEP_NONE || !is_in_memory(own)) continue;
        Instruction *stride = stride_of(call, position, d);
        if (own->steps[d] != STEP_ANY)
            demand(call, fits, "eq_int", stride,
                   own->steps[d] == STEP_UNIT ? ir_int(1) : end_of_previous);
        end_of_previous = typed_operation(&call->operands, "mul_int", stride, extent);
    }
}

static Instruction *places_of(const DirectCall *call, size_t position) {
    Location location = call->locations[position];
    Instruction *parts[] = {location.data, location.offset, location.strides,
                            call->sizes[position]};
    return infer_tuple(call->operands.inference, parts, COUNT(parts));
}

// Two arrays of one size that start at one address have the same elements, which need no copy.
static void demand_no_overlap(const DirectCall *call, Instruction **fits, const Term *term) {
    const Plan *plan = call->kernel->plan;
    if (term->kind != TERM_STRIDED || plan->reduction) return;
    bool is_alike = type_is_array(term->type) && type_is_array(plan->destination->type) &&
                    memcmp(plan->operands[term->position].steps, plan->operands[plan->count].steps,
                           MAXIMUM_RANK) == 0;
    if (is_alike || !term->rank)
        demand(call, fits, is_alike ? "are_apart_or_aligned" : "are_apart",
               call->locations[term->position].data, call->locations[plan->count].data);
    else
        demand(call, fits, "places_are_apart_or_same", places_of(call, term->position),
               places_of(call, plan->count));
}

// Only a vector can have shrunk under a view of it.
static void demand_data(const DirectCall *call, Instruction **fits, size_t position) {
    const Term *term = plan_term(call->kernel->plan, call->operands.tree, position);
    if (term->kind != TERM_STRIDED || type_is_array(term->type)) return;
    Location location = call->locations[position];
    if (destination_term(location.data->type)->rank != 1) return;
    *fits = typed_operation(&call->operands, "and_int", *fits,
                            INFER_CALL(call->operands.inference, base_constant("lies_in_data"),
                                       location.data, location.offset, location.strides,
                                       call->sizes[position]));
}

static Instruction *may_call_directly(const DirectCall *call) {
    Instruction *fits = ir_bool(true);
    demand(call, &fits, "in_bounds", length_of(call, UINT32_MAX),
           ir_int(longest_direct_run(call->kernel->nest)));
    demand(call, &fits, "eq_int",
           infer_field(call->operands.inference, base_constant("driver_is_watched"), 0),
           ir_bool(false));
    return fits;
}

static Instruction *fits_plan(const DirectCall *call) {
    const Plan *plan = call->kernel->plan;
    Instruction *fits = may_call_directly(call);
    if (!plan->reduction) demand_steps(call, &fits, plan->count);
    for (size_t i = 0; i <= plan->count; i++)
        if (call->sizes[i]) demand_data(call, &fits, i);
    EACH (term, call->operands.tree->terms) {
        if (term->kind != TERM_CALL) demand_steps(call, &fits, term_index);
        demand_no_overlap(call, &fits, term);
    }
    return fits;
}

// Whether a kernel can take the operand as numbers, or as its one address.
static bool is_plain_operand(const Term *term, size_t rank) {
    if (term->kind == TERM_CALL) return true;
    return term->rank <= rank && (term->kind == TERM_STRIDED || term->kind == TERM_BITS ||
                                  is_reference(term->type) || layout_of(term->type)->is_bits);
}

static Plan *expected_plan(const DirectCall *call, const Term *destination) {
    return plan_new(&(PlanRequest){.expression = &call->operands.known,
                                   .destination = destination,
                                   .reduction = call->reduction,
                                   .has_accumulators = call->partials,
                                   .reduces_all = call->reduction,
                                   .kept = call->kept,
                                   .earlier = call->earlier});
}

// Whether the driver might find a literal divisor where this code cannot see one.
static bool may_hide_literal(const TypedTree *operands, const Term *term) {
    return term_is_divisor(term) &&
           (!operands->knows_sites || (expression_is_constant(&operands->known, term) &&
                                       !operands->known.values[term->position]));
}

// NULL unless the kernel is pure, and takes nothing but numbers and addresses.
static Kernel *direct_kernel(const DirectCall *call, Type *type) {
    const TypedTree *operands = &call->operands;
    const Term *destination = type->is_concrete ? destination_term(type) : NULL;
    if (!destination || destination->kind == TERM_INDEXED) return NULL;
    if (destination->is_wrapper && destination->rank > 1) return NULL; // it may repeat elements
    EACH (term, operands->tree->terms)
        if (!is_plain_operand(term, destination->rank) || may_hide_literal(operands, term))
            return NULL;
    Kernel *kernel = kernel_for_plan(operands->tree, expected_plan(call, destination));
    if (!kernel->nest || kernel->nest->raises || kernel->nest->reads_arrays) return NULL;
    if (nest_takes_bytes(kernel->nest)) return NULL;
    EACH (argument, kernel->nest->arguments) {
        if (argument.kind != ARGUMENT_LEAF) continue;
        Type *taken = operands->values[argument.position]->type;
        if (!layout_of(taken)->is_bits && !is_reference(taken)) return NULL;
    }
    return kernel;
}

static bool locate_operands(DirectCall *call) {
    const Plan *plan = call->kernel->plan;
    Inference *inference = call->operands.inference;
    call->locations = NEW_ARRAY(Location, plan->count + 1);
    for (size_t i = 0; i <= plan->count; i++) {
        if (!is_in_memory(&plan->operands[i])) continue;
        const char *locate =
            plan->operands[i].kind == TERM_BITS ? "packed_layout" : "strided_layout";
        Instruction *layout =
            INFER_CALL(inference, base_constant(locate), call->operands.values[i]);
        if (!layout->type->is_concrete) return false;
        call->locations[i] =
            (Location){infer_field(inference, layout, 0), infer_field(inference, layout, 1),
                       infer_field(inference, layout, 2)};
    }
    return true;
}

// `shaped` is what gives the loop its size.
static bool prepare_call(DirectCall *call, Instruction *destination, Instruction *shaped) {
    const Plan *plan = call->kernel->plan;
    call->sizes = typed_tree_sizes(&call->operands);
    if (!call->sizes) return false;
    call->operands.values[plan->count] = destination;
    call->sizes[plan->count] =
        INFER_CALL(call->operands.inference, base_constant("operand_size"), shaped);
    return call->sizes[plan->count]->type == type_int_tuple(plan->rank) && locate_operands(call);
}

static bool stretches_operand(const Plan *plan, const Tree *tree) {
    EACH (term, tree->terms)
        if (term->kind != TERM_CALL &&
            memchr(plan->operands[term_index].steps, STEP_NONE, term->rank))
            return true;
    return false;
}

static Instruction *try_store(DirectCall call);

// `A .- row` and `A .- B` have one tree, so the latest plan may be that of another place.
static Instruction *store_if_fit(Inference *inference, bool fits, void *context) {
    DirectCall *call = context, next = *call;
    if (fits) return infer_if(inference, run_whole(call), resume_if_failed, call);
    next.earlier = NULL;
    bool is_in_doubt = call->earlier && stretches_operand(call->earlier, call->operands.tree);
    Instruction *stored = is_in_doubt ? try_store(next) : NULL;
    return stored ? stored : dynamic_call(inference, types.nothing, call->call, 3);
}

// NULL if there is no kernel to call.
static Instruction *try_store(DirectCall call) {
    Instruction *destination = call.call[1];
    call.kernel = direct_kernel(&call, destination->type);
    if (!call.kernel || !prepare_call(&call, destination, destination)) return NULL;
    return infer_if(call.operands.inference, fits_plan(&call), store_if_fit, &call);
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
    return infer_if(inference, run_whole(call), result_if,
                    call->operands.values[call->kernel->plan->count]);
}

static Instruction *make_if_allowed(Inference *inference, bool is_allowed, void *context) {
    DirectCall *call = context;
    if (!is_allowed) return ir_constant(nothing_value);
    Instruction *result =
        INFER_CALL(inference, base_constant("default_result"), call->call[1], call->call[2]);
    if (!prepare_call(call, result, result)) return ir_constant(nothing_value);
    call->extra = length_of(call, UINT32_MAX);
    return infer_if(inference, fits_plan(call), fill_if_fit, call);
}

// broadcast_directly(element type, size, broadcasted, unmade)
RULE(rule_directly) {
    DirectCall call = {.call = arguments - 1, .unmade = arguments[3]->constant};
    Type *element = type_singleton_parameter(arguments[0]->type);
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

static bool can_reduce_directly(const DirectCall *call) {
    if (!call->kernel || !can_reduce(call->kernel)) return false;
    return !call->partials || (is_single_loop(call->kernel->nest) &&
                               find_combiner(call->kernel, tree_of(call->partials)));
}

// By lines, each must have its own element of the result.
static Instruction *fits_result(DirectCall *call, Instruction *result) {
    const TypedTree *operands = &call->operands;
    const Plan *plan = call->kernel->plan;
    if (call->partials) {
        call->extra = INFER_CALL(operands->inference, base_constant("array_length"), result);
        return typed_operation(operands, "has_one_line_each", result, call->sizes[plan->count]);
    }
    Instruction *size = INFER_CALL(operands->inference, base_constant("array_size"), result);
    Instruction *fits = ir_bool(true);
    for (size_t d = 0; d < plan->rank; d++)
        demand(call, &fits, "eq_int", infer_field(operands->inference, size, d),
               call->kept >> d & 1 ? extent_of(call, plan->count, d) : ir_int(1));
    return fits;
}

static Instruction *try_reduction(DirectCall call);

// A matrix is reduced to a column or a row more often than to one element by this way, which takes
// only short lines.
static Instruction *try_next_reduction(DirectCall call) {
    if (!call.kept) return dynamic_call(call.operands.inference, types.boolean, call.call, 5);
    call.kept = call.kept == 1 ? 2 : 0;
    return try_reduction(call);
}

static Instruction *reduce_if_fit(Inference *inference, bool fits, void *context) {
    (void)inference;
    DirectCall *call = context;
    if (!fits) return try_next_reduction(*call);
    return call->partials ? invoke_kernel(call, reduce_directly, types.boolean) : run_whole(call);
}

static Instruction *try_reduction(DirectCall call) {
    Instruction *result = call.call[1];
    call.kernel = direct_kernel(&call, result->type);
    if (!can_reduce_directly(&call) || !prepare_call(&call, result, call.call[3]))
        return try_next_reduction(call);
    Instruction *fits = fits_plan(&call);
    fits = typed_operation(&call.operands, "and_int", fits, fits_result(&call, result));
    return infer_if(call.operands.inference, fits, reduce_if_fit, &call);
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
    call.kept = !call.partials && rank == 2;
    return try_reduction(call);
}

void define_direct_rules(void) {
    static const Knowledge rules[] = {
        {"broadcast_into!", rule_into, &types.nothing},
        {"broadcast_directly", rule_directly, &types.nothing},
        {"broadcast_reduce!", rule_reduce, &types.boolean},
    };
    knowledge_define(rules, COUNT(rules));
    define_shape_rules();
}
