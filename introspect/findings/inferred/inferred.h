// Rules that read what inference has found: the operations, and the terms of each loop.
#pragma once

#include "introspect/findings/findings.h"

// terms.c
static inline const Term *root_term(const Stage *stage) {
    return stage->expression.tree->terms.items[0];
}
// The function of Base that the term calls, or NULL.
Name term_function(const Term *term);
// The `n` of `x .^ n`, if it is written as a whole number.
bool term_has_literal_power(const Term *term, int64_t *exponent);
// A bit for each dimension along which the term's value changes.
uint32_t term_dimensions(const Stage *loop, const Term *term);
bool term_is_stretched(const Stage *loop, const Term *term);
// Whether Julia calls a function for each element, such as `exp`, `^` or one that holds a loop.
bool term_is_costly(const Term *term);
// The loop's elements, or -1.
int64_t loop_length(const Stage *loop);
// Whether the loop is one that the user wrote, with a dot.
bool is_written_loop(const Stage *stage);
void charge_to_loop(Finding *finding, const Stage *loop);
// The node at the span, if edits can be made there. Otherwise NULL.
const Spot *editable_spot(Span span);
// Of an operation that the user wrote, the function of Base that it calls or dots. Otherwise NULL.
Name written_function(const Operation *operation);
// Whether its types come from a guess at the arguments of a method that nothing calls.
bool rests_on_guess(const Inspection *inspection, const Operation *operation);
// Whether a dot, `map`, a comprehension or a loop over numbers makes the call for each element.
bool runs_for_each_element(const Explanation *explanation, const Operation *operation);

// misfits.c
// For a call with arguments that is known to raise. NULL unless its sizes are the reason.
const char *misfit_of(const Operation *operation);
