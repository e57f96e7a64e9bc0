#include "introspect/report/page.h"

#include "core/syntax/spelling.h"
#include "introspect/render/colours.h"

// page.html with its style and script, in the parts between its holes. embed.py makes it.
extern const unsigned char *const page_parts[];

static void write_text(Text *html, const char *text) {
    enum { BYTE_ORDER_MARK = 0xfeff };
    for (size_t length = 0; *text; text += length) {
        int32_t code = 0;
        length = read_character(text, &code);
        if ((code == '\r' && text[1] == '\n') || code == BYTE_ORDER_MARK) continue;
        if (code < ' ' && code != '\t' && code != '\n') text_append(html, "\uFFFD");
        else if (strchr("<>&\"", *text)) text_format(html, "&#%d;", *text);
        else text_append_bytes(html, text, length);
    }
}

void page_write(Page *page, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    for (; *pattern; pattern++) {
        if (*pattern != '%') text_append_bytes(&page->html, pattern, 1);
        else if (*++pattern == 'd') text_format(&page->html, "%d", va_arg(arguments, int));
        else write_text(&page->html, va_arg(arguments, const char *));
    }
    va_end(arguments);
}

// The backtick that ends code, or NULL. One in a string is the user's.
static const char *end_of_code(const char *code) {
    const char *end = code;
    while (*end && *end != '`') end += *end == '#' ? 1 : source_token(end).length;
    return *end ? end : strchr(code, '`'); // a long string has been cut short
}

void page_write_prose(Page *page, const char *text) {
    for (const char *start, *end; (start = strchr(text, '`')) && (end = end_of_code(start + 1));
         text = end + 1)
        page_write(page, "%s<code>%s</code>", format("%.*s", (int)(start - text), text),
                   format("%.*s", (int)(end - start - 1), start + 1));
    page_write(page, "%s", text);
}

static int source_number(Page *page, Source *source) {
    EACH (known, page->sources)
        if (known == source) return (int)known_index;
    PUSH(page->sources, source);
    return (int)page->sources.count - 1;
}

static SpanList users_spans(SpanList spans) {
    SpanList kept = {0};
    EACH (given, spans) {
        Span span = span_written(given);
        bool is_new = is_users_span(span);
        EACH (earlier, kept) is_new &= !spans_are_equal(earlier, span);
        if (is_new) PUSH(kept, span);
    }
    return kept;
}

static void write_tag(Page *page, const char *tag, const char *classes, const char *attribute,
                      SpanList spans) {
    page_write(page, "<%s", tag);
    if (*classes) page_write(page, " class=\"%s\"", classes);
    if (spans.count) page_write(page, " %s=\"", attribute);
    EACH (span, spans) {
        PUSH(page->spans, span);
        page_write(page, "%d:%d:%d", source_number(page, span.source), (int)span.start,
                   (int)span.end);
        text_append(&page->html, span_index + 1 < spans.count ? " " : "\"");
    }
    page_write(page, ">");
}

void page_open(Page *page, const char *tag, const char *classes, SpanList spans) {
    spans = users_spans(spans);
    if (spans.count) PUSH(page->targets, spans.items[0]);
    write_tag(page, tag, classes, "data-span", spans);
}

void page_open_group(Page *page, const char *tag, const char *classes, SpanList under) {
    under = users_spans(under);
    EACH (span, under) PUSH(page->targets, span);
    write_tag(page, tag, classes, "data-under", under);
}

const char *page_take(Page *page) {
    const char *html = text_string(&page->html);
    page->html = (Text){0};
    return html;
}

static const char *as_markup(const char *text) {
    Text html = {0};
    write_text(&html, text);
    return text_string(&html);
}

const char *page_html(PageParts parts) {
    const char *holes[] = {as_markup(parts.title),
                           parts.kind,
                           mark_name(parts.verdict),
                           as_markup(parts.headline),
                           parts.side,
                           parts.main,
                           ""};
    Text html = {0};
    for (size_t i = 0; i < COUNT(holes); i++) text_format(&html, "%s%s", page_parts[i], holes[i]);
    return text_string(&html);
}

const char *mark_name(Mark mark) {
    static const char *const names[] = {[MARK_NONE] = "",           [MARK_CHECKED] = "checked",
                                        [MARK_NOTE] = "note",       [MARK_UNCHECKED] = "unchecked",
                                        [MARK_PROBLEM] = "problem", [MARK_ERROR] = "error"};
    return names[mark];
}

SpanList one_span(Span span) { return (SpanList){duplicate(&span, sizeof span), 1, 1}; }
