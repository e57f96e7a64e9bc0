// `device`: what keeps code off the device that `target=` names, and Float64 work that a reader of
// the code would not expect. It asks the back end itself.
#include "introspect/commands/targets.h"
#include "introspect/findings/findings.h"

// Asked for by name, or by storing into an array that the user made.
static bool wants_double(const Stage *stage, Obstacle found) {
    if (stage->kind != STAGE_LOOP) return false;
    if (!stage->allocates && !stage->plan->reduction &&
        holds_double(stage->plan->destination->element))
        return true;
    const Term *term = obstacle_term(found, stage->expression.tree);
    return term->kind == TERM_CALL && type_singleton_parameter(term->type) == types.float64;
}

void find_device_problems(Explanation *explanation) {
    const Platform *platform = chosen_device(&explanation->request->choices);
    if (!platform) return;
    EACH (stage, explanation->inspection->stages) {
        if (!stage_is_exported(explanation->inspection, stage)) continue;
        const Portable *portable = stage_portable(stage, platform, intern("kernel"));
        Obstacle obstacle = portable->obstacle, hidden = portable->hidden_double;
        if (obstacle.reason)
            report(explanation, PROBLEM, "device", stage_obstacle_span(stage, obstacle),
                   "%s cannot run this: it %s", platform->name, obstacle.reason);
        else if (hidden.reason && !wants_double(stage, hidden))
            report(explanation, PROBLEM, "device", stage_obstacle_span(stage, hidden),
                   "this computes in Float64, though no operand array holds one; many GPUs are "
                   "slow at that, and some cannot do it");
    }
}
