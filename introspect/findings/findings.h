// What @explain has to say. Each file here looks for some kinds of finding in one inspection, and
// reports only what it can show: a problem is something to change, and a note something to know.
#pragma once

#include "introspect/findings/finding.h"

typedef struct {
    const Request *request;
    const Inspection *inspection;
    Cost *costs; // by loop number
    const CallsByPlace *seen;
    Map *times;       // by spot, which `time_of_code` keeps
    Map *assignments; // by binding, which `loose_global_target` keeps
    FindingList findings;
} Explanation;

Explanation explanation_of(const Request *request);
// A second finding of one kind at one place is dropped, though the caller can still fill it in.
Finding *report(Explanation *explanation, Severity severity, const char *kind, Span span,
                const char *pattern, ...) PRINTF_LIKE(5);
// The finding of that kind at that place, or NULL.
Finding *finding_at(const Explanation *explanation, const char *kind, Span span);
// Only then can a fix be safe.
static inline bool has_every_call(const Inspection *inspection) {
    return inspection->calls == CALLS_ARE_ALL || inspection->calls == CALLS_ARE_DECLARED;
}
static inline bool is_command(const Explanation *explanation) {
    return explanation->request && !explanation->request->is_for_check;
}
// "3.8 MiB".
const char *bytes_text(int64_t bytes);

// rewrite.c
void add_insertion(Edits *edits, Source *source, uint32_t position, const char *text);
// Gives a dot to the operator that follows the operand.
Edit dotted_sign(const Ast *operand);
// The whole expression in which the operation is written, with the assignment that takes it.
Span enclosing_expression(const Inspection *inspection, const Operation *operation);
// Makes those of the edits that lie in `whole`. They must not overlap.
const char *rewritten(Span whole, Edits edits);

typedef void Finder(Explanation *explanation);
Finder find_failures, find_spare_arrays, find_outer_products, find_order_dependence, find_overloads,
    find_repeated_work, find_scalar_loops, find_instabilities, find_widenings, find_device_problems,
    find_differences, find_in_text, find_fillings;

// What Julia computes in line, and what it calls for each element, at ten times the cost or more.
#define PLAIN_ARITHMETIC                                                                           \
    "+ - * / ^ ÷ < > <= >= == != ! : min max abs abs2 sign ifelse muladd fma real imag conj zero " \
    "one size length axes eachindex"
#define COSTLY_MATH                                                                                \
    "exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sinh cosh tanh asin acos atan asinh "   \
    "acosh atanh sind cosd tand asind acosd atand sinpi cospi sinc sec sech csc cot cis cbrt "     \
    "hypot"
enum { FEW_ELEMENTS = 100 }; // below which no way of looping is much slower than another

#define MATRIX_FUNCTIONS "sqrt √ exp log sin cos" // as well as of numbers
#define SEARCHES "in ∈ ∉"
#define MAPPERS "map map! broadcast broadcast! sum count mapreduce filter foreach findall"

static inline bool may_be_long(const AbstractValue *array) {
    return operand_rank(array->type) &&
           (known_length(array) < 0 || known_length(array) >= FEW_ELEMENTS);
}

// The first character of the operator that follows an operand.
Span sign_after(const Ast *operand);
// Whether it is or holds a sparse or structured matrix, a factorization, or one of their functions.
bool involves_matrix_kinds(const Type *type);
// Whether the text shows the indexed array to be a mask or a sparse matrix.
bool slices_packed_array(const Spot *slice);
void report_hidden_read(Explanation *explanation, Span read, Span store);
// What the term's function does beyond computing its value, or NULL.
const char *side_effect_of(const Term *term);

// inferred/globals.c
// Where the global that is read gets its first value, if it is neither constant nor typed; or NULL.
const Spot *loose_global_target(const Explanation *explanation, const Inspection *inspection,
                                const Instruction *read);
// Those that the code has been seen to read.
NameList loose_globals_in(const Explanation *explanation, const Spot *code);
// Of code in a function that was not seen to run: the globals of Main that it names and that are
// not known to be constant or typed.
NameList doubtful_globals_in(const Spot *code);
// "`a`, `b`"
const char *quoted_names(NameList names);

// arrays/allocation.c: what the whole inspected call costs in Julia.
typedef struct {
    int64_t bytes;   // -1 if a size or a count is unknown
    int temporaries; // places that make an array only to pass it on
    bool makes_arrays;
} JuliaCost;
JuliaCost julia_cost(Explanation *explanation);
// The arrays that a call of the user's makes, each time, only to pass them on.
typedef struct {
    const Operation *operation;
    int count;
    int64_t bytes; // -1 if a size is unknown
} Temporary;
typedef LIST(Temporary) Temporaries;
Temporaries julia_temporaries(const Inspection *inspection);

// explain.c: the costs in Julia and the loops in dotlens, without the findings.
Lister list_costs;

// explain.c
// "Julia allocates 128 bytes. 1 problem."
const char *verdict_text(const Explanation *explanation, JuliaCost cost);
// The loop's lanes, threads, bytes and passes in dotlens.
void list_loop_cost(Listing *listing, const Explanation *explanation, const Stage *loop);

// passes.c: "merges dimensions, works in tiles", or NULL.
const char *passes_text(const Stage *stage, const Nest *nest);
// Those of them that Julia lacks, or NULL.
const char *passes_unlike_julia(const Nest *nest);
