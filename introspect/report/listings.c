// A command's listing on a page, with loops that fold.
#include "introspect/render/colours.h"
#include "introspect/report/page.h"

typedef struct {
    Page *page;
    const char *comment_mark, *pane;
    int line;
    LIST(const char *) ends; // the line that closes each open loop
} Writer;

static void write_code(Page *page, const char *code) {
    Text plain = {0};
    while (*code) {
        Coloured token = listing_token(code);
        if (token.colour) {
            page_write(page, "%s<span class=\"%s\">%s</span>", text_string(&plain),
                       colour_name(token.colour), format("%.*s", (int)token.length, code));
            plain = (Text){0};
        } else {
            text_append_bytes(&plain, code, token.length);
        }
        code += token.length;
    }
    page_write(page, "%s", text_string(&plain));
}

static bool is_live_code(const Row *row) {
    return row->line.kind == LINE_CODE && row->change != ROW_REMOVED;
}

static bool starts_loop(const Row *row) {
    const char *text = row->line.text + strspn(row->line.text, " ");
    return is_live_code(row) && (strncmp(text, "for ", 4) == 0 || strncmp(text, "while ", 6) == 0);
}

static void write_line(Writer *writer, const Row *row) {
    static const char *const kinds[] = {[LINE_CODE] = " code",
                                        [LINE_PROSE] = "",
                                        [LINE_HEADING] = " heading",
                                        [LINE_PROBLEM] = " warning",
                                        [LINE_ADVICE] = ""};
    static const char *const changes[] = {
        [ROW_KEPT] = "", [ROW_ADDED] = " added", [ROW_REMOVED] = " removed"};
    Page *page = writer->page;
    Line line = row->line;
    page_open(page, "div", format("line%s%s", kinds[line.kind], changes[row->change]), row->spans);
    if (starts_loop(row))
        page_write(page,
                   "<button class=\"fold\" aria-expanded=\"true\" aria-label=\"%s, line %d: %s\">"
                   "</button>",
                   writer->pane, writer->line, line.text + strspn(line.text, " "));
    if (line.kind == LINE_HEADING) page_write(page, "%s ", writer->comment_mark);
    if (is_live_code(row)) write_code(page, line.text);
    else page_write(page, "%s", line.text);
    if (line.comment && row->change != ROW_REMOVED)
        page_write(page, "<span class=\"comment\">  %s %s</span>", writer->comment_mark,
                   line.comment);
    page_write(page, "</div>");
}

// A loop's body, up to the `end` at its own indentation, goes in an element that can be hidden.
static void write_row(Writer *writer, const Row *row) {
    const char *text = row->line.text;
    writer->line++;
    write_line(writer, row);
    if (starts_loop(row)) {
        page_write(writer->page, "<div class=\"body\">");
        PUSH(writer->ends, format("%*send", (int)strspn(text, " "), ""));
    } else if (is_live_code(row) && writer->ends.count && strcmp(text, LAST(writer->ends)) == 0) {
        page_write(writer->page, "</div>");
        writer->ends.count--;
    }
}

void write_listing(Page *page, Paragraphs paragraphs, const char *comment_mark, const char *pane) {
    Writer writer = {.page = page, comment_mark, pane};
    page_write(page, "<div class=\"listing\">");
    EACH (paragraph, paragraphs) {
        if (paragraph_index) page_write(page, "<br>");
        page_open_group(page, "div", "",
                        paragraph->stage ? spans_above(paragraph->stage) : (SpanList){0});
        EACH (row, paragraph->rows) write_row(&writer, row);
        for (; writer.ends.count; writer.ends.count--) page_write(page, "</div>");
        page_write(page, "</div>\n");
        writer.line++;
    }
    page_write(page, "</div>");
}
