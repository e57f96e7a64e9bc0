// Something to change or to know, as `@explain`, `@report` and `dotlens check` all show it.
#pragma once

#include "introspect/account/seen_calls.h"
#include "introspect/commands/command.h"

typedef enum { PROBLEM, NOTE } Severity;

typedef struct {
    Span span; // to replace; an empty one inserts
    const char *text;
} Edit;
typedef LIST(Edit) Edits;

// An effect of the finding's cause, or another part of it.
typedef struct {
    Span span;
    const char *message;
} RelatedPlace;

typedef struct {
    const char *kind;
    Severity severity;
    Span span; // of the cause
    const char *message;
    LIST(RelatedPlace) related;
    const char *fix, *caveat; // code to try instead, and what else it changes; or NULL
    Edits edits;              // that make the fix: all of them, or none
    bool is_safe;             // they change no value, aliasing, exception or order of effects
    bool needs_proof;         // it is no finding unless its fix is safe for every call
    // What it costs in Julia. `check` ranks by this, and makes a note of a small cost that is paid
    // once.
    bool is_cost;               // and no wrong answer
    const Operation *operation; // that pays it, or NULL
    int64_t elements;           // each time; -1 if that is unknown
    bool is_repeated;           // it was reported again, for another call
} Finding;

typedef LIST(Finding *) FindingList;

// Whether it tells of a gain that Julia would not have.
static inline bool finding_is_of_dotlens(const Finding *finding) {
    return strcmp(finding->kind, "julia-differs") == 0;
}

// All that the finders see in the request's inspection.
FindingList findings_of(const Request *request);
// Those that follow from a top-level statement as it is written, given all that has been `seen`.
// Only a command's `findings_of` has these too.
FindingList findings_of_syntax(Ast *statement, const CallsByPlace *seen);
// With the keys of a place, and `column`.
json_t *place_json(const Inspection *inspection, Span span);
// Adds a related place, unless the finding has one on that line.
void relate(Finding *finding, Span span, const char *message);
// The code that a macro has made in its place, or NULL.
const char *finding_expansion(const Finding *finding);
json_t *finding_json(const Inspection *inspection, const Finding *finding);
