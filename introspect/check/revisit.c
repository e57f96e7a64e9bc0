// Each earlier account is cut down to the paths that lead into a changed method, and the call at
// the end of each is accounted for again. The finders thus still see the loops and callers around
// it.
#include "core/object/error.h"
#include "core/object/worlds/world.h"
#include "introspect/check/revision.h"

// Two calls tell that a cost is paid more than once, and further ones add little.
enum { MOST_ALIKE = 2 };

typedef struct {
    Revision *revision;
    const Inspection *earlier;
    Map *counts;     // of the calls so far, by instance and by whether they are repeated
    Map is_entrance; // by record
} Visit;

static bool calls_gone_method(const Revision *revision, const Operation *operation) {
    return operation->instance && is_gone(revision, operation->instance->method->lambda->span);
}

// Otherwise the path is followed anew from further out, if it still exists.
static bool has_kept_path(const Revision *revision, const Operation *call) {
    for (const Operation *outer = call; outer; outer = outer->caller)
        if (is_gone(revision, outer->span) || (outer != call && calls_gone_method(revision, outer)))
            return false;
    return call->caller && call->record;
}

static void add_entrance(Visit *visit, const Operation *call, const Instance *reached) {
    const char *key = (const char *)reached + operation_is_repeated(call);
    uintptr_t count = (uintptr_t)map_get(visit->counts, key);
    if (count == MOST_ALIKE || map_get(&visit->is_entrance, call->record) ||
        !has_kept_path(visit->revision, call))
        return;
    map_put(visit->counts, key, (void *)(count + 1));
    map_put(&visit->is_entrance, call->record, call);
    PUSH(visit->revision->revisited, span_written(call->span));
}

// An account does not enter an element's method, but its inference has relied on all that it calls.
static void find_entrances(Visit *visit) {
    EACH (operation, visit->earlier->operations)
        if (calls_gone_method(visit->revision, operation))
            add_entrance(visit, operation_of_user(operation), operation->instance);
    EACH (call, visit->revision->earlier->element_calls)
        if (call.stage->inspection == visit->earlier &&
            (call.instance->reliance.is_broken ||
             is_gone(visit->revision, call.instance->method->lambda->span)))
            add_entrance(visit, call.stage->operation, call.instance);
}

static void add_element_calls(Worker *worker, const Stage *stage) {
    EACH (term, stage->expression.tree->terms) {
        if (term->kind != TERM_CALL) continue;
        InstanceList instances = term_instances(term);
        EACH (instance, instances) {
            if (!is_users_span(instance->method->lambda->span)) continue;
            infer_instance(instance);
            PUSH(worker->element_calls, ((ElementCall){stage, instance}));
        }
    }
}

static void find_element_calls(void *context) {
    Worker *worker = context;
    EACH (inspection, worker->inspections)
        EACH (stage, inspection->stages)
            if (stage->expression.tree) add_element_calls(worker, stage);
}

void prepare_revisions(Worker *worker) { attempt_limited(find_element_calls, worker); }

static CallRecord *accounted_again(const Visit *visit, const CallRecord *record) {
    Foresight *foresight = foresight_copy(visit->revision->later->foresight);
    EACH (abstract, record->call) foresight_renew(foresight, abstract);
    CallRecord *again = duplicate(account_of_call(record->call, foresight), sizeof *again);
    again->lowered = record->lowered;
    again->loop = record->loop;
    again->is_ruled_out = record->is_ruled_out;
    return again;
}

// NULL if no entrance lies under it.
static CallRecord *cut_down(const Visit *visit, const CallRecord *record) {
    check_stack();
    if (map_get(&visit->is_entrance, record)) return accounted_again(visit, record);
    CallRecord copy = *record;
    copy.inner = (__typeof__(copy.inner)){0};
    EACH (inner, record->inner) {
        CallRecord *path = cut_down(visit, inner);
        if (path) PUSH(copy.inner, path);
    }
    return copy.inner.count ? duplicate(&copy, sizeof copy) : NULL;
}

static void revisit(void *context) {
    const Visit *visit = context;
    const Inspection *earlier = visit->earlier;
    Worker *worker = visit->revision->later;
    Inspection *inspection = NEW(Inspection, .module = earlier->module, .source = earlier->source,
                                 .calls = earlier->calls, .lacks_callers = true);
    EACH (root, earlier->operations) {
        const CallRecord *path = root->caller ? NULL : cut_down(visit, root->record);
        if (path) follow_root(inspection, path, root->instance);
    }
    cover(worker, inspection, 0, 0);
    add_findings(worker, inspection);
}

void revisit_calls(Revision *revision) {
    Map counts = {0};
    world_enter(latest_world);
    EACH (inspection, revision->earlier->inspections) {
        Visit visit = {revision, inspection, .counts = &counts};
        find_entrances(&visit);
        // What fails here is left to `follow_uncalled_methods`.
        if (visit.is_entrance.pairs.count) attempt_in_time(revisit, &visit);
    }
}
