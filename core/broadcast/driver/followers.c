#include "core/broadcast/driver/followers.h"

#include "core/broadcast/run/reduce.h"
#include "core/object/nursery.h"
#include "core/object/types/layout.h"

enum {
    OUTGROWS_CACHE = 16, // times the length of a long array
    MOST_MISSES = 2,     // after which a kernel has no follower
    PATIENCE = 32,       // touches of other arrays, which are slower meanwhile
};

// A reduction, with the arrays of the one before it.
typedef struct Follower {
    Kernel *kernel;
    uint64_t stamp;  // of the caches that the kernel is from
    Job job;         // it has the scalars, and no array
    size_t *sources; // by position: that of the same array in the job before
} Follower;

typedef LIST(ReductionPass) Passes;

static Passes recent; // the latest that was asked for, and then those worked out ahead
static unsigned touches;

int64_t followed_count;

bool has_recent_reduction(void) { return recent.count; }

static void forget(void) {
    if (recent.count > 1) {
        Kernel *kernel = recent.items[0].kernel;
        kernel->follower = NULL;
        kernel->misses++;
    }
    recent = (Passes){0};
    touches = 0;
}

void forget_reductions_of(const Array *array) {
    if (!has_recent_reduction()) return;
    bool is_stale = !array || ++touches > PATIENCE;
    const Job *job = &recent.items[0].job;
    for (size_t i = 0; !is_stale && i < job->count; i++)
        is_stale = job->operands[i].data && job->operands[i].data->storage == array->storage;
    if (is_stale) forget();
}

static bool has_same_shape(Shape left, Shape right) {
    return left.rank == right.rank && !memcmp(left.size, right.size, left.rank * sizeof(int64_t));
}

static bool has_same_lines(const Job *left, const Job *right) {
    return has_same_shape(left->shape, right->shape) &&
           has_same_shape(job_destination(left)->shape, job_destination(right)->shape);
}

static bool is_answer(const ReductionPass *pass, const Kernel *kernel, const Job *job) {
    if (pass->kernel != kernel || !has_same_lines(&pass->job, job)) return false;
    for (size_t i = 0; i < job->count; i++) {
        const Operand *asked = &job->operands[i], *had = &pass->job.operands[i];
        if (asked->data ? !operands_coincide(asked, had)
                        : !values_identical(asked->value, had->value))
            return false;
    }
    return true;
}

// Its size if there is none.
static size_t position_in(const Job *job, const Operand *operand) {
    size_t position = 0;
    while (position < job->count && !operands_coincide(&job->operands[position], operand))
        position++;
    return position;
}

// NULL unless the job cannot fail, and reads only arrays of `before` and plain numbers.
static Follower *as_follower(Kernel *kernel, const Job *job, const Job *before) {
    if (kernel->nest->can_fail || ir_block_effects(kernel->nest->element->body) ||
        !has_same_lines(job, before))
        return NULL;
    Follower *follower =
        NEW(Follower, kernel, world_caches.stamp, *job, NEW_ARRAY(size_t, job->count));
    Operand *operands = follower->job.operands =
        duplicate(job->operands, (job->count + 1) * sizeof *operands);
    follower->job.expression = expression_without_values(job->expression.tree);
    for (size_t i = 0; i < job->count; i++) {
        if (!operands[i].data && (operands[i].term->kind == TERM_INDEXED ||
                                  !layout_of(operands[i].value->type)->is_bits))
            return NULL;
        if (!operands[i].data) continue;
        follower->sources[i] = position_in(before, &operands[i]);
        if (follower->sources[i] == before->count) return NULL;
        operands[i] = (Operand){.term = operands[i].term};
    }
    return follower;
}

// The kernel of `before` has the plan that it had, so the follower's plan still fits its arrays.
static ReductionPass pass_after(const Follower *follower, const Job *before) {
    Job job = follower->job;
    job.operands = duplicate(job.operands, (job.count + 1) * sizeof(Operand));
    for (size_t i = 0; i < job.count; i++) {
        const Term *term = job.operands[i].term;
        if (term->kind != TERM_STRIDED && term->kind != TERM_BITS) continue;
        job.operands[i] = before->operands[follower->sources[i]];
        job.operands[i].term = term;
    }
    return (ReductionPass){follower->kernel, job, NULL};
}

static void add_followers(Passes *passes) {
    while (passes->count < MOST_PASSES) {
        const ReductionPass *before = &LAST(*passes);
        const Follower *follower = before->kernel->follower;
        if (!follower || follower->stamp != world_caches.stamp ||
            !has_same_lines(&follower->job, &before->job))
            return;
        ReductionPass pass = pass_after(follower, &before->job);
        EACH (earlier, *passes)
            if (is_answer(&earlier, pass.kernel, &pass.job)) return;
        PUSH(*passes, pass);
    }
}

static void learn(Kernel *kernel, const Job *job) {
    const ReductionPass *before = recent.items;
    // The same question again may be there to be timed.
    if (recent.count == 1 && before->kernel->misses < MOST_MISSES &&
        !is_answer(before, kernel, job))
        before->kernel->follower = as_follower(kernel, job, &before->job);
}

bool reduce_with_followers(Kernel *kernel, const Job *job, Tree *partials) {
    if (job->length / OUTGROWS_CACHE < nursery.large_length || tracing.level || current_schedule ||
        !can_reduce_together(kernel, job, partials))
        return run_reduction(kernel, job, partials);
    if (recent.count > 1 && is_answer(&recent.items[1], kernel, job)) {
        recent = (Passes){recent.items + 1, recent.count - 1, 0};
        followed_count++;
        fold_totals(recent.items, job);
        return true;
    }
    learn(kernel, job);
    forget();
    Passes passes = {0};
    PUSH(passes, ((ReductionPass){kernel, *job, NULL}));
    add_followers(&passes);
    if (!total_together(passes.items, passes.count)) return false;
    fold_totals(passes.items, job);
    recent = passes;
    return true;
}
