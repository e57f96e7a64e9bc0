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

// Julia makes a static parameter part of the closure's type, and any other variable a field.
static Name captured_type(const Term *term) {
    const Family *closure = type_family(term->type);
    InstanceList instances = closure && closure->is_closure && term->kind == TERM_CALL
                                 ? term_instances(term)
                                 : (InstanceList){0};
    if (!instances.count) return NULL;
    EACH (name, closure->field_names) {
        Type *field = type_fields(term->type)->items[name_index];
        bool is_static = false;
        for (const Spot *outer = spot_at(instances.items[0]->method->lambda->span); outer;
             outer = outer->function)
            is_static |= spot_is(outer, AST_FUNCTION) && function_has_static(outer, name);
        if (!is_static && is_subtype(field, types.type)) return name;
    }
    return NULL;
}

static void find_captured_types(Explanation *explanation, const Stage *loop,
                                const Platform *platform) {
    EACH (term, loop->expression.tree->terms) {
        Name name = captured_type(term);
        if (name)
            report(explanation, PROBLEM, "device", term_span(loop, term),
                   "in Julia, %s cannot run this: it captures the type `%s`, so it is not isbits",
                   platform->name, name)
                ->caveat = format("take it as `::Type{%s}`, with `where {%s}`", name, name);
    }
}

void find_device_problems(Explanation *explanation) {
    const Platform *platform = chosen_device(&explanation->request->choices);
    if (!platform) return;
    EACH (stage, explanation->inspection->stages) {
        if (!stage_is_exported(explanation->inspection, stage)) continue;
        if (stage->kind == STAGE_LOOP) find_captured_types(explanation, stage, platform);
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
