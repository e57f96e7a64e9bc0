// A statement that lacks an `end` or a bracket takes in all that follows it. So the grammar says
// where a broken statement starts, and its indentation says where it was meant to stop.
#include "core/syntax/recover.h"

#include "core/syntax/parser/lexer.h"
#include "core/syntax/spelling.h"

#include <string.h>
#include <sys/param.h>

enum { MOST_ERRORS = 100, MOST_SUSPECTS = 3 };

static const char quotes[] = "\"\"\"";

typedef struct {
    Source *original;
    Source *draft; // whose text is blanked in place
    SyntaxErrors *errors;
} Recovery;

static uint32_t line_start(const Source *source, uint32_t position) {
    while (position && source->text[position - 1] != '\n') position--;
    return position;
}

static uint32_t next_line(const Source *source, uint32_t position) {
    const char *end = memchr(source->text + position, '\n', source->length - position);
    return (uint32_t)(end ? (size_t)(end + 1 - source->text) : source->length);
}

static uint32_t indentation(const Source *source, uint32_t position) {
    return (uint32_t)strspn(source->text + line_start(source, position), " \t");
}

static bool starts_with_word(const char *text, const char *words) {
    size_t length = measure_name(text);
    return length && strstr(words, format(" %.*s ", (int)length, text));
}

static Lexer *lexer_over(const Source *source, uint32_t start, uint32_t end) {
    Lexer *lexer = lexer_new();
    lexer->text = source->text;
    lexer->position = start;
    lexer->length = end;
    return lexer;
}

// Past blank lines and comments, unless one of those is wrong.
static uint32_t first_token(const Source *source, uint32_t position) {
    Lexer *lexer = lexer_over(source, position, position);
    while (lexer->length < source->length && !lexer->error.message) {
        lexer->length = next_line(source, lexer->length);
        lexer_scan_line(lexer);
        if (lexer->tokens.count && lexer->tokens.items[0].kind != TOKEN_FINISH)
            return lexer->tokens.items[0].start;
        lexer->tokens.count = 0;
        if (lexer->enclosures.count == 1 && !lexer->error.message) position = lexer->length;
    }
    return position;
}

static bool has_open_block(const Source *source, uint32_t start, uint32_t end) {
    Lexer *lexer = lexer_over(source, start, end);
    while (lexer_scan_line(lexer)) lexer->tokens.count = 0;
    EACH (enclosure, lexer->enclosures)
        if (enclosure.kind == ENCLOSURE_BLOCK) return true;
    return false;
}

// The lines of a string in triple quotes say nothing about the code around it.
static uint32_t next_line_of_code(const Source *source, uint32_t line) {
    uint32_t end = next_line(source, line);
    const char *opening = memmem(source->text + line, end - line, quotes, strlen(quotes)),
               *closing = opening ? strstr(opening + strlen(quotes), quotes) : NULL;
    return closing ? next_line(source, (uint32_t)(closing - source->text)) : end;
}

static uint32_t end_by_indentation(const Source *source, uint32_t start) {
    uint32_t own = indentation(source, start), line = next_line_of_code(source, start);
    for (; line < source->length; line = next_line_of_code(source, line)) {
        uint32_t depth = indentation(source, line);
        const char *code = source->text + line + depth;
        if (depth > own || strchr("\r\n#)]}", *code) ||
            starts_with_word(code, " else elseif catch finally "))
            continue;
        bool closes = depth == own && starts_with_word(code, " end ");
        return closes && has_open_block(source, start, line) ? next_line(source, line) : line;
    }
    return line;
}

// Outside a module there is no `end` to borrow, so blocks that balance are the statement's own.
static uint32_t end_of_broken(const Recovery *recovery, uint32_t start, bool is_in_module) {
    Lexer *lexer = lexer_over(recovery->draft, start, (uint32_t)recovery->draft->length);
    bool is_balanced = !is_in_module && lexer_scan_line(lexer) && !lexer->error.message &&
                       has_open_block(recovery->draft, start, next_line(recovery->draft, start));
    return is_balanced ? lexer->position : end_by_indentation(recovery->draft, start);
}

static void add_error(Recovery *recovery, SyntaxError error) {
    uint32_t length = (uint32_t)recovery->original->length;
    error.span =
        (Span){recovery->original, MIN(error.span.start, length), MIN(error.span.end, length)};
    PUSH(*recovery->errors, error);
}

static const Ast *parse_until(Source *source, uint32_t start, uint32_t end, SyntaxError *error) {
    size_t length = source->length;
    source->length = end;
    const Ast *statements = parse_part(source, EXTENT_ALL, &start, error);
    source->length = length;
    return statements;
}

static void blank(Source *draft, uint32_t start, uint32_t end) {
    for (char *next = (char *)draft->text + start; next < draft->text + end; next++)
        if (*next != '\n') *next = ' ';
}

// Returns where the statement ends. `error` is what the parser has made of all that follows.
static uint32_t drop(Recovery *recovery, uint32_t start, bool is_in_module, SyntaxError error) {
    Source *draft = recovery->draft;
    uint32_t end = end_of_broken(recovery, start, is_in_module);
    SyntaxError own = {0};
    parse_until(draft, start, end, &own);
    if (recovery->errors->count >= MOST_ERRORS) {
        own = (SyntaxError){"there are too many errors to read on", {draft, start, start}, false};
        end = (uint32_t)draft->length;
    }
    add_error(recovery, own.message ? own : error);
    blank(draft, start, end);
    return end;
}

// Whether a block in the node has a statement that is indented no deeper than that.
static bool has_outdented_part(const Ast *node, uint32_t depth) {
    EACH (part, node->children) {
        Span span = part->span;
        if (node->kind == AST_BLOCK && span.source &&
            span.start - line_start(span.source, span.start) <= depth)
            return true;
        if (part->kind != AST_MODULE && has_outdented_part(part, depth)) return true;
    }
    return false;
}

static uint32_t recover_module(Recovery *recovery, uint32_t start, SyntaxError error);

static bool opens_module(const Source *source, uint32_t start) {
    const char *code = source->text + start;
    if (!starts_with_word(code, " module baremodule ")) return false;
    const char *header = format("%.*s\nend", (int)(next_line(source, start) - start), code);
    SyntaxError error = {0};
    parse(source_new("", header, strlen(header)), &error);
    return !error.message;
}

// Parses one line of statements, and moves past it. One that fails is mended, and gives NULL.
static const Ast *read_line(Recovery *recovery, uint32_t *position, bool is_in_module) {
    Source *draft = recovery->draft;
    SyntaxError error = {0};
    uint32_t start = *position;
    const Ast *line = parse_part(draft, EXTENT_LINE, position, &error);
    if (!error.message) return line;
    // A docstring has been read, and it is its subject that fails.
    if (line->children.count) start = next_line(draft, LAST(line->children)->span.end);
    start = first_token(draft, start);
    *position = opens_module(draft, start) ? recover_module(recovery, start, error)
                                           : drop(recovery, start, is_in_module, error);
    return NULL;
}

// A statement that parses, but looks as if it has taken the `end` of its module. NULL if none does.
static const Ast *suspect_in(const Ast *line) {
    const Ast *last = line && line->children.count ? LAST(line->children) : NULL;
    if (last && last->kind == AST_DOCUMENTED) last = LAST(last->children);
    return last && last->kind != AST_MODULE &&
                   has_outdented_part(last, indentation(last->span.source, last->span.start))
               ? last
               : NULL;
}

static uint32_t recover_module(Recovery *recovery, uint32_t start, SyntaxError error) {
    Source *draft = recovery->draft;
    const Ast *suspect = NULL;
    syntax_poll();
    for (uint32_t position = next_line(draft, start); position < draft->length;) {
        uint32_t next = first_token(draft, position);
        if (starts_with_word(draft->text + next, " end ")) return next_line(draft, next);
        const Ast *own = suspect_in(read_line(recovery, &position, true));
        if (own) suspect = own;
    }
    if (suspect) {
        drop(recovery, suspect->span.start, true, error);
        return recover_module(recovery, start, error);
    }
    Span keyword = {draft, start, start + (uint32_t)measure_name(draft->text + start)};
    add_error(recovery, (SyntaxError){"this module has no `end`", keyword, true});
    Text closed = {0};
    text_append_bytes(&closed, draft->text, draft->length);
    text_append(&closed, "\nend");
    *draft = (Source){.name = draft->name, .text = closed.bytes, .length = closed.length};
    return (uint32_t)draft->length;
}

// What still fails is dropped whole.
static const Ast *read_mended(Recovery *recovery, uint32_t start, uint32_t end) {
    Source *draft = recovery->draft;
    SyntaxError error = {0};
    const Ast *statements = parse_until(draft, start, end, &error);
    if (!error.message) return statements;
    add_error(recovery, error);
    blank(draft, start, end);
    return ast_new(AST_TOPLEVEL, (Span){draft, start, end});
}

// `spoilt` is NULL, or triple quotes in the source that are to break their statement.
static Recovery recover(Source *source, const char *spoilt) {
    Source *draft = source_new(source->name, source->text, source->length);
    Recovery recovery = {source, draft, NEW_ARRAY(SyntaxErrors, 1)};
    if (spoilt) memset((char *)draft->text + (spoilt - source->text), '?', strlen(quotes));
    AstList statements = {0};
    for (uint32_t position = 0; position < draft->length;) {
        uint32_t start = position;
        const Ast *line = read_line(&recovery, &position, false);
        if (!line) line = read_mended(&recovery, start, position);
        EACH (statement, line->children) PUSH(statements, statement);
    }
    draft->syntax = ast_new(AST_TOPLEVEL, (Span){draft, 0, (uint32_t)draft->length});
    draft->syntax->children = statements;
    draft->is_whole = true;
    return recovery;
}

static size_t count_nodes(const Ast *node) {
    size_t count = 1;
    EACH (part, node->children) count += count_nodes(part);
    return count;
}

typedef LIST(const char *) Places;

// Those that open a string, up to the first past that offset. None if all have a partner.
static Places opening_quotes(const Source *source, uint32_t offset) {
    Places openings = {0};
    bool is_open = false;
    for (const char *next = source->text; (next = strstr(next, quotes)); next += strlen(quotes)) {
        is_open = !is_open;
        if (is_open && (!openings.count || LAST(openings) < source->text + offset))
            PUSH(openings, next);
    }
    return is_open ? openings : (Places){0};
}

static void blame_quotes(const Recovery *recovery, const char *spoilt) {
    uint32_t start = (uint32_t)(spoilt - recovery->original->text);
    SyntaxError *nearest = recovery->errors->items;
    EACH (error, *recovery->errors)
        if (error.span.start < start + strlen(quotes))
            nearest = &recovery->errors->items[error_index];
    *nearest = (SyntaxError){format("this `%s` has no matching `%s`", quotes, quotes),
                             {recovery->original, start, start + strlen(quotes)},
                             true};
}

// Triple quotes that are left open turn the code after them into strings, and the strings into
// errors. So of those near the first error, the culprit is the one without which most is code.
static Recovery with_open_quotes_found(Recovery plain) {
    Places suspects = opening_quotes(plain.original, plain.errors->items[0].span.start);
    Recovery best = plain;
    EACH (suspect, suspects) {
        if (suspect_index + MOST_SUSPECTS < suspects.count) continue;
        Recovery other = recover(plain.original, suspect);
        if (!other.errors->count ||
            count_nodes(other.draft->syntax) <= count_nodes(best.draft->syntax))
            continue;
        blame_quotes(&other, suspect);
        best = other;
    }
    return best;
}

Source *without_broken_statements(Source *source, SyntaxErrors *errors) {
    Recovery recovery = recover(source, NULL);
    if (recovery.errors->count) recovery = with_open_quotes_found(recovery);
    *errors = *recovery.errors;
    return recovery.draft;
}
