// `fused=true`: runs an expression as the prompt would, and makes a stage of each loop that the
// driver runs once the queue has fused it with others.
#include "core/broadcast/driver/driver.h"
#include "core/object/call.h"
#include "core/object/pending.h"
#include "introspect/account/inspection.h"

static bool is_stage_of(const Stage *stage, const Job *job, const Plan *plan, Span span) {
    return spans_are_equal(stage->span, span) && stage->expression.tree == job->expression.tree &&
           plans_are_equal(stage->plan, plan) && stage->job->shape.rank == job->shape.rank &&
           memcmp(stage->job->shape.size, job->shape.size, job->shape.rank * sizeof(int64_t)) == 0;
}

static bool is_whole_array(const Operand *operand) {
    Operand whole = operand_of(&operand->data->header);
    return operand->shape.rank == whole.shape.rank && operands_coincide(operand, &whole);
}

// Names go by the identity of values, and two shifts of one array must not share a name.
static Value *identity_of(const Operand *operand) {
    return is_whole_array(operand) ? &operand->data->header
                                   : duplicate(operand->data, sizeof(Array));
}

static Job *with_distinct_values(const Job *job, const Plan *plan) {
    Job *copy = duplicate(job, sizeof *job);
    copy->operands = duplicate(job->operands, (job->count + 1) * sizeof(Operand));
    copy->expression.values = NEW_ARRAY(Value *, job->count);
    for (size_t i = 0; i <= job->count; i++)
        if (job->operands[i].data) copy->operands[i].value = identity_of(&job->operands[i]);
    for (size_t i = 0; i < job->count; i++)
        copy->expression.values[i] = copy->operands[plan->operands[i].source].value;
    return copy;
}

static Span users_only(Span span) { return is_users_span(span) ? span : (Span){0}; }

static void describe_terms(Stage *stage) {
    const Job *job = stage->job;
    Shape *shapes = NEW_ARRAY(Shape, job->count + 1);
    stage->spans = NEW_ARRAY(Span, job->count + 1);
    EACH (term, job->expression.tree->terms) {
        stage->spans[term_index] = users_only(expression_span(&job->expression, term));
        shapes[term_index] = job->operands[term_index].shape;
    }
    if (!stage->spans[0].source) stage->spans[0] = stage->span;
    const Site *site = job->expression.sites[0];
    stage->spans[job->count] = site ? users_only(site->destination) : (Span){0};
    stage->shapes = shapes;
    tree_element_type(job->expression.tree);
}

static void add_run(void *context, const Job *job, Labels labels, bool is_copy) {
    Inspection *inspection = context;
    const Plan *plan = kernel_for_job(job)->plan;
    Span span = labels.count ? labels.items[0] : job_span(job);
    EACH (stage, inspection->stages) {
        if (!is_stage_of(stage, job, plan, span)) continue;
        stage->runs++;
        return;
    }
    const Job *own = with_distinct_values(job, plan);
    Stage *stage =
        NEW(Stage, inspection, .kind = STAGE_LOOP, .span = span,
            .operation = NEW(Operation, .span = span), .type = job_destination(job)->term->type,
            .expression = own->expression, .job = own, .plan = plan, .runs = 1, .is_copy = is_copy);
    for (size_t i = 1; i < labels.count; i++) PUSH(stage->inlined, labels.items[i]);
    if (job->reduction && job_destination(job)->data->length == 1)
        stage->type = job_destination(job)->term->element;
    describe_terms(stage);
    add_stage(inspection, stage);
}

typedef struct {
    const RunObserver *outer;
    Fence fence;
} Watch;

static void stop_watching(void *context) {
    const Watch *watch = context;
    fence_close(watch->fence);
    run_observer = watch->outer;
    allow_direct_calls(true);
}

void inspect_fused(Inspection *inspection, Value *thunk) {
    Watch watch = {run_observer, fence_open(true)};
    inspection->has_run = inspection->is_fused = true;
    run_observer = NEW(RunObserver, add_run, inspection);
    allow_direct_calls(false);
    run_then(thunk, stop_watching, &watch);
}
