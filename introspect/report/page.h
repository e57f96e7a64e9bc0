// The web pages of `@report` and `dotlens check`. They are whole without their script, which only
// lights and pins.
//
// An element names the code that it stands for in `data-span`, as `source:start:end` in bytes.
// Pointing at it chooses the first of those, and lights each element that has it or lies within it.
// One that holds a whole loop has `data-under`: the loop's code, and the calls that lead there.
#pragma once

#include "introspect/account/spot.h"
#include "introspect/findings/finding.h"

typedef LIST(Span) SpanList;

typedef struct {
    Text html;
    LIST(Source *) sources;
    SpanList targets; // the first span of each element so far
    SpanList spans;   // all of them
} Page;

// What the page says of a place, from the mildest.
typedef enum { MARK_NONE, MARK_CHECKED, MARK_NOTE, MARK_UNCHECKED, MARK_PROBLEM, MARK_ERROR } Mark;

typedef struct {
    Mark mark;
    Span span; // as it is written, or nowhere
    const char *message;
    const Finding *finding;          // or NULL
    const char *expansion, *callers; // as in a `Result`, or NULL
} Card;

typedef LIST(Card) CardList;

// page.c
// The pattern is markup, and takes `%d` and `%s`. Each string enters as text, whatever it holds.
void page_write(Page *page, const char *pattern, ...) PRINTF_LIKE(2);
// Text in which backticks set off code.
void page_write_prose(Page *page, const char *text);
// A start tag. Only spans of the user's code count.
void page_open(Page *page, const char *tag, const char *classes, SpanList spans);
void page_open_group(Page *page, const char *tag, const char *classes, SpanList under);
// What has been written since it was last taken.
const char *page_take(Page *page);
typedef struct {
    const char *kind, *title, *headline; // text
    Mark verdict;
    const char *side, *main; // markup
} PageParts;
const char *page_html(PageParts parts);
const char *mark_name(Mark mark);
SpanList one_span(Span span);

// excerpts.c
typedef struct Excerpt Excerpt;
// Source in colour, with the cards' places marked. Each part of it stands for the smallest of the
// `targets` around it.
const Excerpt *excerpt_new(Span span, CardList cards, SpanList targets);
SpanList excerpt_lines(const Excerpt *excerpt);
void write_source_line(Page *page, const Excerpt *excerpt, Span line, bool is_numbered);
// The blanks with which it starts.
Span indentation(Span lines);
// The lines that the span touches, as far as they lie in `frame` if it does.
Span lines_around(Span span, Span frame);

// cards.c
Card card_of_finding(const Finding *finding);
// MARK_CHECKED if there is nothing worse than a note.
Mark worst_mark(CardList cards);
// For the margin of its line.
void write_card(Page *page, Card card);
// With its place and its line. `frame` is the inspected expression.
void write_quoting_card(Page *page, Card card, Span frame);
// For a list: only its place, its message and the start of its code.
void write_brief_card(Page *page, Card card);

// sources.c
// The outermost function around it, or else its top-level statement, or NULL.
const Spot *definition_around(Span span);
// The expression, and the whole of each definition to which the page links so far. Returns whether
// there is any.
bool write_sources(Page *page, const Inspection *inspection, CardList cards);

// trees.c
void write_tree(Page *page, const Stage *stage, const Listing *remarks);

// links.c
typedef enum { ROW_KEPT, ROW_ADDED, ROW_REMOVED } Change;

typedef struct {
    Line line;
    SpanList spans;
    Change change;
} Row;

typedef LIST(Row *) Rows;

// The lines between two blank ones.
typedef struct {
    Rows rows;
    const Stage *stage; // whose code it is, or NULL
} Paragraph;

typedef LIST(Paragraph *) Paragraphs;

// Each part of each dotted expression gets the lines that compute it.
Paragraphs linked_paragraphs(const Listing *listing, const Inspection *inspection);
// The stage's code, and the user's calls that lead to it.
SpanList spans_above(const Stage *stage);

// changes.c
// Marks how the code of each paragraph differs from that of the one before, in the same stage.
void mark_changes(Paragraphs paragraphs);

// listings.c
// `pane` is the title of the pane that it stands in.
void write_listing(Page *page, Paragraphs paragraphs, const char *comment_mark, const char *pane);
