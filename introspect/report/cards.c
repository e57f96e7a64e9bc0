// A finding, or a place that was not checked, as a card that can be pointed at.
#include "introspect/report/page.h"

#include <stdlib.h>

Card card_of_finding(const Finding *finding) {
    return (Card){.mark = finding->severity == PROBLEM ? MARK_PROBLEM : MARK_NOTE,
                  span_written(finding->span),
                  finding->message,
                  finding,
                  finding_expansion(finding)};
}

Mark worst_mark(CardList cards) {
    Mark worst = MARK_CHECKED;
    EACH (card, cards)
        if (card.mark > worst && card.mark != MARK_NOTE) worst = card.mark;
    return worst;
}

static Span card_subject(Card card) {
    return card.finding ? span_with_operands(card.span) : card.span;
}

static void open_card(Page *page, Card card) {
    SpanList spans = one_span(card_subject(card));
    PUSH(spans, card.span);
    page_open(page, "article", format("card %s", mark_name(card.mark)), spans);
}

static const char *place_text(Span span) {
    return format("%s:%d", span_file(span), span_line(span));
}

static const char *place_from(Card card, Span span) {
    bool is_near = span_written(span).source == card.span.source;
    return is_near ? format("line %d", span_line(span)) : place_text(span);
}

// `place` may be NULL.
static void write_message(Page *page, Card card, const char *place) {
    page_write(page, "<p class=\"label\"><b>%s</b> ",
               card.mark == MARK_UNCHECKED ? "not checked" : mark_name(card.mark));
    if (card.finding) page_write(page, "<small>%s</small> ", card.finding->kind);
    if (place) page_write(page, "<small class=\"place\">%s</small>", place);
    page_write(page, "</p><p>");
    page_write_prose(page, card.message);
    page_write(page, "</p>");
}

static void write_aside(Page *page, const char *text) {
    if (!text) return;
    page_write(page, "<p class=\"aside\">");
    page_write_prose(page, text);
    page_write(page, "</p>");
}

// Each line after the first loses that much of its indentation.
static const char *unindented(const char *text, Span blank) {
    Text kept = {0};
    size_t length = blank.end - blank.start;
    for (; *text; text++) {
        text_append_bytes(&kept, text, 1);
        if (*text == '\n' && strncmp(text + 1, blank.source->text + blank.start, length) == 0)
            text += length;
    }
    return text_string(&kept);
}

static int compare_edits(const void *left, const void *right) {
    Span first = ((const Edit *)left)->span, second = ((const Edit *)right)->span;
    int order = strcmp(first.source->name, second.source->name);
    if (!order) order = (first.start > second.start) - (first.start < second.start);
    return order ? order : (first.end > second.end) - (first.end < second.end);
}

// Writes the lines that the first edit touches, as they will be. Returns how many edits they hold.
static size_t write_edited_lines(Page *page, const Edit *edits, size_t count, Span frame) {
    Span rest = lines_around(edits[0].span, frame), blank = indentation(rest);
    rest.start = blank.end < edits[0].span.start ? blank.end : edits[0].span.start;
    size_t done = 0;
    page_write(page, "<pre>");
    for (; done < count; done++) {
        Span span = edits[done].span;
        if (span.source != rest.source || span.start > rest.end + 1) break;
        Span kept = {rest.source, rest.start, span.start > rest.start ? span.start : rest.start};
        page_write(page, "%s<ins>%s</ins>", unindented(span_text(kept), blank),
                   unindented(edits[done].text, blank));
        rest = (Span){rest.source, span.end, lines_around(span, frame).end};
    }
    page_write(page, "%s</pre>", unindented(span_text(rest), blank));
    return done;
}

static void write_edits(Page *page, Card card, Span frame) {
    size_t count = card.finding->edits.count;
    Edit *edits = duplicate(card.finding->edits.items, count * sizeof(Edit));
    qsort(edits, count, sizeof(Edit), compare_edits);
    for (size_t done = 0; done < count;) {
        if (strcmp(place_text(edits[done].span), place_text(card.span)) != 0 || done)
            page_write(page, "<small>%s</small>", place_from(card, edits[done].span));
        done += write_edited_lines(page, edits + done, count - done, frame);
    }
}

static void write_fix(Page *page, Card card, Span frame, const char *label) {
    const Finding *finding = card.finding;
    if (!finding->fix && !finding->caveat) return;
    page_write(page, "<div class=\"fix\"><b>%s</b><div>", label);
    bool has_written_edits = finding->fix && finding->edits.count;
    EACH (edit, finding->edits) has_written_edits &= !is_made_up(edit.span);
    if (has_written_edits) write_edits(page, card, frame);
    else if (finding->fix) page_write(page, "<pre>%s</pre>", finding->fix);
    write_aside(page, finding->caveat);
    page_write(page, "</div></div>");
}

static bool are_alike(RelatedPlace left, RelatedPlace right) {
    return strcmp(left.message, right.message) == 0 &&
           strcmp(place_text(left.span), place_text(right.span)) == 0;
}

// Neighbours on one line, of which the same is said, share a sentence.
static void write_related(Page *page, Card card) {
    const RelatedPlace *places = card.finding->related.items;
    size_t count = card.finding->related.count;
    for (size_t i = 0; i < count; i++) {
        Span span = span_written(places[i].span);
        page_write(page, i && are_alike(places[i - 1], places[i]) ? " " : "<p class=\"aside\">");
        page_open(page, "code", "", one_span(span_with_operands(span)));
        page_write(page, "%s</code>,", brief(span));
        if (i + 1 < count && are_alike(places[i], places[i + 1])) continue;
        page_write_prose(page, format(" %s: %s", place_from(card, span), places[i].message));
        page_write(page, "</p>");
    }
}

static void write_details(Page *page, Card card, Span frame, const char *fix_label) {
    if (card.expansion)
        page_write(page, "<p class=\"aside\">the macro gives <code>%s</code></p>", card.expansion);
    if (!card.finding) return;
    write_related(page, card);
    write_aside(page, card.callers);
    write_fix(page, card, frame, finding_is_of_dotlens(card.finding) ? "in Julia" : fix_label);
}

void write_card(Page *page, Card card) {
    const char *label = "try";
    if (card.finding && card.finding->edits.count)
        label = card.finding->is_safe ? "fix" : "unsafe fix";
    open_card(page, card);
    write_message(page, card, NULL);
    write_details(page, card, (Span){0}, label);
    page_write(page, "</article>");
}

static bool is_on_one_line(Span span) { return !strchr(span_text(span), '\n'); }

static void write_quote(Page *page, Card card, Span frame) {
    enum { MOST_LINES = 4 };
    // A remark with nothing to change needs no context.
    bool is_remark = card.mark == MARK_NOTE && !card.finding->fix &&
                     spans_are_equal(span_with_operands(card.span), card.span);
    Span lines =
        is_remark && is_on_one_line(card.span) ? card.span : lines_around(card.span, frame);
    if (is_on_one_line(lines)) lines.start = indentation(lines).end;
    const Excerpt *excerpt = excerpt_new(lines, (CardList){&card, 1, 1}, (SpanList){0});
    SpanList all = excerpt_lines(excerpt);
    page_write(page, "<blockquote>");
    EACH (line, all)
        if (line_index < MOST_LINES) write_source_line(page, excerpt, line, false);
    page_write(page, "%s</blockquote>", all.count > MOST_LINES ? "…" : "");
}

void write_quoting_card(Page *page, Card card, Span frame) {
    open_card(page, card);
    bool is_elsewhere = card.span.source && !span_contains(frame, card.span);
    write_message(page, card, is_elsewhere ? place_text(card.span) : NULL);
    if (card.span.source) write_quote(page, card, frame);
    write_details(page, card, frame, "try");
    page_write(page, "</article>");
}

void write_brief_card(Page *page, Card card) {
    open_card(page, card);
    const char *place = card.span.source ? place_text(card.span) : NULL;
    write_message(page, card, place && strchr(place, '/') ? strrchr(place, '/') + 1 : place);
    if (place) page_write(page, "<code>%s</code>", brief(card_subject(card)));
    page_write(page, "</article>");
}
