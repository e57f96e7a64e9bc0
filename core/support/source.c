#include "core/support/source.h"

#include "core/support/memory.h"

#include <string.h>
#include <utf8proc.h>

enum {
    EXCERPT_LIMIT = 160, // bytes of a line that an excerpt shows on either side of a place
    INDENT = 2,
};

size_t excerpt_columns = SIZE_MAX;

int packages_loading;

Source *source_new(const char *name, const char *text, size_t length) {
    Text copy = {0};
    text_append_bytes(&copy, text, length);
    return NEW(Source, .name = name, .text = copy.bytes, .length = length);
}

bool span_contains(Span outer, Span inner) {
    return inner.source == outer.source && outer.start <= inner.start && inner.end <= outer.end;
}

bool spans_are_equal(Span left, Span right) {
    return left.source == right.source && left.start == right.start && left.end == right.end;
}

Span span_written(Span span) {
    if (!is_made_up(span)) return span;
    Span written = span.source->provenance.items[0].written;
    EACH (part, span.source->provenance)
        if (span_contains(part.printed, span)) written = part.written;
    return span_written(written);
}

const char *span_file(Span span) { return span_written(span).source->name; }

const char *span_text(Span span) {
    Text text = {0};
    if (span.source)
        text_append_bytes(&text, span.source->text + span.start, span.end - span.start);
    return text_string(&text);
}

const char *span_one_line(Span span) {
    Text text = {0};
    for (const char *next = span_text(span); *next; next++) {
        if (!strchr(" \t\r\n", *next)) text_append_bytes(&text, next, 1);
        else if (text.length && text.bytes[text.length - 1] != ' ') text_append(&text, " ");
    }
    return text_string(&text);
}

static void index_lines(Source *source) {
    LIST(uint32_t) starts = {0};
    PUSH(starts, 0);
    for (uint32_t i = 0; i < source->length; i++)
        if (source->text[i] == '\n') PUSH(starts, i + 1);
    source->line_starts = starts.items;
    source->line_count = starts.count;
}

static int own_line(Span span) {
    if (!span.source->line_starts) index_lines(span.source);
    size_t low = 0, high = span.source->line_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (span.source->line_starts[middle] <= span.start) low = middle;
        else high = middle;
    }
    return (int)low + 1;
}

int span_line(Span span) { return span.source ? own_line(span_written(span)) : 0; }

Span span_whole_line(Span span) {
    Source *source = span.source;
    if (!source) return span;
    size_t line = (size_t)own_line(span);
    uint32_t start = source->line_starts[line - 1];
    // An editor does not show a byte-order mark, so it takes no column.
    static const char mark[] = "\xef\xbb\xbf";
    if (line == 1 && span.start >= strlen(mark) && strncmp(source->text, mark, strlen(mark)) == 0)
        start = (uint32_t)strlen(mark);
    uint32_t end = line < source->line_count ? source->line_starts[line] - 1 : source->length;
    if (end > start && source->text[end - 1] == '\r') end--;
    return (Span){source, start, end};
}

int span_column(Span span) {
    if (!span.source) return 0;
    span = span_written(span);
    uint32_t start = span_whole_line(span).start;
    return (int)count_characters(span.source->text + start, span.start - start) + 1;
}

static bool starts_character(char byte) { return (byte & 0xc0) != 0x80; }

// The part of the span's line that is near its start, without indentation.
static Span excerpt_around(Span span) {
    Span line = span_whole_line(span);
    const char *text = span.source->text;
    size_t room = excerpt_columns > INDENT ? excerpt_columns - INDENT : 1,
           reach =
               line.end - line.start > room && room / 2 < EXCERPT_LIMIT ? room / 2 : EXCERPT_LIMIT;
    if (span.start - line.start > reach) line.start = span.start - (uint32_t)reach / 4;
    while (line.start < span.start &&
           (!starts_character(text[line.start]) || strchr(" \t", text[line.start])))
        line.start++;
    if (line.end > span.start + EXCERPT_LIMIT) line.end = span.start + EXCERPT_LIMIT;
    if (line.end - line.start > room) line.end = line.start + (uint32_t)room;
    while (line.end > span.start && !starts_character(text[line.end])) line.end--;
    return line;
}

void span_underline(Text *out, Span span) {
    if (!span.source) return;
    if (is_made_up(span)) {
        span_underline(out, span_written(span));
        text_append(out, "  which gives\n");
    }
    Span line = excerpt_around(span);
    const char *text = span.source->text;
    uint32_t end = span.end < line.end ? span.end : line.end;
    text_append(out, "  ");
    for (uint32_t i = line.start; i < line.end; i++)
        text_append_bytes(out, (unsigned char)text[i] < ' ' ? " " : text + i, 1);
    text_append(out, "\n  ");
    text_repeat(out, " ", display_width(text + line.start, span.start - line.start));
    size_t width = end > span.start ? display_width(text + span.start, end - span.start) : 0;
    text_repeat(out, "^", width ? width : 1);
    text_append(out, "\n");
}

size_t count_characters(const char *bytes, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) count += starts_character(bytes[i]);
    return count;
}

size_t display_width(const char *bytes, size_t length) {
    size_t width = 0;
    for (size_t i = 0; i < length;) {
        utf8proc_int32_t code = 0;
        utf8proc_ssize_t used =
            utf8proc_iterate((const uint8_t *)bytes + i, (utf8proc_ssize_t)(length - i), &code);
        width += used < 0 || code < ' ' ? 1 : (size_t)utf8proc_charwidth(code);
        i += used < 0 ? 1 : (size_t)used;
    }
    return width;
}
