// All that a kernel depends on besides the types of its tree: how each operand moves through
// memory. Sizes and the values of scalars are left out, so new data compiles nothing.
#pragma once

#include "core/broadcast/plan/schedule.h"

enum { ACCUMULATORS = 32 };

typedef enum {
    STEP_NONE,      // the operand is stretched
    STEP_UNIT,      // consecutive elements
    STEP_CONTINUES, // on from where the previous dimension ends
    STEP_ANY,
} Step;

typedef struct {
    uint64_t literal; // the bits of a literal divisor or shift
    uint32_t source;  // the operand that it is read from: itself, or one that it coincides with
    uint8_t kind;     // a TermKind
    bool is_literal;
    uint8_t steps[MAXIMUM_RANK];
} OperandPlan;

typedef struct Plan {
    const Term *destination;  // NULL when only the element is wanted
    Value *reduction;         // as in the job
    const Schedule *schedule; // or NULL
    bool has_accumulators;
    uint8_t trace_level; // 0 unless loads or stores are traced
    uint32_t count;      // of terms
    uint32_t rank;
    uint32_t dimensions;    // a bit for each that needs a loop
    bool is_in_order;       // an element may depend on the stores before it
    OperandPlan operands[]; // by position, and then the destination
} Plan;

typedef enum {
    CAUTION_NONE,
    CAUTION_IN_ORDER, // one element at a time
    CAUTION_BY_INDEX, // and each is found through its array at the moment when it is needed
} Caution;

// What a plan is made from. Its layout comes from the first of these that is given:
//
//   job      the arrays of one run
//   earlier  the plan of an earlier run of the tree
//   neither  the types: only missing dimensions stretch, and no two operands coincide
typedef struct {
    const Expression *expression; // a value may be NULL
    const Term *destination;
    Value *reduction;
    bool has_accumulators;
    bool reduces_all; // to one element, for want of a job that says so
    uint32_t kept;    // but for these dimensions, if it has no accumulators
    const Schedule *schedule;
    const Job *job;
    Caution caution;
    const Plan *earlier;
    void *room; // for the plan, or NULL to allocate it
} PlanRequest;

// The driver, compiled methods and the commands all get their plans here.
Plan *plan_new(const PlanRequest *request);
Plan *plan_for_job(const Job *job, Caution caution, void *room);
// Whether its schedule chooses the order or the tiles of its loops.
bool plan_is_arranged(const Plan *plan);
// Whether that makes it visit the elements in an order that is not column-major.
bool plan_is_rearranged(const Plan *plan);
bool plan_has_bits(const Plan *plan);
bool plan_stretches_operand(const Plan *plan, const Tree *tree);
bool plans_are_equal(const Plan *left, const Plan *right);
size_t plan_size(const Plan *plan);
size_t plan_size_for(size_t count); // of terms
// The term at a position, which may be the destination's.
const Term *plan_term(const Plan *plan, const Tree *tree, size_t position);

static inline bool is_in_memory(const OperandPlan *operand) {
    return operand->kind == TERM_STRIDED || operand->kind == TERM_BITS;
}
