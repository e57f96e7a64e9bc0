// One web page: the problems by cost, and each file with its findings in the margin.
#include "introspect/check/results.h"

static const char head[] =
    "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\"><title>dotlens check</title>\n<style>\n"
    ":root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }\n"
    "body { margin: 1em auto; padding: 0 1em; max-width: 110em }\n"
    ".line { display: grid; grid-template-columns: 4em 3fr 2fr; column-gap: 1em }\n"
    ".line:target { outline: 2px solid Highlight }\n"
    ".number { text-align: right; color: GrayText; user-select: none }\n"
    "code { white-space: pre-wrap; overflow-wrap: anywhere }\n"
    "aside p { margin: 0 0 .5em; padding-left: .6em; border-left: 3px solid GrayText }\n"
    "aside p.problem { border-color: #d33 }\n"
    "@media (max-width: 800px) { .line { grid-template-columns: 3em 1fr } aside { grid-column: 2 } "
    "}\n"
    "</style>\n";

static void write_escaped(Text *out, const char *text) {
    for (; *text; text++) text_format(out, strchr("<>&\"", *text) ? "&#%d;" : "%c", *text);
}

static void write_element(Text *out, const char *tag, const char *text) {
    if (!text) return;
    text_format(out, "<%s>", tag);
    write_escaped(out, text);
    text_format(out, "</%s> ", tag);
}

static size_t file_number(const Results *results, const Source *source) {
    size_t number = 0;
    while (results->files.items[number] != source) number++;
    return number;
}

static void write_link(Text *out, const Results *results, Span span, const char *text) {
    text_format(out, "<li><a href=\"#f%zu-%d\">", file_number(results, span.source),
                span_line(span));
    write_escaped(out, format("%s:%d", span_file(span), span_line(span)));
    text_append(out, "</a> ");
    write_escaped(out, text);
    text_append(out, "\n");
}

static void write_code(Text *out, Span line, ResultList findings) {
    for (uint32_t start = line.start, end = 0; start < line.end; start = end) {
        bool is_marked = false;
        end = line.end;
        EACH (result, findings) {
            Span span = result->finding.span;
            is_marked |= span.start <= start && start < span.end;
            if (span.start > start && span.start < end) end = span.start;
            if (span.end > start && span.end < end) end = span.end;
        }
        text_append(out, is_marked ? "<mark>" : "");
        write_escaped(out, span_text((Span){line.source, start, end}));
        text_append(out, is_marked ? "</mark>" : "");
    }
}

static void write_line(Text *out, size_t file, Span line, ResultList ranked) {
    ResultList own = {0};
    EACH (result, ranked)
        if (span_line(result->finding.span) == span_line(line)) PUSH(own, result);
    text_format(out, "<div class=\"line\" id=\"f%zu-%d\"><span class=\"number\">%d</span><code>",
                file, span_line(line), span_line(line));
    write_code(out, line, own);
    text_append(out, "</code><aside>");
    EACH (result, own) {
        const Finding *finding = &result->finding;
        text_format(out, "<p class=\"%s\">", finding->severity == PROBLEM ? "problem" : "note");
        write_element(out, "b", finding->kind);
        write_element(out, "span", finding->message);
        if (finding->fix) text_append(out, "<br>Try: ");
        write_element(out, "code", finding->fix);
        write_element(out, "i", finding->caveat);
        text_append(out, "</p>");
    }
    text_append(out, "</aside></div>\n");
}

static void write_file(Text *out, size_t number, Source *source, ResultList ranked) {
    ResultList own = {0};
    EACH (result, ranked)
        if (result->finding.span.source == source) PUSH(own, result);
    write_element(out, "h2", source->name);
    for (uint32_t start = 0; start < source->length;) {
        write_line(out, number, span_whole_line((Span){source, start, start}), own);
        const char *end = memchr(source->text + start, '\n', source->length - start);
        start = (uint32_t)(end ? (size_t)(end + 1 - source->text) : source->length);
    }
}

void write_as_page(Text *out, const Results *results, const CheckOptions *options) {
    CheckOptions verbose = *options;
    verbose.is_verbose = true;
    results_rank(results->findings);
    text_append(out, head);
    write_element(out, "h1", "dotlens check");
    write_element(out, "p", summary_line(results, &verbose));
    text_append(out, "<ol>\n");
    EACH (result, results->findings)
        if (result->finding.severity == PROBLEM)
            write_link(out, results, result->finding.span, result->finding.message);
    text_append(out, "</ol>\n");
    RemarkList unchecked = all_unchecked(results);
    if (unchecked.count) text_append(out, "<details><summary>Not checked</summary><ul>\n");
    EACH (place, unchecked) write_link(out, results, place.span, place.text);
    if (unchecked.count) text_append(out, "</ul></details>\n");
    EACH (source, results->files) write_file(out, source_index, source, results->findings);
    text_append(out, "</html>\n");
}
