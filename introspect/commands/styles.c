#include "introspect/commands/styles.h"

#include "core/ir/site.h"
#include "introspect/account/operands.h"

static AbstractValues call_with(const char *function, Type *first, Type *second) {
    AbstractValues call = base_call(function, abstract_of_type(first));
    if (second) PUSH(call, abstract_of_type(second));
    return call;
}

static const Method *rule_for(Type *first, Type *second) {
    const Instance *instance = abstract_dispatch(call_with("BroadcastStyle", first, second));
    return instance ? instance->method : NULL;
}

static StyleStep operand_step(const Term *term) {
    Type *style = abstract_predict(call_with("combine_styles", term->type, NULL))->type;
    const Method *rule = rule_for(type_singleton(term->type), NULL);
    bool is_ordinary = is_base_type(style, "DefaultArrayStyle") || type_is_tuple(term->type);
    return (StyleStep){term, .style = style,
                       .rule = rule && (is_users_method(rule) || !is_ordinary) ? rule : NULL};
}

static StyleStep pair_step(const Term *term, Type *left, Type *right) {
    Type *unknown = (Type *)base_value("Unknown");
    const Method *fallback = rule_for(unknown, unknown), *rule = rule_for(left, right);
    if (!rule || rule == fallback) rule = rule_for(right, left);
    return (StyleStep){term, left, right,
                       abstract_predict(call_with("result_style", left, right))->type,
                       rule == fallback ? NULL : rule};
}

// Returns the term's style.
static Type *add_steps(StyleSteps *steps, const Term *term) {
    if (term->kind != TERM_CALL) {
        PUSH(*steps, operand_step(term));
        return LAST(*steps).style;
    }
    TypeList styles = {0};
    EACH (operand, term->operands) PUSH(styles, add_steps(steps, operand));
    if (!styles.count) return types.any;
    Type *right = LAST(styles);
    for (size_t i = styles.count - 1; i-- > 0;) {
        if (styles.items[i] == right) continue;
        PUSH(*steps, pair_step(term, styles.items[i], right));
        right = LAST(*steps).style;
    }
    return right;
}

StyleSteps style_steps(const Stage *stage) {
    StyleSteps steps = {0};
    add_steps(&steps, stage->expression.tree->terms.items[0]);
    return steps;
}

const Method *deciding_rule(StyleSteps steps) {
    for (size_t i = steps.count; i-- > 0;)
        if (steps.items[i].rule &&
            type_family(steps.items[i].style) == type_family(LAST(steps).style))
            return steps.items[i].rule;
    return NULL;
}

static const Method *choose_within(const Operation *operation, const char *function,
                                   const Method *chosen) {
    bool is_on_the_way = false;
    EACH (abstract, operation->call) is_on_the_way |= type_is_broadcasted(abstract->type);
    if (is_on_the_way && operation->instance && operation_calls(operation, function) &&
        !(chosen && is_users_method(chosen)))
        chosen = operation->instance->method;
    EACH (inner, operation->inner) chosen = choose_within(inner, function, chosen);
    return chosen;
}

const Method *chosen_method(const Stage *stage, const char *function) {
    return choose_within(stage->operation, function, NULL);
}
