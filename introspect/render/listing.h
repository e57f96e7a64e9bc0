// What a command prints: lines that know their subexpression. Text, colour and JSON all come from
// the same lines.
#pragma once

#include "core/ir/print.h"
#include "introspect/account/inspection.h"
#include "introspect/render/json_build.h"

typedef enum {
    LINE_CODE,
    LINE_PROSE,
    LINE_HEADING, // a comment in the listing's language
    LINE_PROBLEM,
    LINE_ADVICE,
} LineKind;

typedef struct {
    LineKind kind;
    const char *text;
    const char *comment;            // or NULL. Those of neighbouring lines are aligned
    Span span;                      // or nowhere
    const Stage *stage;             // whose code or title it is, or NULL
    const Origin *origin;           // of that code, or NULL
    const Instruction *instruction; // that it shows, or NULL
} Line;

typedef struct {
    LIST(Line) lines;
    const char *comment_mark; // "#" unless it is set
    json_t *details;          // keys for the JSON object, beside those that every command has
} Listing;

void listing_add(Listing *listing, LineKind kind, Span span, const char *pattern, ...)
    PRINTF_LIKE(4);
// A blank line, unless nothing stands before it.
void listing_break(Listing *listing);
// A line of the stage's code, with the words of the user's that it comes from.
void listing_add_code(Listing *listing, const char *text, const Stage *stage, const Origin *origin);
void listing_add_ir(Listing *listing, const Stage *stage, IrLines lines);
// "Loop 2: x .+ y → 2-element Vector{Float64}".
const char *stage_title(const Inspection *inspection, const Stage *stage);
bool stage_holds_loops(const Inspection *inspection, const Stage *stage);
// Whether the stage's own code is worth listing. The prelude's way to a loop is not.
bool stage_has_code(const Inspection *inspection, const Stage *stage);
// Starts a stage's part of the listing with its title, and what is assumed of it.
void listing_add_title(Listing *listing, const Inspection *inspection, const Stage *stage);
// A line for each cause that left calls unchecked, and for each call whose loops are only counted.
void listing_add_omissions(Listing *listing, const Inspection *inspection, LineKind kind);
// Why the stage has no compiled code.
void listing_add_excuse(Listing *listing, const Stage *stage);

// Prose is broken to fit in `columns`, unless that is 0.
const char *listing_text(const Listing *listing, bool in_colour, size_t columns);
