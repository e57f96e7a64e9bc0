// The formats for people: text, and one line for each finding.
#include "core/library/io.h"
#include "introspect/check/results.h"

#include <unistd.h>

static const char *counted(size_t count, const char *noun) {
    return format("%zu %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *problems_text(const Results *results, const CheckOptions *options) {
    size_t problems = count_problems(results), safe = 0, unsafe = 0;
    Map has_problem = {0};
    EACH (result, results->findings) {
        safe += is_fixable(result, false);
        unsafe += is_fixable(result, true) && !is_fixable(result, false);
        if (result->finding.severity == PROBLEM)
            map_put(&has_problem, result->finding.span.source, result);
    }
    Text text = {0};
    if (results->fixed_count)
        text_format(&text, "Made %zu fix%s. ", results->fixed_count,
                    results->fixed_count == 1 ? "" : "es");
    if (!problems)
        text_format(&text, "No problem found in %s", counted(results->files.count, "file"));
    else
        text_format(&text, "%s in %s", counted(problems, "problem"),
                    counted(has_problem.pairs.count, "file"));
    if (safe && !options->fix) text_format(&text, ", %zu of them fixable with --fix", safe);
    if (unsafe && !options->takes_unsafe_fixes)
        text_format(&text, ", %zu %s with --fix --unsafe-fixes", unsafe,
                    safe && !options->fix ? "more" : "of them fixable");
    return text_string(&text);
}

const char *summary_line(const Results *results, const CheckOptions *options) {
    size_t missed = 0, total = results->expressions.count;
    EACH (expression, results->expressions) missed += expression.text != NULL;
    size_t others = all_unchecked(results).count - missed,
           notes = results->findings.count - count_problems(results),
           failed = results->failures.count + results->errors.count;
    Text text = {0};
    text_format(&text, "%s. Checked %zu of %s", problems_text(results, options), total - missed,
                counted(total, "array expression"));
    if (others) text_format(&text, ", and not %s", counted(others, "other place"));
    if (failed) text_format(&text, "; %s had an error", counted(failed, "file"));
    if (!options->is_verbose && missed + others)
        text_format(&text, "; --verbose lists the rest and why%s",
                    notes ? format(", and %s", counted(notes, "note")) : "");
    else if (!options->is_verbose && notes)
        text_format(&text, "; --verbose shows %s", counted(notes, "note"));
    return format("%s.", text_string(&text));
}

// A file's text and name must not reach a terminal as its commands.
static const char *printable(const char *text) {
    char *copy = (char *)format("%s", text);
    for (char *next = copy; *next; next++)
        if ((unsigned char)*next < ' ' || *next == '\177') *next = ' ';
    return copy;
}

static const char *place_text(Span span) {
    return format("%s:%d:%d", printable(span_file(span)), span_line(span), span_column(span));
}

static const char *painted(const char *colour, const char *text) {
    return wants_colour(STDOUT_FILENO) ? format("\033[%sm%s\033[0m", colour, text) : text;
}

static void write_heading(Text *out, const Finding *finding) {
    bool is_problem = finding->severity == PROBLEM;
    text_format(out, "%s: %s: %s\n", painted("1", place_text(finding->span)),
                painted(is_problem ? "1;31" : "1;36",
                        format("%s[%s]", is_problem ? "problem" : "note", finding->kind)),
                printable(finding->message));
}

static void write_excerpt(Text *out, Span span, int margin) {
    Span line = span_whole_line(span);
    const char *text = printable(span_text(line));
    size_t before = span.start > line.start ? span.start - line.start : 0,
           end = (span.end < line.end ? span.end : line.end) - line.start;
    size_t width = end > before ? display_width(text + before, end - before) : 1;
    Text carets = {0};
    text_repeat(&carets, "^", width ? width : 1);
    text_format(out, "%*s |\n%d | %s\n%*s | %*s%s\n", margin, "", span_line(span), text, margin, "",
                (int)display_width(text, before), "", painted("1;31", text_string(&carets)));
}

static void write_remark(Text *out, int margin, const char *label, const char *text) {
    if (!text) return;
    char *rest = (char *)format("%s", text);
    text_format(out, "%*s = %s%s\n", margin, "", label, printable(strsep(&rest, "\n")));
    while (rest) text_format(out, "%*s   %s\n", margin, "", printable(strsep(&rest, "\n")));
}

static void write_finding(Text *out, const Result *result) {
    const Finding *finding = &result->finding;
    int margin = (int)strlen(format("%d", span_line(finding->span)));
    write_heading(out, finding);
    write_excerpt(out, finding->span, margin);
    write_remark(out, margin, "the macro gives: ", result->expansion);
    EACH (place, finding->related) {
        bool is_near = place.span.source == finding->span.source;
        write_remark(out, margin,
                     format("%s: ", is_near ? format("line %d", span_line(place.span))
                                            : place_text(place.span)),
                     place.message);
    }
    write_remark(out, margin, "", result->callers);
    write_remark(out, margin, finding->edits.count && !finding->is_safe ? "unsafe fix: " : "fix: ",
                 finding->fix);
    write_remark(out, margin, finding->fix ? "" : "try: ", finding->caveat);
    text_append(out, "\n");
}

static bool is_shown(const Result *result, const CheckOptions *options) {
    return result->finding.severity == PROBLEM || options->is_verbose;
}

static void write_ending(Text *out, const Results *results, const CheckOptions *options) {
    RemarkList unchecked = options->is_verbose ? all_unchecked(results) : (RemarkList){0};
    EACH (place, unchecked)
        text_format(out, "%s: not checked: %s\n", place_text(place.span), printable(place.text));
    text_format(out, "%s\n", summary_line(results, options));
}

void write_as_text(Text *out, const Results *results, const CheckOptions *options) {
    EACH (result, results->findings)
        if (is_shown(result, options)) write_finding(out, result);
    write_ending(out, results, options);
}

void write_as_lines(Text *out, const Results *results, const CheckOptions *options) {
    EACH (result, results->findings)
        if (is_shown(result, options)) write_heading(out, &result->finding);
    write_ending(out, results, options);
}
