// A line of consecutive elements is reduced in one order, whatever the vectors and threads. Element
// i of each block goes to accumulator i mod 32. Accumulator j then takes in j + 16, 8, 4, 2 and 1,
// and a run of blocks splits after its first half, rounded up. reduce_order.jl does the same.
#include "core/broadcast/run/reduce.h"

#include "core/broadcast/run/box.h"
#include "core/broadcast/run/contiguous.h"
#include "core/broadcast/run/launch.h"
#include "core/broadcast/run/thread_pool.h"
#include "core/object/call.h"
#include "core/object/error.h"
#include "core/object/types/layout.h"

#include <assert.h>

enum {
    BLOCK = 4096,
    LARGEST_ELEMENT = 16,
    LARGEST_RING = ACCUMULATORS * LARGEST_ELEMENT,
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

typedef struct {
    Launch launch;
    uint64_t *arguments; // of a direct call, which has no launch
    const Kernel *kernel;
    size_t size;          // of an element
    int64_t line, blocks; // elements and blocks in a line
} Reduction;

// `into[i] = operation(into[i], from[i])`, by a kernel whose arguments are just those and a count.
static void combine(const Reduction *reduction, char *into, const char *from, int64_t count) {
    reduction->kernel->combiner->entry(
        (uint64_t[]){(uintptr_t)into, (uintptr_t)from, (uint64_t)count}, NULL);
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

// Folds each of `count` consecutive rings of accumulators. One call takes a step in all of them,
// and what it computes between their ends is never read.
static void fold_accumulators(const Reduction *reduction, char *rings, int64_t count,
                              char *totals) {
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
        locate_run(&reduction->launch, first + done, length - done, &box);
        rotate(reduction, accumulators, done - turned);
        turned = done;
        if (run_box(&reduction->launch, &box, thread)) return false;
    }
    rotate(reduction, accumulators, BLOCK - turned);
    return true;
}

static bool accumulate_block(const Reduction *reduction, int64_t number, char *accumulators,
                             int thread) {
    memcpy(accumulators, reduction->kernel->neutral, ACCUMULATORS * reduction->size);
    int64_t skipped = number % reduction->blocks * BLOCK;
    int64_t first = number / reduction->blocks * reduction->line + skipped;
    int64_t length = smaller(BLOCK, reduction->line - skipped);
    if (!reduction->arguments)
        return accumulate_runs(reduction, first, length, accumulators, thread);
    reduction->arguments[0] = (uintptr_t)accumulators;
    return run_contiguous_part(reduction->kernel, reduction->arguments, first, length);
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
    const Reduction *reduction;
    char *totals;
    int64_t skipped, count, share; // of blocks
    _Atomic int64_t next;
    _Atomic bool has_failed;
} Queue;

static bool reduce_batch(const Queue *queue, int64_t first, int64_t count, int thread) {
    const Reduction *reduction = queue->reduction;
    _Alignas(64) char rings[BLOCKS_IN_A_BATCH * LARGEST_RING];
    for (int64_t i = 0; i < count; i++)
        if (queue->has_failed || interrupt_is_due() ||
            !accumulate_block(reduction, queue->skipped + first + i,
                              rings + (size_t)i * ACCUMULATORS * reduction->size, thread))
            return false;
    fold_accumulators(reduction, rings, count, queue->totals + (size_t)first * reduction->size);
    return true;
}

static void take_blocks(void *context, int thread) {
    Queue *queue = context;
    for (int64_t first; (first = queue->share * queue->next++) < queue->count;) {
        int64_t end = smaller(first + queue->share, queue->count);
        for (; first < end && !queue->has_failed; first += BLOCKS_IN_A_BATCH)
            if (!reduce_batch(queue, first, smaller(BLOCKS_IN_A_BATCH, end - first), thread))
                queue->has_failed = true;
    }
}

static bool reduce_all_blocks(Queue *queue, int threads) {
    queue->share = pieces(queue->count, threads == 1 ? 1 : (int64_t)threads * SHARES_FOR_A_THREAD);
    if (threads == 1) take_blocks(queue, 0);
    else pool_run(threads, take_blocks, queue);
    return !queue->has_failed;
}

static const char *neutral_accumulators(const Plan *plan) {
    Type *element = plan->destination->element;
    Value *neutral = CALL_BASE("neutral", plan->reduction, &element->header);
    if (neutral->type != element) return NULL;
    size_t size = layout_of(element)->size;
    char *accumulators = allocate_bytes(ACCUMULATORS * size);
    for (size_t i = 0; i < ACCUMULATORS; i++)
        layout_store(element, accumulators + i * size, neutral);
    return accumulators;
}

bool find_combiner(Kernel *kernel, Tree *partials) {
    if (kernel->combiner) return true;
    Expression expression = expression_without_values(partials);
    PlanRequest request = {&expression, kernel->plan->destination,
                           .reduction = kernel->plan->reduction};
    Kernel *combiner = kernel_for_plan(partials, plan_new(&request));
    kernel->neutral = neutral_accumulators(kernel->plan);
    if (kernel->neutral && can_reduce(combiner) && !combiner->nest->can_fail &&
        combiner->nest->arguments.count == 3)
        kernel->combiner = combiner;
    return kernel->combiner;
}

static void begin_reduction(Reduction *reduction, const Kernel *kernel, int64_t line) {
    kernel_compile(kernel->combiner);
    reduction->arguments = NULL;
    reduction->kernel = kernel;
    reduction->size = layout_of(kernel->plan->destination->element)->size;
    reduction->line = line;
    reduction->blocks = pieces(line, BLOCK);
}

// Turns the totals of the blocks into those of the lines.
static void total_lines(const Reduction *reduction, char *totals, int64_t lines) {
    for (size_t i = 0; reduction->blocks > 1 && i < (size_t)lines; i++) {
        char *own = totals + i * (size_t)reduction->blocks * reduction->size;
        combine_blocks(reduction, own, reduction->blocks);
        memmove(totals + i * reduction->size, own, reduction->size);
    }
}

bool reduce_contiguous(const Kernel *kernel, uint64_t *arguments, int64_t lines) {
    char *result = (char *)arguments[0];
    Reduction reduction;
    begin_reduction(&reduction, kernel, contiguous_length(kernel->nest, arguments) / lines);
    reduction.arguments = arguments;
    int64_t count = lines * reduction.blocks;
    assert(count > 0);
    _Alignas(LARGEST_ELEMENT) char totals[(size_t)count * reduction.size];
    if (!reduce_all_blocks(&(Queue){.reduction = &reduction, .totals = totals, .count = count}, 1))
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
        Queue queue = {.reduction = reduction, .totals = totals, .skipped = first, .count = count};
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
    Queue queue = {.reduction = reduction, .totals = totals, .count = count};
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

bool run_reduction(Kernel *kernel, const Job *job, Tree *partials) {
    if (!job->has_accumulators) return launch(kernel, job);
    if (!find_combiner(kernel, partials)) return false;
    Reduction reduction;
    begin_reduction(&reduction, kernel, line_length(job->shape, job_destination(job)->data));
    int64_t lines = job->length / reduction.line, count = reduction.blocks * lines;
    int threads = launch_on_threads(kernel->nest,
                                    (int)smaller(launch_threads(kernel->nest, job->shape), count));
    launch_begin(&reduction.launch, kernel, job);
    launch_reserve(&reduction.launch, threads, smaller(BLOCK, reduction.line));
    char *totals = reduce_lines(&reduction, lines, threads);
    check_stack();
    if (totals) fold_lines(&reduction, job, totals);
    return totals;
}
