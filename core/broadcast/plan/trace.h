// Reports what loops do as they run: each array that is realized, and each load and store.
//
// A traced kernel is the scheduled one with a call after each access, so the lines come in the
// order of the real loop, on one thread. With tracing off, no kernel holds a trace of it.
#pragma once

#include "core/broadcast/plan/job.h"

enum { TRACE_REALIZE = 1, TRACE_STORES = 2, TRACE_LOADS = 3 };

typedef struct {
    int level;          // 0 when off
    int64_t lines_left; // one more is printed to say that the rest are left out
    bool is_to_errors;  // standard error, not standard output
} Tracing;

extern Tracing tracing;

// Where the user asked for a loop, and then for each one that it has taken in.
typedef LIST(Span) Labels;
// An array operation of the prelude is named by the user's call of it, which must be running.
Span job_span(const Job *job);

// Is told of each loop as it really runs, and of each large copy.
typedef struct {
    void (*observe)(void *context, const Job *job, Labels labels, bool is_copy);
    void *context;
} RunObserver;
extern const RunObserver *run_observer;

// Each of these prints a line if the level asks for it. Indices count from 0.
void trace_realize(const Job *job, Labels labels); // which may be none
void trace_access(const Job *job, size_t position, const int64_t *index, Value *item);

// The element that a loop with side effects is computing.
typedef struct {
    const Job *job;                           // NULL outside any such loop
    const int64_t *index;                     // kept by the interpreter, or else
    const volatile int64_t *first, *progress; // by a kernel: its box, and its status
} Cursor;

extern Cursor current_element;

void index_of_element(Shape shape, int64_t element, int64_t *index);
const char *index_text(const int64_t *index, size_t rank); // "[2, 1]"
void define_trace_builtins(void);
