// What a pass has changed: the lines outside a longest sequence that both listings have.
#include "introspect/report/page.h"

typedef struct {
    Rows rows;
    NameList keys;
} Code;

// One new value gives a new number to each after it, which is no change.
static Name without_numbers(const char *line) {
    Text text = {0};
    while (*line) {
        text_append_bytes(&text, line, 1);
        if (*line++ == '%') line += strspn(line, "0123456789");
    }
    return intern(text_string(&text));
}

static Code code_of(const Paragraph *paragraph) {
    Code code = {0};
    EACH (row, paragraph->rows) {
        if (row->line.kind != LINE_CODE || row->change == ROW_REMOVED) continue;
        PUSH(code.rows, row);
        PUSH(code.keys, without_numbers(row->line.text));
    }
    return code;
}

// At [i][j], how many lines are kept of those from `i` and from `j` on.
static uint32_t **kept_counts(NameList before, NameList after) {
    uint32_t **kept = NEW_ARRAY(uint32_t *, before.count + 1);
    for (size_t i = before.count + 1; i-- > 0;) {
        kept[i] = allocate_bytes((after.count + 1) * sizeof(uint32_t));
        for (size_t j = after.count + 1; j-- > 0;) {
            if (i == before.count || j == after.count) kept[i][j] = 0;
            else if (before.items[i] == after.items[j]) kept[i][j] = kept[i + 1][j + 1] + 1;
            else kept[i][j] = kept[i + 1][j] > kept[i][j + 1] ? kept[i + 1][j] : kept[i][j + 1];
        }
    }
    return kept;
}

static void compare(const Paragraph *earlier, Paragraph *paragraph) {
    Code before = code_of(earlier), after = code_of(paragraph);
    uint32_t **kept = kept_counts(before.keys, after.keys);
    Rows given = paragraph->rows;
    paragraph->rows = (Rows){0};
    EACH (row, given)
        if (row->line.kind != LINE_CODE) PUSH(paragraph->rows, row);
    for (size_t i = 0, j = 0; i < before.rows.count || j < after.rows.count;) {
        bool has_old = i < before.rows.count, has_new = j < after.rows.count;
        bool is_kept = has_old && has_new && before.keys.items[i] == after.keys.items[j];
        if (!has_new || (!is_kept && has_old && kept[i + 1][j] == kept[i][j])) {
            PUSH(paragraph->rows, NEW(Row, before.rows.items[i++]->line, .change = ROW_REMOVED));
            continue;
        }
        i += is_kept;
        PUSH(paragraph->rows, after.rows.items[j++]);
        LAST(paragraph->rows)->change = is_kept ? ROW_KEPT : ROW_ADDED;
    }
}

void mark_changes(Paragraphs paragraphs) {
    for (size_t i = 1; i < paragraphs.count; i++)
        if (paragraphs.items[i]->stage &&
            paragraphs.items[i]->stage == paragraphs.items[i - 1]->stage)
            compare(paragraphs.items[i - 1], paragraphs.items[i]);
}
