// Side effects that are certain: output, random numbers, and writes to what the function did not
// make.
#include "introspect/findings/findings.h"

static const char prints[] = "prints", changes[] = "changes an object";

static const char *effect_of_library(const Type *callee) {
    static const char printers[] =
        " print println printstyled show display write show_named print_formatted log_message ";
    const Family *family = type_family(callee);
    if (!family || family->module != base_module || !family->is_function) return NULL;
    if (strstr(printers, format(" %s ", family->name))) return prints;
    if (strcmp(family->name, "rand") == 0 || strcmp(family->name, "randn") == 0)
        return "draws random numbers";
    return strlen(family->name) > 1 && family->name[strlen(family->name) - 1] == '!' ? changes
                                                                                     : NULL;
}

static bool comes_from_outside(const Instruction *value) {
    while (value->op == IR_FIELD || value->op == IR_CONVERT) value = value->operands.items[0];
    return value->op == IR_CONSTANT || value->op == IR_PARAMETER || value->op == IR_GLOBAL;
}

static const char *effect_of_method(Instance *instance, Map *seen) {
    if (!instance || !is_users_method(instance->method) || map_get(seen, instance->method))
        return NULL;
    map_put(seen, instance->method, instance);
    const Survey *survey = survey_method(instance, call_of_types(instance));
    EACH (annotation, survey->annotations) {
        if (annotation->lowered->op == IR_SET_GLOBAL)
            return format("assigns to `%s`", annotation->lowered->binding->name);
        if (annotation->lowered->op != IR_CALL) continue;
        // The lanes of a `@simd` sum are none of the program's objects.
        const Instruction *callee = annotation->lowered->operands.items[0];
        if (callee->op == IR_CONSTANT && callee->constant == base_value("lane_store!")) continue;
        const char *effect = effect_of_library(annotation->operands.items[0]->type);
        const Instruction *target = annotation->operands.items[annotation->operands.count > 1];
        bool is_write = effect == changes ||
                        (effect == prints && is_subtype(target->type, (Type *)base_value("IO")));
        bool is_local = is_write && !comes_from_outside(target);
        if (!effect) effect = effect_of_method(annotation_callee(annotation), seen);
        if (effect && !is_local) return effect;
    }
    return NULL;
}

const char *side_effect_of(const Term *term) {
    const char *effect = effect_of_library(term->type);
    InstanceList instances = term_instances(term);
    EACH (instance, instances)
        if (!effect) effect = effect_of_method(instance_with_body(instance), &(Map){0});
    return effect;
}
