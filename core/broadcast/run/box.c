#include "core/broadcast/run/box.h"

#include "core/object/types/layout.h"

static bool has_own_bits(const Launch *launch, size_t position) {
    const OperandPlan *plan = &launch->kernel->plan->operands[position];
    return plan->kind == TERM_BITS && plan->source == position;
}

// Whether the kernel sees it as bytes.
static bool is_packed(const Launch *launch, size_t position) {
    return !launch->nest->takes_words && has_own_bits(launch, position);
}

static bool is_packed_by_box(const Launch *launch, size_t position) {
    return is_packed(launch, position) && !launch->nest->is_rearranged &&
           shape_length(launch->job->operands[position].shape) == launch->job->length;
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
    assert(launch->unpacked);
    return launch->unpacked[position] + thread * launch->longest_box;
}

static const void *corner_of(const Launch *launch, size_t position, const Box *box, int thread) {
    const Operand *operand = &launch->job->operands[position];
    if (position == launch->job->count && launch->job->has_accumulators) return box->accumulators;
    if (launch->nest->takes_words && has_own_bits(launch, position))
        return align_bits(launch->unpacked ? bytes_for_box(launch, position, thread) : NULL,
                          bits_of(launch, position), box->first, box->length);
    if (is_packed_by_box(launch, position)) return bytes_for_box(launch, position, thread);
    int64_t offset = operand->offset;
    for (size_t k = 0; k < launch->nest->loops.count; k++)
        offset += box->corner[k] * stride_in(launch, position, k);
    return is_packed(launch, position) ? (char *)launch->unpacked[position] + offset
                                       : array_address(operand->data, offset);
}

const void *address_in_box(const Launch *launch, const Box *box, size_t position,
                           const int64_t *counters) {
    size_t source = launch->kernel->plan->operands[position].source;
    int64_t offset = 0;
    for (size_t k = 0; k < launch->nest->loops.count; k++)
        offset += counters[k] * stride_in(launch, source, k);
    return (const char *)corner_of(launch, source, box, 0) +
           offset * (int64_t)layout_of(launch->job->operands[source].term->element)->size;
}

void launch_begin(Launch *launch, Kernel *kernel, const Job *job) {
    kernel_compile(kernel);
    launch->kernel = kernel;
    launch->nest = kernel->nest;
    launch->job = job;
    launch->unpacked = NULL;
    launch->progress = 1;
    EACH (loop, kernel->nest->loops) launch->extents[loop_index] = loop_extent(&loop, job->shape);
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

void launch_reserve(Launch *launch, int threads, int64_t longest_box) {
    launch->longest_box = pieces(longest_box, 8) * 8; // so that each thread's room can hold words
    prepare_arguments(launch);
    bool takes_words = launch->nest->takes_words;
    // Only the lines of a reduction start inside a word.
    if (takes_words && !launch->job->has_accumulators) return;
    for (size_t i = 0; i <= launch->job->count; i++) {
        if (!has_own_bits(launch, i)) continue;
        if (!launch->unpacked) launch->unpacked = NEW_ARRAY(uint8_t *, launch->job->count + 1);
        bool is_by_box = takes_words || is_packed_by_box(launch, i);
        int64_t length = is_by_box ? threads * launch->longest_box
                                   : shape_length(launch->job->operands[i].shape);
        launch->unpacked[i] = allocate_bytes((size_t)length);
        if (!is_by_box) unpack_bits(launch->unpacked[i], bits_of(launch, i), 0, length);
    }
}

void launch_finish(const Launch *launch) {
    size_t destination = launch->job->count;
    if (is_packed(launch, destination) && !is_packed_by_box(launch, destination))
        pack_bits(bits_of(launch, destination), launch->unpacked[destination], 0,
                  launch->job->length);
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

static void box_arguments(const Launch *launch, const Box *box, int thread, const Probe *probe,
                          uint64_t *words) {
    EACH (argument, launch->nest->arguments) {
        uint64_t *word = &words[argument_index];
        if (argument.kind == ARGUMENT_POINTER)
            *word = (uintptr_t)corner_of(launch, argument.position, box, thread);
        else if (argument.kind == ARGUMENT_COUNT) *word = (uint64_t)box->counts[argument.index];
        else if (argument.kind == ARGUMENT_CORNER) *word = (uint64_t)box->corner[argument.index];
        else if (argument.kind == ARGUMENT_PROBE) *word = (uintptr_t)probe;
        else *word = launch->words[argument_index];
    }
}

bool run_columns(const Launch *launch, Box box, int64_t count, size_t ring) {
    size_t length = launch->nest->arguments.count;
    uint64_t starts[length + 1], steps[length + 1];
    box_arguments(launch, &box, 0, NULL, starts);
    box.corner[1] += count > 1;
    box.accumulators = (char *)box.accumulators + ring;
    box_arguments(launch, &box, 0, NULL, steps);
    for (size_t i = 0; i < length; i++) steps[i] -= starts[i];
    return kernel_run_series(launch->kernel, starts, steps, count);
}

int64_t run_box(const Launch *launch, const Box *box, int thread) {
    const Nest *nest = launch->nest;
    uint64_t words[nest->arguments.count + 1];
    box_arguments(launch, box, thread, &(Probe){{report_box_access}, launch, box}, words);
    if (launch->unpacked) unpack_box(launch, box, thread);
    launch->kernel->entry(words, NULL);
    int64_t status = nest->function->result_types.count ? (int64_t)words[0] : 0;
    size_t destination = launch->job->count;
    if (is_packed_by_box(launch, destination))
        pack_bits(bits_of(launch, destination), bytes_for_box(launch, destination, thread),
                  box->first, status ? status - 1 : box->length);
    return status;
}
