#include "core/broadcast/run/launch.h"

#include "core/broadcast/plan/trace.h"
#include "core/broadcast/run/box.h"
#include "core/broadcast/run/evaluate.h"
#include "core/object/error.h"
#include "core/object/nursery.h"
#include "core/object/options.h"
#include "core/support/thread_pool.h"

// Work is counted in additions of one vector.
enum {
    WORK_FOR_A_THREAD = 12000,
    WORK_IN_A_BOX = 1 << 19,

    LONGEST_RUN_OF_BITS = 1 << 14, // so that its bytes stay in the cache
    BOX_MULTIPLE = 128,            // keeps vectors whole, and words of bits apart
    SHORTEST_SLICE = 256,          // of an inner loop that threads share
    NOT_RUN = -1,
};

typedef struct {
    Launch launch;
    int64_t tiles[MAXIMUM_RANK]; // by loop
    int64_t boxes;
    bool has_tiles;
    volatile int64_t first_of_box;
} Boxes;

static int64_t elements_in_a_vector(const Nest *nest) {
    return nest->word_lanes ? nest->word_lanes : nest->lanes;
}

static int64_t work_to_length(const Nest *nest, int64_t work) {
    return pieces(work * elements_in_a_vector(nest), (int64_t)nest->cost);
}

static Threading threading_of(const Nest *nest) {
    return nest->plan->schedule ? (Threading)nest->plan->schedule->threading : THREADS_AS_NEEDED;
}

int launch_on_threads(const Nest *nest, int threads) {
    return threading_of(nest) == THREADS_ALL ? threads : pool_threads_for(threads);
}

// Whether each step folds into the result itself, which fixes the order for each of its elements.
static bool folds_in_place(const Nest *nest) {
    return nest->plan->reduction && !nest->plan->has_accumulators;
}

// Threads can share such a loop only by slices of the result.
typedef struct {
    size_t loop;
    int64_t most;
} Slicing;

static Slicing best_slicing(const Nest *nest, Shape shape) {
    Slicing best = {0, 1};
    // A slice could start inside a word of bits, which are also unpacked for whole boxes.
    if (plan_has_bits(nest->plan)) return best;
    EACH (loop, nest->loops) {
        int64_t most = loop_extent(&loop, shape) / (loop_index ? 1 : SHORTEST_SLICE);
        if (nest_step(nest, nest->plan->count, &loop) != STEP_NONE && most > best.most)
            best = (Slicing){loop_index, most};
    }
    return best;
}

size_t launch_shared_loop(const Nest *nest, Shape shape) {
    return folds_in_place(nest) ? best_slicing(nest, shape).loop : nest->loops.count - 1;
}

int launch_threads(const Nest *nest, Shape shape) {
    int64_t length = smaller(shape_length(shape), INT32_MAX); // so that its work cannot overflow
    bool is_forced = threading_of(nest) == THREADS_ALL && length;
    int64_t shares =
        length * (int64_t)nest->cost / (WORK_FOR_A_THREAD * elements_in_a_vector(nest));
    if (!is_forced && shares < 2) return 1;
    if (nest->plan->trace_level || threading_of(nest) == THREADS_ONE) return 1;
    if (!nest_can_share(nest)) return 1;
    if (is_forced) shares = pieces(length, BOX_MULTIPLE);
    if (folds_in_place(nest)) shares = smaller(shares, best_slicing(nest, shape).most);
    return (int)smaller(shares, options.threads);
}

int64_t longest_direct_run(const Nest *nest) {
    // A loop over few words would spend far longer in the queue than it could gain there.
    int64_t large = nursery.large_length * (nest->word_lanes ? BITS_IN_A_WORD : 1);
    return smaller(work_to_length(nest, (int64_t)2 * WORK_FOR_A_THREAD), large) - 1;
}

static int64_t longest_box(const Launch *launch, int threads) {
    int64_t length = launch->job->length, longest = work_to_length(launch->nest, WORK_IN_A_BOX);
    if (threads > 1)
        longest =
            smaller(longest, pieces(length, (int64_t)threads *
                                                (longest < length ? SHARES_FOR_A_THREAD : 1)));
    if (nest_takes_bytes(launch->nest)) longest = smaller(longest, LONGEST_RUN_OF_BITS);
    return pieces(longest, BOX_MULTIPLE) * BOX_MULTIPLE;
}

// Without tiles, a box is whole in its inner loops, part of the next, and one step of the rest.
static void cut_into_boxes(Boxes *boxes, int threads, bool may_tile) {
    Launch *launch = &boxes->launch;
    int64_t room = longest_box(launch, threads), length = 1;
    boxes->boxes = 1;
    boxes->has_tiles = false;
    EACH (loop, launch->nest->loops) {
        bool is_tiled = may_tile && loop.tile;
        int64_t extent = launch->extents[loop_index],
                tile = smaller(extent, is_tiled ? loop.tile : room);
        assert(tile > 0);
        boxes->has_tiles |= is_tiled;
        room = tile == extent && room > extent ? room / extent : 1;
        boxes->tiles[loop_index] = tile;
        boxes->boxes *= pieces(extent, tile);
        length *= tile;
    }
    launch_reserve(launch, threads, length);
}

static void locate_box(const Boxes *boxes, int64_t number, Box *box) {
    const Launch *launch = &boxes->launch;
    int64_t stride = 1;
    box->first = 0;
    box->length = 1;
    for (size_t k = 0; k < launch->nest->loops.count; k++) {
        int64_t across = number ? pieces(launch->extents[k], boxes->tiles[k]) : 1;
        assert(across > 0);
        box->corner[k] = number % across * boxes->tiles[k];
        box->counts[k] = smaller(boxes->tiles[k], launch->extents[k] - box->corner[k]);
        box->first += box->corner[k] * stride;
        box->length *= box->counts[k];
        stride *= launch->extents[k];
        number /= across;
    }
}

typedef struct {
    const Boxes *boxes;
    int64_t *statuses;
    _Atomic int64_t next;
    _Atomic bool has_stopped;
} Queue;

// A thread starts with the same box in every run, and may find it in its cache.
static void take_boxes(void *context, int thread) {
    Queue *queue = context;
    for (int64_t number = thread; number < queue->boxes->boxes; number = queue->next++) {
        if (queue->has_stopped || interrupt_is_due()) return;
        Box box;
        locate_box(queue->boxes, number, &box);
        queue->statuses[number] = run_box(&queue->boxes->launch, &box, thread);
        if (queue->statuses[number]) queue->has_stopped = true;
    }
}

// Stops early at a failure or an interrupt. Returns each box's status.
static int64_t *run_on_threads(const Boxes *boxes, int threads) {
    Queue queue = {boxes, allocate_bytes((size_t)boxes->boxes * sizeof(int64_t)), threads, false};
    for (int64_t i = 0; i < boxes->boxes; i++) queue.statuses[i] = NOT_RUN;
    pool_run(threads, take_boxes, &queue);
    return queue.statuses;
}

typedef struct {
    const Boxes *boxes;
    size_t loop;
    int64_t width; // of a slice, in steps of that loop
    _Atomic int64_t next;
    _Atomic bool has_failed;
} Slices;

// Runs, in order, the part of each box that lies in the slice.
static bool run_slice(const Slices *slices, int64_t start, int thread) {
    for (int64_t number = 0; number < slices->boxes->boxes; number++) {
        Box box;
        locate_box(slices->boxes, number, &box);
        int64_t *corner = &box.corner[slices->loop], *count = &box.counts[slices->loop];
        int64_t end = smaller(*corner + *count, start + slices->width);
        if (*corner < start) *corner = start;
        *count = end - *corner;
        if (slices->has_failed || interrupt_is_due()) return false;
        if (*count > 0 && run_box(&slices->boxes->launch, &box, thread)) return false;
    }
    return true;
}

static void take_slices(void *context, int thread) {
    Slices *slices = context;
    int64_t extent = slices->boxes->launch.extents[slices->loop];
    for (int64_t start; (start = slices->width * slices->next++) < extent;)
        if (!run_slice(slices, start, thread)) slices->has_failed = true;
}

static bool fold_on_threads(const Boxes *boxes, int threads) {
    size_t loop = launch_shared_loop(boxes->launch.nest, boxes->launch.job->shape);
    Slices slices = {
        .boxes = boxes, .loop = loop, .width = pieces(boxes->launch.extents[loop], threads)};
    pool_run(threads, take_slices, &slices);
    check_stack();
    return !slices.has_failed;
}

// Goes through the boxes in order, so that the lowest failing element is the one that raises.
// Rearranged boxes have no such order, so after a failure the interpreter starts again. After one
// in the compiler's own tiles, the kernel does.
static bool finish_boxes(Boxes *boxes, const int64_t *statuses) {
    const Job *job = boxes->launch.job;
    for (int64_t number = 0; number < boxes->boxes; number++) {
        int64_t status = statuses ? statuses[number] : NOT_RUN;
        if (!status) continue;
        check_stack();
        Box box;
        locate_box(boxes, number, &box);
        boxes->first_of_box = box.first;
        if (status == NOT_RUN) status = run_box(&boxes->launch, &box, 0);
        if (!status) continue;
        check_stack();
        if (job->reduction) return false;
        if (boxes->launch.nest->is_rearranged) {
            evaluate_elements(job, 0, job->length);
            return true;
        }
        if (boxes->has_tiles && !plan_is_arranged(boxes->launch.nest->plan)) {
            cut_into_boxes(boxes, 1, false);
            return finish_boxes(boxes, NULL);
        }
        evaluate_elements(job, box.first + status - 1, box.length - status + 1);
    }
    launch_finish(&boxes->launch);
    return true;
}

static bool run_raising(Boxes *boxes) {
    Cursor outer = current_element;
    current_element =
        (Cursor){boxes->launch.job, NULL, &boxes->first_of_box, &boxes->launch.progress};
    Handler handler;
    if (!TRY(&handler)) {
        current_element = outer;
        raise_from_element(boxes->launch.job, boxes->first_of_box + boxes->launch.progress - 1);
    }
    finish_boxes(boxes, NULL);
    handler_pop(&handler);
    current_element = outer;
    return true;
}

bool launch(Kernel *kernel, const Job *job) {
    Boxes boxes;
    boxes.first_of_box = 0;
    int threads = launch_on_threads(kernel->nest, launch_threads(kernel->nest, job->shape));
    launch_begin(&boxes.launch, kernel, job);
    cut_into_boxes(&boxes, threads, true);
    if (kernel->nest->raises) return run_raising(&boxes);
    if (threads > 1 && folds_in_place(kernel->nest)) return fold_on_threads(&boxes, threads);
    return finish_boxes(&boxes, threads > 1 ? run_on_threads(&boxes, threads) : NULL);
}
