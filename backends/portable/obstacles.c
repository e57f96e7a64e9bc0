// Finds what keeps code inside this process, and which of the user's words are to blame.
#include "backends/portable/internal.h"
#include "core/infer/infer.h"
#include "core/ir/passes.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

// The method of the library that the user's code called on the way here, or NULL.
static const Method *library_entry(const Origin *origin) {
    const Method *method = NULL;
    for (; origin && !is_users_span(origin->span); origin = origin->caller)
        if (origin->method) method = origin->method;
    return method;
}

static Instruction *drop_poll(Builder *builder, Instruction *instruction, void *context) {
    (void)builder, (void)context;
    return instruction->op == IR_POLL ? NULL : instruction;
}

IrFunction *flat_with_checks(const IrFunction *typed) {
    IrFunction *flat = flatten(typed);
    extract_checks(flat);
    rewrite(flat, drop_poll, NULL);
    simplify(flat);
    return flat;
}

// The origin in a callee, as if that had been inlined at `caller`.
static const Origin *inlined_at(const Origin *origin, const Origin *caller) {
    if (!origin) return caller;
    Origin *copy = duplicate(origin, sizeof *origin);
    copy->caller = inlined_at(origin->caller, caller);
    return copy;
}

static const char *in_library(const char *reason, const Origin *origin) {
    const Method *method = library_entry(origin);
    return method ? format("%s, in `%s`", reason, method->lambda->name) : reason;
}

static bool handles_strings(const Instance *instance) {
    EACH (type, instance->arguments->parameters)
        if (type == types.string) return true;
    return instance->inferred->result == types.string;
}

// A value is often allocated and filled only to be passed on, so that goes in the second slot of
// `found`, and any other call is the better reason.
typedef struct {
    const Origin *caller;
    Obstacle found[2];
} CallSearch;

static Obstacle search_calls(const IrFunction *function, const Origin *caller);

static Obstacle invoke_obstacle(Instance *instance, const Origin *origin) {
    const Inferred *callee = infer_instance(instance);
    Name name = instance->method->lambda->name;
    if (callee->is_recursive && !handles_strings(instance))
        return (Obstacle){format("calls `%s`, which is recursive", name), origin};
    if (!callee->code)
        return (Obstacle){format("calls `%s`, which cannot be compiled", name), origin};
    bool is_library = instance->method->lambda->span.source->is_prelude;
    if (handles_strings(instance) && (is_library || callee->is_recursive))
        return (Obstacle){format("works on strings, in `%s`", name), origin};
    return search_calls(flat_with_checks(callee->code), origin);
}

static const char *foreign_reason(const Instruction *call, const Origin *origin) {
    const Instruction *first = call->operands.count ? call->operands.items[0] : NULL;
    if (first && strncmp(call->foreign->name, "binding_", 8) == 0)
        return format("uses the global `%s`, which is not const", first->name);
    if ((call->foreign->effects & ~EFFECT_READS) == EFFECT_ALLOCATES)
        return in_library("allocates", origin);
    return library_entry(origin) ? in_library("calls the runtime, or allocates", origin)
                                 : "needs dynamic dispatch";
}

static void note_runtime_call(Instruction *instruction, void *context) {
    CallSearch *search = context;
    bool is_box =
        instruction->op == IR_FOREIGN && instruction->foreign->effects == EFFECT_ALLOCATES;
    bool mutates = instruction->op == IR_STORE && instruction->access->region == REGION_FIELD;
    Obstacle *found = &search->found[is_box || mutates];
    if (found->reason ||
        !(mutates || instruction->op == IR_FOREIGN || instruction->op == IR_INVOKE))
        return;
    const Origin *origin = inlined_at(instruction->origin, search->caller);
    if (instruction->op != IR_INVOKE) {
        *found = (Obstacle){
            mutates ? "changes a mutable object" : foreign_reason(instruction, origin), origin};
        return;
    }
    *found = invoke_obstacle(instruction->instance, origin);
    // In a method that is not itself exported, a pure call may stand only because it is large.
    if (!found->reason && !search->caller)
        *found = (Obstacle){format("calls `%s`, which has side effects or is too large to inline",
                                   instruction->instance->method->lambda->name),
                            origin};
}

static Obstacle search_calls(const IrFunction *function, const Origin *caller) {
    check_stack();
    CallSearch search = {.caller = caller};
    ir_walk(function->body, note_runtime_call, &search);
    return search.found[!search.found[0].reason];
}

Obstacle find_runtime_call(const IrFunction *function) { return search_calls(function, NULL); }

typedef struct {
    const Portable *portable;
    Obstacle found;
} Search;

static const char *object_reason(const Portable *portable, const Instruction *instruction) {
    bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    EACH (operand, instruction->operands) {
        if (operand->type != types.any) continue;
        const Input *input = portable_input(portable, operand);
        Type *type = input ? input->element : NULL;
        if (input && !type) type = input->object;
        if (type == types.string) return "works on strings";
        if (input && input->element && is_access && !operand_index &&
            !layout_has_pointers(layout_of(type)))
            continue;
        return type ? format("handles a value of type %s, which is not plain bits", type_text(type))
                    : "handles an object that is not plain bits";
    }
    return NULL;
}

static void note_object(Instruction *instruction, void *context) {
    Search *search = context;
    if (!search->found.reason)
        search->found =
            (Obstacle){object_reason(search->portable, instruction), instruction->origin};
}

Obstacle find_object(const Portable *portable) {
    Search search = {.portable = portable};
    ir_walk(portable->function->body, note_object, &search);
    return search.found;
}

const Term *obstacle_term(Obstacle obstacle, const Tree *tree) {
    const Origin *origin = obstacle.origin;
    while (origin && origin->caller) origin = origin->caller;
    size_t node = origin ? (size_t)origin->node : 0;
    return tree->terms.items[node && node <= tree->terms.count ? node - 1 : 0];
}

Span obstacle_span(Obstacle obstacle, const Expression *expression) {
    for (const Origin *origin = obstacle.origin; origin; origin = origin->caller)
        if (is_users_span(origin->span)) return origin->span;
    return expression ? expression_span(expression, obstacle_term(obstacle, expression->tree))
                      : (Span){0};
}

void raise_obstacle(const Portable *portable, const char *subject, Span span) {
    const char *cause = span.source ? span_text(span) : subject;
    raise_at(span, "UnsupportedError", "%s cannot take `%s`: %s %s", portable->platform->name,
             subject, strcmp(cause, subject) ? format("`%s`", cause) : "it",
             portable->obstacle.reason);
}
