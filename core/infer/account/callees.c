// Which callees and branches an account enters.
#include "core/infer/account/reach.h"
#include "core/infer/account/recorder.h"
#include "core/infer/account/vague.h"
#include "core/ir/site.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

enum { DEEPEST = 150 };

// Sizes fold only where code is inlined, which is wasted on numbers that are not known.
static bool may_fold(Instruction *const *operands, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (operands[i]->op != IR_CONSTANT && operands[i]->op != IR_NEW &&
            scalar_kind(operands[i]->type) != SCALAR_SIGNED)
            return false;
    return true;
}

Instruction *resolve_quietly(Inference *inference, Instruction *const *operands, size_t count) {
    bool inlines_all = inference->is_for_kernel;
    inference->is_for_kernel = may_fold(operands, count);
    inference->account->quiet++;
    Instruction *value = resolve_call(inference, operands, count);
    inference->account->quiet--;
    inference->is_for_kernel = inlines_all;
    return value;
}

// A method that fills an array and returns it has no array operation, but the size must get
// through.
static bool may_give_size(Instance *instance) {
    const Inferred *inferred = infer_instance(instance);
    return !inferred->is_pure &&
           (type_is_tuple(inferred->result) ||
            type_mentions(inferred->result, (Type *)base_value("AbstractArray")));
}

// The prelude's methods on a lazy broadcast lead to the user's overloads, if to nothing else.
static bool is_worth_following(Inference *inference, Instance *instance) {
    Account *account = inference->account;
    if (reaches_arrays(instance, &inference->foresight->learned->reaches) ||
        may_give_size(instance))
        return true;
    if (!is_users_instance(instance)) {
        EACH (type, instance->arguments->parameters)
            if (type_is_broadcasted(type)) return true;
        return false;
    }
    bool is_first = !map_get(&account->entered, instance);
    map_put(&account->entered, instance, instance);
    return is_first;
}

typedef struct {
    const Instance *instance;
    Map *open_branches;
} BranchSearch;

static Instruction *find_open_branches(Inference *inference, void *context) {
    const BranchSearch *search = context;
    InstructionList operands = {0};
    EACH (type, search->instance->arguments->parameters)
        PUSH(operands, infer_unknown(inference, type));
    inference->open_branches = search->open_branches;
    return infer_inline(inference, search->instance, operands.items, operands.count);
}

bool account_takes_both(Inference *inference, const Instruction *branch) {
    const Instance *instance = inference->activation->instance;
    if (!is_recording(inference)) return false;
    if (!instance) return branch->operands.items[0]->op != IR_CONSTANT;
    if (!is_users_instance(instance)) return false;
    if (instance->inferred && instance->inferred->code)
        return map_get(&instance->inferred->open_branches, branch);
    Map *open = map_get(&inference->foresight->learned->open_branches, instance);
    if (!open) {
        map_put(&inference->foresight->learned->open_branches, instance, open = NEW_ARRAY(Map, 1));
        infer_once(instance->method->lambda->name, find_open_branches,
                   &(BranchSearch){instance, open});
    }
    return map_get(open, branch);
}

static bool is_active(const Inference *inference, const Instance *instance) {
    for (const Activation *outer = inference->activation; outer; outer = outer->caller)
        if (outer->instance == instance) return true;
    return false;
}

// What a recursive method does for these very values, it may not do further down.
static Instruction *enter(Inference *inference, Instance *instance, Instruction *const *operands,
                          size_t count) {
    const Inferred *inferred = infer_callee(instance);
    InstructionList given = {0};
    for (size_t i = 0; i < count; i++)
        PUSH(given, !inferred || inferred->is_recursive
                        ? infer_unknown(inference, operands[i]->type)
                        : operands[i]);
    return infer_inline(inference, instance, given.items, count);
}

// A range of floats is fitted to its ends by a search, which inference cannot fold. So the library
// makes one of constants at once, for the sake of its length. NULL for any other call.
static Instruction *range_of_constants(Instance *instance, Instruction *const *operands,
                                       size_t count) {
    ValueList values = {0};
    for (size_t i = 0; i < count; i++) {
        if (operands[i]->op != IR_CONSTANT || !layout_of(operands[i]->constant->type)->is_bits)
            return NULL;
        PUSH(values, operands[i]->constant);
    }
    if (is_users_instance(instance) || type_mentions_user(instance->arguments)) return NULL;
    const Inferred *inferred = infer_callee(instance);
    if (!inferred || !inferred->is_pure ||
        !is_subtype(inferred->result, (Type *)base_value("StepRangeLen")))
        return NULL;
    Error earlier = current_error;
    Handler handler;
    if (TRY(&handler)) {
        Value *range = call(values.items, count);
        handler_pop(&handler);
        return ir_constant(range);
    }
    current_error = earlier;
    return NULL;
}

static Instruction *follow(Inference *inference, Instance *instance, Instruction *const *operands,
                           size_t count) {
    Account *account = inference->account;
    account->current->is_followed = true;
    account->depth++;
    Instruction *value = enter(inference, instance, operands, count);
    account->depth--;
    return value;
}

Instruction *account_follow(Inference *inference, Instance *instance, Instruction *const *operands,
                            size_t count) {
    Account *account = inference->account;
    if (!has_code(instance)) {
        account->current->gap = GAP_RAISES;
    } else if (is_active(inference, instance)) {
        if (reaches_arrays(instance, &inference->foresight->learned->reaches))
            foresight_lose_all(inference);
    } else if (!is_worth_following(inference, instance)) {
        Instruction *range = range_of_constants(instance, operands, count);
        if (range) return range;
    } else if (account->depth > DEEPEST) {
        leave_gap(inference, GAP_TOO_LONG);
    } else {
        return follow(inference, instance, operands, count);
    }
    return resolve_quietly(inference, operands, count);
}

Instruction *account_follow_invoked(Inference *inference, Instance *instance,
                                    Instruction *const *operands, size_t count) {
    if (!has_code(instance) || is_active(inference, instance) ||
        inference->account->depth > DEEPEST)
        return NULL;
    // The record is then that of the call which `invoke` stands for.
    CallRecord *record = inference->account->current;
    record->instance = instance;
    record->call = (AbstractValues){0};
    for (size_t i = 0; i < count; i++)
        PUSH(record->call, foreseen_abstract(inference, operands[i]));
    return follow(inference, instance, operands, count);
}

static bool may_take(const Method *method, TypeList given) {
    const Lambda *lambda = method->lambda;
    if (lambda->is_variadic ? given.count + 1 < lambda->parameter_count
                            : given.count != lambda->parameter_count)
        return false;
    EACH (type, given) {
        Type *declared = method_parameter(method, type_index);
        if (!declared || !(is_subtype(type, declared) || is_subtype(declared, type))) return false;
    }
    return true;
}

// NULL unless it has one, and that needs no types to be decided.
static Method *only_method(TypeList given) {
    Type *callee = given.items[0];
    const Family *family = type_is_exact(callee) ? type_family(callee) : NULL;
    bool is_function = family && family->is_function && callee != keyword_call->type;
    Method *method = is_function ? sole_method_of(callee) : NULL;
    const Lambda *lambda = method ? method->lambda : NULL;
    if (!lambda || lambda->static_parameters.count || lambda->generate) return NULL;
    // The library sets its long and rare work apart, which has nothing of the user's to show.
    if (lambda->is_noinline && lambda->module == base_module) return NULL;
    return may_take(method, given) ? method : NULL;
}

Instruction *follow_only_method(Inference *inference, Instruction *const *operands, size_t count) {
    Account *account = inference->account;
    TypeList given = {0};
    bool is_unknown = false;
    for (size_t i = 0; i < count; i++) {
        PUSH(given, operands[i]->type);
        is_unknown |= !type_is_exact(LAST(given)) && !is_split_union(LAST(given));
    }
    Method *method = is_unknown && account->depth <= DEEPEST ? only_method(given) : NULL;
    for (const Activation *outer = inference->activation; outer; outer = outer->caller)
        if (outer->instance && outer->instance->method == method) return NULL;
    if (!method) return NULL;
    // The library has nothing to add about a missing name, and may refuse it.
    for (size_t i = 0; i < count && method->lambda->module == base_module; i++)
        if (is_missing_name(unknown_culprit(inference, operands[i]))) return NULL;
    account->current->is_followed = true;
    account->current->instance = NEW(Instance, .entry = enter_interpreter, .method = method,
                                     .arguments = type_tuple(given.items, count));
    account->depth++;
    Instruction *value = infer_inline(inference, account->current->instance, operands, count);
    account->depth--;
    return value;
}
