// A program whose text has changed since a worker examined it.
//
// Examining it again may take seconds. A revision looks only at the top-level statements that are
// new, in the context that the worker found: a function at the calls that reached the old one, and
// other code with the globals at its place. The results for the rest move with their text. So it
// misses what a change means for other statements, and it shows no fix to be safe.
#pragma once

#include "introspect/check/worker.h"

typedef struct {
    Span earlier, now;
} KeptStatement;

typedef struct {
    Ast *syntax;
    Module *module;
    size_t step; // of the earlier worker's, before which it stands
} AddedStatement;

typedef struct {
    Source *earlier, *now;
    LIST(KeptStatement) kept;
    LIST(AddedStatement) added;
} FileChange;

typedef struct {
    Worker *earlier;
    Worker *later; // of the added statements
    LIST(FileChange *) changes;
    LIST(Span) revisited; // calls in kept statements, which `later` has followed too
} Revision;

// changes.c
// Compares each of the worker's files with the source that is now held for it.
void find_changes(Revision *revision);
// Where the written code lies in the present text. Nowhere if its statement has gone.
Span span_now(const Revision *revision, Span span);
bool is_gone(const Revision *revision, Span span);
bool is_added(const Revision *revision, Span span);

// revise.c
// It changes the runtime, so a worker can be revised only once.
Revision *revise(Worker *worker);
Results revised_results(const Revision *revision);

// revisit.c
// Call it once, when the worker has finished.
void prepare_revisions(Worker *worker);
// Follows the changed methods at the calls that reached the old ones.
void revisit_calls(Revision *revision);
