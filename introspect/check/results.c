// One list of results, from those of all workers.
#include "introspect/check/results.h"

#include <stdlib.h>

static int compare_spans(Span left, Span right) {
    int order = left.source == right.source ? 0 : strcmp(left.source->name, right.source->name);
    if (order) return order;
    if (left.start != right.start) return left.start < right.start ? -1 : 1;
    return (left.end > right.end) - (left.end < right.end);
}

void results_merge(Results *all, Results more) {
    EACH (file, more.files) {
        bool is_new = file;
        EACH (earlier, all->files) is_new &= earlier != file;
        if (is_new) PUSH(all->files, file);
    }
    EACH (result, more.findings) PUSH(all->findings, result);
    EACH (remark, more.expressions) PUSH(all->expressions, remark);
    EACH (remark, more.unchecked) PUSH(all->unchecked, remark);
    EACH (remark, more.errors) PUSH(all->errors, remark);
    EACH (failure, more.failures) PUSH(all->failures, failure);
}

// At one place, what was checked comes first.
static int compare_remarks(const void *left, const void *right) {
    const Remark *first = left, *second = right;
    int order = compare_spans(first->span, second->span);
    return order ? order : strcmp(first->text ? first->text : "", second->text ? second->text : "");
}

static void keep_first_at_each_place(RemarkList *remarks) {
    if (remarks->count) qsort(remarks->items, remarks->count, sizeof(Remark), compare_remarks);
    size_t kept = 0;
    EACH (remark, *remarks)
        if (!kept || compare_spans(remarks->items[kept - 1].span, remark.span))
            remarks->items[kept++] = remark;
    remarks->count = kept;
}

static int compare_places(const Result *left, const Result *right) {
    int order = compare_spans(left->finding.span, right->finding.span);
    return order ? order : strcmp(left->finding.kind, right->finding.kind);
}

static bool allows_fix(const Results *program, const Result *result) {
    bool has_file = false;
    EACH (file, program->files) has_file |= file == result->finding.span.source;
    if (!has_file) return true;
    EACH (own, program->findings)
        if (own->finding.is_safe && !compare_places(own, result)) return true;
    return false;
}

void reconcile_fixes(const Results *one, const Results *other) {
    EACH (result, one->findings) result->finding.is_safe &= allows_fix(other, result);
    EACH (result, other->findings) result->finding.is_safe &= allows_fix(one, result);
}

// Of two for one place, the one to show: by a run, by types, and then the worse.
static int compare_results(const void *left, const void *right) {
    const Result *first = *(Result *const *)left, *second = *(Result *const *)right;
    int order = compare_places(first, second);
    if (!order) order = (int)second->is_from_run - (int)first->is_from_run;
    if (!order) order = (int)second->is_typed - (int)first->is_typed;
    if (!order) order = (int)first->finding.severity - (int)second->finding.severity;
    if (!order) order = (first->cost < second->cost) - (first->cost > second->cost);
    return order ? order : strcmp(first->finding.message, second->finding.message);
}

static bool have_same_edits(const Finding *left, const Finding *right) {
    if (left->edits.count != right->edits.count) return false;
    EACH (edit, left->edits) {
        Edit other = right->edits.items[edit_index];
        if (compare_spans(edit.span, other.span) || strcmp(edit.text, other.text) != 0)
            return false;
    }
    return true;
}

// A fix must be safe for every program that includes its file.
static void absorb(Result *kept, const Result *other) {
    EACH (place, other->finding.related) relate(&kept->finding, place.span, place.message);
    if (kept->is_from_run && !other->is_from_run && other->is_typed) {
        kept->finding.edits = other->finding.edits;
        kept->finding.is_safe = other->finding.is_safe;
        kept->is_from_run = false;
    } else if (other->is_typed && !other->is_from_run) {
        kept->finding.is_safe &=
            other->finding.is_safe && have_same_edits(&kept->finding, &other->finding);
    }
}

static bool has_kind(NameList kinds, const char *kind) {
    EACH (listed, kinds)
        if (strcmp(listed, kind) == 0) return true;
    return false;
}

// `# dotlens: ignore`, with no kind or with this one among them.
static bool comment_ignores(Span span, const char *kind) {
    static const char mark[] = "dotlens: ignore";
    const char *line = span_text(span_whole_line(span)), *comment = strchr(line, '#');
    const char *words = comment ? strstr(comment, mark) : NULL;
    if (!words) return false;
    words += strlen(mark);
    if (!words[strspn(words, " \t\r")]) return true;
    for (size_t length = 0; *(words += length + strspn(words + length, " \t,"));) {
        length = strcspn(words, " \t\r,");
        if (length == strlen(kind) && strncmp(words, kind, length) == 0) return true;
        if (!length) break;
    }
    return false;
}

static bool is_chosen_finding(const Finding *finding, const CheckOptions *options) {
    // What dotlens would do better is no finding about the code in Julia.
    bool is_selected = options->selected.count ? has_kind(options->selected, finding->kind)
                                               : strcmp(finding->kind, "julia-differs") != 0;
    return is_selected && !has_kind(options->ignored, finding->kind) &&
           !comment_ignores(finding->span, finding->kind);
}

static int compare_costs(const void *left, const void *right) {
    const Result *first = *(Result *const *)left, *second = *(Result *const *)right;
    int order = (int)first->finding.severity - (int)second->finding.severity;
    if (!order) order = (first->cost < second->cost) - (first->cost > second->cost);
    return order ? order : compare_places(first, second);
}

void results_rank(ResultList findings) {
    if (findings.count)
        qsort((void *)findings.items, findings.count, sizeof(Result *), compare_costs);
}

// Workers finish in any order.
static int compare_files(const void *left, const void *right) {
    return strcmp((*(Source *const *)left)->name, (*(Source *const *)right)->name);
}

void results_choose(Results *results, const CheckOptions *options) {
    if (results->files.count)
        qsort((void *)results->files.items, results->files.count, sizeof(Source *), compare_files);
    keep_first_at_each_place(&results->expressions);
    keep_first_at_each_place(&results->unchecked);
    keep_first_at_each_place(&results->errors);
    ResultList all = results->findings, kept = {0};
    if (all.count) qsort((void *)all.items, all.count, sizeof(Result *), compare_results);
    EACH (result, all) {
        if (kept.count && !compare_places(LAST(kept), result)) absorb(LAST(kept), result);
        else if (is_chosen_finding(&result->finding, options)) PUSH(kept, result);
    }
    if (options->runs) results_rank(kept);
    results->findings = kept;
}

size_t count_problems(const Results *results) {
    size_t count = 0;
    EACH (result, results->findings) count += result->finding.severity == PROBLEM;
    return count;
}

bool is_fixable(const Result *result, bool takes_unsafe) {
    const Finding *finding = &result->finding;
    return finding->severity == PROBLEM && finding->edits.count &&
           (finding->is_safe || takes_unsafe);
}

RemarkList all_unchecked(const Results *results) {
    RemarkList all = {0};
    EACH (expression, results->expressions)
        if (expression.text) PUSH(all, expression);
    EACH (place, results->unchecked) PUSH(all, place);
    keep_first_at_each_place(&all);
    return all;
}
