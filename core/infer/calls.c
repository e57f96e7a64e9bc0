// Calls: folding them, splitting unions, dispatching, and deciding what to inline.
#include "core/infer/account/foresight.h"
#include "core/infer/formulas.h"
#include "core/infer/internal.h"
#include "core/interpret/interpreter.h"
#include "core/ir/site.h"
#include "core/object/builtin.h"

enum {
    INLINE_COST = 60,
    KERNEL_INLINE_COST = 5000,
    MOST_COMBINATIONS = 16, // of the members of the unions in one call
    MOST_ARGUMENTS = 2048,  // `a + b + c` is one call, however long the chain
};

Instruction *dynamic_call(Inference *inference, Type *type, Instruction *const *operands,
                          size_t count) {
    if (is_dead(inference)) return never();
    const ArrayOperation *operation =
        operands[0]->op == IR_CONSTANT ? array_operation_of(operands[0]->constant) : NULL;
    if (operation && !builtin_accepts((const Builtin *)operands[0]->constant, count - 1))
        operation = NULL;
    Instruction *call =
        ir_emit(&inference->builder, operation ? IR_ARRAY : IR_CALL, type, operands, count);
    call->array_operation = operation;
    return settle(inference, is_recording(inference) ? account_unresolved(inference, call) : call);
}

// NULL if the call raises.
static Value *try_builtin(Value *builtin, Value **arguments, size_t count) {
    Error earlier = current_error;
    Handler handler;
    if (!TRY(&handler)) {
        current_error = earlier;
        return NULL;
    }
    Value *result = call_builtin(builtin, arguments, count);
    handler_pop(&handler);
    return result;
}

static Instruction *fold(Inference *inference, Instruction *const *operands, size_t count) {
    if (((const Builtin *)operands[0]->constant)->spec.purity != BUILTIN_PURE) return NULL;
    ValueList values = {0};
    for (size_t i = 1; i < count; i++) {
        if (operands[i]->op != IR_CONSTANT || is_stand_in(inference, operands[i])) return NULL;
        PUSH(values, operands[i]->constant);
    }
    Value *result = try_builtin(operands[0]->constant, values.items, values.count);
    return result ? ir_constant(result) : dynamic_call(inference, types.any, operands, count);
}

typedef struct {
    Instruction *const *operands;
    size_t count;
} Call;

// The test that led here has narrowed one operand.
static Instruction *call_narrowed(Inference *inference, bool truth, void *context) {
    (void)truth;
    const Call *call = context;
    return infer_call(inference, call->operands, call->count);
}

Instruction *split_unions(Inference *inference, Instruction *const *operands, size_t count) {
    Instruction *first = NULL;
    size_t combinations = 1;
    for (size_t i = 0; i < count && combinations <= MOST_COMBINATIONS; i++) {
        Type *type = operands[i]->type;
        if (!is_split_union(type)) continue;
        combinations *= type->parameters.count;
        if (!first) first = operands[i];
    }
    if (!first || combinations > MOST_COMBINATIONS) return NULL;
    Instruction *test = infer_isa(inference, first, first->type->parameters.items[0]);
    return infer_if(inference, test, call_narrowed, &(Call){operands, count});
}

static Instruction *call_of_builtin(Inference *inference, Instruction *const *operands,
                                    size_t count) {
    Value *builtin = operands[0]->constant;
    if (!builtin_accepts((const Builtin *)builtin, count - 1))
        return dynamic_call(inference, types.bottom, operands, count);
    Instruction *value = fold(inference, operands, count);
    if (!value) value = apply_rule(inference, operands, count);
    return value ? value : dynamic_call(inference, builtin_result_type(builtin), operands, count);
}

static bool is_being_inlined(const Inference *inference, const Instance *instance) {
    enum { DEEPEST_INLINING = 200 };
    size_t depth = 0;
    for (const Activation *activation = inference->activation; activation;
         activation = activation->caller)
        if (activation->instance == instance || ++depth > DEEPEST_INLINING) return true;
    return false;
}

bool is_small_enough(const Instance *instance) {
    const Lambda *lambda = instance->method->lambda;
    return !lambda->is_noinline &&
           instance->inferred->cost <= (lambda->is_inline ? KERNEL_INLINE_COST : INLINE_COST);
}

bool should_inline(const Inference *inference, const Instance *instance, const Inferred *inferred) {
    if (inferred->is_recursive || inferred->holds_try || is_being_inlined(inference, instance) ||
        !spend_fuel())
        return false;
    if ((inference->is_for_kernel && inferred->is_pure) ||
        (inference->threaded_loops && inferred->is_self_contained))
        return inferred->cost <= KERNEL_INLINE_COST;
    // Such a kernel cannot run in vectors, but the loop can in a method of its own.
    if (inference->is_for_kernel && inferred->holds_loop) return false;
    return is_small_enough(instance);
}

// What the code returns, if that is a constant and it does nothing else.
static Value *constant_result(const Inferred *inferred) {
    if (!inferred->is_settled || inferred->cycle) return NULL;
    const InstructionList *steps = &inferred->code->body->instructions;
    if (steps->count != 1 || steps->items[0]->op != IR_RETURN) return NULL;
    const Instruction *result = steps->items[0]->operands.items[0];
    return result->op == IR_CONSTANT ? result->constant : NULL;
}

static Instruction *inline_or_invoke(Inference *inference, Instance *instance,
                                     Instruction *const *operands, size_t count) {
    const Inferred *inferred = instance->inferred;
    Value *constant = instance->method->lambda->is_noinline ? NULL : constant_result(inferred);
    if (constant) return ir_constant(constant);
    bool stays_whole =
        !inference->inlines_formulas && !inference->is_for_kernel && has_formula(instance);
    if (!stays_whole && should_inline(inference, instance, inferred))
        return inferred->is_settled ? replay_typed(inference, inferred->code, operands)
                                    : infer_inline(inference, instance, operands, count);
    Instruction *invoke =
        ir_emit(&inference->builder, IR_INVOKE, inferred->result, operands, count);
    invoke->instance = instance;
    return settle(inference, invoke);
}

Instruction *call_of_instance(Inference *inference, Instance *instance,
                              Instruction *const *operands, size_t count) {
    if (is_recording(inference)) return account_follow(inference, instance, operands, count);
    const Inferred *inferred = infer_callee(instance);
    if (!inferred) return dynamic_call(inference, types.any, operands, count);
    if (inferred->result == types.bottom)
        return dynamic_call(inference, types.bottom, operands, count);
    if (!inferred->code && !inferred->is_recursive)
        return dynamic_call(inference, types.any, operands, count);
    return inline_or_invoke(inference, instance, operands, count);
}

Instruction *infer_invoke(Inference *inference, Type *declared, Instruction *const *operands,
                          size_t count) {
    TypeList given = {0};
    for (size_t i = 0; i < count; i++) {
        if (!type_is_exact(operands[i]->type)) return NULL;
        PUSH(given, operands[i]->type);
    }
    Type *actual = type_tuple(given.items, count);
    if (!type_is_tuple(declared) || !is_subtype(actual, declared) || inference->is_cold)
        return NULL;
    Instance *instance = dispatch_as_for_compiler(current_reliance, declared, actual);
    if (instance && is_recording(inference))
        return account_follow_invoked(inference, instance, operands, count);
    const Inferred *inferred = instance ? infer_callee(instance) : NULL;
    bool is_known = inferred && inferred->code && inferred->result != types.bottom;
    return is_known ? inline_or_invoke(inference, instance, operands, count) : NULL;
}

static Instruction *call_of_generic(Inference *inference, Instruction *const *operands,
                                    size_t count) {
    TypeList given = {0};
    bool has_union = false;
    for (size_t i = 0; i < count; i++) {
        Type *type = operands[i]->type;
        has_union |= is_split_union(type);
        if (!type_is_exact(type) && !is_split_union(type)) return NULL;
        PUSH(given, type);
    }
    if (has_union) return split_unions(inference, operands, count);
    Instance *instance = dispatch_for_compiler(current_reliance, given.items, count);
    if (!instance) return dynamic_call(inference, types.bottom, operands, count);
    return call_of_instance(inference, instance, operands, count);
}

Instruction *resolve_call(Inference *inference, Instruction *const *operands, size_t count) {
    if (operands[0]->op == IR_CONSTANT && is_builtin(operands[0]->constant))
        return call_of_builtin(inference, operands, count);
    bool is_resolved = !inference->is_cold && count <= MOST_ARGUMENTS;
    Instruction *value = is_resolved ? call_of_generic(inference, operands, count) : NULL;
    return value ? value : dynamic_call(inference, types.any, operands, count);
}

static Instruction *const *all_narrowed(const Fact *facts, Instruction *const *operands,
                                        size_t count) {
    Instruction **changed = NULL;
    for (size_t i = 0; i < count; i++) {
        Instruction *operand = narrowed(facts, operands[i]);
        if (operand != operands[i] && !changed)
            changed = duplicate(operands, count * sizeof *operands);
        if (changed) changed[i] = operand;
    }
    return changed ? changed : operands;
}

Instruction *infer_call(Inference *inference, Instruction *const *operands, size_t count) {
    if (is_dead(inference)) return never();
    check_stack();
    Instruction *const *current = all_narrowed(inference->facts, operands, count);
    return (is_recording(inference) ? record_call : resolve_call)(inference, current, count);
}

Instruction *attach_site(Inference *inference, Instruction *value, Value *site) {
    if (is_dead(inference) || (type_is_exact(value->type) && !type_is_broadcasted(value->type)))
        return value;
    bool is_open =
        type_is_broadcasted(value->type) && (value->op == IR_NEW || value->op == IR_CONSTANT);
    Instruction *old = is_open ? infer_field(inference, value, BROADCASTED_SITE) : NULL;
    if (!old || old->op != IR_CONSTANT)
        return dynamic_call(inference, value->type,
                            (Instruction *[]){base_constant("with_site"), value, ir_constant(site)},
                            3);
    if (old->constant != nothing_value) return value;
    Instruction *fields[BROADCASTED_SITE + 1] = {[BROADCASTED_SITE] = ir_constant(site)};
    for (size_t i = 0; i < BROADCASTED_SITE; i++) fields[i] = infer_field(inference, value, i);
    return infer_new(inference, value->type, fields, COUNT(fields));
}
