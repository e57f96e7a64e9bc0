// julia-differs: what dotlens does to a loop, and Julia 1.12 does not. Only commands say so.
#include "core/object/nursery.h"
#include "introspect/findings/findings.h"

// The prelude computes some of these functions in line, and leaves the rest to SLEEF.
static bool is_in_math(const Instruction *operation) {
    for (const Origin *origin = operation->origin; origin; origin = origin->caller)
        for (size_t i = 0;
             origin->method && !is_users_method(origin->method) && i < PRIMITIVE_COUNT; i++)
            if (primitives[i].group == GROUP_MATH &&
                strcmp(primitives[i].meaning, origin->method->lambda->name) == 0)
                return true;
    return primitives[operation->primitive].group == GROUP_MATH;
}

// Marks the terms for which the innermost loop computes a function such as `exp`.
static void mark_math(const Block *block, size_t loops_left, bool *has_math) {
    EACH (instruction, block->instructions) {
        for (size_t k = 0; k < 2 && instruction->blocks[k]; k++)
            mark_math(instruction->blocks[k], loops_left - (instruction->op == IR_FOR), has_math);
        const Origin *origin = instruction->origin;
        while (origin && origin->caller) origin = origin->caller;
        if (origin && origin->node && !loops_left && instruction->op == IR_PRIMITIVE)
            has_math[origin->node - 1] |= is_in_math(instruction);
    }
}

static void note_differences(Explanation *explanation, const Stage *stage, const Cost *cost) {
    if (stage->plan->reduction && expression_has_dot(&stage->expression))
        report(explanation, NOTE, "julia-differs", stage->span,
               "dotlens fuses this reduction, and Julia would make the whole array first");
    const char *passes = passes_unlike_julia(cost->nest);
    if (passes)
        report(explanation, NOTE, "julia-differs", stage->span,
               "here dotlens %s, and Julia would not", passes);
    bool *has_math = NEW_ARRAY(bool, stage->plan->count + 1);
    mark_math(cost->nest->function->body, cost->nest->loops.count, has_math);
    EACH (term, stage->expression.tree->terms)
        if (has_math[term_index] && cost->lanes > 1)
            report(explanation, NOTE, "julia-differs", term_span(stage, term),
                   "dotlens computes this in vectors, and Julia would call it for one element at a "
                   "time");
}

// One note serves all the loops.
static void note_threads(Explanation *explanation) {
    const Stage *last = NULL;
    int count = 0;
    EACH (stage, explanation->inspection->stages) {
        if (stage->kind != STAGE_LOOP || explanation->costs[stage->number].threads < 2) continue;
        last = stage;
        count++;
    }
    if (last)
        report(explanation, NOTE, "julia-differs", last->span,
               "dotlens runs this loop%s on several threads, and Julia would use one",
               count > 1 ? format(" and %d more", count - 1) : "");
}

static bool makes_array_for(const Stage *stage, size_t index, StageList stages) {
    const Shape *shape = stage_shape(stage);
    return stage->kind == STAGE_LOOP && stage->allocates && !stage->plan->reduction && shape &&
           shape_length(*shape) >= nursery.large_length && index + 1 < stages.count &&
           stages.items[index + 1]->kind == STAGE_LOOP;
}

// Only a run tells which of them are spared.
static void note_temporaries(Explanation *explanation) {
    StageList stages = explanation->inspection->stages;
    EACH (stage, stages) {
        if (loops_stay_apart() || !makes_array_for(stage, stage_index, stages)) continue;
        report(explanation, NOTE, "julia-differs", stage->span,
               "dotlens may fuse this loop into a later one, as `@code_loop fused=true` shows; "
               "Julia would run each, and store its array");
        return;
    }
}

void find_differences(Explanation *explanation) {
    if (!is_command(explanation)) return;
    EACH (stage, explanation->inspection->stages)
        if (stage->kind == STAGE_LOOP && explanation->costs[stage->number].nest)
            note_differences(explanation, stage, &explanation->costs[stage->number]);
    note_temporaries(explanation);
    note_threads(explanation);
}
