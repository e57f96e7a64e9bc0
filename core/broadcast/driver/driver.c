#include "core/broadcast/driver/driver.h"

#include "core/broadcast/driver/followers.h"
#include "core/broadcast/driver/forward.h"
#include "core/broadcast/driver/patches.h"
#include "core/broadcast/driver/queue.h"
#include "core/broadcast/nest/refusals.h"
#include "core/broadcast/plan/trace.h"
#include "core/broadcast/run/evaluate.h"
#include "core/broadcast/run/launch.h"
#include "core/broadcast/run/reduce.h"
#include "core/interpret/compiler.h"
#include "core/interpret/interpreter.h"
#include "core/object/builtin.h"
#include "core/object/options.h"
#include "core/object/pending.h"
#include "core/object/types/layout.h"

// Heat is counted in interpreted terms. A tree is compiled once interpreting it would have taken
// about as long as compiling it will.
enum { HOT = 50000, HEAT_OF_A_RUN = 20 };

// The loops that each tier has been asked for, before any are fused.
static struct {
    int64_t interpreted, compiled;
} driver_counts;

void allow_direct_calls(bool allowed) {
    static int watchers;
    static Value *flag;
    if (!flag) flag = base_value("driver_is_watched");
    watchers += allowed ? -1 : 1;
    field_set(flag, 0, box_bool(watchers > 0));
}

void keep_loops_as_written(bool starts) {
    static int keepers;
    keepers += starts ? 1 : -1;
    field_set(base_value("loops_are_as_written"), 0, box_bool(keepers > 0));
    allow_direct_calls(!starts);
}

static JobRunner *redirection;

JobRunner *driver_redirect(JobRunner *runner) {
    JobRunner *before = redirection;
    redirection = runner;
    if (!runner != !before) allow_direct_calls(!runner);
    return before;
}

const LoopObserver *loop_observer;

void observe_loops(const LoopObserver *observer, bool starts) {
    loop_observer = observer;
    keep_loops_as_written(starts);
}

static void report_loop(const char *builtin, Value *const *arguments, size_t count,
                        const Job *job) {
    if (!loop_observer) return;
    ValueList call = {0};
    PUSH(call, base_value(builtin));
    for (size_t i = 0; i < count; i++) PUSH(call, arguments[i]);
    loop_observer->observe(loop_observer->context, call.items, call.count, job->expression.tree,
                           kernel_for_job(job)->plan);
}

// These copies belong to the job, even where the prelude makes one with a dot.
static void copy_overlaps_unobserved(Job *job) {
    const LoopObserver *observer = loop_observer;
    loop_observer = NULL;
    job_copy_overlaps(job);
    loop_observer = observer;
}

static bool is_worth_compiling(const Job *job) {
    if (!compiler_is_enabled() || call_watcher) return false;
    if (tracing.level || current_schedule || driver_may_queue(job->length)) return true;
    Tree *tree = job->expression.tree;
    if (loop_observer) return tree_element_type(tree) && tree->is_pure;
    if (tree->heat < HOT)
        tree->heat +=
            (uint64_t)(job->length < HOT ? job->length : HOT) * job->count + HEAT_OF_A_RUN;
    return tree->heat >= HOT || options.compile == COMPILE_ALL;
}

static const char *source_of(const Job *job) {
    return expression_text(&job->expression, job->expression.tree->terms.items[0]);
}

static Kernel *kernel_to_run(Job *job) {
    if (!is_worth_compiling(job)) return NULL;
    if (!current_schedule) return kernel_for_job(job);
    require_schedule_holds(scheduled_kernel(job), source_of(job));
    job_copy_overlaps(job);
    return kernel_for_job(job);
}

static void note_plan(const Kernel *kernel, const Job *job) {
    bool is_compiled = kernel && kernel->nest;
    // Types cannot tell a row from a matrix, so a method that is compiled first needs this too.
    Tree *tree = job->expression.tree;
    if (!tracing.level && !current_schedule && (is_compiled || job->shape.rank > 1))
        *(job->reduction ? &tree->latest_reduction : &tree->latest_plan) =
            is_compiled ? kernel->plan : plan_for_job(job, CAUTION_NONE, NULL);
}

static void launch_job(Kernel *kernel, const Job *job) {
    note_plan(kernel, job);
    if (kernel && kernel->nest) launch(kernel, job);
    else evaluate_job(job);
}

static void observe_copy(const Work *work) {
    Job job = job_of_work(work);
    run_observer->observe(run_observer->context, &job, work->labels, true);
}

bool run_work(const Work *work) {
    if (!work->reduction) forget_reductions_of(NULL);
    if (work->is_copy) {
        if (run_observer) observe_copy(work);
        Copy copy = copy_of_work(work);
        run_copy(&copy);
        return true;
    }
    Job job = job_of_work(work);
    Kernel *kernel = work->kernel ? work->kernel : kernel_for_job(&job);
    if (work->reduction && !can_reduce(kernel)) return false;
    trace_realize(&job, work->labels);
    if (work->reduction) return reduce_with_followers(kernel, &job, work->partials);
    if (job.runs_in_cells) launch_in_cells(kernel, work, &job);
    else launch_job(kernel, &job);
    return true;
}

void note_loop(int64_t length) {
    if (length >= nursery.large_length) nursery.clock += LARGE_STEP;
}

bool driver_may_queue(int64_t length) {
    return length >= nursery.large_length && pending.may_wait && !loops_stay_apart() &&
           !redirection && !is_uninterrupted() && !loop_observer && !call_watcher &&
           compiler_is_enabled();
}

// NULL unless the job is one for the queue.
static Work *work_for(const Job *job, Kernel *kernel) {
    bool is_work = kernel && driver_may_queue(job->length) && can_be_work(job, kernel);
    return is_work ? work_of_job(job, kernel) : NULL;
}

// Whether the job changes no array but its destination, and keeps none.
static bool is_discreet(const Job *job, const Kernel *kernel) {
    const Array *stored = job_destination(job)->data;
    if (!stored || !may_lead_to_young(stored->header.type)) return false;
    if (kernel) return kernel->nest && !kernel->nest->raises;
    // The interpreter awaits whatever else it reads. Inference is worth it only to spare a queue.
    Tree *tree = job->expression.tree;
    return (tree->element || (pending.has_work && tree_element_type(tree))) && tree->is_pure;
}

static void await_operands(const Job *job, const Kernel *kernel) {
    if (kernel && kernel->nest && kernel->nest->reads_arrays) await_all();
    for (size_t i = 0; pending.has_work && i <= job->count; i++)
        if (job->operands[i].data) await_array(job->operands[i].data);
}

// For a job that may touch any array. If it raises, that promotes them all.
static Fence fence_job(const Job *job, const Kernel *kernel, Value *lazy) {
    bool only_stores_numbers =
        kernel && kernel->nest && kernel->nest->raises && !kernel->nest->may_keep;
    if (!only_stores_numbers) {
        promote(lazy);
        promote(job_destination(job)->value);
    }
    return fence_open(false);
}

static bool has_run_elsewhere(const Job *job) {
    if (!redirection || !redirection(job)) return false;
    trace_realize(job, (Labels){0});
    return true;
}

static void run_job(Job *job, Value *lazy) {
    if (has_run_elsewhere(job)) return;
    Kernel *kernel = kernel_to_run(job);
    ++*(kernel && kernel->nest ? &driver_counts.compiled : &driver_counts.interpreted);
    Work *work = work_for(job, kernel);
    if (work) {
        queue_submit(work);
        return;
    }
    bool is_fenced = !is_discreet(job, kernel);
    Fence fence = is_fenced ? fence_job(job, kernel, lazy) : (Fence){0};
    await_operands(job, kernel);
    trace_realize(job, (Labels){0});
    launch_job(kernel, job);
    if (is_fenced) fence_close(fence);
}

BUILTIN(builtin_broadcast_into) {
    Value *lazy = arguments[1];
    Job job = job_new(arguments[0], expression_of(lazy));
    if (fusion_is_off() && job.length) {
        lazy = unfused(lazy);
        job = job_new(arguments[0], expression_of(lazy));
    }
    note_loop(job.length);
    if (job.length) {
        copy_overlaps_unobserved(&job);
        report_loop("broadcast_into!", (Value *[]){arguments[0], lazy}, 2, &job);
        run_job(&job, lazy);
    } else {
        trace_realize(&job, (Labels){0});
    }
    return nothing_value;
}

// Goes on from where a kernel that a method called directly has failed.
BUILTIN(builtin_broadcast_resume) {
    Job job = job_new(arguments[0], expression_of(arguments[1]));
    int64_t done = expect_int(arguments[2]) - 1;
    check_stack();
    if (done >= 0 && done < job.length) evaluate_elements(&job, done, job.length - done);
    return nothing_value;
}

// Only compiled code calls a kernel directly, by its rules for these.
BUILTIN(builtin_broadcast_directly) { return nothing_value; }

static bool reduce_job(const Job *job, Kernel *kernel, Tree *partials) {
    driver_counts.compiled++;
    note_loop(job->length);
    Work *work = work_for(job, kernel);
    if (work) {
        work->partials = partials;
        return queue_submit(work);
    }
    await_operands(job, kernel);
    trace_realize(job, (Labels){0});
    return run_reduction(kernel, job, partials);
}

// broadcast_reduce!(result, operation, broadcasted, type of the partial results or nothing)
BUILTIN(builtin_broadcast_reduce) {
    Tree *partials = arguments[3] == nothing_value ? NULL : tree_of(expect_type(arguments[3]));
    Expression expression = expression_of(arguments[2]);
    if (!shape_length(expression_shapes(&expression)[0])) return box_bool(false);
    Job job = reduction_job(expect_array(arguments[0]), arguments[1], expression, partials != NULL);
    if (fusion_is_off() && expression_has_dot(&job.expression)) return box_bool(false);
    if (redirection) return box_bool(redirection(&job));
    Kernel *kernel = is_worth_compiling(&job) ? kernel_for_job(&job) : NULL;
    note_plan(kernel, &job);
    if (!kernel || !can_reduce(kernel)) return box_bool(false);
    if (current_schedule) require_schedule_holds(kernel, source_of(&job));
    report_loop("broadcast_reduce!", arguments, count, &job);
    return box_bool(reduce_job(&job, kernel, partials));
}

BUILTIN(builtin_broadcast_counts) {
    return int_tuple_new(
        (int64_t[]){driver_counts.interpreted, driver_counts.compiled, kernels_compiled}, 3);
}

BUILTIN(builtin_allow_direct_calls) {
    allow_direct_calls(expect_bool(arguments[0]));
    return nothing_value;
}

BUILTIN(builtin_forwarded_count) { return box_int(forwarded_count); }

BUILTIN(builtin_followed_count) { return box_int(followed_count); }

BUILTIN(builtin_broadcast_size) {
    Expression expression = expression_of(arguments[0]);
    Shape shape = expression_shapes(&expression)[0];
    return int_tuple_new(shape.size, shape.rank);
}

BUILTIN(builtin_broadcast_check) {
    Expression expression = expression_of(arguments[0]);
    check_fits(&expression, expression_shapes(&expression), shape_from_tuple(arguments[1]));
    return nothing_value;
}

BUILTIN(builtin_broadcast_rank) {
    return box_int((int64_t)tree_of(expect_type(arguments[0]))->terms.items[0]->rank);
}

BUILTIN(builtin_broadcast_eltype) {
    return &tree_element_type(tree_of(expect_type(arguments[0])))->header;
}

// Whether its operands are all numbers and the library's dense arrays, whose axes start at 1.
BUILTIN(builtin_broadcast_is_dense) {
    EACH (term, tree_of(expect_type(arguments[0]))->terms)
        if (term->rank && term->kind != TERM_CALL && term->kind != TERM_BITS &&
            !type_is_array(term->type))
            return box_bool(false);
    return box_bool(true);
}

// Whether its elements only read and compute.
BUILTIN(builtin_broadcast_is_pure) {
    Tree *tree = tree_of(expect_type(arguments[0]));
    tree_element_type(tree);
    return box_bool(tree->is_pure);
}

BUILTIN(builtin_distinct_types) {
    const Array *array = expect_array(arguments[0]);
    const Layout *layout = layout_of(array_element_type(array));
    bool is_tagged = layout->storage == STORED_AS_UNION;
    ValueList distinct = {0};
    Map seen = {0};
    const Type *latest = NULL;
    for (int64_t i = 0; i < array->length && !(is_tagged && distinct.count == layout->parts.count);
         i++) {
        Type *type = is_tagged ? layout_member_at(layout, array->data + i * layout->size)->type
                               : array_get(array, i)->type;
        if (type == latest || map_get(&seen, type)) continue;
        map_put(&seen, type, latest = type);
        PUSH(distinct, &type->header);
    }
    return tuple_new(distinct.items, distinct.count);
}

void define_broadcast_builtins(void) {
    static const BuiltinSpec specs[] = {
        {"broadcast_into!", builtin_broadcast_into, 2, 2, BUILTIN_DISCREET},
        {"broadcast_directly", builtin_broadcast_directly, 4, 4, BUILTIN_DISCREET},
        {"total_directly", builtin_broadcast_directly, 5, 5, BUILTIN_DISCREET},
        {"broadcast_resume!", builtin_broadcast_resume, 3, 3, BUILTIN_EFFECTFUL},
        {"broadcast_reduce!", builtin_broadcast_reduce, 4, 4, BUILTIN_DISCREET},
        {"broadcast_counts", builtin_broadcast_counts, 0, 0, BUILTIN_EFFECTFUL},
        {"allow_direct_calls", builtin_allow_direct_calls, 1, 1, BUILTIN_EFFECTFUL},
        {"forwarded_count", builtin_forwarded_count, 0, 0, BUILTIN_EFFECTFUL},
        {"followed_count", builtin_followed_count, 0, 0, BUILTIN_EFFECTFUL},
        {"broadcast_size", builtin_broadcast_size, 1, 1, BUILTIN_DISCREET},
        {"broadcast_check", builtin_broadcast_check, 2, 2, BUILTIN_DISCREET},
        {"broadcast_rank", builtin_broadcast_rank, 1, 1, BUILTIN_PURE},
        {"broadcast_eltype", builtin_broadcast_eltype, 1, 1, BUILTIN_PURE},
        {"broadcast_is_dense", builtin_broadcast_is_dense, 1, 1, BUILTIN_PURE},
        {"broadcast_is_pure", builtin_broadcast_is_pure, 1, 1, BUILTIN_PURE},
        {"distinct_types", builtin_distinct_types, 1, 1, BUILTIN_EFFECTFUL},
    };
    builtins_define(specs, COUNT(specs));
    define_copy_builtin();
    define_trace_builtins();
}
