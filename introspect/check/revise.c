// Examines the statements that a change has added, and joins their results to the earlier ones.
#include "introspect/check/revision.h"

static bool is_definition(const Ast *statement) {
    while ((statement->kind == AST_DOCUMENTED || statement->kind == AST_MACRO) &&
           statement->children.count)
        statement = LAST(statement->children);
    return statement->kind == AST_FUNCTION || statement->kind == AST_STRUCT ||
           statement->kind == AST_MACRO_DEFINITION;
}

// Gives the later worker the foresight from before a step, and returns that step.
static size_t rewind_towards(const Revision *revision, size_t wanted) {
    const Worker *earlier = revision->earlier;
    if (wanted == earlier->steps.count) return wanted;
    size_t step = step_with_foresight(earlier, wanted);
    revision->later->foresight = foresight_copy(earlier->steps.items[step].before);
    return step;
}

// Code that is no definition needs the globals as they are at its place.
static void load_added(const Revision *revision, const FileChange *change) {
    Worker *later = revision->later;
    bool has_rewound = false;
    size_t next = 0;
    later->foresight = foresight_copy(revision->earlier->foresight);
    EACH (added, change->added) {
        bool needs_globals = !is_definition(added.syntax);
        if (needs_globals && !has_rewound) next = rewind_towards(revision, added.step);
        has_rewound |= needs_globals;
        for (; needs_globals && next < added.step; next++) {
            TopStep step = revision->earlier->steps.items[next];
            if (!is_gone(revision, step.place)) repeat_step(step, later->foresight);
        }
        load_statement(later, added.syntax, added.module);
    }
}

static void follow_added_methods(Revision *revision) {
    Worker *later = revision->later;
    later->foresight = foresight_copy(revision->earlier->foresight);
    EACH (step, later->steps) repeat_step(step, later->foresight);
    revisit_calls(revision);
    follow_uncalled_methods(later);
}

Revision *revise(Worker *worker) {
    Worker *later = worker_new(worker->options, worker->script->source, worker->foresight);
    Revision *revision = NEW(Revision, .earlier = worker, .later = later);
    later->defines_module = worker->defines_module;
    later->script->lacks_callers = true;
    find_changes(revision);
    EACH (change, revision->changes) load_added(revision, change);
    if (later->methods.count) follow_added_methods(revision);
    add_findings_of_script(later);
    EACH (change, revision->changes)
        EACH (added, change->added) add_findings_of_syntax(later, added.syntax);
    report_coverage(later);
    return revision;
}

// NULL if its place has gone.
static Result *result_now(const Revision *revision, const Result *result) {
    Result *moved = duplicate(result, sizeof *result);
    Finding *finding = &moved->finding;
    finding->span = span_now(revision, finding->span);
    finding->is_safe &= !revision->changes.count;
    finding->related = (__typeof__(finding->related)){0};
    finding->edits = (Edits){0};
    EACH (place, result->finding.related)
        if (!is_gone(revision, place.span))
            PUSH(finding->related, ((RelatedPlace){span_now(revision, place.span), place.message}));
    EACH (edit, result->finding.edits)
        if (!is_gone(revision, edit.span))
            PUSH(finding->edits, ((Edit){span_now(revision, edit.span), edit.text}));
    if (finding->edits.count != result->finding.edits.count) finding->edits.count = 0;
    return finding->span.source ? moved : NULL;
}

static bool holds_revisited(const Revision *revision, Span span) {
    EACH (call, revision->revisited)
        if (span_contains(span, call)) return true;
    return false;
}

static void add_remark(RemarkList *all, const Revision *revision, Remark remark) {
    if (!is_gone(revision, remark.span))
        PUSH(*all, ((Remark){span_now(revision, remark.span), remark.text}));
}

static RemarkList remarks_now(const Revision *revision, RemarkList earlier, RemarkList later) {
    RemarkList all = {0};
    EACH (remark, earlier)
        if (!holds_revisited(revision, remark.span)) add_remark(&all, revision, remark);
    EACH (remark, later)
        if (is_added(revision, remark.span) || holds_revisited(revision, remark.span))
            add_remark(&all, revision, remark);
    return all;
}

static bool is_revisited(const Revision *revision, Span span) {
    EACH (call, revision->revisited)
        if (span_contains(call, span) && span_contains(span, call)) return true;
    return false;
}

Results revised_results(const Revision *revision) {
    const Results *earlier = &revision->earlier->results, *later = &revision->later->results;
    Results results = {
        .expressions = remarks_now(revision, earlier->expressions, later->expressions),
        .unchecked = remarks_now(revision, earlier->unchecked, later->unchecked),
        .errors = remarks_now(revision, earlier->errors, later->errors),
    };
    ResultList all = {0};
    EACH (result, earlier->findings)
        if (!is_revisited(revision, result->finding.span)) PUSH(all, result);
    // Of code that was kept, the later worker has seen too few calls to prove anything.
    EACH (result, later->findings)
        if (!result->finding.needs_proof || is_added(revision, result->finding.span))
            PUSH(all, result);
    EACH (result, all) {
        Result *moved = result_now(revision, result);
        if (moved) PUSH(results.findings, moved);
    }
    results_choose(&results, revision->earlier->options);
    return results;
}
