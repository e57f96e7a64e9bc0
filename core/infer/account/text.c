// The library's work on text, paths and streams, which an account passes by.
#include "core/infer/account/reach.h"
#include "core/infer/account/recorder.h"
#include "core/object/builtin.h"
#include "core/object/types/layout.h"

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

// A dynamic call on the library's own values is taken to be as harmless as they are.
static bool may_hide_loop(const CallRecord *record) {
    const Value *callee = record->call.count ? record->call.items[0]->value : NULL;
    if (record->gap == GAP_TOO_LONG || record->gap == GAP_RUNS_CODE ||
        (record->array_operation && array_operation_is_loop(record->array_operation)) ||
        (callee && is_builtin(callee) &&
         ((const Builtin *)callee)->spec.purity == BUILTIN_EVALUATES))
        return true;
    EACH (inner, record->inner)
        if (may_hide_loop(inner)) return true;
    return false;
}

// Work on paths is a maze that is the same for all of them. So it is followed once, for any text,
// and a call that has more to it than was found then is a gap.
static void follow_text_once(Inference *inference, Instance *instance, Instruction *const *operands,
                             size_t count) {
    Account *account = inference->account;
    CallRecord *record = account->current,
               *first = map_get(&inference->foresight->learned->texts, instance);
    if (!first) {
        map_put(&inference->foresight->learned->texts, instance,
                account->current = first = NEW(CallRecord, .gap = GAP_NONE));
        InstructionList unknown = {0};
        for (size_t i = 0; i < count; i++)
            PUSH(unknown, infer_unknown(inference, operands[i]->type));
        infer_if(inference, infer_unknown(inference, types.boolean), follow_if,
                 &(Call){instance, unknown});
        account->current = record;
        if (may_hide_loop(first)) first->gap = GAP_RUNS_CODE;
    }
    if (first->gap) leave_gap(inference, first->gap);
}

// The library's work on text and streams is large and dynamic, and changes only streams and their
// bytes. So it is entered only for a loop of its own.
Instruction *pass_text(Inference *inference, Instruction *const *operands, size_t count) {
    const Family *callee = type_family(operands[0]->type);
    if (!callee || !callee->is_function || callee->module != base_module) return NULL;
    Arguments found = classify(inference->account, operands, count);
    if (!found.has_stream && (!found.has_text || found.has_others || found.has_users)) return NULL;
    Instance *instance = abstract_dispatch(inference->account->current->call);
    if (found.has_users) leave_gap(inference, GAP_STREAM);
    else if (!instance || is_users_instance(instance)) return NULL;
    else if (reaches_loops(instance, &inference->foresight->learned->has_loops))
        follow_text_once(inference, instance, operands, count);
    if (found.has_stream) foresight_lose_streams(inference);
    return resolve_quietly(inference, operands, count);
}
