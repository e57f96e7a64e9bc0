// Which top-level statements of a file are still there, by their text.
#include "core/expand/nodes.h"
#include "introspect/check/revision.h"

typedef struct {
    const Worker *worker;
    FileChange *change;
    size_t step; // after the last statement that was kept
} Comparison;

static const Ast *module_in(const Ast *statement) {
    if (statement->kind == AST_DOCUMENTED) statement = LAST(statement->children);
    return statement->kind == AST_MODULE ? statement : NULL;
}

static bool have_same_text(Span left, Span right) {
    return left.end - left.start == right.end - right.start &&
           memcmp(left.source->text + left.start, right.source->text + right.start,
                  left.end - left.start) == 0;
}

static const TakenStatement *first_taken(const Worker *worker, AstList statements) {
    return statements.count ? taken_statement(worker, statements.items[0]) : NULL;
}

// Modules of one name correspond, whatever they hold.
static bool correspond(const Worker *worker, const Ast *earlier, const Ast *now) {
    if (have_same_text(earlier->span, now->span)) return true;
    return module_in(earlier) && module_in(now) &&
           have_same_text(child(module_in(earlier), 0)->span, child(module_in(now), 0)->span) &&
           first_taken(worker, child(module_in(earlier), 1)->children);
}

static void compare(Comparison *comparison, AstList earlier, AstList now);

static void keep(Comparison *comparison, const Ast *earlier, const Ast *now) {
    if (have_same_text(earlier->span, now->span))
        PUSH(comparison->change->kept, ((KeptStatement){earlier->span, now->span}));
    else
        compare(comparison, child(module_in(earlier), 1)->children,
                child(module_in(now), 1)->children);
    const TakenStatement *taken = taken_statement(comparison->worker, earlier);
    if (taken) comparison->step = taken->end_step;
}

// The common ending is paired first, so that a copy of a later line does not skip what is between.
static void compare(Comparison *comparison, AstList earlier, AstList now) {
    const Worker *worker = comparison->worker;
    const TakenStatement *first = first_taken(worker, earlier);
    if (first) comparison->step = first->first_step;
    size_t earlier_end = earlier.count, now_end = now.count, next = 0;
    while (earlier_end && now_end &&
           correspond(worker, earlier.items[earlier_end - 1], now.items[now_end - 1]))
        earlier_end--, now_end--;
    for (size_t i = 0; i < now_end; i++) {
        size_t match = next;
        while (match < earlier_end && !correspond(worker, earlier.items[match], now.items[i]))
            match++;
        if (match < earlier_end) {
            keep(comparison, earlier.items[match], now.items[i]);
            next = match + 1;
        } else {
            PUSH(comparison->change->added,
                 ((AddedStatement){now.items[i], first ? first->module : main_module,
                                   comparison->step}));
        }
    }
    while (now_end < now.count)
        keep(comparison, earlier.items[earlier_end++], now.items[now_end++]);
}

static Span all_of(Source *source) { return (Span){source, 0, (uint32_t)source->length}; }

void find_changes(Revision *revision) {
    EACH (file, revision->earlier->files) {
        Source *earlier = file->source;
        Source *now = held_source(earlier->name);
        if (!now || have_same_text(all_of(earlier), all_of(now))) continue;
        now->name = earlier->name;
        now->folder = earlier->folder;
        PUSH(revision->changes, NEW(FileChange, .earlier = earlier, .now = now));
        compare(&(Comparison){revision->earlier, LAST(revision->changes), 0},
                file->statements->children,
                loaded_file(revision->later, now)->statements->children);
    }
}

Span span_now(const Revision *revision, Span span) {
    span = span_written(span);
    EACH (change, revision->changes) {
        if (change->earlier != span.source) continue;
        EACH (kept, change->kept) {
            uint32_t shift = kept.now.start - kept.earlier.start;
            if (span_contains(kept.earlier, span))
                return (Span){change->now, span.start + shift, span.end + shift};
        }
        return (Span){0};
    }
    return span;
}

bool is_gone(const Revision *revision, Span span) {
    return span.source && !span_now(revision, span).source;
}

bool is_added(const Revision *revision, Span span) {
    span = span_written(span);
    EACH (change, revision->changes)
        EACH (added, change->added)
            if (span_contains(added.syntax->span, span)) return true;
    return false;
}
