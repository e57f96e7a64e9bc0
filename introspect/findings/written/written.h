// Rules that read the text. Each is shown every node, and holds by syntax alone; the types and
// sizes that were seen there, if any, confirm or refute it.
#pragma once

#include "introspect/findings/findings.h"

typedef void WrittenRule(Explanation *explanation, const Spot *spot);
WrittenRule find_rebound_arguments, find_surplus_dot, find_shared_value, find_unspecialized,
    find_strided_loop, find_row_walk, find_boxed_captures, find_repeated_reduction,
    find_untyped_break, find_untyped_slices, find_hidden_read, find_rebound_element,
    find_rebound_alias, find_lost_store, find_repeated_search;

// Functions of a whole array, which give something else for one element.
#define REDUCTIONS "sum prod maximum minimum extrema mean median std var argmax argmin"

// hidden_reads.c
// The `.=` or `map!` into that variable whose loop takes in the operand or function; or NULL.
const Spot *store_taking(const Spot *operand, Name destination);

// loop_swap.c
// Whether a round of that loop, over one variable, waits for what an earlier one has stored.
bool has_recurrence(const Spot *body, const Spot *loop);
// Gives the finding the edits that exchange two loops' headers, if they make one nest.
void add_loop_swap(const CallsByPlace *seen, Finding *finding, const Spot *inner,
                   const Spot *outer);
