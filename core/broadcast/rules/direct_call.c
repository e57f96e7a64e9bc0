#include "core/broadcast/rules/direct_call.h"

#include "core/broadcast/run/launch.h"
#include "core/object/types/layout.h"

Instruction *call_extent(const DirectCall *call, size_t position, size_t dimension) {
    return infer_field(call->operands.inference, call->sizes[position], dimension);
}

static Instruction *stride_of(const DirectCall *call, size_t position, size_t dimension) {
    return infer_field(call->operands.inference, call->locations[position].strides, dimension);
}

Instruction *call_length(const DirectCall *call, uint32_t dimensions) {
    const Plan *plan = call->kernel->plan;
    Instruction *length = ir_int(1);
    for (size_t d = 0; d < plan->rank; d++)
        if (dimensions >> d & 1)
            length = typed_operation(&call->operands, "mul_int", length,
                                     call_extent(call, plan->count, d));
    return length;
}

static Instruction *data_of(const DirectCall *call, size_t position) {
    return INFER_CALL(call->operands.inference, base_constant("array_start"),
                      call->locations[position].data);
}

static Instruction *address_of(const DirectCall *call, size_t position) {
    const TypedTree *operands = &call->operands;
    if (call->lanes && position == call->kernel->plan->count)
        return EMIT(&operands->inference->builder, IR_ADDRESS, types.uint64, call->lanes);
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
    case ARGUMENT_COUNT: return call_length(call, nest->loops.items[argument.index].dimensions);
    case ARGUMENT_STRIDE:
        return stride_of(call, argument.position, nest->loops.items[argument.index].first);
    case ARGUMENT_LEAF:
        if (is_reference(operand->type)) return operand;
        infer_scalars(call->operands.inference, operand, &scalars);
        return scalars.items[argument.index];
    default: return ir_int(0);
    }
}

static void compile_and_run(uint64_t *words, Instance *instance) {
    Kernel *kernel = ((KernelInstance *)instance)->kernel;
    kernel_compile(kernel);
    instance->entry = kernel->entry;
    instance->native = kernel->native;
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

Instruction *call_kernel(const DirectCall *call, Entry *entry, Type *result) {
    InstructionList values = {0};
    TypeList parameters = {0};
    EACH (argument, call->kernel->nest->arguments) PUSH(values, argument_value(call, argument));
    bool is_plain = entry == compile_and_run;
    if (call->extra && !is_plain) PUSH(values, call->extra);
    EACH (value, values) PUSH(parameters, value->type);
    KernelInstance *callee = NEW(KernelInstance, .kernel = call->kernel, .unmade = call->unmade);
    callee->instance = (Instance){
        .entry = entry,
        .is_kernel = is_plain,
        .native = is_plain ? call->kernel->native : NULL,
        .method =
            NEW(Method, .lambda = NEW(Lambda, .name = intern("kernel"), .module = base_module)),
        .arguments = type_tuple(parameters.items, parameters.count),
        .inferred = NEW(Inferred, .result = result)};
    Instruction *invoke =
        ir_emit(&call->operands.inference->builder, IR_INVOKE, result, values.items, values.count);
    invoke->instance = &callee->instance;
    return invoke;
}

Instruction *call_whole_kernel(DirectCall *call) {
    bool has_status = call->kernel->nest->function->result_types.count;
    call->status = call_kernel(call, call->unmade ? run_and_count : compile_and_run,
                               has_status ? types.int64 : types.nothing);
    return has_status ? typed_operation(&call->operands, "eq_int", call->status, ir_int(0))
                      : ir_bool(true);
}

void call_demand(const DirectCall *call, Instruction **fits, const char *test, Instruction *left,
                 Instruction *right) {
    *fits = typed_operation(&call->operands, "and_int", *fits,
                            typed_operation(&call->operands, test, left, right));
}

static void demand_steps(const DirectCall *call, Instruction **fits, size_t position) {
    const Plan *plan = call->kernel->plan;
    const OperandPlan *own = &plan->operands[position];
    Instruction *end_of_previous = NULL;
    for (size_t d = 0; d < plan_term(plan, call->operands.tree, position)->rank; d++) {
        Instruction *extent = call_extent(call, position, d);
        call_demand(call, fits, "eq_int", extent,
                    own->steps[d] == STEP_NONE ? ir_int(1) : call_extent(call, plan->count, d));
        if (own->steps[d] == STEP_NONE || !is_in_memory(own)) continue;
        Instruction *stride = stride_of(call, position, d);
        if (own->steps[d] != STEP_ANY)
            call_demand(call, fits, "eq_int", stride,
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
        call_demand(call, fits, is_alike ? "are_apart_or_aligned" : "are_apart",
                    call->locations[term->position].data, call->locations[plan->count].data);
    else
        call_demand(call, fits, "places_are_apart_or_same", places_of(call, term->position),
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

Instruction *may_call_directly(const DirectCall *call) {
    Instruction *fits = ir_bool(true);
    call_demand(call, &fits, "in_bounds", call_length(call, UINT32_MAX),
                ir_int(longest_direct_run(call->kernel->nest)));
    call_demand(call, &fits, "eq_int",
                infer_field(call->operands.inference, base_constant("driver_is_watched"), 0),
                ir_bool(false));
    return fits;
}

Instruction *call_fits_plan(const DirectCall *call) {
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
                                   .has_accumulators = call->has_accumulators,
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

Kernel *direct_kernel(const DirectCall *call, Type *type) {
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
        if (!is_in_memory(&plan->operands[i]) || (call->lanes && i == plan->count)) continue;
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

bool call_prepare(DirectCall *call, Instruction *destination, Instruction *shaped) {
    const Plan *plan = call->kernel->plan;
    call->sizes = typed_tree_sizes(&call->operands);
    if (!call->sizes) return false;
    call->operands.values[plan->count] = destination;
    call->sizes[plan->count] =
        INFER_CALL(call->operands.inference, base_constant("operand_size"), shaped);
    return call->sizes[plan->count]->type == type_int_tuple(plan->rank) && locate_operands(call);
}
