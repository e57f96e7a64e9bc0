#include "core/infer/account/account.h"

#include "core/infer/account/recorder.h"
#include "core/infer/account/vague.h"
#include "core/ir/site.h"
#include "core/object/builtin.h"
#include "core/object/error.h"

// A method with parameters is one of many that are followed on a guess, so it gets less.
enum { MOST_CALLS = 300000, MOST_CALLS_ON_A_GUESS = 20000 };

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

void leave_gap(Inference *inference, Gap gap) {
    inference->account->current->gap = gap;
    if (!inference->account->harmless) foresight_lose_all(inference);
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
    if (is_missing_name(culprit))
        pass_missing(inference, call->operands.items, call->operands.count);
    if (is_missing_name(culprit) ||
        (culprit && !builtin &&
         pass_harmless(inference, call->operands.items, call->operands.count)))
        account->current->gap = GAP_UNKNOWN_TYPE;
    else leave_gap(inference, culprit ? GAP_UNKNOWN_TYPE : gap);
    account->current->culprit = culprit;
    return call;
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

static Instruction *follow_opaque(Inference *inference, Instruction *const *operands,
                                  size_t count) {
    bool is_harmless = only_narrows(operands, count);
    inference->account->harmless += is_harmless;
    Instruction *value = infer_call(inference, operands, count);
    inference->account->harmless -= is_harmless;
    return value;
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
        return follow_opaque(inference, operands + 1, count - 1);
    Instruction *value = builtin ? NULL : take_apart(inference, operands, count);
    if (!value && !builtin) value = pass_text(inference, operands, count);
    if (!value && !builtin) value = follow_only_method(inference, operands, count);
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
    // So do the calls that lowering and the library's macros put in handlers.
    const Instruction *callee = record->lowered ? record->lowered->operands.items[0] : NULL;
    if (record->call.items[0]->value == base_value("rethrow") ||
        (callee && is_made_up(record->lowered->origin->span) && callee->op == IR_GLOBAL &&
         callee->binding->module == base_module))
        return false;
    const Instance *instance =
        record->instance ? record->instance : abstract_dispatch(record->call);
    return !(record->is_followed && instance && is_users_instance(instance));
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

typedef struct {
    CallRecord *top;
    Foresight *foresight;
} Call;

static Instruction *account_body(Inference *inference, void *context) {
    const Call *call = context;
    CallRecord *top = call->top;
    inference->account = NEW(Account, .top = top, .current = top, .calls_left = MOST_CALLS);
    inference->foresight = call->foresight;
    InstructionList operands = {0};
    EACH (abstract, top->call) PUSH(operands, operand_for(inference, abstract));
    return infer_call(inference, operands.items, operands.count);
}

const CallRecord *account_of_call(AbstractValues call, Foresight *foresight) {
    CallRecord *top = NEW(CallRecord, .call = call, .result = abstract_of_type(types.any));
    bool has_ended = infer_once(intern("account"), account_body, &(Call){top, foresight});
    if (has_ended && top->inner.count) return top->inner.items[0];
    top->inner.count = 0;
    top->gap = has_ended ? GAP_NONE : GAP_TOO_LONG;
    return top;
}

const CallRecord *account_of(AbstractValues call) { return account_of_call(call, foresight_new()); }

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
    if (!infer_once(intern("account"), walk_body, &body)) body.record->gap = GAP_TOO_LONG;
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
