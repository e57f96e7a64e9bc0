// Results that a loop in the user's function takes back, in place of making new ones.
#include "core/infer/reuse.h"
#include "core/infer/infer.h"
#include "introspect/findings/findings.h"

typedef struct {
    Span span;
    bool is_reused;
} Search;

static void look_at(Instruction *instruction, void *context) {
    Search *search = context;
    if (!reuses_array(instruction)) return;
    for (const Origin *origin = instruction->origin; origin; origin = origin->caller)
        search->is_reused |=
            span_contains(origin->span, search->span) && span_contains(search->span, origin->span);
}

static bool is_reused(const Stage *stage) {
    Search search = {stage->span, false};
    for (const Operation *call = stage->operation; call; call = call->caller) {
        const IrFunction *code = call->instance ? infer_instance(call->instance)->code : NULL;
        if (code) ir_walk(code->body, look_at, &search);
    }
    return search.is_reused;
}

void find_reuse(Explanation *explanation) {
    EACH (stage, explanation->inspection->stages)
        if (stage->kind == STAGE_LOOP && stage->allocates &&
            explanation->costs[stage->number].allocated <= LARGEST_REUSED && is_reused(stage))
            report(explanation, NOTE, "julia-differs", stage->span,
                   "once compiled, the innermost loop around this can reuse a result that it has "
                   "dropped, if the size is the same and at most %s; Julia would allocate on every "
                   "round",
                   bytes_text(LARGEST_REUSED));
}
