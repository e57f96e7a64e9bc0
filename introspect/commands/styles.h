// How a broadcast's style is settled, and which methods that leads to.
#pragma once

#include "introspect/account/inspection.h"

// The style of an operand, or that which wins between two.
typedef struct {
    const Term *term;
    Type *left, *right; // NULL for an operand
    Type *style;
    const Method *rule; // NULL for the default one
} StyleStep;

typedef LIST(StyleStep) StyleSteps;

// In the order in which `combine_styles` takes them, so the last gives the broadcast's style.
StyleSteps style_steps(const Stage *stage);
// The rule that has given the broadcast its style, or NULL if only default ones have.
const Method *deciding_rule(StyleSteps steps);
// Of the calls of one function of Base on the way to the loop, the user's method or else the last.
const Method *chosen_method(const Stage *stage, const char *function);
