// The arrays that Julia makes, and the edits that spare them.
//
//     x += h * (a[1:n] + b)   =>   x .+= h .* (@view(a[1:n]) .+ b)
//
// A rule looks at one operation, and drafts a finding that is safe if it is so for that operation's
// types and sizes. The same text may be reached many times, so `run_rule` calls a fix safe only
// if the rule drafts it each time, and the account holds every call that can lead there.
//
// Each question here is answered "no" where the account or the syntax leaves a doubt.
#pragma once

#include "core/expand/nodes.h"
#include "introspect/findings/findings.h"

typedef LIST(const Operation *) Operations;
typedef LIST(const Ast *) Nodes;

// An inspection, joined to the syntax that the user wrote.
typedef struct {
    Explanation *explanation;
    const Inspection *inspection;
    Operations written; // those of the user's
    Map nodes;          // by operation
    Map operations;     // by node
    Map twins;          // by lowered call, the operations
    Map loops;          // by operation, the stages of its dots
    Map parents;        // by node, in the statements that have been looked at
    Map allocations;    // the storage of each array whose making is in the account
    LIST(Source *) sources;
    struct Program *program; // which coverage.c reads on first use
} Review;

// review.c
// NULL if the rule has nothing to say.
typedef Finding *Rule(Review *review, const Operation *operation);
void run_rule(Review *review, Rule *rule);
// A cost that `operation` pays for an array like `made`'s. It has no edit yet.
Finding *draft(const char *kind, const Operation *operation, const Operation *made, Span span,
               const char *message);
// Makes a note of a cost that is known to be paid once, where the plain spelling is the clearer.
void excuse_if_once(const Review *review, Finding *finding);
void add_related(Finding *finding, Span span, const char *message);
void replace(Edits *edits, Span span, const char *text);

// written.c
Review review_of(Explanation *explanation);
const Ast *node_at(Review *review, Span span);
const Ast *node_of(const Review *review, const Operation *operation);
const Ast *parent_of(const Review *review, const Ast *node);
Operations operations_at(const Review *review, const Ast *node);
StageList loops_of(const Review *review, const Operation *operation);
// Of the calls that the node makes for `caller`, the one that gives its value; or NULL.
const Operation *last_call_at(const Review *review, const Ast *node, const Operation *caller);
// What is written for that item of the call, or NULL.
const Ast *operand_node(Review *review, const Operation *operation, size_t index);
// The same as it can stand in a call.
const char *operand_text(Review *review, const Operation *operation, size_t index);
// A name, or a field of one.
bool is_variable(const Ast *node);
// The call in whose operand this one is written, so that nothing else gets its value; or NULL.
const Operation *reader_of(const Review *review, const Operation *operation);
const Operation *input_of(const Review *review, const Operation *operation, size_t index);
// A macro of Base that runs its argument once, in place, and does not show its text.
bool is_plain_macro(const Ast *node);
const Ast *without_macros(const Ast *node);
bool is_under_macro(const Review *review, const Ast *node, const char *name);
bool is_function(const Ast *node);
// The CALL in a FUNCTION's signature, or NULL.
const Ast *signature_of(const Ast *function);
// The FUNCTION of the user's method that the operation calls, or NULL.
const Ast *definition_called(Review *review, const Operation *operation);
// The outermost function or `let` around the node, or NULL.
const Ast *scope_of(const Review *review, const Ast *node);
typedef bool NodeTest(const Ast *node);
bool holds_node(const Ast *tree, NodeTest *test);
// Whether anything in the tree assigns to the name, or declares it.
bool binds(const Ast *tree, Name name);
Module *module_of(const Review *review, const Operation *operation);
// Whether an edit at the operation can call that function of Base, or of LinearAlgebra.
bool can_call(const Review *review, const Operation *operation, const char *name);
bool can_call_linear_algebra(const Review *review, const Operation *operation, const char *name);

// values.c
bool is_a(const AbstractValue *abstract, const char *type);
// The function of Base that is called, with or without keywords, by a method of Base; or "".
const char *library_function(const Operation *operation);
size_t first_argument(const Operation *operation);
size_t keyword_count(const Operation *operation);
const AbstractValue *keyword_of(const Operation *operation, const char *name);
bool is_plain_number(Type *type);
// An array of Base's, of numbers, with nothing special to how it broadcasts or aliases.
bool is_plain_array(Type *type);
bool is_strided(Type *type);
bool is_bit_array(Type *type);
// Of an array, a lazy broadcast or a scalar. NULL if it is unknown.
const Shape *size_of(const AbstractValue *abstract);
// Of what it makes or fills.
const Shape *result_size(const Operation *operation);
bool are_same_size(const Shape *left, const Shape *right);
// Of the array that it gives. -1 if they are unknown.
int64_t result_bytes(const Operation *operation);
// " (3.8 MiB)", or "".
const char *bytes_remark(const Operation *operation);
// The dense array in which the elements lie, or NULL.
const Array *storage_under(const AbstractValue *array);
bool are_proved_apart(const Review *review, const AbstractValue *left, const AbstractValue *right);
// Whether items from `first` on are integers, and at least one range or colon.
bool has_range_indices(const Operation *operation, size_t first);

// coverage.c
// Whether the account holds every way in which the program can reach the operation's text.
bool is_fully_known(Review *review, const Operation *operation);
// Whether some code may go on after an exception, and see an array half written.
bool may_catch(Review *review);

// purity.c
// Whether running the expression changes no array that exists already, and prints nothing.
bool is_quiet(Review *review, const Operation *operation, const Ast *node);
// Whether two quiet expressions give the same in either order, which two `rand()` do not.
bool can_swap(Review *review, const Operation *operation, const Ast *first, const Ast *second);
// Whether the dot's function depends on its arguments alone, and has no effect.
bool dot_is_pure(const Operation *dot);
bool dot_may_raise(const Operation *dot);

// ownership.c
// The uses of one name in a scope.
typedef struct {
    const Ast *scope;
    Name name;
    Nodes targets; // where it is assigned to
    Nodes reads;   // all other mentions, with that as a parameter
} Variable;
Variable variable_in(Review *review, const Ast *scope, Name name);
// Whether, while `loop` runs, the variable is all that leads to its array.
bool is_sole_owner(Review *review, const Variable *variable, const Ast *loop);
// Whether it only ever holds arrays that its own scope has made.
bool holds_only_new_arrays(Review *review, const Variable *variable);
bool is_value_unused(Review *review, const Operation *operation, const Ast *node);
// Whether the library's function always gives an array of its own.
bool makes_new_array(const Operation *operation);

// formula.c
// Elementwise work on arrays of one size, which dots would make one loop.
typedef struct {
    const Operation *reader;
    size_t index;
} Input;

typedef struct {
    const Operation *root; // a `materialize`, a `materialize!`, or an operator without a dot
    Operations parts;      // those and the dots, from the root down
    LIST(Input) leaves;    // the operands that are no part, from left to right
} Formula;

// An operator without a dot that runs a loop over whole arrays.
bool is_undotted(const Review *review, const Operation *operation);
// NULL unless the operation is the root of one.
const Formula *formula_at(Review *review, const Operation *operation);
static inline const AbstractValue *leaf_value(Input leaf) {
    return leaf.reader->call.items[leaf.index];
}
// Whether the loop reads each element of the leaf once.
bool fills_formula(const Formula *formula, const AbstractValue *operand);
// Whether its operands can be read at any moment of its run, with the same outcome.
bool is_order_free(Review *review, const Formula *formula);
// Whether it can run as one loop, which writes an existing array if `is_stored`.
bool can_fuse(Review *review, const Formula *formula, bool is_stored);

// gain.c
// Of the array that the operation makes.
double time_to_make(const Operation *made);
double time_to_make_all(Operations made);
// Whether the expression around `reader` takes so long that the time is not felt.
bool is_saving_hidden(const Review *review, const Operation *reader, double saved);
// Makes a note of the finding if so.
void excuse_if_hidden(const Review *review, Finding *finding, double saved);
// The same if one loop for all of the formula would gain nothing.
void excuse_if_too_long(const Formula *formula, Finding *finding);
bool has_costly_dot(const Formula *formula);

// fusion.c
// Dots each operator. `x += y` becomes `x .+= y` if `is_in_place`.
void add_dots(Review *review, const Formula *formula, bool is_in_place, Edits *edits);
// `x = …` and `x += …` become `x .= …` and `x .+= …`.
void dot_assignment(const Ast *assignment, Edits *edits);
// How many arrays Julia makes for the operator: `a + b + c` may be one loop, or two.
size_t julia_loops(const Operation *operator);
size_t loop_count(const Review *review, const Formula *formula);
// Whether dots up to the outermost operator leave the result, and the loops around it, as they are.
bool can_dot_root(const Review *review, const Formula *formula);
bool updates_are_simple(const Review *review, const Formula *formula);
bool breaks_fusion(const Review *review, const Formula *formula);
Rule fusion_break;

// slices.c
bool is_copying_index(const Review *review, const Operation *operation);
// Whether Julia would copy a view of the operand, to keep it apart from `destination`.
bool may_overlap(Review *review, const Ast *operand, const AbstractValue *value,
                 const Operation *store);
// Whether the loop would take its divisions one at a time, which outweighs any array that is
// spared. `takes_views` if its slices are to become views.
bool waits_for_division(Review *review, const Formula *formula, bool takes_views);
// Whether it is `a[i] += …` for a slice.
bool updates_slice(const Review *review, const Formula *formula);
Rule sliced_operands, sliced_argument, slice_store, shifted_slice;

// overlaps.c
// The bytes of the operand that Julia copies before the loop, or 0.
int64_t overlap_bytes(const Stage *loop, size_t position);
void find_overlaps(Explanation *explanation, const Stage *loop);

// temporaries.c
Finding *draft_temporary(const Operation *reader, const Operation *maker, const char *fate);
// What can stand for the call among a loop's operands, with no array made; or NULL.
const char *lazy_form(Review *review, const Operation *maker);
// A statement that writes what the library's call gives into `destination`, an array of the same
// type and size that no operand overlaps; or NULL.
const char *writing_form(Review *review, const Operation *maker, const char *destination);
// The call whose array is all that `destination .= …` copies, or NULL.
const Operation *sole_source(const Review *review, const Operation *store);
Rule spare_operand, spare_source, spare_diagonal;

// mapped.c
Rule spare_mapped;

// reduced.c
Rule spare_reduced, spare_counted;

// in_place.c
// Whether `x = formula`, or `x += …`, can write into the array that `x` holds.
bool can_update_in_place(Review *review, const Formula *formula);
Rule update_in_place, hoisted_allocation;

// named.c
Rule named_operands;

// extents.c
// Whether a statement that always runs before the loop, or a parameter, gives the name a value.
bool is_set_before(const Review *review, const Ast *loop, Name name);
// Code that makes an array like the operation's from what is known before `loop`, or NULL.
const char *allocation_before(Review *review, const Operation *root, const Ast *loop);
