// A line of consecutive elements is reduced in one order, whatever the vectors and threads. Element
// i of each block goes to accumulator i mod 32. Accumulator j then takes in j + 16, 8, 4, 2 and 1,
// and a run of blocks splits after its first half, rounded up. reduce_order.jl does the same.
#include "core/broadcast/run/reduce.h"

#include "core/broadcast/run/box.h"
#include "core/broadcast/run/launch.h"
#include "core/broadcast/run/single_loop.h"
#include "core/broadcast/run/totals.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"
#include "core/support/thread_pool.h"

#include <assert.h>

enum {
    BLOCK = REDUCTION_BLOCK,
    LONG_BLOCK = 8 * BLOCK, // for totals that no order changes
    FEWEST_LONG_BLOCKS = 4,
    LARGEST_ELEMENT = 16,
    LARGEST_RING = ACCUMULATORS * LARGEST_ELEMENT,
    LONGEST_SHORT_LINE = 256,
    BLOCKS_IN_A_BATCH = 16, // whose accumulators are folded together
    MOST_TOTALS = 1 << 16,  // of one line's blocks, held at a time
};

Job reduction_job(Array *result, Value *operation, Expression expression, bool by_lines) {
    Job job = job_without_destination(expression);
    Operand *destination = job_destination(&job);
    *destination = operand_of(&result->header);
    bool fits = destination->shape.rank == job.shape.rank && job.length;
    int64_t *strides = duplicate(destination->strides, destination->shape.rank * sizeof(int64_t));
    for (size_t d = 0; fits && d < job.shape.rank; d++) {
        fits = result->size[d] == 1 || result->size[d] == job.shape.size[d];
        if (by_lines || result->size[d] == 1) strides[d] = 0;
    }
    if (!fits || !layout_of(operation->type)->instance)
        raise_message("ArgumentError", "the broadcast does not reduce to this array");
    destination->strides = strides;
    job.reduction = operation;
    job.has_accumulators = by_lines;
    return job;
}

bool can_reduce(const Kernel *kernel) {
    return kernel->nest && layout_of(kernel->plan->destination->element)->size <= LARGEST_ELEMENT &&
           !kernel->nest->raises && !(kernel->plan->has_accumulators && kernel->plan->is_in_order);
}

// What turns a kernel's accumulators into results.
typedef struct Combiner {
    const Totals *totals; // or NULL, and then
    Kernel *kernel;       // its arguments are just the two pointers of `combine` and the count
    bool is_enough;       // the kernel only reads one dense array, which `totals` can do itself
    bool is_exact;        // the totals are integers
    size_t size;          // of an element
    char neutral[LARGEST_RING];
} Combiner;

typedef struct {
    Launch *launch;      // or NULL for a direct call, which has
    uint64_t *arguments; // those for the whole loop
    const Kernel *kernel;
    const Combiner *combiner;
    size_t size;          // of an element
    int64_t block;        // elements in one
    int64_t line, blocks; // elements and blocks in a line
    const char *elements; // where there is no need of the kernel, or else NULL
} Reduction;

// `into[i] = operation(into[i], from[i])`
static void combine(const Reduction *reduction, char *into, const char *from, int64_t count) {
    const Combiner *combiner = reduction->combiner;
    if (combiner->totals) combiner->totals->combine(into, from, count);
    else
        combiner->kernel->entry((uint64_t[]){(uintptr_t)into, (uintptr_t)from, (uint64_t)count},
                                NULL);
}

// The longest run from `first` that lies in one pass of the innermost loop.
static void locate_run(const Launch *launch, int64_t first, int64_t limit, Box *box) {
    size_t loops = launch->nest->loops.count;
    assert(loops > 0);
    box->first = first;
    for (size_t k = 0; k < loops; k++) {
        box->corner[k] = k + 1 < loops ? first % launch->extents[k] : first;
        box->counts[k] = 1;
        if (k + 1 < loops) first /= launch->extents[k];
    }
    box->length = box->counts[0] = smaller(limit, launch->extents[0] - box->corner[0]);
}

// Moves accumulator `steps` to the front.
static void rotate(const Reduction *reduction, char *accumulators, int64_t steps) {
    char front[LARGEST_RING];
    size_t bytes = (size_t)steps % ACCUMULATORS * reduction->size,
           all = ACCUMULATORS * reduction->size;
    if (!bytes) return;
    memcpy(front, accumulators, bytes);
    memmove(accumulators, accumulators + bytes, all - bytes);
    memcpy(accumulators + all - bytes, front, bytes);
}

// Folds each of `count` consecutive rings of accumulators. One call of a kernel takes a step in
// all of them, and what it computes between their ends is never read.
static inline void fold_accumulators(const Reduction *reduction, char *rings, int64_t count,
                                     char *totals) {
    if (reduction->combiner->totals) {
        reduction->combiner->totals->of_rings(totals, rings, count);
        return;
    }
    size_t size = reduction->size;
    for (int64_t width = ACCUMULATORS / 2; width; width /= 2)
        combine(reduction, rings, rings + (size_t)width * size, (count - 1) * ACCUMULATORS + width);
    for (size_t i = 0; i < (size_t)count; i++)
        memcpy(totals + i * size, rings + i * ACCUMULATORS * size, size);
}

static bool accumulate_runs(const Reduction *reduction, int64_t first, int64_t length,
                            char *accumulators, int thread) {
    Box box;
    box.accumulators = accumulators;
    int64_t turned = 0;
    for (int64_t done = 0; done < length; done += box.length) {
        locate_run(reduction->launch, first + done, length - done, &box);
        rotate(reduction, accumulators, done - turned);
        turned = done;
        if (run_box(reduction->launch, &box, thread)) return false;
    }
    rotate(reduction, accumulators, BLOCK - turned);
    return true;
}

static bool accumulate_block(const Reduction *reduction, int64_t number, char *accumulators,
                             int thread) {
    int64_t line = reduction->blocks > 1 ? number / reduction->blocks : number;
    int64_t skipped = (number - line * reduction->blocks) * reduction->block;
    int64_t first = line * reduction->line + skipped;
    int64_t length = smaller(reduction->block, reduction->line - skipped);
    if (reduction->launch) return accumulate_runs(reduction, first, length, accumulators, thread);
    reduction->arguments[0] = (uintptr_t)accumulators;
    return run_single_loop_part(reduction->kernel, reduction->arguments, first, length);
}

// Whether each block is one pass of the innermost loop, over operands that lie where they are.
static bool has_column_blocks(const Reduction *reduction) {
    const Launch *launch = reduction->launch;
    return launch && reduction->blocks == 1 && launch->nest->loops.count > 1 &&
           launch->extents[0] == reduction->line && !launch->unpacked &&
           !launch->kernel->plan->trace_level;
}

static bool accumulate_blocks(const Reduction *reduction, int64_t number, int64_t count,
                              char *rings, int thread) {
    size_t ring = ACCUMULATORS * reduction->size;
    if (!reduction->launch && !is_single_loop(reduction->kernel->nest))
        return run_single_columns(reduction->kernel, reduction->arguments, number, count, rings,
                                  ring);
    for (int64_t done = 0, part = 1; done < count; done += part) {
        char *own = rings + (size_t)done * ring;
        if (!has_column_blocks(reduction)) {
            if (!accumulate_block(reduction, number + done, own, thread)) return false;
            continue;
        }
        Box box;
        box.accumulators = own;
        locate_run(reduction->launch, (number + done) * reduction->line, reduction->line, &box);
        part = smaller(count - done, reduction->launch->extents[1] - box.corner[1]);
        if (!run_columns(reduction->launch, box, part, ring)) return false;
    }
    return true;
}

// Leaves the result in the first of the blocks' totals.
static void combine_blocks(const Reduction *reduction, char *totals, int64_t count) {
    if (count == 1) return;
    int64_t half = pieces(count, 2);
    char *second = totals + (size_t)half * reduction->size;
    combine_blocks(reduction, totals, half);
    combine_blocks(reduction, second, count - half);
    combine(reduction, totals, second, 1);
}

typedef struct {
    const Reduction *reduction; // and `others` more after it, with the same blocks
    size_t others;
    char *totals[MOST_PASSES];
    int64_t skipped, count, share; // of blocks
    _Atomic int64_t next;
    _Atomic bool has_failed;
} Queue;

static void start_ring(const Reduction *reduction, char *ring) {
    // Copies of a constant length are single moves.
    for (size_t done = 0; done < ACCUMULATORS * reduction->size; done += ACCUMULATORS)
        memcpy(ring + done, reduction->combiner->neutral + done, ACCUMULATORS);
}

// Gives the totals of `count` blocks from the one of that number.
static bool reduce_batch(const Reduction *reduction, int64_t number, int64_t count, char *totals,
                         int thread) {
    if (reduction->elements) {
        size_t skipped = (size_t)(number * reduction->line) * reduction->size;
        reduction->combiner->totals->of_lines(totals, reduction->elements + skipped,
                                              reduction->line, count);
        return true;
    }
    _Alignas(64) char rings[BLOCKS_IN_A_BATCH * LARGEST_RING];
    size_t ring = ACCUMULATORS * reduction->size;
    for (int64_t i = 0; i < count; i++) start_ring(reduction, rings + (size_t)i * ring);
    if (!accumulate_blocks(reduction, number, count, rings, thread)) return false;
    fold_accumulators(reduction, rings, count, totals);
    return true;
}

static void take_blocks(void *context, int thread) {
    Queue *queue = context;
    for (int64_t first; (first = queue->share * queue->next++) < queue->count;) {
        int64_t end = smaller(first + queue->share, queue->count);
        for (; first < end && !queue->has_failed; first += BLOCKS_IN_A_BATCH)
            for (size_t k = 0; k <= queue->others; k++)
                if (interrupt_is_due() ||
                    !reduce_batch(&queue->reduction[k], queue->skipped + first,
                                  smaller(BLOCKS_IN_A_BATCH, end - first),
                                  queue->totals[k] + (size_t)first * queue->reduction[k].size,
                                  thread))
                    queue->has_failed = true;
    }
}

static bool reduce_all_blocks(Queue *queue, int threads) {
    queue->share = pieces(queue->count, threads == 1 ? 1 : (int64_t)threads * SHARES_FOR_A_THREAD);
    if (threads == 1) take_blocks(queue, 0);
    else pool_run(threads, take_blocks, queue);
    return !queue->has_failed;
}

static bool find_neutral(Combiner *combiner, const Plan *plan) {
    Type *element = plan->destination->element;
    Value *neutral = CALL_BASE("neutral", plan->reduction, &element->header);
    for (size_t i = 0; neutral->type == element && i < ACCUMULATORS; i++)
        layout_store(element, combiner->neutral + i * combiner->size, neutral);
    return neutral->type == element;
}

static Kernel *combining_kernel(const Plan *plan, Tree *partials) {
    Expression expression = expression_without_values(partials);
    PlanRequest request = {&expression, plan->destination, .reduction = plan->reduction};
    Kernel *kernel = kernel_for_plan(partials, plan_new(&request));
    bool is_usable =
        can_reduce(kernel) && !kernel->nest->can_fail && kernel->nest->arguments.count == 3;
    return is_usable ? kernel : NULL;
}

// Whether the kernel is `identity.(A)`, for consecutive elements of the result's type.
static bool only_reads(const Nest *nest) {
    Term *const *terms = nest->tree->terms.items;
    return nest->tree->terms.count == 2 && terms[0]->type == base_value("identity")->type &&
           terms[1]->kind == TERM_STRIDED &&
           terms[1]->element == nest->plan->destination->element && is_single_loop(nest) &&
           nest_step(nest, 1, nest->loops.items) == STEP_UNIT && !nest->plan->trace_level &&
           !nest->plan->schedule;
}

bool find_combiner(Kernel *kernel, Tree *partials) {
    if (kernel->combiner) return true;
    const Plan *plan = kernel->plan;
    Type *element = plan->destination->element;
    Combiner *combiner = NEW(Combiner, .totals = totals_for(plan->reduction, element),
                             .is_exact = element == types.int64 || element == types.uint64 ||
                                         element == types.boolean,
                             .size = layout_of(element)->size);
    if (!combiner->totals) combiner->kernel = combining_kernel(plan, partials);
    combiner->is_enough = combiner->totals && only_reads(kernel->nest);
    if ((combiner->totals || combiner->kernel) && find_neutral(combiner, plan))
        kernel->combiner = combiner;
    return kernel->combiner;
}

// A call of the kernel for each line would cost more than a short line does.
static bool needs_kernel(const Kernel *kernel, int64_t line) {
    return !kernel->combiner->is_enough || line > LONGEST_SHORT_LINE;
}

static inline Reduction reduction_of(const Kernel *kernel, int64_t line) {
    if (kernel->combiner->kernel) kernel_compile(kernel->combiner->kernel);
    bool is_long = kernel->combiner->is_exact && line >= (int64_t)FEWEST_LONG_BLOCKS * LONG_BLOCK;
    int64_t block = is_long ? LONG_BLOCK : BLOCK;
    return (Reduction){.kernel = kernel,
                       .combiner = kernel->combiner,
                       .size = kernel->combiner->size,
                       .block = block,
                       .line = line,
                       .blocks = line <= block ? 1 : pieces(line, block)};
}

// Turns the totals of the blocks into those of the lines.
static void total_lines(const Reduction *reduction, char *totals, int64_t lines) {
    for (size_t i = 0; reduction->blocks > 1 && i < (size_t)lines; i++) {
        char *own = totals + i * (size_t)reduction->blocks * reduction->size;
        combine_blocks(reduction, own, reduction->blocks);
        memmove(totals + i * reduction->size, own, reduction->size);
    }
}

static bool reduce_at_once(const Reduction *reduction, char *result) {
    _Alignas(64) char ring[LARGEST_RING], total[LARGEST_ELEMENT];
    if (reduction->elements) {
        reduction->combiner->totals->of_lines(total, reduction->elements, reduction->line, 1);
    } else {
        start_ring(reduction, ring);
        reduction->arguments[0] = (uintptr_t)ring;
        reduction->kernel->entry(reduction->arguments, NULL);
        if (reduction->kernel->nest->function->result_types.count && reduction->arguments[0])
            return false;
        fold_accumulators(reduction, ring, 1, total);
    }
    combine(reduction, result, total, 1);
    return true;
}

bool reduce_single_loop(Kernel *kernel, uint64_t *arguments, int64_t lines) {
    char *result = (char *)arguments[0];
    int64_t length = single_loop_length(kernel->nest, arguments);
    Reduction reduction =
        reduction_of(kernel, lines > 1 && is_single_loop(kernel->nest) ? length / lines : length);
    reduction.arguments = arguments;
    if (!needs_kernel(kernel, reduction.line)) reduction.elements = (const char *)arguments[1];
    else if (!kernel->entry) kernel_compile(kernel);
    if (lines == 1 && (reduction.blocks == 1 || kernel->combiner->is_exact))
        return reduce_at_once(&reduction, result);
    int64_t count = lines * reduction.blocks;
    assert(count > 0);
    _Alignas(LARGEST_ELEMENT) char totals[(size_t)count * reduction.size];
    for (int64_t first = 0; first < count; first += BLOCKS_IN_A_BATCH)
        if (!reduce_batch(&reduction, first, smaller(BLOCKS_IN_A_BATCH, count - first),
                          totals + (size_t)first * reduction.size, 0))
            return false;
    total_lines(&reduction, totals, lines);
    combine(&reduction, result, totals, lines);
    return true;
}

static int64_t line_length(Shape whole, const Array *result) {
    int64_t line = 1;
    for (size_t d = 0; d < whole.rank && result->size[d] == 1; d++) line *= whole.size[d];
    return line;
}

// The element of the result that takes the element at `offset` of the whole.
static char *reduced_address(Shape whole, const Array *result, int64_t offset) {
    int64_t index = 0, stride = 1;
    for (size_t d = 0; offset && d < whole.rank; d++) {
        if (result->size[d] != 1) index += offset % whole.size[d] * stride;
        offset /= whole.size[d];
        stride *= result->size[d];
    }
    return array_address(result, index);
}

// A range can be far longer than memory, so only a part of its blocks have a total at one time.
static bool reduce_long_run(const Reduction *reduction, int64_t first, int64_t count, char *totals,
                            int threads) {
    if (count <= MOST_TOTALS) {
        Queue queue = {
            .reduction = reduction, .totals = {totals}, .skipped = first, .count = count};
        if (!reduce_all_blocks(&queue, threads)) return false;
        combine_blocks(reduction, totals, count);
        return true;
    }
    int64_t half = pieces(count, 2);
    char *second = totals + reduction->size;
    if (!reduce_long_run(reduction, first, half, totals, threads) ||
        !reduce_long_run(reduction, first + half, count - half, second, threads))
        return false;
    combine(reduction, totals, second, 1);
    return true;
}

// The total of each line, or NULL if an element fails.
static char *reduce_lines(const Reduction *reduction, int64_t lines, int threads) {
    enum { MOST_HALVINGS = 64 };
    bool is_long = reduction->blocks > MOST_TOTALS;
    int64_t count = is_long ? lines + MOST_HALVINGS + MOST_TOTALS : lines * reduction->blocks;
    char *totals = allocate_bytes((size_t)count * reduction->size);
    if (is_long) {
        for (int64_t i = 0; i < lines; i++)
            if (!reduce_long_run(reduction, i * reduction->blocks, reduction->blocks,
                                 totals + (size_t)i * reduction->size, threads))
                return NULL;
        return totals;
    }
    Queue queue = {.reduction = reduction, .totals = {totals}, .count = count};
    if (!reduce_all_blocks(&queue, threads)) return NULL;
    total_lines(reduction, totals, lines);
    return totals;
}

static void fold_lines(const Reduction *reduction, const Job *job, char *totals) {
    const Array *result = job_destination(job)->data;
    int64_t lines = job->length / reduction->line;
    if (lines == result->length) {
        combine(reduction, result->data, totals, lines);
        return;
    }
    for (int64_t i = 0; i < lines; i++) {
        check_stack();
        combine(reduction, reduced_address(job->shape, result, i * reduction->line),
                totals + (size_t)i * reduction->size, 1);
    }
}

static int64_t line_of(const Job *job) {
    return line_length(job->shape, job_destination(job)->data);
}

static int threads_for(const Reduction *reduction, const Job *job) {
    const Nest *nest = reduction->kernel->nest;
    int64_t blocks = job->length / reduction->line * reduction->blocks;
    return launch_on_threads(nest, (int)smaller(launch_threads(nest, job->shape), blocks));
}

static void begin(Reduction *reduction, Kernel *kernel, const Job *job, int threads, Launch *room) {
    if (needs_kernel(kernel, reduction->line)) {
        launch_begin(reduction->launch = room, kernel, job);
        launch_reserve(room, threads, smaller(reduction->block, reduction->line));
    } else {
        reduction->elements = array_address(job->operands[1].data, job->operands[1].offset);
    }
}

bool run_reduction(Kernel *kernel, const Job *job, Tree *partials) {
    if (!job->has_accumulators) return launch(kernel, job);
    if (!find_combiner(kernel, partials)) return false;
    Reduction reduction = reduction_of(kernel, line_of(job));
    int threads = threads_for(&reduction, job);
    Launch whole;
    begin(&reduction, kernel, job, threads, &whole);
    char *totals = reduce_lines(&reduction, job->length / reduction.line, threads);
    check_stack();
    if (totals) fold_lines(&reduction, job, totals);
    return totals;
}

bool can_reduce_together(Kernel *kernel, const Job *job, Tree *partials) {
    return job->has_accumulators && line_of(job) / BLOCK < MOST_TOTALS &&
           find_combiner(kernel, partials);
}

bool total_together(ReductionPass *passes, size_t count) {
    Reduction reductions[MOST_PASSES];
    Launch launches[MOST_PASSES];
    Queue queue = {.reduction = reductions, .others = count - 1};
    const int64_t line = line_of(&passes->job), lines = passes->job.length / line;
    int threads = 1;
    for (size_t k = 0; k < count; k++) {
        reductions[k] = reduction_of(passes[k].kernel, line);
        if (count > 1) reductions[k].blocks = pieces(line, reductions[k].block = BLOCK);
        if (!k) threads = threads_for(reductions, &passes->job);
        begin(&reductions[k], passes[k].kernel, &passes[k].job, threads, &launches[k]);
        queue.count = lines * reductions[k].blocks;
        queue.totals[k] = passes[k].totals =
            allocate_bytes((size_t)queue.count * reductions[k].size);
    }
    bool has_succeeded = reduce_all_blocks(&queue, threads);
    check_stack();
    for (size_t k = 0; has_succeeded && k < count; k++)
        total_lines(&reductions[k], passes[k].totals, lines);
    return has_succeeded;
}

void fold_totals(const ReductionPass *pass, const Job *job) {
    Reduction reduction = reduction_of(pass->kernel, line_of(job));
    fold_lines(&reduction, job, pass->totals);
}
