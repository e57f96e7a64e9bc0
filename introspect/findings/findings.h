// What @explain has to say. Each file here looks for some kinds of finding in one inspection, and
// reports only what it can show: a problem is something to change, and a note something to know.
#pragma once

#include "introspect/findings/finding.h"

typedef struct {
    const Request *request;
    const Inspection *inspection;
    Cost *costs; // by loop number
    FindingList findings;
} Explanation;

Explanation explanation_of(const Request *request);
// A second finding of one kind at one place is dropped, though the caller can still fill it in.
Finding *report(Explanation *explanation, Severity severity, const char *kind, Span span,
                const char *pattern, ...) PRINTF_LIKE(5);
// "3.8 MiB".
const char *bytes_text(int64_t bytes);

// rewrite.c
void add_insertion(Edits *edits, Source *source, uint32_t position, const char *text);
// The whole expression in which the operation is written.
Span enclosing_expression(const Inspection *inspection, const Operation *operation);
// Makes those of the edits that lie in `whole`. They must not overlap.
const char *rewritten(Span whole, Edits edits);

typedef void Finder(Explanation *explanation);
Finder find_spare_arrays, find_type_problems, find_loop_findings, find_overloads,
    find_device_problems, find_reuse;
// The first character of the operator that follows an operand.
Span sign_after(const Ast *operand);
// What the term's function does beyond computing its value, or NULL.
const char *side_effect_of(const Term *term);

// arrays/allocation.c: what the whole inspected call costs in Julia.
typedef struct {
    int64_t bytes;   // -1 if a size or a count is unknown
    int temporaries; // places that make an array only to pass it on
    bool makes_arrays;
} JuliaCost;
JuliaCost julia_cost(Explanation *explanation);

// passes.c: "merges dimensions, works in tiles", or NULL.
const char *passes_text(const Stage *stage, const Nest *nest);
// Those of them that Julia lacks, or NULL.
const char *passes_unlike_julia(const Nest *nest);
