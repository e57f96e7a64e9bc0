// Gathers lines into entries: whole statements, without the prompts of a copied transcript.
#pragma once

#include "core/syntax/parse.h"

#include <stdio.h>

// An entry in the making. A zeroed one is empty.
typedef struct {
    Text text;
    Lexer *lexer;
    size_t indent; // of the lines after one that had a prompt
} Draft;

// What follows the `?` of an entry that asks for help, or NULL.
const char *help_topic(const char *entry);
// Adds a line with its line break, and says whether the entry is now complete.
bool draft_add_line(Draft *draft, const char *line, size_t length);
// Reads lines up to the end of an entry, or of the stream. False if there is none, or on a failure.
bool read_entry(FILE *stream, Text *entry);
// Whether lines as they were typed make a complete entry.
bool entry_is_complete(const char *lines);

// With U+FFFD for each byte that is not UTF-8, since libedit would drop the whole text.
const char *editable_text(const char *text);

typedef struct {
    LIST(Text) entries;
    Text rest; // an unfinished statement, or a last line without its line break
} Pasted;

// Splits pasted text. From its first prompt on it is a transcript, whose output is dropped.
Pasted split_pasted(const char *text);
// The statements of text that starts with a prompt. Other text stays as it is.
Text without_transcript(const Text *text);
