// Between our paths and offsets, and the protocol's URIs and positions.
#include "introspect/editor/question.h"

#include <ctype.h>
#include <stdlib.h>

Name path_of_uri(const char *uri) {
    static const char scheme[] = "file:";
    if (strncmp(uri, scheme, strlen(scheme)) != 0) return real_path(uri);
    const char *next = uri + strlen(scheme);
    if (strncmp(next, "//", 2) == 0) next += 2 + strcspn(next + 2, "/");
    if (!*next) return intern(uri); // as Neovim has it for a buffer with no name
    Text path = {0};
    while (*next) {
        bool is_escape =
            *next == '%' && isxdigit((unsigned char)next[1]) && isxdigit((unsigned char)next[2]);
        char byte = *next;
        if (is_escape) byte = (char)strtol(format("%.2s", next + 1), NULL, 16);
        text_append_bytes(&path, &byte, 1);
        next += is_escape ? 3 : 1;
    }
    return real_path(text_string(&path));
}

// A character's units are all counted at its first byte.
static uint32_t units_at(const Source *text, uint32_t offset, PositionUnits units) {
    unsigned char byte = (unsigned char)text->text[offset];
    if (units == UNITS_UTF8) return 1;
    if ((byte & 0xc0) == 0x80) return 0;
    return units == UNITS_UTF16 && byte >= 0xf0 ? 2 : 1;
}

// For the protocol, a return on its own ends a line too.
static bool ends_line(const Source *text, uint32_t offset) {
    return text->text[offset] == '\n' ||
           (text->text[offset] == '\r' && text->text[offset + 1] != '\n');
}

uint32_t offset_of_position(const Source *text, const json_t *position, PositionUnits units) {
    json_int_t lines = json_integer_value(json_at(position, "line")),
               characters = json_integer_value(json_at(position, "character"));
    uint32_t offset = 0;
    for (; lines > 0 && offset < text->length; offset++) lines -= ends_line(text, offset);
    for (; offset < text->length && text->text[offset] != '\n' && text->text[offset] != '\r';
         offset++) {
        characters -= units_at(text, offset, units);
        if (characters < 0) break;
    }
    return offset;
}

json_t *position_json(Question *question, Source *source, uint32_t offset) {
    const Document *document = document_of(question, source);
    const Source *text = document ? document->typed : source;
    uint32_t line = 0, start = 0, character = 0;
    if (offset > text->length) offset = (uint32_t)text->length;
    for (uint32_t i = 0; i < offset; i++)
        if (ends_line(text, i)) line++, start = i + 1;
    // An editor will drop a byte-order mark as it opens the file.
    if (!document && !line) start = span_whole_line((Span){source, offset, offset}).start;
    for (uint32_t i = start; i < offset; i++)
        character += units_at(text, i, question->settings->units);
    return json_make("{s:I, s:I}", "line", (json_int_t)line, "character", (json_int_t)character);
}

json_t *range_json(Question *question, Span span) {
    return json_make("{s:o, s:o}", "start", position_json(question, span.source, span.start), "end",
                     position_json(question, span.source, span.end));
}

const char *uri_of(Question *question, Source *source) {
    const Document *document = document_of(question, source);
    if (document) return document->uri;
    return source->is_prelude ? write_scratch_file(question, source->name, source->text)
                              : path_as_uri(real_path(source->name));
}

json_t *location_json(Question *question, Span span) {
    return json_make("{s:o, s:o}", "uri", json_text(uri_of(question, span.source)), "range",
                     range_json(question, span));
}
