#include "core/loop/launch.h"

#include "core/loop/bits.h"
#include "core/loop/evaluate.h"
#include "core/runtime/error.h"
#include "core/runtime/layout.h"
#include "core/runtime/options.h"

#include <omp.h>
#include <pthread.h>
#include <signal.h>

// Work is counted in additions of one vector.
enum {
    WORK_FOR_A_THREAD = 12000,
    WORK_IN_A_BOX = 1 << 19,
    BOXES_FOR_A_THREAD = 4,
    LONGEST_RUN_OF_BITS = 1 << 14, // so that its bytes stay in the cache
    BOX_MULTIPLE = 128,            // keeps vectors whole, and words of bits apart
    NOT_RUN = -1,
};

typedef struct {
    const Kernel *kernel;
    const Nest *nest;
    const Job *job;
    int64_t extents[MAXIMUM_RANK], tiles[MAXIMUM_RANK]; // by loop
    int64_t boxes, box_length;
    uint64_t *words;    // the arguments that are the same for every box
    uint8_t **unpacked; // by position: the bytes of a BitArray, for one box on each thread or whole
    volatile int64_t progress, first_of_box;
} Launch;

typedef struct {
    int64_t corner[MAXIMUM_RANK], counts[MAXIMUM_RANK]; // by loop
    int64_t first, length; // in column-major order; a run only if the loops are in that order
} Box;

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static int64_t pieces(int64_t whole, int64_t piece) { return (whole + piece - 1) / piece; }

int launch_threads(const Nest *nest, int64_t length) {
    static int cores;
    int64_t wanted = length / pieces((int64_t)WORK_FOR_A_THREAD * nest->lanes, (int64_t)nest->cost);
    if (wanted < 2 || !nest_is_parallel(nest)) return 1;
    if (!cores) cores = omp_get_num_procs();
    return (int)smaller(wanted, options.threads ? options.threads : cores);
}

static bool is_packed(const Launch *launch, size_t position) {
    const OperandPlan *plan = &launch->kernel->plan->operands[position];
    return plan->kind == TERM_BITS && plan->source == position;
}

static bool is_packed_by_box(const Launch *launch, size_t position) {
    return is_packed(launch, position) &&
           shape_length(launch->job->operands[position].shape) == launch->job->length;
}

static int64_t longest_box(const Launch *launch, int threads) {
    const Nest *nest = launch->nest;
    int64_t longest = pieces((int64_t)WORK_IN_A_BOX * nest->lanes, (int64_t)nest->cost);
    if (threads > 1)
        longest =
            smaller(longest, pieces(launch->job->length,
                                    (int64_t)threads *
                                        (longest < launch->job->length ? BOXES_FOR_A_THREAD : 1)));
    for (size_t i = 0; i <= launch->job->count; i++)
        if (is_packed(launch, i)) longest = smaller(longest, LONGEST_RUN_OF_BITS);
    return pieces(longest, BOX_MULTIPLE) * BOX_MULTIPLE;
}

// Without tiles, a box is whole in its inner loops, part of the next, and one step of the rest.
static void cut_into_boxes(Launch *launch, int threads) {
    int64_t room = longest_box(launch, threads);
    launch->boxes = launch->box_length = 1;
    EACH (loop, launch->nest->loops) {
        int64_t extent = 1;
        for (size_t d = loop.first; d < launch->job->shape.rank; d++)
            if (loop.dimensions >> d & 1) extent *= launch->job->shape.size[d];
        int64_t tile = smaller(extent, loop.tile ? loop.tile : room);
        room = tile == extent && room > extent ? room / extent : 1;
        launch->extents[loop_index] = extent;
        launch->tiles[loop_index] = tile;
        launch->boxes *= pieces(extent, tile);
        launch->box_length *= tile;
    }
}

static void locate_box(const Launch *launch, int64_t number, Box *box) {
    int64_t stride = 1;
    box->first = 0;
    box->length = 1;
    for (size_t k = 0; k < launch->nest->loops.count; k++) {
        int64_t across = number ? pieces(launch->extents[k], launch->tiles[k]) : 1;
        box->corner[k] = number % across * launch->tiles[k];
        box->counts[k] = smaller(launch->tiles[k], launch->extents[k] - box->corner[k]);
        box->first += box->corner[k] * stride;
        box->length *= box->counts[k];
        stride *= launch->extents[k];
        number /= across;
    }
}

static int64_t stride_in(const Launch *launch, size_t position, size_t loop) {
    const Loop *own = &launch->nest->loops.items[loop];
    return nest_step(launch->nest, position, own) == STEP_NONE
               ? 0
               : launch->job->operands[position].strides[own->first];
}

static uint64_t *bits_of(const Launch *launch, size_t position) {
    return (uint64_t *)launch->job->operands[position].data->data;
}

static uint8_t *bytes_for_box(const Launch *launch, size_t position, int thread) {
    return launch->unpacked[position] + thread * launch->box_length;
}

static const void *corner_of(const Launch *launch, size_t position, const Box *box, int thread) {
    const Operand *operand = &launch->job->operands[position];
    if (is_packed_by_box(launch, position)) return bytes_for_box(launch, position, thread);
    int64_t offset = operand->offset;
    for (size_t k = 0; k < launch->nest->loops.count; k++)
        offset += box->corner[k] * stride_in(launch, position, k);
    return is_packed(launch, position) ? (char *)launch->unpacked[position] + offset
                                       : array_address(operand->data, offset);
}

static void prepare_arguments(Launch *launch) {
    const Nest *nest = launch->nest;
    uint64_t leaves[MAXIMUM_LEAVES];
    size_t spilled = SIZE_MAX;
    launch->words = NEW_ARRAY(uint64_t, nest->arguments.count + 1);
    EACH (argument, nest->arguments) {
        const Operand *operand = &launch->job->operands[argument.position];
        uint64_t *word = &launch->words[argument_index];
        if (argument.kind == ARGUMENT_STRIDE)
            *word = (uint64_t)stride_in(launch, argument.position, argument.index);
        if (argument.kind == ARGUMENT_PROGRESS) *word = (uintptr_t)&launch->progress;
        if (argument.kind != ARGUMENT_LEAF) continue;
        if (spilled != argument.position) layout_spill(operand->term->type, operand->value, leaves);
        spilled = argument.position;
        *word = leaves[argument.index];
    }
}

static void prepare_bits(Launch *launch, int threads) {
    for (size_t i = 0; i <= launch->job->count; i++) {
        if (!is_packed(launch, i)) continue;
        if (!launch->unpacked) launch->unpacked = NEW_ARRAY(uint8_t *, launch->job->count + 1);
        bool is_by_box = is_packed_by_box(launch, i);
        int64_t length =
            is_by_box ? threads * launch->box_length : shape_length(launch->job->operands[i].shape);
        launch->unpacked[i] = allocate_bytes((size_t)length);
        if (!is_by_box) unpack_bits(launch->unpacked[i], bits_of(launch, i), 0, length);
    }
}

static void unpack_box(const Launch *launch, const Box *box, int thread) {
    const Plan *plan = launch->kernel->plan;
    bool reads_destination = false;
    for (size_t i = 0; i <= plan->count; i++) {
        if (is_packed_by_box(launch, i) && (i < plan->count || reads_destination))
            unpack_bits(bytes_for_box(launch, i, thread), bits_of(launch, i), box->first,
                        box->length);
        reads_destination |= plan->operands[i].source == plan->count;
    }
}

// Returns the kernel's status. It allocates nothing, so any thread may call it.
static int64_t run_box(const Launch *launch, const Box *box, int thread) {
    const Nest *nest = launch->nest;
    uint64_t words[nest->arguments.count + 1];
    EACH (argument, nest->arguments) {
        uint64_t *word = &words[argument_index];
        if (argument.kind == ARGUMENT_POINTER)
            *word = (uintptr_t)corner_of(launch, argument.position, box, thread);
        else if (argument.kind == ARGUMENT_COUNT) *word = (uint64_t)box->counts[argument.index];
        else if (argument.kind == ARGUMENT_CORNER) *word = (uint64_t)box->corner[argument.index];
        else *word = launch->words[argument_index];
    }
    if (launch->unpacked) unpack_box(launch, box, thread);
    launch->kernel->entry(words, NULL);
    int64_t status = nest->function->result_types.count ? (int64_t)words[0] : 0;
    size_t destination = launch->job->count;
    if (is_packed(launch, destination))
        pack_bits(bits_of(launch, destination), bytes_for_box(launch, destination, thread),
                  box->first, status ? status - 1 : box->length);
    return status;
}

static void leave_signals_to_the_first_thread(void) {
    static _Thread_local bool is_done;
    if (is_done || !omp_get_thread_num()) return;
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGSEGV);
    is_done = pthread_sigmask(SIG_BLOCK, &all, NULL) == 0;
}

// Stops early at a failure or an interrupt. Returns each box's status.
static int64_t *run_on_threads(const Launch *launch, int threads) {
    int64_t *statuses = allocate_bytes((size_t)launch->boxes * sizeof(int64_t));
    int64_t next = threads;
    bool has_stopped = false;
    for (int64_t i = 0; i < launch->boxes; i++) statuses[i] = NOT_RUN;
#pragma omp parallel num_threads(threads)
    {
        leave_signals_to_the_first_thread();
        int thread = omp_get_thread_num();
        // A thread starts with the same box in every run, and may find it in its cache.
        for (int64_t number = thread; number < launch->boxes;
             number = __atomic_fetch_add(&next, 1, __ATOMIC_RELAXED)) {
            if (__atomic_load_n(&has_stopped, __ATOMIC_RELAXED) || interrupt_is_requested()) break;
            Box box;
            locate_box(launch, number, &box);
            statuses[number] = run_box(launch, &box, thread);
            if (statuses[number]) __atomic_store_n(&has_stopped, true, __ATOMIC_RELAXED);
        }
    }
    return statuses;
}

// Goes through the boxes in order, so that the lowest failing element is the one that raises.
static void finish_boxes(Launch *launch, const int64_t *statuses) {
    for (int64_t number = 0; number < launch->boxes; number++) {
        int64_t status = statuses ? statuses[number] : NOT_RUN;
        if (!status) continue;
        check_stack();
        Box box;
        locate_box(launch, number, &box);
        launch->first_of_box = box.first;
        if (status == NOT_RUN) status = run_box(launch, &box, 0);
        if (!status) continue;
        check_stack();
        evaluate_elements(launch->job, box.first + status - 1, box.length - status + 1);
    }
}

static void run_raising(Launch *launch) {
    Handler handler;
    if (!TRY(&handler))
        raise_from_element(launch->job, launch->first_of_box + launch->progress - 1);
    finish_boxes(launch, NULL);
    handler_pop(&handler);
}

void launch(const Kernel *kernel, const Job *job) {
    Launch state = {.kernel = kernel, .nest = kernel->nest, .job = job, .progress = 1};
    int threads = launch_threads(kernel->nest, job->length);
    cut_into_boxes(&state, threads);
    prepare_arguments(&state);
    prepare_bits(&state, threads);
    if (kernel->nest->raises) run_raising(&state);
    else finish_boxes(&state, threads > 1 ? run_on_threads(&state, threads) : NULL);
}
