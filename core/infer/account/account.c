#include "core/infer/account/account.h"

#include "core/infer/account/facts.h"
#include "core/infer/account/reach.h"
#include "core/infer/account/vague.h"
#include "core/infer/internal.h"
#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

// A method with parameters is one of many that are followed on a guess, so it gets less.
enum { MOST_CALLS = 300000, MOST_CALLS_ON_A_GUESS = 20000, DEEPEST = 150 };

struct Account {
    CallRecord *top, *current;
    const Instruction *lowered; // of the call that comes next
    unsigned quiet;             // inside a callee that leads to nothing
    size_t calls_left, depth;
    Map printed; // for a type, whether printing it may run the user's code
    Map entered; // the user's methods that lead to nothing, and have been followed once
};

bool is_recording(const Inference *inference) {
    return inference->account && !inference->account->quiet && !inference->is_cold;
}

void account_expect(Inference *inference, const Instruction *lowered) {
    if (is_recording(inference)) inference->account->lowered = lowered;
}

size_t account_position(const Inference *inference) {
    return inference->account ? inference->account->current->inner.count : 0;
}

void account_rewind(Inference *inference, size_t position) {
    if (!is_recording(inference) || inference->account->current->inner.count == position) return;
    inference->account->current->inner.count = position;
    inference->account->entered = (Map){0};
}

static Value *builtin_of(const Instruction *callee) {
    return callee->op == IR_CONSTANT && is_builtin(callee->constant) ? callee->constant : NULL;
}

// A missing name is to blame before all else, since the call cannot even be made.
static const Instruction *culprit_among(const Inference *inference, Instruction *const *operands,
                                        size_t count) {
    const Instruction *first = NULL;
    for (size_t i = 0; i < count; i++) {
        const Instruction *culprit = unknown_culprit(inference, operands[i]);
        if (!first || (is_missing_name(culprit) && !is_missing_name(first))) first = culprit;
    }
    return first;
}

static void leave_gap(Inference *inference, Gap gap) {
    inference->account->current->gap = gap;
    foresight_lose_all(inference);
}

// Sizes fold only where code is inlined, which is wasted on numbers that are not known.
static bool may_fold(Instruction *const *operands, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (operands[i]->op != IR_CONSTANT && operands[i]->op != IR_NEW &&
            scalar_kind(operands[i]->type) != SCALAR_SIGNED)
            return false;
    return true;
}

static Instruction *resolve_quietly(Inference *inference, Instruction *const *operands,
                                    size_t count) {
    bool inlines_all = inference->is_for_kernel;
    inference->is_for_kernel = may_fold(operands, count);
    inference->account->quiet++;
    Instruction *value = resolve_call(inference, operands, count);
    inference->account->quiet--;
    inference->is_for_kernel = inlines_all;
    return value;
}

// The last operand of a reduction only chooses how it adds.
static bool hides_its_loop(const Inference *inference, const Instruction *operation) {
    return array_operation_is_loop(operation->array_operation) &&
           culprit_among(inference, operation->operands.items,
                         operation->operands.count -
                             (operation->array_operation->kind == ARRAY_REDUCE));
}

bool is_missing_name(const Instruction *culprit) {
    return culprit && culprit->op == IR_GLOBAL && !binding_peek(culprit->binding) &&
           !binding_resolve(culprit->binding)->is_declared;
}

Instruction *account_unresolved(Inference *inference, Instruction *call) {
    Account *account = inference->account;
    if (call->type == types.bottom) return call;
    if (call->op == IR_ARRAY && !hides_its_loop(inference, call)) {
        account->current->array_operation = call->array_operation;
        return foresee_array_operation(inference, call);
    }
    const Builtin *builtin = (Builtin *)builtin_of(call->operands.items[0]);
    if ((Value *)builtin == base_value("setfield!")) foresee_unresolved_write(inference, call);
    const Instruction *culprit =
        culprit_among(inference, call->operands.items, call->operands.count);
    blame(inference, call, culprit);
    if (builtin && !builtin_runs_code(builtin) && call->op != IR_ARRAY) return call;
    Gap gap = builtin ? GAP_RUNS_CODE : GAP_TOO_LONG;
    // Here a name with no value raises, so it changes nothing. In Julia it is a package's.
    if (is_missing_name(culprit)) account->current->gap = GAP_UNKNOWN_TYPE;
    else leave_gap(inference, culprit ? GAP_UNKNOWN_TYPE : gap);
    account->current->culprit = culprit;
    return call;
}

static bool is_users(const Instance *instance) {
    return instance->method->lambda->module != base_module;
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
    if (reaches_arrays(instance, &inference->foresight->reaches) || may_give_size(instance))
        return true;
    if (!is_users(instance)) {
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
    if (!is_users(instance)) return false;
    Map *open = map_get(&inference->foresight->open_branches, instance);
    if (!open) {
        map_put(&inference->foresight->open_branches, instance, open = NEW_ARRAY(Map, 1));
        infer_function(instance->method->lambda->name, find_open_branches,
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
    if (is_users(instance) || type_mentions_user(instance->arguments)) return NULL;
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

Instruction *account_follow(Inference *inference, Instance *instance, Instruction *const *operands,
                            size_t count) {
    Account *account = inference->account;
    if (!has_code(instance)) {
        account->current->gap = GAP_RAISES;
    } else if (is_active(inference, instance)) {
        if (reaches_arrays(instance, &inference->foresight->reaches)) foresight_lose_all(inference);
    } else if (!is_worth_following(inference, instance)) {
        Instruction *range = range_of_constants(instance, operands, count);
        if (range) return range;
    } else if (account->depth > DEEPEST) {
        leave_gap(inference, GAP_TOO_LONG);
    } else {
        account->current->is_followed = true;
        account->depth++;
        Instruction *value = enter(inference, instance, operands, count);
        account->depth--;
        return value;
    }
    return resolve_quietly(inference, operands, count);
}

typedef struct {
    bool has_text, has_stream, has_others, has_users;
} Arguments;

static Arguments classify(Account *account, Instruction *const *operands, size_t count) {
    Arguments found = {0};
    for (size_t i = 1; i < count; i++) {
        Type *type = operands[i]->type;
        found.has_users |= type_mentions_user(type);
        if (is_subtype(type, (Type *)base_value("IO"))) found.has_stream = true;
        else if (is_subtype(type, (Type *)base_value("AbstractString"))) found.has_text = true;
        else if (printing_reaches_user(type, &account->printed)) found.has_users = true;
        else if (!type_is_exact(type)) found.has_others = true;
        else found.has_others |= !layout_of(type)->is_bits && type != types.symbol;
    }
    return found;
}

typedef struct {
    Instance *instance;
    InstructionList operands;
} Call;

static Instruction *follow_if(Inference *inference, bool truth, void *context) {
    const Call *call = context;
    if (truth)
        account_follow(inference, call->instance, call->operands.items, call->operands.count);
    return ir_constant(nothing_value);
}

static bool holds_gap_or_loop(const CallRecord *record) {
    if (record->gap ||
        (record->array_operation && array_operation_is_loop(record->array_operation)))
        return true;
    EACH (inner, record->inner)
        if (holds_gap_or_loop(inner)) return true;
    return false;
}

// Work on paths is a maze that is the same for all of them. So it is followed once, for any text,
// and a call that has more to it than was found then is a gap.
static void follow_text_once(Inference *inference, Instance *instance, Instruction *const *operands,
                             size_t count) {
    Account *account = inference->account;
    CallRecord *record = account->current, *first = map_get(&inference->foresight->texts, instance);
    if (!first) {
        map_put(&inference->foresight->texts, instance,
                account->current = first = NEW(CallRecord, .gap = GAP_NONE));
        InstructionList unknown = {0};
        for (size_t i = 0; i < count; i++)
            PUSH(unknown, infer_unknown(inference, operands[i]->type));
        infer_if(inference, infer_unknown(inference, types.boolean), follow_if,
                 &(Call){instance, unknown});
        account->current = record;
        if (holds_gap_or_loop(first)) first->gap = GAP_RUNS_CODE;
    }
    if (first->gap) leave_gap(inference, first->gap);
}

// The library's work on text and streams is large and dynamic, and changes only streams and their
// bytes. So it is entered only for a loop of its own.
static Instruction *pass_text(Inference *inference, Instruction *const *operands, size_t count) {
    const Family *callee = type_family(operands[0]->type);
    if (!callee || !callee->is_function || callee->module != base_module) return NULL;
    Arguments found = classify(inference->account, operands, count);
    if (!found.has_stream && (!found.has_text || found.has_others || found.has_users)) return NULL;
    Instance *instance = abstract_dispatch(inference->account->current->call);
    if (found.has_users) leave_gap(inference, GAP_STREAM);
    else if (!instance || is_users(instance)) return NULL;
    else if (reaches_loops(instance, &inference->foresight->has_loops))
        follow_text_once(inference, instance, operands, count);
    if (found.has_stream) foresight_lose_streams(inference);
    return resolve_quietly(inference, operands, count);
}

// `a, b = f()`: that the type of one is unknown does not hide the other.
static Instruction *take_apart(Inference *inference, Instruction *const *operands, size_t count) {
    if (count < 3 || operands[1]->op != IR_NEW || !type_is_tuple(operands[1]->type) ||
        type_is_exact(operands[1]->type) ||
        operands[0]->type != base_value("indexed_iterate")->type)
        return NULL;
    Instruction *item = INFER_CALL(inference, base_constant("getfield"), operands[1], operands[2]);
    return infer_tuple(inference, (Instruction *[]){item, operands[2]}, 2);
}

static Instruction *infer_recorded(Inference *inference, Instruction *const *operands,
                                   size_t count) {
    Value *builtin = builtin_of(operands[0]);
    if (inference->account->calls_left && !interrupt_is_requested())
        inference->account->calls_left--;
    else if (!builtin) {
        leave_gap(inference, GAP_TOO_LONG);
        return infer_unknown(inference, types.any);
    }
    if (builtin == base_value("call_opaquely") && count > 1)
        return infer_call(inference, operands + 1, count - 1);
    Instruction *value = builtin ? NULL : take_apart(inference, operands, count);
    if (!value && !builtin) value = pass_text(inference, operands, count);
    if (!value) value = resolve_call(inference, operands, count);
    const Instruction *lowered = inference->account->current->lowered;
    // A site is lost where the type is not known, and so is the blame for that.
    bool takes_site = lowered && lowered->site && type_is_exact(value->type);
    return takes_site ? attach_site(inference, value, lowered->site) : value;
}

// The result is as vague as the operands, unless the code says what its type is.
static Instruction *infer_past_vagueness(Inference *inference, Instruction *const *operands,
                                         size_t count) {
    CallRecord *record = inference->account->current;
    Instruction **plain = NEW_ARRAY(Instruction *, count);
    const Instruction *culprit = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!culprit) culprit = vague_culprit(inference, operands[i]);
        plain[i] = without_vagueness(inference, operands[i]);
    }
    Instruction *value = infer_recorded(inference, plain, count);
    Value *builtin = builtin_of(operands[0]);
    if (!record->culprit && !builtin) record->culprit = culprit;
    return builtin == base_value("typeassert") ? value : as_vague(inference, value, culprit);
}

// A method of the user's has the record of what raises inside it.
static bool raises_unasked(const Inference *inference, const CallRecord *record) {
    if (!is_dead(inference) || (record->lowered && is_throw(record->lowered))) return false;
    const Instance *instance = abstract_dispatch(record->call);
    return !(record->is_followed && instance && is_users(instance));
}

static bool takes_broadcast(const CallRecord *record) {
    EACH (abstract, record->call)
        if (type_is_broadcasted(abstract->type)) return true;
    return false;
}

static const Instruction *loop_around(const Inference *inference) {
    const Join *join = inference->activation ? inference->activation->innermost : NULL;
    while (join && join->lowered->op != IR_LOOP) join = join->outer;
    return join ? join->lowered : NULL;
}

Instruction *record_call(Inference *inference, Instruction *const *operands, size_t count) {
    Account *account = inference->account;
    CallRecord *caller = account->current, *record = NEW(CallRecord, .lowered = account->lowered);
    account->lowered = NULL;
    record->loop = loop_around(inference);
    for (size_t i = 0; i < count; i++)
        PUSH(record->call, foreseen_abstract(inference, operands[i]));
    record->is_ruled_out = is_ruled_out(inference->facts);
    account->current = record;
    Instruction *value = infer_past_vagueness(inference, operands, count);
    account->current = caller;
    record->result = foreseen_abstract(inference, is_dead(inference) ? never() : value);
    bool is_written =
        record->lowered ? is_users_span(record->lowered->origin->span) : caller == account->top;
    if (is_written && !record->is_ruled_out && raises_unasked(inference, record))
        record->gap = GAP_RAISES;
    if (is_written || record->inner.count || record->gap || record->array_operation ||
        (takes_broadcast(record) && (!builtin_of(operands[0]) || is_dead(inference))))
        PUSH(caller->inner, record);
    return value;
}

static Instruction *operand_for(Inference *inference, const AbstractValue *abstract) {
    if (abstract->value) return ir_constant(abstract->value);
    if (!abstract->parts.count) return foresee_unknown(inference, abstract);
    InstructionList fields = {0};
    EACH (part, abstract->parts) PUSH(fields, operand_for(inference, part));
    return infer_new(inference, abstract->type, fields.items, fields.count);
}

static Instruction *account_body(Inference *inference, void *context) {
    CallRecord *top = context;
    inference->account = NEW(Account, .top = top, .current = top, .calls_left = MOST_CALLS);
    inference->foresight = foresight_new();
    InstructionList operands = {0};
    EACH (abstract, top->call) PUSH(operands, operand_for(inference, abstract));
    return infer_call(inference, operands.items, operands.count);
}

const CallRecord *account_of(AbstractValues call) {
    CallRecord *top = NEW(CallRecord, .call = call, .result = abstract_of_type(types.any));
    bool has_ended = infer_function(intern("account"), account_body, top);
    if (has_ended && top->inner.count) return top->inner.items[0];
    top->inner.count = 0;
    top->gap = has_ended ? GAP_NONE : GAP_TOO_LONG;
    return top;
}

typedef struct {
    const IrFunction *code;
    const Instance *instance; // or NULL
    Foresight *foresight;
    CallRecord *record;
} Body;

static Instruction *walk_body(Inference *inference, void *context) {
    const Body *body = context;
    inference->account =
        NEW(Account, .current = body->record,
            .calls_left = body->record->call.count > 1 ? MOST_CALLS_ON_A_GUESS : MOST_CALLS);
    inference->foresight = body->foresight;
    InstructionList operands = {0};
    EACH (abstract, body->record->call) PUSH(operands, operand_for(inference, abstract));
    return infer_code(inference, body->code, body->instance, operands.items, operands.count);
}

static const CallRecord *account_of_body(Body body, AbstractValues call) {
    body.record =
        NEW(CallRecord, .call = call, .result = abstract_of_type(types.any), .is_followed = true);
    if (!infer_function(intern("account"), walk_body, &body)) body.record->gap = GAP_TOO_LONG;
    return body.record;
}

const CallRecord *account_of_method(const Instance *instance, Foresight *foresight) {
    return account_of_body((Body){instance_code(instance), instance, .foresight = foresight},
                           call_of_types(instance));
}

const CallRecord *account_of_statement(const IrFunction *code, Foresight *foresight) {
    AbstractValues call = {0};
    PUSH(call, abstract_of_value(nothing_value));
    return account_of_body((Body){code, .foresight = foresight}, call);
}
