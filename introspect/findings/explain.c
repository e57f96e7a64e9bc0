// @explain: what the code costs in Julia, with the problems and notes, and then how dotlens runs
// it.
#include "introspect/findings/findings.h"

const char *bytes_text(int64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    if (bytes < 1024) return format("%d byte%s", (int)bytes, bytes == 1 ? "" : "s");
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1024 && unit + 1 < COUNT(units); unit++) amount /= 1024;
    return format("%.1f %s", amount, units[unit]);
}

static const char *counted(int count, const char *noun) {
    return format("%d %s%s", count, noun, count == 1 ? "" : "s");
}

static const char *cost_in_julia(JuliaCost cost, bool is_partial) {
    const char *temporaries =
        cost.temporaries ? format(", with %s", counted(cost.temporaries, "temporary array")) : "";
    if (cost.bytes > 0) return format("Julia allocates %s%s", bytes_text(cost.bytes), temporaries);
    if (!cost.bytes) return "Julia allocates no array";
    if (is_partial && !cost.makes_arrays) return "What Julia allocates is not known";
    return format("Julia allocates an amount that is not known%s", temporaries);
}

const char *verdict_text(const Explanation *explanation, JuliaCost cost) {
    size_t problems = 0, unchecked = explanation->inspection->unchecked.count;
    EACH (finding, explanation->findings) problems += finding->severity == PROBLEM;
    const char *count = unchecked ? "" : " No problems.";
    if (problems) count = format(" %s.", counted((int)problems, "problem"));
    const char *rest =
        unchecked ? format(" %s not checked.",
                           unchecked == 1 ? "1 call was" : format("%zu calls were", unchecked))
                  : "";
    return format("%s.%s%s", cost_in_julia(cost, unchecked), count, rest);
}

static const char *loops_in_dotlens(const Inspection *inspection) {
    if (inspection->loop_count)
        return format("In dotlens, %s:", counted(inspection->loop_count, "loop"));
    if (inspection->library_loops.count) return "In dotlens, only the library has loops.";
    if (inspection->unchecked.count) return "In dotlens, no loop is known.";
    return format("In dotlens, no fused loop %s.", inspection->has_run ? "ran" : "runs");
}

// The part of the span's line that is shown: the inspected expression, or else all of it.
static Span excerpt_of(const Inspection *inspection, Span span) {
    Span line = span_whole_line(span);
    if (span_contains(inspection->span, span)) {
        if (line.start < inspection->span.start) line.start = inspection->span.start;
        if (line.end > inspection->span.end) line.end = inspection->span.end;
    }
    while (line.start < span.start && strchr(" \t", line.source->text[line.start])) line.start++;
    return line;
}

static void add_advice(Listing *listing, const Finding *finding) {
    const char *verb = finding_is_of_dotlens(finding) ? "in Julia" : "try";
    if (is_made_up(finding->span)) verb = format("%s, where that code is made", verb);
    if (!finding->fix && !finding->caveat) return;
    char *advice = (char *)(finding->fix && finding->caveat
                                ? format("%s (%s)", finding->fix, finding->caveat)
                                : format("%s", finding->fix ? finding->fix : finding->caveat));
    listing_add(listing, LINE_ADVICE, finding->span, "  %s: %s", verb, strsep(&advice, "\n"));
    while (advice) listing_add(listing, LINE_ADVICE, finding->span, "  %s", strsep(&advice, "\n"));
}

static void add_excerpt(Listing *listing, const Inspection *inspection, Span span,
                        const char *message) {
    Span line = excerpt_of(inspection, span);
    char *text = (char *)span_text(line);
    for (char *tab = NULL; (tab = strchr(text, '\t'));) *tab = ' ';
    size_t before = span.start - line.start,
           width = display_width(text + before,
                                 (span.end < line.end ? span.end : line.end) - span.start);
    Text carets = {0};
    text_repeat(&carets, " ", display_width(text, before));
    text_repeat(&carets, "^", width ? width : 1);
    listing_add(listing, LINE_CODE, span, "  %s", text);
    listing_add(listing, LINE_PROBLEM, span, "  %s %s", text_string(&carets), message);
}

static void add_problem(Listing *listing, const Inspection *inspection, const Finding *finding) {
    Span span = span_written(finding->span);
    listing_break(listing);
    if (!span.source) {
        listing_add(listing, LINE_PROBLEM, span, "  In %s, %s", inspection->source,
                    finding->message);
        return;
    }
    if (!span_contains(inspection->span, span))
        listing_add(listing, LINE_PROSE, span, "  %s:%d", span_file(span), span_line(span));
    if (is_made_up(finding->span)) add_excerpt(listing, inspection, span, "gives");
    add_excerpt(listing, inspection, finding->span, finding->message);
    add_advice(listing, finding);
}

static void add_note(Listing *listing, const Inspection *inspection, const Finding *finding) {
    Span span = finding->span;
    bool is_elsewhere = span.source && !span_contains(inspection->span, span_written(span));
    listing_add(listing, LINE_PROSE, span, "Note on `%s`%s: %s.",
                span.source ? brief(span) : inspection->source,
                is_elsewhere ? format(" (%s:%d)", span_file(span), span_line(span)) : "",
                finding->message);
    add_advice(listing, finding);
}

void list_loop_cost(Listing *listing, const Explanation *explanation, const Stage *loop) {
    const Cost *cost = &explanation->costs[loop->number];
    const char *width = cost->nest ? "one element at a time" : "interpreted";
    if (cost->lanes > 1) width = format("%d lanes", cost->lanes);
    if (cost->nest && cost->nest->unroll > 1)
        width = format("%s unrolled %u×", width, cost->nest->unroll);
    bool copies = false;
    for (size_t i = 0; loop->job && i < loop->job->count; i++)
        copies |= loop->job->operands[i].overlaps;
    const char *no_result = copies ? "a copy of what overlaps" : "nothing";
    const char *threads =
        cost->threads < 0 ? "threads if it is large" : counted(cost->threads, "thread");
    if (cost->read < 0 || cost->written < 0)
        listing_add(listing, LINE_PROSE, loop->span, "  %s, %s; sizes are unknown; allocates %s",
                    width, threads, loop->allocates ? "its result" : "nothing");
    else
        listing_add(listing, LINE_PROSE, loop->span, "  %s, %s; reads %s, writes %s, allocates %s",
                    width, threads, bytes_text(cost->read), bytes_text(cost->written),
                    cost->allocated ? bytes_text(cost->allocated) : no_result);
    const char *passes = cost->nest ? passes_text(loop, cost->nest) : NULL;
    if (passes) listing_add(listing, LINE_PROSE, loop->span, "  %s", passes);
}

static void add_cost(Listing *listing, const Explanation *explanation, const Stage *loop) {
    listing_add(listing, LINE_PROSE, loop->span, "%s%s", stage_title(explanation->inspection, loop),
                loop->runs > 1 ? format(", %lld times", (long long)loop->runs) : "");
    list_loop_cost(listing, explanation, loop);
}

static json_t *details_json(const Explanation *explanation, JuliaCost cost) {
    json_t *array = json_array();
    EACH (finding, explanation->findings)
        json_push(array, finding_json(explanation->inspection, finding));
    return json_make("{s:o, s:{s:o}}", "findings", array, "julia", "bytes_allocated",
                     cost.bytes < 0 ? json_null() : json_integer(cost.bytes));
}

static void add_notes(Listing *listing, const Explanation *explanation, bool of_dotlens) {
    EACH (finding, explanation->findings)
        if (finding->severity == NOTE && finding_is_of_dotlens(finding) == of_dotlens)
            add_note(listing, explanation->inspection, finding);
}

// An operand such as `end - 1` under `@.` is a dot too, but of no interest.
static bool is_worth_a_line(const Stage *loopless) {
    return loopless->expression.tree->terms.items[0]->rank || !loopless->operation->user;
}

static void add_loops_in_dotlens(Listing *listing, const Explanation *explanation) {
    const Inspection *inspection = explanation->inspection;
    listing_add(listing, LINE_PROSE, (Span){0}, "%s", loops_in_dotlens(inspection));
    EACH (stage, inspection->stages) {
        if (stage->kind == STAGE_LOOP) add_cost(listing, explanation, stage);
        if (stage->kind == STAGE_LOOPLESS && is_worth_a_line(stage))
            listing_add(listing, LINE_PROSE, stage->span, "%s, with no loop",
                        stage_title(inspection, stage));
    }
}

void list_costs(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    Explanation explanation = explanation_of(request);
    listing_add(listing, LINE_PROSE, (Span){0}, "%s.",
                cost_in_julia(julia_cost(&explanation), inspection->unchecked.count));
    listing_add_omissions(listing, inspection, LINE_PROSE);
    add_loops_in_dotlens(listing, &explanation);
}

void list_explanation(Listing *listing, const Request *request) {
    const Inspection *inspection = request->inspection;
    Explanation explanation = explanation_of(request);
    JuliaCost cost = julia_cost(&explanation);
    listing->details = details_json(&explanation, cost);

    listing_add(listing, LINE_PROSE, (Span){0}, "%s", verdict_text(&explanation, cost));
    EACH (finding, explanation.findings)
        if (finding->severity == PROBLEM) add_problem(listing, inspection, finding);
    listing_break(listing);
    size_t first = listing->lines.count;
    add_notes(listing, &explanation, false);
    listing_add_omissions(listing, inspection, LINE_PROSE);
    if (listing->lines.count > first) listing_break(listing);
    add_loops_in_dotlens(listing, &explanation);
    add_notes(listing, &explanation, true);
}
