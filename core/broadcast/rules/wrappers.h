// Finds the user's array types that only wrap a dense array, so that they can be read with strides.
//
// Such a type's `getindex` gives one element of an `Array`, its `setindex!` stores that very
// element and does nothing else, and the index is affine in theirs. They may raise, but only
// outside a convex set of indices, so trying the corners tries them all.
#pragma once

void define_wrapper_rules(void);
