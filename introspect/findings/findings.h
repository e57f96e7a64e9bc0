// What @explain has to say. Each file here looks for some kinds of finding in one inspection, and
// reports only what it can show: a problem is something to change, and a note something to know.
#pragma once

#include "introspect/findings/finding.h"

// Arrays, and their bytes, which are -1 once any are unknown.
typedef struct {
    int count;
    int64_t bytes;
} Tally;

typedef struct {
    const Request *request;
    const Inspection *inspection;
    Cost *costs;    // by loop number
    bool *is_spare; // by loop number: whether a dot would merge it into the next
    Tally copies;   // the temporary arrays that no loop makes
    FindingList findings;
} Explanation;

Explanation explanation_of(const Request *request);
// A second finding of one kind at one place is dropped, though the caller can still fill it in.
Finding *report(Explanation *explanation, Severity severity, const char *kind, Span span,
                const char *pattern, ...) PRINTF_LIKE(5);
void count_array(Tally *tally, int64_t bytes);
// "3.8 MiB".
const char *bytes_text(int64_t bytes);

// rewrite.c
void add_insertion(Edits *edits, Source *source, uint32_t position, const char *text);
// Whether its text is new to `edited`, which it joins. A macro may use its argument many times, and
// a method may be reached with many types.
bool is_first_edit(Map *edited, const Operation *operation);
// The whole expression in which the operation is written.
Span enclosing_expression(const Inspection *inspection, const Operation *operation);
// Makes those of the edits that lie in `whole`. They must not overlap.
const char *rewritten(Span whole, Edits edits);

typedef void Finder(Explanation *explanation);
Finder find_fusion_breaks, find_copies, find_type_problems, find_loop_findings, find_overloads,
    find_device_problems, find_reuse;
// Whether it is an operator without a dot that the prelude runs as one.
bool is_undotted_loop(const Inspection *inspection, const Operation *operation);
// The first character of the operator that follows an operand.
Span sign_after(const Ast *operand);
// What the term's function does beyond computing its value, or NULL.
const char *side_effect_of(const Term *term);

// passes.c: "merges dimensions, works in tiles", or NULL.
const char *passes_text(const Stage *stage, const Nest *nest);
// Those of them that Julia lacks, or NULL.
const char *passes_unlike_julia(const Nest *nest);
