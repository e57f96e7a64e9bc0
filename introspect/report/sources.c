// The source that a report is about, as the thing to point at.
#include "introspect/report/page.h"

#include <stdlib.h>

const Spot *definition_around(Span span) {
    const Spot *statement = NULL;
    for (const Spot *spot = spot_of_source(span.source), *inner = NULL; spot; spot = inner) {
        if (spot_is(spot, AST_FUNCTION)) return spot;
        if (spot_is(spot, AST_MODULE)) statement = NULL;
        else if (!statement && spot->outer && !spot_is(spot, AST_BLOCK)) statement = spot;
        inner = NULL;
        EACH (part, spot->parts)
            if (span_contains(part->node->span, span)) inner = part;
    }
    return statement;
}

// Without these, the `q =` of a statement would stand for its whole function.
static void add_statements(SpanList *targets, const Spot *definition) {
    EACH (spot, definition->within)
        if (spot_is(spot->outer, AST_BLOCK)) PUSH(*targets, spot->node->span);
}

static int compare_starts(const void *left, const void *right) {
    uint32_t first = ((const Span *)left)->start, second = ((const Span *)right)->start;
    return (first > second) - (first < second);
}

// In the order of the text, and joined where they share a line.
static SpanList definitions_in(Page *page, const Source *source, Span expression) {
    SpanList found = {0}, joined = {0};
    EACH (span, page->spans) {
        bool is_shown = span.source != source || span_contains(expression, span);
        EACH (earlier, found) is_shown |= span_contains(earlier, span);
        if (is_shown) continue;
        const Spot *definition = definition_around(span);
        if (definition) add_statements(&page->targets, definition);
        PUSH(found, definition ? definition->node->span : span);
    }
    if (found.count) qsort(found.items, found.count, sizeof(Span), compare_starts);
    EACH (span, found) {
        Span lines = lines_around(span, (Span){0});
        if (!joined.count || LAST(joined).end < lines.start) PUSH(joined, lines);
        else if (LAST(joined).end < lines.end) LAST(joined).end = lines.end;
    }
    return joined;
}

static void write_excerpt(Page *page, Span span, CardList cards, bool is_numbered) {
    const Excerpt *excerpt = excerpt_new(span, cards, page->targets);
    SpanList lines = excerpt_lines(excerpt);
    page_write(page, "<div class=\"excerpt\">");
    EACH (line, lines) write_source_line(page, excerpt, line, is_numbered);
    page_write(page, "</div>");
}

bool write_sources(Page *page, const Inspection *inspection, CardList cards) {
    page_write(page, "<div id=\"source\" class=\"group\"><div id=\"expression\">");
    if (inspection->span.source) write_excerpt(page, inspection->span, cards, false);
    else page_write(page, "<div class=\"excerpt\">%s</div>", inspection->source);
    page_write(page, "</div>");
    bool has_definitions = false;
    EACH (source, page->sources) {
        SpanList definitions = definitions_in(page, source, inspection->span);
        if (definitions.count) page_write(page, "<h3>%s</h3>", source->name);
        EACH (lines, definitions) write_excerpt(page, lines, cards, true);
        has_definitions |= definitions.count > 0;
    }
    page_write(page, "</div>");
    return has_definitions;
}
