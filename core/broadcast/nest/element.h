// The element function of a broadcast: one element of the result from one of each operand.
#pragma once

#include "core/broadcast/plan/plan.h"
#include "core/infer/infer.h"

// Typed IR, or NULL if inference fails. It has a parameter for each position (a call's function,
// the element of an operand in memory, or else the operand), then one for the destination, then an
// index from 0 for each dimension. With a destination in memory it returns the converted element;
// with any other it stores the element itself. `names`, by position, may be NULL.
IrFunction *element_function(Tree *tree, const Plan *plan, const Name *names);

// What inference finds for the result's elements. It also sets each term's `element`.
Type *tree_element_type(Tree *tree);
