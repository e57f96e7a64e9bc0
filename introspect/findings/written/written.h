// Rules that read the text. Each is shown every node, and holds by syntax alone; the types and
// sizes that were seen there, if any, confirm or refute it.
#pragma once

#include "introspect/findings/findings.h"

typedef void WrittenRule(Explanation *explanation, const Spot *spot);
WrittenRule find_rebound_arguments, find_surplus_dot, find_shared_value, find_unspecialized,
    find_strided_loop, find_row_walk, find_boxed_captures, find_repeated_reduction,
    find_untyped_break, find_untyped_slices;

// Functions of a whole array, which give something else for one element.
#define REDUCTIONS "sum prod maximum minimum extrema mean median std var argmax argmin"

// loop_swap.c
// Gives the finding the edits that exchange two loops' headers, if they make one nest.
void add_loop_swap(const CallsByPlace *seen, Finding *finding, const Spot *inner,
                   const Spot *outer);
