#include "repl/entry.h"

#include "core/syntax/spelling.h"

#include <stdlib.h>
#include <string.h>

// Text that is copied from a page may have no-break spaces, and a file a byte-order mark.
static const char *skip_blanks(const char *text) {
    while (measure_blank(text)) text += measure_blank(text);
    return text;
}

// The length of the prompt that starts the line, with the blanks before it, or 0.
static size_t measure_prompt(const char *line) {
    static const char *const prompts[] = {"julia>", "dotlens>"};
    const char *start = skip_blanks(line);
    for (size_t i = 0; i < COUNT(prompts); i++) {
        if (strncmp(start, prompts[i], strlen(prompts[i])) != 0) continue;
        const char *end = start + strlen(prompts[i]);
        if (strchr("\r\n", *end)) return (size_t)(end - line);
        if (measure_blank(end)) return (size_t)(end - line) + measure_blank(end);
    }
    return 0;
}

// The length of the first `count` characters if they are all blanks, or 0.
static size_t measure_indent(const char *line, size_t count) {
    const char *end = line;
    for (; count && measure_blank(end); count--) end += measure_blank(end);
    return count ? 0 : (size_t)(end - line);
}

const char *help_topic(const char *entry) {
    entry = skip_blanks(entry);
    return *entry == '?' ? skip_blanks(entry + 1) : NULL;
}

bool draft_add_line(Draft *draft, const char *line, size_t length) {
    bool is_first = !draft->lexer;
    size_t skipped = is_first ? measure_prompt(line) : measure_indent(line, draft->indent);
    if (is_first) {
        draft->lexer = lexer_new();
        draft->indent = display_width(line, skipped);
    }
    text_append_bytes(&draft->text, line + skipped, length - skipped);
    return (is_first && help_topic(line + skipped)) ||
           input_is_complete(draft->lexer, &draft->text);
}

bool read_entry(FILE *stream, Text *entry) {
    Draft draft = {0};
    char *line = NULL;
    size_t capacity = 0;
    ssize_t length = 0;
    while ((length = getline(&line, &capacity, stream)) > 0)
        if (draft_add_line(&draft, line, (size_t)length)) break;
    free(line);
    *entry = draft.text;
    return length > 0 || (feof(stream) && entry->length);
}

static size_t measure_line(const char *text) {
    size_t length = strcspn(text, "\n");
    return length + (text[length] == '\n');
}

bool entry_is_complete(const char *lines) {
    Draft draft = {0};
    const char *text = format("%s\n", lines);
    return draft_add_line(&draft, text, strlen(text));
}

const char *editable_text(const char *text) {
    Text result = {0};
    for (size_t length = 0; *text; text += length) {
        int32_t code = 0;
        length = read_character(text, &code);
        if (code > 0) text_append_bytes(&result, text, length);
        else text_append(&result, "\ufffd");
    }
    return text_string(&result);
}

static bool holds_no_statement(const Text *text) {
    SyntaxError error;
    const Ast *lines = parse(source_new("", text->bytes, text->length), &error);
    return !lines->children.count && !error.message;
}

// A string stays with the line below it, which it may document. In a transcript a comment does too,
// or that line would be taken for output.
static bool goes_on(const Draft *draft, const char *next_line) {
    if (strchr("\n", *skip_blanks(next_line))) return false;
    if (draft->indent && !measure_indent(next_line, draft->indent)) return false;
    const Text *text = &draft->text;
    bool is_string = *text->bytes == '"' && text->bytes[text->length - 2] == '"';
    return is_string || (draft->indent && holds_no_statement(text));
}

Pasted split_pasted(const char *text) {
    Pasted pasted = {0};
    bool is_transcript = false;
    Draft draft = {0};
    for (size_t length = 0; *text; text += length) {
        length = measure_line(text);
        bool is_blank = strchr("\n", *skip_blanks(text));
        is_transcript |= !draft.lexer && measure_prompt(text);
        if (!draft.lexer && (is_transcript ? !measure_prompt(text) : is_blank && text[length]))
            continue;
        if (!draft_add_line(&draft, text, length) || text[length - 1] != '\n') continue;
        if (goes_on(&draft, text + length)) continue;
        PUSH(pasted.entries, draft.text);
        draft = (Draft){0};
    }
    pasted.rest = draft.text;
    return pasted;
}

Text without_transcript(const Text *text) {
    const char *start = text_string(text) + strspn(text_string(text), " \t\r\n");
    if (!measure_prompt(start)) return *text;
    Pasted pasted = split_pasted(text_string(text));
    PUSH(pasted.entries, pasted.rest);
    Text statements = {0};
    EACH (entry, pasted.entries) text_append_bytes(&statements, text_string(&entry), entry.length);
    return statements;
}
