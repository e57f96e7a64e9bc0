// Rules of inference for the driver's builtins. With them the `Broadcasted` is never built on the
// heap. Types alone imply a plan, so the method tests that its arrays fit that plan and are too
// small for threads, and otherwise calls the driver.
#include "core/loop/direct.h"

#include "core/infer/rules.h"
#include "core/loop/launch.h"
#include "core/runtime/layout.h"

enum { MOST_TERMS = 48 }; // a longer tree pays little for the driver

// A tree with the typed values of one `Broadcasted`.
typedef struct {
    Inference *inference;
    Tree *tree;
    Instruction **values; // by position, and then the destination
} Operands;

static void collect(Operands *operands, const Term *term, Instruction *value) {
    Inference *inference = operands->inference;
    operands->values[term->position] =
        term->kind == TERM_CALL ? infer_field(inference, value, BROADCASTED_FUNCTION) : value;
    EACH (operand, term->operands)
        collect(operands, operand,
                infer_field(inference, infer_field(inference, value, BROADCASTED_OPERANDS),
                            operand_index));
}

static bool find_operands(Operands *operands, Inference *inference, Instruction *broadcasted) {
    if (!type_is_broadcasted(broadcasted->type) || !broadcasted->type->is_concrete) return false;
    Tree *tree = tree_of(broadcasted->type);
    if (tree->terms.count > MOST_TERMS) return false;
    *operands = (Operands){inference, tree, NEW_ARRAY(Instruction *, tree->terms.count + 1)};
    collect(operands, tree->terms.items[0], broadcasted);
    return true;
}

static Instruction *operate(const Operands *operands, const char *primitive, Instruction *left,
                            Instruction *right) {
    return INFER_CALL(operands->inference, base_constant(primitive), left, right);
}

// The size of each operand, by position, or NULL if one is not a tuple of Int.
static Instruction **operand_sizes(const Operands *operands) {
    Instruction **sizes = NEW_ARRAY(Instruction *, operands->tree->terms.count);
    EACH (term, operands->tree->terms) {
        if (term->kind == TERM_CALL || !term->rank) continue;
        sizes[term_index] = INFER_CALL(operands->inference, base_constant("operand_size"),
                                       operands->values[term_index]);
        if (sizes[term_index]->type != type_int_tuple(term->rank)) return NULL;
    }
    return sizes;
}

// The length that the operands stretch to, or -1.
static Instruction *joined_extent(const Operands *operands, Instruction *const *sizes,
                                  size_t dimension) {
    Instruction *joined = ir_int(1);
    EACH (term, operands->tree->terms)
        if (sizes[term_index] && dimension < term->rank)
            joined = operate(operands, "stretched_length", joined,
                             infer_field(operands->inference, sizes[term_index], dimension));
    return joined;
}

RULE(rule_size) {
    Operands operands;
    Instruction **sizes =
        find_operands(&operands, inference, arguments[0]) ? operand_sizes(&operands) : NULL;
    if (!sizes) return NULL;
    InstructionList extents = {0};
    Instruction *fits = ir_bool(true);
    for (size_t d = 0; d < operands.tree->terms.items[0]->rank; d++) {
        PUSH(extents, joined_extent(&operands, sizes, d));
        fits = operate(&operands, "and_int", fits,
                       operate(&operands, "le_int", ir_int(0), LAST(extents)));
    }
    require(inference, fits, arguments - 1, count + 1);
    return infer_tuple(inference, extents.items, extents.count);
}

RULE(rule_check) {
    Operands operands;
    size_t rank = arguments[1]->type->parameters.count;
    if (rank > MAXIMUM_RANK || arguments[1]->type != type_int_tuple(rank)) return NULL;
    Instruction **sizes =
        find_operands(&operands, inference, arguments[0]) ? operand_sizes(&operands) : NULL;
    if (!sizes) return NULL;
    Instruction *fits = ir_bool(true);
    EACH (term, operands.tree->terms) {
        for (size_t d = 0; sizes[term_index] && d < term->rank; d++) {
            Instruction *extent = infer_field(inference, sizes[term_index], d);
            Instruction *is_equal =
                operate(&operands, "eq_int", extent,
                        d < rank ? infer_field(inference, arguments[1], d) : ir_int(1));
            fits = operate(&operands, "and_int", fits,
                           operate(&operands, "or_int", is_equal,
                                   operate(&operands, "eq_int", extent, ir_int(1))));
        }
    }
    require(inference, fits, arguments - 1, count + 1);
    return ir_constant(nothing_value);
}

typedef struct {
    Operands operands;
    Instruction *const *call; // the builtin, the destination and the `Broadcasted`
    Instruction **sizes, *size;
    Kernel *kernel;
    Instruction *status;
} DirectCall;

static Instruction *product_of(const DirectCall *call, Instruction *size, uint32_t dimensions) {
    Instruction *product = ir_int(1);
    for (size_t d = 0; d < size->type->parameters.count; d++)
        if (dimensions >> d & 1)
            product = operate(&call->operands, "mul_int", product,
                              infer_field(call->operands.inference, size, d));
    return product;
}

static Instruction *address_of(const DirectCall *call, size_t position) {
    return INFER_CALL(call->operands.inference, base_constant("array_id"),
                      call->operands.values[position]);
}

static Instruction *argument_value(const DirectCall *call, Argument argument) {
    const Nest *nest = call->kernel->nest;
    InstructionList scalars = {0};
    switch (argument.kind) {
    case ARGUMENT_POINTER: return address_of(call, argument.position);
    case ARGUMENT_COUNT:
        return product_of(call, call->size, nest->loops.items[argument.index].dimensions);
    case ARGUMENT_STRIDE:
        return product_of(call, call->size,
                          (UINT32_C(1) << nest->loops.items[argument.index].first) - 1);
    case ARGUMENT_LEAF:
        infer_scalars(call->operands.inference, call->operands.values[argument.position], &scalars);
        return scalars.items[argument.index];
    default: return ir_int(0);
    }
}

// A kernel as something that typed IR can invoke.
typedef struct {
    Instance instance;
    Kernel *kernel;
} KernelInstance;

static void compile_and_run(uint64_t *words, Instance *instance) {
    Kernel *kernel = ((KernelInstance *)instance)->kernel;
    kernel_compile(kernel);
    instance->entry = kernel->entry;
    instance->entry(words, instance);
}

static Instruction *resume_if_failed(Inference *inference, bool has_succeeded, void *context) {
    const DirectCall *call = context;
    if (has_succeeded) return ir_constant(nothing_value);
    return dynamic_call(inference, types.nothing,
                        (Instruction *[]){base_constant("broadcast_resume!"), call->call[1],
                                          call->call[2], call->status},
                        4);
}

static Instruction *call_kernel_if_fit(Inference *inference, bool fits, void *context) {
    DirectCall *call = context;
    if (!fits) return dynamic_call(inference, types.nothing, call->call, 3);
    const Nest *nest = call->kernel->nest;
    InstructionList values = {0};
    TypeList parameters = {0};
    EACH (argument, nest->arguments) {
        PUSH(values, argument_value(call, argument));
        PUSH(parameters, LAST(values)->type);
    }
    Type *result = nest->function->result_types.count ? types.int64 : types.nothing;
    KernelInstance *callee = NEW(KernelInstance, .kernel = call->kernel);
    callee->instance = (Instance){
        .entry = compile_and_run,
        .method =
            NEW(Method, .lambda = NEW(Lambda, .name = intern("kernel"), .module = base_module)),
        .arguments = type_tuple(parameters.items, parameters.count),
        .inferred = NEW(Inferred, .result = result)};
    call->status = ir_emit(&inference->builder, IR_INVOKE, result, values.items, values.count);
    call->status->instance = &callee->instance;
    if (result == types.nothing) return ir_constant(nothing_value);
    return infer_if(inference, operate(&call->operands, "eq_int", call->status, ir_int(0)),
                    resume_if_failed, call);
}

static Instruction *fits_plan(const DirectCall *call) {
    const Operands *operands = &call->operands;
    Inference *inference = operands->inference;
    const Plan *plan = call->kernel->plan;
    Instruction *length = product_of(call, call->size, UINT32_MAX);
    Instruction *fits =
        operate(operands, "in_bounds", length, ir_int(longest_direct_run(call->kernel->nest)));
    Instruction *is_watched = infer_field(inference, base_constant("driver_is_watched"), 0);
    fits =
        operate(operands, "and_int", fits, operate(operands, "eq_int", is_watched, ir_bool(false)));
    EACH (term, operands->tree->terms) {
        if (term->kind == TERM_CALL) continue;
        for (size_t d = 0; d < term->rank; d++)
            fits = operate(operands, "and_int", fits,
                           operate(operands, "eq_int",
                                   infer_field(inference, call->sizes[term_index], d),
                                   infer_field(inference, call->size, d)));
        // An array of the destination's size and data is the destination, and needs no copy.
        if (term->kind == TERM_STRIDED && term->rank < plan->rank)
            fits = operate(operands, "and_int", fits,
                           operate(operands, "!==", address_of(call, term_index),
                                   address_of(call, plan->count)));
    }
    return fits;
}

static bool is_plain_operand(const Term *term, size_t rank) {
    if (term->kind == TERM_CALL || term->kind == TERM_SCALAR) return true;
    return term->rank <= rank &&
           (type_is_array(term->type) ||
            (term->kind == TERM_INDEXED && layout_of(term->type)->storage == STORED_AS_FIELDS &&
             !layout_has_pointers(layout_of(term->type))));
}

// NULL unless the kernel is pure, and takes nothing but numbers and the addresses of arrays.
static Kernel *direct_kernel(const Operands *operands, Type *destination) {
    if (!type_is_array(destination) || !destination->is_concrete) return NULL;
    Plan *plan = plan_for_types(operands->tree, destination_term(destination), NULL);
    EACH (term, operands->tree->terms) {
        if (!is_plain_operand(term, plan->rank)) return NULL;
        const Instruction *value = operands->values[term_index];
        plan->operands[term_index].is_literal = value->op == IR_CONSTANT && term_is_divisor(term);
        if (plan->operands[term_index].is_literal)
            plan->operands[term_index].literal = unbox_bits(value->constant);
    }
    Kernel *kernel = kernel_for_plan(operands->tree, plan);
    if (!kernel->nest || kernel->nest->raises || kernel->nest->reads_arrays) return NULL;
    EACH (argument, kernel->nest->arguments)
        if (argument.kind == ARGUMENT_LEAF &&
            !layout_of(operands->values[argument.position]->type)->is_bits)
            return NULL;
    return kernel;
}

RULE(rule_into) {
    DirectCall call = {.call = arguments - 1};
    if (!find_operands(&call.operands, inference, arguments[1])) return NULL;
    call.kernel = direct_kernel(&call.operands, arguments[0]->type);
    call.sizes = call.kernel ? operand_sizes(&call.operands) : NULL;
    if (!call.sizes) return NULL;
    call.operands.values[call.operands.tree->terms.count] = arguments[0];
    call.size = INFER_CALL(inference, base_constant("array_size"), arguments[0]);
    return infer_if(inference, fits_plan(&call), call_kernel_if_fit, &call);
}

void define_direct_rules(void) {
    static const Knowledge rules[] = {
        {"broadcast_size", rule_size, NULL},
        {"broadcast_check", rule_check, &types.nothing},
        {"broadcast_into!", rule_into, &types.nothing},
        {"broadcast_reduce!", NULL, &types.boolean},
    };
    knowledge_define(rules, COUNT(rules));
}
