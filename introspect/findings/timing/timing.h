// How long code takes in Julia, roughly. Each rule about a cost weighs what its rewrite saves
// against the work that stays, and reports a problem only if `is_felt`.
//
// Times are nanoseconds. Only their ratios matter, and `./dev advice rules` times either side of
// them. Arithmetic on numbers and the reading of an element count as free.
#pragma once

#include "introspect/findings/findings.h"

static const double ALLOCATION = 20, STORE = 0.35; // for an array, and for each of its elements
static const double DISPATCH = 25;                 // choosing a method, and boxing its result
static const double SCALAR_STEP = 5; // a branch or a small call, which keeps a loop from vectors
static const double MULTIPLY_ADD = 0.05; // in a product of matrices
static const double LOOKUP = 20;         // in a dictionary or a set
static const double NEW_STRING = 300;
static const double LONG_CALL = 1e4; // one of which nothing is known

// What stands for a size that is unknown.
enum { USUAL_LENGTH = 1000, USUAL_SIDE = 200 };
// With so many array operands, Julia's broadcast is far slower than a loop written by hand.
enum { TOO_MANY_ARRAYS = 12 };

// It asks for 1.18×, which leaves room for the estimate's error above the 1.1× of a problem.
static inline bool is_felt(double saved, double rest) { return saved > 0.15 * (saved + rest); }
static inline double time_of_array(double length) { return ALLOCATION + STORE * length; }

// calls.c
// Of an array or a lazy broadcast. Anything else has none.
double estimated_length(const AbstractValue *array);
// Of a function of one number or string, by its name. One that is not known takes a small step.
double time_on_number(Name function);
// Of Base's function of a whole array, beyond one pass over it. -1 if it is no such function.
double time_on_array(Name function, double length);
// The elements that the library's call makes or goes through.
double length_passed(const Operation *operation);
// Of the library's call or the dot, beyond that pass.
double time_of_work(const Operation *operation);

// code.c
// The most rounds that an ITERATION is known to make, be it a comprehension's; or -1.
int64_t rounds_of(const Explanation *explanation, const Spot *loop);
// What an ITERATION or a WHILE repeats.
const Spot *round_of(const Spot *loop);
// Of a dot of which only the text is known, beyond its pass over the arrays.
double time_of_dotted(const Spot *call);
// Of one run of the code, with the user's functions that it calls.
double time_of_code(const Explanation *explanation, const Spot *code);
// The same for one of the user's methods.
double time_of_method(const Explanation *explanation, const Method *method);
// Of the call that gives the array, be it a factorization earlier in the same round.
double time_to_obtain(const Explanation *explanation, const Spot *array);
// Whether it calls a function that is not the library's.
bool calls_own_function(const Spot *code);
// Of the methods that Julia chooses as the code runs, if its values have no known type.
double time_of_dispatches(const Spot *code);
