// A broadcast as a nest of loops in flat IR, and the passes that make it fast.
//
// The kernel computes a box of the index space. The driver moves the pointers to the box's corner
// and passes its size, so the kernel counts from 0. A kernel either has no effect but its stores,
// and returns a status instead of raising, or it `raises` and runs one element at a time, in order.
// The status is 0, or 1 plus the number of the box's elements that are known to be done.
#pragma once

#include "core/broadcast/nest/bits.h"
#include "core/broadcast/nest/element.h"

typedef struct {
    uint32_t dimensions; // a bit for each that it covers
    size_t first;        // the lowest of them
    int64_t tile;        // the longest run that the driver gives it, or 0
    Instruction *label, *count;
} Loop;

typedef enum {
    ARGUMENT_POINTER,  // to the operand's first element in the box
    ARGUMENT_STRIDE,   // of the operand in loop `index`, in elements
    ARGUMENT_LEAF,     // leaf `index` of the operand or function
    ARGUMENT_COUNT,    // of loop `index`
    ARGUMENT_CORNER,   // where the box starts in loop `index`
    ARGUMENT_PROGRESS, // where a kernel that raises notes the status that it would return
    ARGUMENT_PROBE,    // what a traced kernel hands to the tracer
} ArgumentKind;

typedef struct {
    ArgumentKind kind;
    size_t position, index;
} Argument;

typedef struct {
    Tree *tree;
    const Plan *plan;
    const Name *names;   // by position
    IrFunction *typed;   // the element function
    IrFunction *element; // the same, flat and with its exits structured
    bool raises;
    bool can_fail;       // it has a check
    bool reads_arrays;   // other than its operands in memory
    bool changes_arrays; // it may store into an operand, or resize one
    bool may_keep;       // a value that it is given, unless on its way to raising
    bool is_rearranged;  // by its schedule, so a status says only that some element has failed
    bool folds_abreast;  // a reduction's short lines are the lanes, and each keeps its order
    LIST(Loop) loops;    // innermost first

    IrFunction *function; // read it with `nest_function`
    LIST(Argument) arguments;
    size_t cost; // of one element
    unsigned lanes, unroll;
    bool takes_words;    // of its BitArrays, and not a byte for each bit
    unsigned word_lanes; // the elements in a vector of words, if it only combines those. Or 0
    // Why it is not vectorised, and the code that is the reason.
    const char *obstacle;
    const Origin *obstacle_origin;
} Nest;

// One loop for each dimension. Returns NULL if no element can be computed. `names` may be NULL.
Nest *nest_new(Tree *tree, const Plan *plan, const Name *names);
// Emits the function if the loops have changed.
IrFunction *nest_function(Nest *nest);
// Whether the elements may be computed in any order.
bool nest_is_parallel(const Nest *nest);
// Whether threads may share them. Those of a reduction can be shared by their place in the result.
bool nest_can_share(const Nest *nest);
// Whether the driver may visit them in tiles. After a failure it starts again without.
bool nest_can_tile(const Nest *nest);
// Whether the kernel may visit them in an order that is not column-major.
bool nest_can_reorder(const Nest *nest);
// Whether it reduces lines whose elements all come from bytes.
bool nest_reduces_bytes(const Nest *nest);
// Whether the driver must turn a BitArray into bytes for it.
static inline bool nest_takes_bytes(const Nest *nest) {
    return !nest->takes_words && plan_has_bits(nest->plan);
}
int64_t loop_extent(const Loop *loop, Shape shape);
// How the operand moves in the loop.
static inline Step nest_step(const Nest *nest, size_t position, const Loop *loop) {
    return (Step)nest->plan->operands[position].steps[loop->first];
}

// What the passes are told.
typedef struct {
    unsigned vector_bits; // 0 leaves the loops scalar, for a target that vectorises by itself
    const Job *concrete;  // for a listing: its sizes and scalars are folded in. Or NULL
} PassOptions;

typedef struct {
    const char *name, *description;
    bool (*run)(Nest *nest, const PassOptions *pass_options); // returns whether it changed the nest
} Pass;

typedef struct {
    void (*after_pass)(void *context, const Pass *pass, Nest *nest, bool changed);
    void *context;
} Observer;

// Runs every pass. The compiler and the commands both call this. `observer` may be NULL.
void nest_run_passes(Nest *nest, const PassOptions *pass_options, const Observer *observer);

bool collapse_dimensions(Nest *nest, const PassOptions *pass_options);
bool order_loops(Nest *nest, const PassOptions *pass_options);
bool tile_loops(Nest *nest, const PassOptions *pass_options);
bool make_concrete(Nest *nest, const PassOptions *pass_options);
bool hoist_invariants(Nest *nest, const PassOptions *pass_options);
bool number_checks(Nest *nest, const PassOptions *pass_options);
bool vectorize_inner(Nest *nest, const PassOptions *pass_options);
bool jam_columns(Nest *nest, const PassOptions *pass_options);
// Whether the next pass will do so, given the lanes that have been chosen.
bool nest_can_pack(const Nest *nest);
bool pack_bit_arrays(Nest *nest, const PassOptions *pass_options);
bool vectorize_words(Nest *nest, const PassOptions *pass_options);
bool expand_divisions(Nest *nest, const PassOptions *pass_options);
// What a traced kernel takes as its ARGUMENT_PROBE.
typedef struct AccessReporter {
    void (*report)(const struct AccessReporter *self, size_t position, int64_t lanes,
                   int64_t *counters);
} AccessReporter;
bool add_probes(Nest *nest, const PassOptions *pass_options);
