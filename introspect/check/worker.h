// What the parts of a worker share.
#pragma once

#include "introspect/check/results.h"

#include <time.h>

// A dotted expression or a slice that no other holds.
typedef struct {
    Span span;
    bool is_reached;
    const char *obstacle; // why a part of it was not followed, or NULL
} ArrayExpression;

// What the top level has done to the foresight: it has followed code, or made a global constant.
typedef struct {
    Span place;
    const IrFunction *code;
    Binding *constant;
    const Foresight *before; // kept for some steps only
} TopStep;

// A statement of a file or a module, and the steps that it took.
typedef struct {
    Module *module;
    size_t first_step, end_step;
} TakenStatement;

typedef struct {
    Source *source;
    Ast *statements;
    LIST(ArrayExpression) expressions; // in the order of the text
} LoadedFile;

// A method of the user's that a dot calls for its elements.
typedef struct {
    const Stage *stage;
    Instance *instance;
} ElementCall;

typedef struct {
    const CheckOptions *options;
    Results results;
    LIST(LoadedFile *) files;
    Map file_of_source;
    Inspection *script; // of the top-level statements
    Foresight *foresight;
    LIST(TopStep) steps;
    clock_t copied_at; // when a step last kept the foresight
    Map taken;         // by `place_key`
    LIST(Inspection *) inspections;
    LIST(ElementCall) element_calls; // once it is prepared for revisions
    MethodList methods;              // that the files define
    Map open_functions; // the types of those that may be called in ways that `script` has not seen
    Map unseen_names;   // that code holds which was not followed
    LIST(Span) unknown_macros;
    Map is_blamed; // the causes of the places that have been listed as unchecked
    bool defines_module;
    CallsByPlace seen; // by all its inspections
} Worker;

// worker.c
Worker *worker_new(const CheckOptions *chosen, const char *path, Foresight *foresight);
// Finds the results for one file and those that it includes, without running it or by running it.
Worker *examine_file(const CheckOptions *chosen, const char *path, bool runs);
void add_findings(Worker *worker, Inspection *inspection);
void add_findings_of_script(Worker *worker);
void add_findings_of_syntax(Worker *worker, Ast *statement);

// limits.c
// Does the work under limits of steps, time and memory. Returns why it failed, or NULL.
const char *attempt_limited(void (*work)(void *context), void *context);
// The same, unless the worker has had its time or its memory.
const char *attempt_in_time(void (*work)(void *context), void *context);
// For the rest of the present attempt.
void lift_limits(void);
// For a fork of a worker that does a little and ends.
void renew_limits(void);
// With 0, it ends the interrupts.
void interrupt_after(clockid_t clock, unsigned seconds);
bool is_interrupt(const Value *exception);
const char *exception_text(Value *exception);

// load.c
// Performs the file's definitions, and follows its other statements into `script`.
void load_file(Worker *loading, Source *source);
// The same for one statement.
void load_statement(Worker *loading, Ast *statement, Module *module);
// NULL if the worker has not come to it.
const TakenStatement *taken_statement(const Worker *loaded, const Ast *statement);

// steps.c
// Notes the step, which the caller is about to take.
void add_step(Worker *worker, TopStep step);
// The last step, up to that one, that has kept the foresight. There must be steps.
size_t step_with_foresight(const Worker *worker, size_t step);
void repeat_step(TopStep step, Foresight *foresight);

// roots.c
// Every call with keywords goes through one function, which says nothing of the callee.
const AbstractValue *function_called(const Operation *operation);
// Follows each method that nothing has led to.
void follow_uncalled_methods(Worker *worker);

// coverage.c
// Parses the source when it is first met. NULL for code that is no file's.
LoadedFile *loaded_file(Worker *worker, Source *source);
// Notes what the operations and the gaps from those positions on have covered.
void cover(Worker *worker, const Inspection *inspection, size_t first_operation, size_t first_gap);
// For the expressions that hold the code. Returns whether there is one.
bool note_obstacle(Worker *worker, Span code, const char *reason);
// Gives all that lies in the span, and has not been reached, a reason.
void leave_unchecked(Worker *worker, Span span, const char *reason);
bool has_unreached_expression(Worker *worker, Span span);
void report_coverage(Worker *worker);
