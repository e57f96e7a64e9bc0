#include "introspect/render/listing.h"

#include "core/object/error.h"
#include "core/syntax/spelling.h"
#include "introspect/render/colours.h"
#include "introspect/render/wrap.h"

enum { LAST_COMMENT_COLUMN = 64 };

void listing_add(Listing *listing, LineKind kind, Span span, const char *pattern, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_format_list(&text, pattern, arguments);
    va_end(arguments);
    PUSH(listing->lines, ((Line){.kind = kind, text_string(&text), NULL, span_written(span)}));
}

void listing_break(Listing *listing) {
    if (listing->lines.count) PUSH(listing->lines, ((Line){.kind = LINE_PROSE, .text = ""}));
}

void listing_add_code(Listing *listing, const char *text, const Stage *stage,
                      const Origin *origin) {
    Span span = stage && stage->kind == STAGE_LOOP ? stage_span(stage, origin) : (Span){0};
    while (origin && !is_users_span(origin->span)) origin = origin->caller;
    Span words = origin ? origin->span : span;
    PUSH(listing->lines, ((Line){.kind = LINE_CODE,
                                 text,
                                 words.source ? brief(words) : NULL,
                                 span_written(span.source ? span : words),
                                 stage,
                                 origin}));
}

void listing_add_ir(Listing *listing, const Stage *stage, IrLines lines) {
    EACH (line, lines) {
        bool has_origin = line.instruction && line.instruction->op != IR_RETURN;
        listing_add_code(listing, line.text, stage, has_origin ? line.instruction->origin : NULL);
        LAST(listing->lines).instruction = line.instruction;
    }
}

static const char *place_of(const Stage *stage) {
    bool is_inside = stage->inspection->is_fused
                         ? !span_contains(stage->inspection->span, stage->span)
                         : stage->operation->caller != NULL;
    if (!is_inside || !stage->span.source) return "";
    return format(" (%s:%d)", span_file(stage->span), span_line(stage->span));
}

const char *stage_title(const Inspection *inspection, const Stage *stage) {
    const char *number =
        stage->number && inspection->loop_count > 1 ? format("Loop %d: ", stage->number) : "";
    return format("%s%s → %s%s", number, stage_source(inspection, stage), stage_summary(stage),
                  place_of(stage));
}

bool stage_holds_loops(const Inspection *inspection, const Stage *stage) {
    EACH (other, inspection->stages)
        if (other != stage && other->kind == STAGE_LOOP &&
            operation_is_within(other->operation, stage->operation))
            return true;
    return false;
}

bool stage_has_code(const Inspection *inspection, const Stage *stage) {
    if (stage->kind == STAGE_OVERLOAD) return !type_is_broadcasted(stage->type);
    if (stage->kind != STAGE_CALL || !stage->instance || is_users_method(stage->instance->method))
        return true;
    EACH (other, inspection->stages)
        if (other != stage && operation_is_within(other->operation, stage->operation) &&
            stage_has_code(inspection, other))
            return false;
    return true;
}

static void add_fused_remarks(Listing *listing, const Stage *stage) {
    if (stage->runs > 1)
        listing_add(listing, LINE_HEADING, stage->span, "Ran %lld times.", (long long)stage->runs);
    if (stage->is_copy)
        listing_add(listing, LINE_HEADING, stage->span,
                    "This only moves memory, so a routine runs in place of the code below.");
    EACH (span, stage->inlined)
        listing_add(listing, LINE_HEADING, span, "Computes `%s` in line.", brief(span));
}

void listing_add_title(Listing *listing, const Inspection *inspection, const Stage *stage) {
    listing_break(listing);
    listing_add(listing, LINE_HEADING, stage->span, "%s", stage_title(inspection, stage));
    LAST(listing->lines).stage = stage;
    if (inspection->is_fused) add_fused_remarks(listing, stage);
    else if (stage->kind == STAGE_LOOP && !stage_shape(stage))
        listing_add(
            listing, LINE_HEADING, stage->span,
            "Only types are known, so this assumes that no dimension of length 1 stretches.");
    else if (stage->kind == STAGE_LOOP && loop_is_assumed(stage))
        listing_add(
            listing, LINE_HEADING, stage->span,
            "Not all is known of the operands, so a run may take another form of this loop.");
    if (stage->kind == STAGE_LOOPLESS || stage->kind == STAGE_OVERLOAD)
        listing_add(listing, LINE_HEADING, stage->span, "In place of a fused loop, this runs: %s",
                    method_text(stage->instance->method));
}

static const char *call_text(const Inspection *inspection, const Operation *operation) {
    Span span = span_written(operation->span);
    if (!span.source) return format("`%s`", inspection->source);
    return operation->caller ? format("`%s` (%s:%d)", brief(span), span_file(span), span_line(span))
                             : format("`%s`", brief(span));
}

static void add_library_loops(Listing *listing, const Inspection *inspection, LineKind kind) {
    Map is_named = {0};
    EACH (loop, inspection->library_loops) {
        if (map_get(&is_named, loop->operation)) continue;
        map_put(&is_named, loop->operation, loop);
        listing_add(listing, kind, loop->span, "Not listed: the library's own loops in %s.",
                    call_text(inspection, loop->operation));
    }
}

void listing_add_omissions(Listing *listing, const Inspection *inspection, LineKind kind) {
    UncheckedCauses causes = unchecked_causes(inspection);
    EACH (cause, causes)
        listing_add(listing, kind, cause.first.operation->span, "Not checked: %s%s: %s.",
                    call_text(inspection, cause.first.operation),
                    cause.count > 1 ? format(" and %zu more", cause.count - 1) : "",
                    cause.first.reason);
    add_library_loops(listing, inspection, kind);
    if (inspection->is_fused && !inspection->stages.count)
        listing_add(listing, kind, (Span){0}, "No broadcast or large copy has run.");
}

void listing_add_excuse(Listing *listing, const Stage *stage) {
    const char *reason = "The interpreter runs this method, since it makes definitions as it runs.";
    if (stage->kind == STAGE_LOOP)
        reason = "Nothing is compiled, since no element can be computed without an error.";
    else if (!stage->instance) reason = "Nothing is compiled for this call: the runtime makes it.";
    listing_add(listing, LINE_HEADING, stage->span, "%s", reason);
}

static void paint(Text *out, const char *colour, const char *text, size_t length) {
    if (colour) text_format(out, "\033[%sm%.*s\033[0m", colour, (int)length, text);
    else text_append_bytes(out, text, length);
}

static void highlight(Text *out, const char *code) {
    static const char *const colours[] = {[COLOUR_KEYWORD] = "1;35",
                                          [COLOUR_TYPE] = "36",
                                          [COLOUR_NUMBER] = "32",
                                          [COLOUR_TEMPORARY] = "34",
                                          [COLOUR_GLOBAL] = "33"};
    while (*code) {
        Coloured token = listing_token(code);
        paint(out, colours[token.colour], code, token.length);
        code += token.length;
    }
}

static size_t width_of(const Line *line) { return display_width(line->text, strlen(line->text)); }

// For the run of lines, up to a blank one, that starts at `first`.
static size_t comment_column(const Listing *listing, size_t first) {
    size_t column = 0;
    for (size_t i = first; i < listing->lines.count && *listing->lines.items[i].text; i++) {
        const Line *line = &listing->lines.items[i];
        if (line->comment && width_of(line) > column && width_of(line) <= LAST_COMMENT_COLUMN)
            column = width_of(line);
    }
    return column;
}

// A line break in a file's name would end the comment, and compilers refuse a change of direction.
static const char *as_comment(const char *mark, const char *text) {
    Text comment = {0};
    text_format(&comment, "%s ", mark);
    for (size_t length = 0; *text; text += length) {
        int32_t code = 0;
        length = read_character(text, &code);
        bool turns = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
        if (code < ' ' || turns) text_append(&comment, " ");
        else text_append_bytes(&comment, text, length);
    }
    return text_string(&comment);
}

const char *listing_text(const Listing *listing, bool in_colour, size_t columns) {
    static const char *const colours[] = {
        [LINE_HEADING] = "1", [LINE_PROBLEM] = "1;31", [LINE_ADVICE] = "32"};
    const char *mark = listing->comment_mark ? listing->comment_mark : "#";
    Text out = {0};
    size_t column = comment_column(listing, 0);
    EACH (line, listing->lines) {
        check_stack();
        const char *text = line.kind == LINE_HEADING ? as_comment(mark, line.text) : line.text;
        if (columns && line.kind == LINE_PROSE && width_of(&line) > columns) {
            text_append(&out, wrapped_text(text, columns));
            continue;
        }
        if (!*text) column = comment_column(listing, line_index + 1);
        if (in_colour && line.kind == LINE_CODE) highlight(&out, text);
        else paint(&out, in_colour ? colours[line.kind] : NULL, text, strlen(text));
        if (line.comment) {
            text_repeat(&out, " ", 2 + (column > width_of(&line) ? column - width_of(&line) : 0));
            text = as_comment(mark, line.comment);
            // A middle grey. Bright black is all but black in JupyterLab's dark theme.
            paint(&out, in_colour ? "38;5;243" : NULL, text, strlen(text));
        }
        text_append(&out, "\n");
    }
    return text_string(&out);
}
