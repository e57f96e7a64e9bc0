// The user's source on a page. Each byte is painted, and bytes that look alike make one element.
#include "introspect/render/colours.h"
#include "introspect/report/page.h"

#include <stdlib.h>

typedef struct {
    Colour colour;
    Mark mark;
    const Span *target; // or NULL
} Paint;

struct Excerpt {
    Span span;
    Paint *paints;
};

static Paint *paint_at(const Excerpt *excerpt, uint32_t position) {
    return &excerpt->paints[position - excerpt->span.start];
}

// It is empty if they share nothing.
static Span shared_part(Span span, Span frame) {
    if (span.source != frame.source) return (Span){0};
    return (Span){span.source, span.start > frame.start ? span.start : frame.start,
                  span.end < frame.end ? span.end : frame.end};
}

static void paint_colours(const Excerpt *excerpt) {
    Span span = excerpt->span;
    for (uint32_t position = span.start; position < span.end;) {
        Coloured token = source_token(span.source->text + position);
        for (; token.length && position < span.end; token.length--)
            paint_at(excerpt, position++)->colour = token.colour;
    }
}

static void paint_mark(const Excerpt *excerpt, Card card) {
    Span part = shared_part(card.span, excerpt->span);
    for (uint32_t position = part.start; position < part.end; position++)
        if (paint_at(excerpt, position)->mark < card.mark)
            paint_at(excerpt, position)->mark = card.mark;
}

static int compare_longest_first(const void *left, const void *right) {
    const Span *first = left, *second = right;
    int64_t order = (int64_t)(second->end - second->start) - (first->end - first->start);
    if (!order) order = (int64_t)first->start - second->start;
    return (order > 0) - (order < 0);
}

static void paint_targets(const Excerpt *excerpt, SpanList all) {
    SpanList targets = {0};
    EACH (span, all)
        if (span_contains(excerpt->span, span)) PUSH(targets, span);
    if (targets.count) qsort(targets.items, targets.count, sizeof(Span), compare_longest_first);
    EACH (span, targets) {
        if (span_index && spans_are_equal(span, targets.items[span_index - 1])) continue;
        for (uint32_t position = span.start; position < span.end; position++)
            if (paint_at(excerpt, position)->colour != COLOUR_COMMENT)
                paint_at(excerpt, position)->target = &targets.items[span_index];
    }
}

const Excerpt *excerpt_new(Span span, CardList cards, SpanList targets) {
    const Excerpt *excerpt = NEW(Excerpt, span, NEW_ARRAY(Paint, span.end - span.start + 1));
    paint_colours(excerpt);
    EACH (card, cards) paint_mark(excerpt, card);
    paint_targets(excerpt, targets);
    return excerpt;
}

SpanList excerpt_lines(const Excerpt *excerpt) {
    Span rest = excerpt->span;
    SpanList lines = {0};
    for (const char *line_break = rest.source->text; line_break;) {
        Span line = shared_part(span_whole_line(rest), rest);
        PUSH(lines, line);
        line_break = memchr(rest.source->text + rest.start, '\n', rest.end - rest.start);
        if (line_break) rest.start = (uint32_t)(line_break + 1 - rest.source->text);
        if (rest.start == rest.end) break;
    }
    return lines;
}

static bool look_alike(const Paint *left, const Paint *right) {
    return left->colour == right->colour && left->mark == right->mark &&
           left->target == right->target;
}

static void write_piece(Page *page, const Paint *paint, Span piece) {
    const char *text = span_text(piece);
    if (look_alike(paint, &(Paint){0})) {
        page_write(page, "%s", text);
        return;
    }
    const char *tag = paint->mark > MARK_CHECKED ? "mark" : "span",
               *space = paint->mark && paint->colour ? " " : "";
    page_open(page, tag,
              format("%s%s%s", mark_name(paint->mark), space, colour_name(paint->colour)),
              paint->target ? one_span(*paint->target) : (SpanList){0});
    page_write(page, "%s</%s>", text, tag);
}

Span indentation(Span lines) {
    Span blank = {lines.source, lines.start, lines.start};
    while (blank.end < lines.end && strchr(" \t", lines.source->text[blank.end])) blank.end++;
    return blank;
}

static int columns_of(Span blank) {
    enum { TAB_SIZE = 4 }; // as in page.css
    int columns = 0;
    for (const char *next = span_text(blank); *next; next++)
        columns += *next == '\t' ? TAB_SIZE - columns % TAB_SIZE : 1;
    return columns;
}

void write_source_line(Page *page, const Excerpt *excerpt, Span line, bool is_numbered) {
    Span piece = indentation(line);
    page_write(page, "<div class=\"line\"");
    if (is_numbered) page_write(page, " data-number=\"%d\"", span_line(line));
    if (piece.end > piece.start) page_write(page, " style=\"--indent: %dch\"", columns_of(piece));
    page_write(page, ">%s", span_text(piece));
    for (piece.start = piece.end; piece.start < line.end; piece.start = piece.end) {
        const Paint *paint = paint_at(excerpt, piece.start);
        while (piece.end < line.end && look_alike(paint, paint_at(excerpt, piece.end))) piece.end++;
        write_piece(page, paint, piece);
    }
    if (line.start >= line.end) page_write(page, "<br>");
    page_write(page, "</div>");
}

Span lines_around(Span span, Span frame) {
    Span last = {span.source, span.end > span.start ? span.end - 1 : span.end, span.end};
    Span lines = {span.source, span_whole_line(span).start, span_whole_line(last).end};
    if (lines.end < span.end) lines.end = span.end;
    return span_contains(frame, span) ? shared_part(lines, frame) : lines;
}
