// Finds what keeps code inside this process, and which of the user's words are to blame.
#include "backends/portable/internal.h"
#include "core/runtime/error.h"
#include "core/runtime/layout.h"

static bool is_users(const Origin *origin) {
    return origin->span.source && !origin->span.source->is_prelude;
}

// The method of the library that the user's code called on the way here, or NULL.
static const Method *library_entry(const Origin *origin) {
    const Method *method = NULL;
    for (; origin && !is_users(origin); origin = origin->caller)
        if (origin->method) method = origin->method;
    return method;
}

static bool handles_strings(const Instance *instance) {
    EACH (type, instance->arguments->parameters)
        if (type == types.string) return true;
    return instance->inferred->result == types.string;
}

static const char *invoke_reason(const Instance *instance) {
    Name name = instance->method->lambda->name;
    if (handles_strings(instance)) return format("works on strings, in `%s`", name);
    if (instance->inferred->is_recursive) return format("calls `%s`, which is recursive", name);
    return format("calls `%s`, which allocates, has side effects or needs dynamic dispatch", name);
}

static const char *runtime_reason(const Instruction *instruction) {
    if (instruction->op == IR_INVOKE) return invoke_reason(instruction->instance);
    if (instruction->op == IR_STORE && instruction->access->region == REGION_FIELD)
        return "changes a mutable object";
    if (instruction->op != IR_FOREIGN) return NULL;
    const Instruction *first = instruction->operands.count ? instruction->operands.items[0] : NULL;
    const char *callee = instruction->foreign->name;
    if (first && strncmp(callee, "binding_", 8) == 0)
        return format("uses the global `%s`, which is not const", first->name);
    const Method *method = library_entry(instruction->origin);
    const char *place = method ? format(", in `%s`", method->lambda->name) : "";
    if ((instruction->foreign->effects & ~EFFECT_READS) == EFFECT_ALLOCATES)
        return format("allocates%s", place);
    return method ? format("calls the runtime%s", place) : "needs dynamic dispatch";
}

// A value is often boxed only to be passed on, so any other call is the better reason.
static void note_runtime_call(Instruction *instruction, void *context) {
    Obstacle *found = context;
    const char *reason = runtime_reason(instruction);
    bool is_box =
        instruction->op == IR_FOREIGN && instruction->foreign->effects == EFFECT_ALLOCATES;
    if (reason && !found[is_box].reason) found[is_box] = (Obstacle){reason, instruction->origin};
}

Obstacle find_runtime_call(const IrFunction *function) {
    Obstacle found[2] = {{0}};
    ir_walk(function->body, note_runtime_call, found);
    return found[!found[0].reason];
}

typedef struct {
    const Portable *portable;
    Obstacle found;
} Search;

static const char *object_reason(const Portable *portable, const Instruction *instruction) {
    bool is_access = instruction->op == IR_LOAD || instruction->op == IR_STORE;
    EACH (operand, instruction->operands) {
        if (operand->type != types.any) continue;
        const Input *input = portable_input(portable, operand);
        Type *type = !input ? NULL : input->element ? input->element : input->object;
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

static const Term *term_of(const Origin *origin, const Expression *expression) {
    while (origin && origin->caller) origin = origin->caller;
    size_t node = origin ? (size_t)origin->node : 0;
    return expression->tree->terms
        .items[node && node <= expression->tree->terms.count ? node - 1 : 0];
}

Span obstacle_span(Obstacle obstacle, const Expression *expression) {
    for (const Origin *origin = obstacle.origin; origin; origin = origin->caller)
        if (is_users(origin)) return origin->span;
    return expression ? expression_span(expression, term_of(obstacle.origin, expression))
                      : (Span){0};
}

void raise_obstacle(const Portable *portable, const char *subject, Span span) {
    const char *cause = span.source ? span_text(span) : subject;
    raise_at(span, "UnsupportedError", "%s cannot take `%s`: %s %s", portable->platform->name,
             subject, strcmp(cause, subject) ? format("`%s`", cause) : "it",
             portable->obstacle.reason);
}
