#include "introspect/render/wrap.h"

#include "core/support/source.h"

#include <string.h>

// Two or more spaces start a column.
static size_t last_column(const char *line) {
    const char *start = line;
    for (const char *at = line; *at && *at != '\n'; at++)
        if (at[0] == ' ' && at[1] == ' ') start = at + 2;
    return display_width(line, (size_t)(start - line));
}

// Blank lines, indented ones and Markdown's lists, headings, tables and fences stand apart.
static bool continues_paragraph(const char *line) {
    return !strchr("\n -*#|", *line) && strncmp(line, "```", 3) != 0;
}

// Returns the line break that ends what it has taken, or the end of the text.
static const char *add_line(Text *out, const char *line, size_t columns) {
    size_t indent = last_column(line), column = 0;
    bool is_prose = !indent, was_broken = false;
    if (indent > columns / 2) indent = 0;
    while (*line && (*line != '\n' || (is_prose && was_broken && continues_paragraph(line + 1)))) {
        size_t blanks = *line == '\n' ? 1 : strspn(line, " ");
        const char *word = line + blanks;
        size_t length = strcspn(word, " \n"), width = display_width(word, length);
        if (column > indent && column + blanks + width > columns) {
            text_append(out, "\n");
            column = 0;
            blanks = indent;
            was_broken = true;
        }
        text_format(out, "%*s%.*s", (int)blanks, "", (int)length, word);
        column += blanks + width;
        line = word + length;
    }
    text_append(out, "\n");
    return line;
}

const char *wrapped_text(const char *text, size_t columns) {
    Text out = {0};
    for (; *text; text += *text == '\n') text = add_line(&out, text, columns);
    return text_string(&out);
}
