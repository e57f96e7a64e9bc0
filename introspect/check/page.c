// One web page: the findings by cost, and each file with them in its margin.
#include "introspect/report/page.h"

#include "introspect/check/results.h"

// In the order of their rank. An array expression that was checked has a mark, but no message.
static CardList cards_of(const Results *results) {
    CardList cards = {0};
    EACH (failure, results->failures) PUSH(cards, ((Card){.mark = MARK_ERROR, .message = failure}));
    EACH (error, results->errors) PUSH(cards, ((Card){.mark = MARK_ERROR, error.span, error.text}));
    results_rank(results->findings);
    EACH (result, results->findings) {
        PUSH(cards, card_of_finding(&result->finding));
        LAST(cards).expansion = result->expansion;
        LAST(cards).callers = result->callers;
    }
    RemarkList unchecked = all_unchecked(results);
    EACH (place, unchecked) PUSH(cards, ((Card){.mark = MARK_UNCHECKED, place.span, place.text}));
    EACH (expression, results->expressions)
        if (!expression.text) PUSH(cards, ((Card){.mark = MARK_CHECKED, expression.span}));
    return cards;
}

static int count_marks(CardList cards, Mark mark) {
    int count = 0;
    EACH (card, cards) count += card.mark == mark;
    return count;
}

static void write_list(Page *page, CardList cards, Mark mark, const char *title) {
    if (!count_marks(cards, mark)) return;
    page_write(page, "<details class=\"group\" open><summary>%s <small>%d</small></summary>", title,
               count_marks(cards, mark));
    EACH (card, cards)
        if (card.mark == mark) write_brief_card(page, card);
    page_write(page, "</details>\n");
}

static void write_lists(Page *page, CardList cards) {
    write_list(page, cards, MARK_ERROR, "Errors");
    write_list(page, cards, MARK_PROBLEM, "Problems, the most costly first");
    write_list(page, cards, MARK_UNCHECKED, "Not checked");
    write_list(page, cards, MARK_NOTE, "Notes");
    page_write(page, "<p class=\"aside\">Each dotted expression and slice is <span "
                     "class=\"checked\">checked</span> or <mark class=\"unchecked\">not "
                     "checked</mark>. Nor is what uses an unchecked value, so <span "
                     "class=\"partial\">a bar</span> marks the whole function or statement.</p>");
}

static void write_tally(Page *page, CardList cards) {
    static const char *const words[][2] = {
        [MARK_CHECKED] = {"array expression checked", "array expressions checked"},
        [MARK_NOTE] = {"note", "notes"},
        [MARK_UNCHECKED] = {"place not checked", "places not checked"},
        [MARK_PROBLEM] = {"problem", "problems"},
        [MARK_ERROR] = {"error", "errors"}};
    for (Mark mark = MARK_ERROR; mark > MARK_NONE; mark--) {
        int count = count_marks(cards, mark);
        if (count)
            page_write(page, " <small class=\"tally %s\">%d %s</small>", mark_name(mark), count,
                       words[mark][count > 1]);
    }
    if (!cards.count) page_write(page, " <small>no array expression</small>");
}

// Those on lines `first` to `last`. A reason that several places there share is given once.
static CardList margin_of(CardList cards, int first, int last) {
    CardList margin = {0};
    EACH (card, cards) {
        bool is_shown =
            card.message && span_line(card.span) >= first && span_line(card.span) <= last;
        EACH (earlier, margin)
            is_shown = is_shown && (card.finding || strcmp(earlier.message, card.message) != 0);
        if (is_shown) PUSH(margin, card);
    }
    return margin;
}

// Nothing is looked at after a syntax error, or in its statement.
static Span unread_part(Source *source) {
    Span rest = {source, 0, (uint32_t)source->length};
    EACH (statement, syntax_of(source)->children)
        if (statement->span.end > rest.start) rest.start = statement->span.end;
    return rest;
}

static SpanList partly_checked(CardList cards) {
    SpanList parts = {0};
    EACH (card, cards) {
        const Spot *definition = card.mark == MARK_UNCHECKED ? definition_around(card.span) : NULL;
        if (definition) PUSH(parts, lines_around(definition->node->span, (Span){0}));
    }
    return parts;
}

static void write_line(Page *page, const Excerpt *excerpt, Span line, CardList margin) {
    if (margin.count) page_write(page, "<div class=\"annotated\">");
    write_source_line(page, excerpt, line, true);
    if (!margin.count) return;
    page_write(page, "<aside>");
    EACH (card, margin) write_card(page, card);
    page_write(page, "</aside></div>\n");
}

static void write_lines(Page *page, Source *source, CardList cards) {
    if (count_marks(cards, MARK_ERROR))
        PUSH(cards, ((Card){.mark = MARK_UNCHECKED, unread_part(source)}));
    const Excerpt *excerpt =
        excerpt_new((Span){source, 0, (uint32_t)source->length}, cards, page->targets);
    SpanList lines = excerpt_lines(excerpt), partial = partly_checked(cards);
    EACH (line, lines) {
        bool is_partial = false;
        EACH (part, partial) is_partial |= span_contains(part, line);
        // An error at the very end lies on a line that has no text.
        int number = span_line(line), last = number + (line_index + 1 == lines.count);
        if (is_partial) page_write(page, "<div class=\"partial\">");
        write_line(page, excerpt, line, margin_of(cards, number, last));
        if (is_partial) page_write(page, "</div>");
    }
}

static void write_file(Page *page, Source *source, CardList all, bool is_alone) {
    CardList cards = {0};
    bool has_message = false;
    EACH (card, all) {
        if (card.span.source != source) continue;
        PUSH(cards, card);
        has_message |= card.message != NULL;
    }
    page_write(page, "<details class=\"file\"%s><summary>%s",
               has_message || is_alone ? " open" : "", source->name);
    write_tally(page, cards);
    page_write(page, "</summary><div class=\"excerpt group\">");
    write_lines(page, source, cards);
    page_write(page, "</div></details>\n");
}

static const char *kinds_text(const char *start, NameList kinds) {
    Text text = {0};
    EACH (kind, kinds) text_format(&text, "%s%s", kind_index ? ", " : start, kind);
    return kinds.count ? format("%s.", text_string(&text)) : "";
}

void write_as_page(Text *out, const Results *results, const CheckOptions *options) {
    CheckOptions verbose = *options;
    verbose.is_verbose = true;
    CardList cards = cards_of(results);
    Page page = {0};
    write_lists(&page, cards);
    PageParts parts = {.kind = "check",
                       .title = "check",
                       .headline = format("%s%s%s", summary_line(results, &verbose),
                                          kinds_text(" Looked only for ", options->selected),
                                          kinds_text(" Did not look for ", options->ignored)),
                       .verdict = worst_mark(cards),
                       .side = page_take(&page)};
    EACH (source, results->files) write_file(&page, source, cards, results->files.count == 1);
    parts.main = page_take(&page);
    text_append(out, page_html(parts));
}
