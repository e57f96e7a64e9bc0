// The one model of an inspected expression, which every command reads.
//
//     sin.(sort(x .+ 1))    operations: broadcasted, materialize, sort, broadcasted, materialize
//                           stages:     1 the loop of `x .+ 1`, 2 the loop of `sin.(…)`
//
// watch.c evaluates the operands and stops at the outermost call. Before each call, follow.c reads
// inference's account of it. So each loop that would run is a stage, or lies under a call that is
// listed as unchecked. observe.c runs the whole expression instead.
#pragma once

#include "core/broadcast/nest/nest.h"
#include "core/infer/account/account.h"
#include "core/object/error.h"
#include "core/syntax/ast.h"
#include "introspect/account/survey.h"

typedef LIST(struct Operation *) OperationList;

// A call in the expression, or in a method that the expression reaches.
typedef struct Operation {
    const Instruction *lowered; // NULL for the call of a command's function form
    Span span;
    AbstractValues call;       // the callee and the arguments, with splats spread out
    struct Operation **inputs; // for each of those, the call that is written in its place, or NULL
    struct Operation *user;    // of which it is an input, or NULL
    struct Operation *caller;  // in whose method it stands, or NULL
    OperationList inner;       // of which it is the caller
    Instance *instance;        // NULL for a builtin, and when it is chosen as the code runs
    const AbstractValue *result;
    const CallRecord *record;   // or NULL
    const Instruction *culprit; // as in a `CallRecord`
    const struct Stage *stage;  // of a call of the driver, or of a `materialize` with no loop
    bool is_claimed;            // an allocation that has become a loop's destination
    int64_t runs;               // in a run
    TypeList observed_types;    // the same
} Operation;

typedef enum {
    STAGE_LOOP,     // a broadcast that the driver runs
    STAGE_LOOPLESS, // one that a method computes: over scalars or tuples, or by the user's `copy`
    STAGE_OVERLOAD, // a dot that a `broadcasted` method takes over
    STAGE_CALL,     // the outermost call, when it is no dot
} StageKind;

typedef enum {
    NAMES_AS_WRITTEN,     // `2.5`, `A'`
    NAMES_AS_IDENTIFIERS, // `c`, `A_2`
    NAMING_COUNT
} Naming;

// Something that runs, and has a listing.
typedef struct Stage {
    const struct Inspection *inspection;
    StageKind kind;
    Span span;
    Operation *operation; // the innermost of the user's that leads to it
    Instance *instance;   // the method that runs it
    Type *type;           // of the result, or of a loop's destination
    int first_node;       // the id of its outermost dot

    // Of a LOOP or a LOOPLESS stage. Arrays go by position, and end with the destination.
    Expression expression;     // a value is NULL where only its type is known
    Span *spans;               // in the user's code, or nowhere
    const Shape *shapes;       // NULL if they are unknown
    Name *names[NAMING_COUNT]; // which `stage_names` makes on first use

    // Of a LOOP.
    int number;     // from 1
    const Job *job; // NULL if only types are known, and then the plan is assumed
    const Plan *plan;
    bool may_vary;        // it is reached again with sizes that are not known
    bool allocates;       // its destination
    const Operation *run; // the call of the driver
    int64_t runs;         // in a run
    // In a fused run: what it computes in place of reading it, and whether it only moves memory.
    LIST(Span) inlined;
    bool is_copy;
} Stage;

typedef LIST(Stage *) StageList;

// A call of the user's under which the account has a gap.
typedef struct {
    const Operation *operation;
    const char *reason;         // a clause
    const Instruction *culprit; // as in a `CallRecord`
} Unchecked;

typedef struct Inspection {
    Ast *syntax; // NULL for a command's function form
    Module *module;
    Span span;
    const char *source;
    Operation *outermost;     // NULL if nothing has been evaluated
    OperationList operations; // each before those inside it
    StageList stages;         // in the order in which they run
    int loop_count, node_count;
    StageList library_loops; // the many of one call, such as `A \ b`, which are only counted
    LIST(Unchecked) unchecked;
    // How far its calls stand for all that the program can make. A fix is safe only for those.
    enum {
        CALLS_ARE_SAMPLES,  // of a command
        CALLS_ARE_ALL,      // of a script: each statement, and each method that needs no argument
        CALLS_ARE_DECLARED, // of one method of a library, on the concrete types that it declares
        CALLS_ARE_GUESSED,  // the same, with usual types for abstract ones, or with none
    } calls;
    bool lacks_callers; // it holds some paths of a program, and the others are taken to be alike
    bool has_run;       // it tells what ran, and not what would
    bool is_fused;      // its loops are those that the queue made, and not those of the dots
} Inspection;

// watch.c
// `thunk` is the expression as a closure, in which `type_operand` makes each `::T`.
void inspect_thunk(Inspection *inspection, Value *thunk);
void inspect_call(Inspection *inspection, AbstractValues call);
Value *type_operand(Type *type);

// observe.c
void inspect_run(Inspection *inspection, Value *thunk);
// The same for any work, as far as it gets. The error's exception is NULL if it has ended well.
Error inspect_work(Inspection *inspection, void (*work)(void *context), void *context);

// fused.c
void inspect_fused(Inspection *inspection, Value *thunk);

// follow.c
// Adds what the call would run, and may learn more of its result.
void operation_follow(Inspection *inspection, Operation *operation);
// The same, where `call` is what the interpreter makes of it.
void follow_call(Inspection *inspection, Operation *operation, AbstractValues call);
// Adds a root, which is a top-level statement if `instance` is NULL.
void follow_root(Inspection *inspection, const CallRecord *record, Instance *instance);
// Adds the calls of a body that are written in the inspection's span, as if a command had them.
void follow_part(Inspection *inspection, const CallRecord *body);
// Once all has been followed, moves stages to `library_loops`.
void set_library_loops_aside(Inspection *inspection);

// unchecked.c
void add_gap(Inspection *inspection, Operation *operation);
// Whether it is sure to raise because the sizes under a dot do not fit. It must have a record.
bool fails_on_sizes(const Operation *operation);
// One value of unknown type leaves every call that it reaches unchecked.
typedef struct {
    Unchecked first;
    size_t count;
} UncheckedCause;
typedef LIST(UncheckedCause) UncheckedCauses;
UncheckedCauses unchecked_causes(const Inspection *inspection);

// operation.c
// Records a call, whose `inputs` are those of `made` under each operand of `lowered`.
Operation *operation_new(Inspection *inspection, Operation *caller, const Instruction *lowered,
                         AbstractValues call, Map *made);
// Whether it is a `materialize` that is left to the reduction that takes it.
bool operation_is_deferred(const Operation *operation);
// Whether it calls the function of that name in Base.
bool operation_calls(const Operation *operation, const char *name);
// Whether a loop of the user's, a comprehension or a dot may run it many times.
bool operation_is_repeated(const Operation *operation);
// Whether it is written outside any function.
bool operation_is_top_level(const Operation *operation);
bool operation_is_dot(const Operation *operation);
// The `broadcasted` method that takes over the dot, or NULL.
Instance *operation_overload(const Operation *dot);
bool operation_is_within(const Operation *operation, const Operation *outer);
// The nearest operation, from this one outwards, that the user wrote.
Operation *operation_of_user(Operation *operation);
// As against the prelude's: a package's method counts too.
bool is_users_method(const Method *method);
bool is_array_type(Type *type);

// reduction.c
// For a reduction that is written in the inspected expression itself.
void follow_reduction(Inspection *inspection, Operation *reduction);
// Of the reduction that is being read.
bool reduction_is_fused(const Inspection *inspection, const Operation *reduction);
// Once it has been read, gives it the operand that the reducing function gets.
void settle_reduction(const Inspection *inspection, Operation *reduction);

// unfuse.c
// Adds the loops of the Broadcasted's inner dots, and gives what is left of it for `run`.
const AbstractValue *follow_unfused(Inspection *inspection, Operation *run,
                                    const AbstractValue *lazy);

// stage.c
// `run` is the call of the driver.
// Whether the prelude has made its destination for it, which no later loop can then say.
bool claim_destination(const Inspection *inspection, const Operation *run);
Stage *loop_new(Inspection *inspection, Operation *run, bool allocates);
void add_loop(Inspection *inspection, Operation *run, bool allocates);
// Numbers the stage, and appends it.
void add_stage(Inspection *inspection, Stage *stage);
// Removes the stages, to add some of them again.
StageList take_stages(Inspection *inspection);
void add_loopless(Inspection *inspection, Operation *materialize, Instance *instance);
void add_method_stage(Inspection *inspection, StageKind kind, Operation *operation,
                      Instance *instance);
// Whether a run may take another plan, since this one rests on what is not known before it.
bool loop_is_assumed(const Stage *loop);
// The id of a dotted call.
int stage_node(const Stage *stage, const Term *term);
// What the term calls for an element: several methods for a union, and none if that is not known.
typedef LIST(Instance *) InstanceList;
InstanceList term_instances(const Term *term);
// A loop's kernel, built as the driver builds it but in the user's names. NULL if only the
// interpreter can run it. `observer` may be NULL.
Nest *stage_nest(const Stage *stage, Naming naming, PassOptions pass_options,
                 const Observer *observer);

// stage_spans.c
// The subexpression that code of the stage's kernel comes from, or nowhere.
Span stage_span(const Stage *stage, const Origin *origin);

// user_text.c
// Where the term is written, or else the nearest one around it.
Span term_span(const Stage *stage, const Term *term);
// The `^` of `x .^ 2` is an operand of `literal_pow`, but the user wrote none.
bool term_is_implied(const Stage *stage, const Term *term);
// The text of a span on one line, cut short if it is long.
const char *brief(Span span);
// The node of the user's source that has this span, before macros are expanded, or NULL.
Ast *syntax_at(Span span);
// The whole tree in which those nodes lie.
Ast *syntax_of(Source *source);
// Where argument `index` of the call is written, or nowhere. The callee is 0.
Span argument_span(const Operation *operation, size_t index);
// The same for a call that has a site.
Span dot_operand_span(const Operation *dot, size_t index);
const char *stage_source(const Inspection *inspection, const Stage *stage);
const char *term_source(const Stage *stage, size_t position);
// "2×3 Matrix{Float64}". `shape` may be NULL.
const char *summary_of(Type *type, const Shape *shape);
// The bounds of its loops, or NULL if they are unknown.
const Shape *stage_shape(const Stage *stage);
// Whether the loop fills a buffer, from which a result of the values' own type is then made.
bool stage_is_narrowed(const Stage *stage);
const char *stage_summary(const Stage *stage);
// "fused_sin_add".
const char *kernel_name(const Stage *stage);

// names.c
// By position. The inspection must be complete.
const Name *stage_names(const Stage *stage, Naming naming);
